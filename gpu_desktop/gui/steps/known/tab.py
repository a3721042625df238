"""Step 2: saying which rows are known to be positive."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QButtonGroup, QPlainTextEdit, QRadioButton, QStackedWidget, QWidget

from gpu_desktop.base.errors import counted
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.engines.base import FEWEST_KNOWN, FEWEST_UNLABELED
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.steps.known.column_source import ColumnSource, has_label_column
from gpu_desktop.gui.steps.known.counts import Counts
from gpu_desktop.gui.steps.known.file_source import FileSource, other_sheets
from gpu_desktop.gui.steps.known.matching import Match, Matcher
from gpu_desktop.gui.steps.known.pasted_source import PastedSource
from gpu_desktop.gui.steps.known.picked_source import PickedSource
from gpu_desktop.gui.steps.known.searched_line import SearchedLine
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, panel, row
from gpu_desktop.gui.widgets.messages import Banner, Level, without_flags
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM
from gpu_desktop.tables.columns.spec import Role

IN_COLUMN, IN_FILE, PASTED, PICKED = range(4)
STEADY_KNOWN = 15
_SIDE_WIDTH = 420
_MOST_LISTED = 1000
_SHOWN_AS_LISTS = ("unmatched", "repeated-ids")


class KnownTab(Tab):
    needs = Step.DATA
    icon = "target"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._dataset: Dataset | None = None  # as the controls show it
        self.column, self.file, self.pasted = ColumnSource(session), FileSource(session), PastedSource()
        self.picked, self.searched = PickedSource(session), SearchedLine(session)
        self._sources = (self.column, self.file, self.pasted, self.picked)
        self.ways = [
            QRadioButton(text) for text in ("A column says so", "A second file", "I will paste IDs", "I will tick them")
        ]
        self._group = QButtonGroup(self)
        self._pages_of_ways = QStackedWidget()
        for way, (radio, source) in enumerate(zip(self.ways, self._sources, strict=True)):
            self._group.addButton(radio, way)
            self._pages_of_ways.addWidget(source)
        for chosen in (self.column.chosen, self.file.chosen, self.pasted.chosen, self.picked.chosen):
            chosen.connect(self._apply)
        self._group.idClicked.connect(self._change_way)
        choice = Card(
            "Which rows do you know to be positive?",
            row(*self.ways, STRETCH, gap=HUGE),
            (self._pages_of_ways, 1),
            self.searched,
        )

        self.counts, self.advice = Counts(), Banner()
        self.unmatched, self.repeated = (
            _IdReport("not found in the table"),
            _IdReport("given twice, or naming several rows"),
        )
        self._notes = label(role="small", wrap=True)
        reminder = (
            "The other rows are not taken to be negative. They are where the search looks for more positives, "
            "so it does no harm that you know only some."
        )
        found = Card("What the search will use", self.counts, self.advice, self._notes)
        for report in (self.unmatched, self.repeated):
            found.body.addWidget(report.panel, 100)
        found.body.addStretch(1)
        found.body.addWidget(label(reminder, "small", wrap=True))
        found.setFixedWidth(_SIDE_WIDTH)
        for card in (choice, found):
            card.body.setSpacing(MEDIUM)
        self.body.addLayout(row((choice, 1), found, gap=MEDIUM), 1)
        self._matcher = Matcher(self, session.lookups)
        self._matcher.matched.connect(self._show_match)

    def refresh(self) -> None:
        dataset = self.session.dataset
        if self._dataset is None or _what_is_shown(dataset) != _what_is_shown(self._dataset):
            for source in self._sources:
                source.show_dataset(dataset)
            self.ways[IN_FILE].setText(f"A second file{' or sheet' if other_sheets(dataset) else ''}")
            usual = IN_COLUMN if self.column.source or has_label_column(dataset) else IN_FILE
            self._show_way(next((way for way in (IN_FILE, PASTED, PICKED) if self._sources[way].source), usual))
        self.searched.show_dataset(dataset)
        self._dataset = dataset
        self._matcher.follow(dataset)

    def forget(self) -> None:
        self._dataset = None
        self._matcher.follow(None)

    def first_control(self) -> QWidget:
        return (self.column.values, self.file.invitation.button, self.pasted.positives, self.picked.search)[
            self._group.checkedId()
        ]

    def take_file(self, path: Path) -> bool:
        if not self.session.is_open or path.suffix.lower() == PROJECT_SUFFIX:
            return False
        self._show_way(IN_FILE)
        self.file.read(path)
        return True

    def _show_way(self, way: int) -> None:
        self.ways[way].setChecked(True)
        self._pages_of_ways.setCurrentIndex(way)

    def _change_way(self, way: int) -> None:
        self._show_way(way)
        self._apply()

    def _apply(self) -> None:
        if self._dataset is None or self._dataset.table is not self.session.dataset.table:
            return  # the controls still show a table that has been replaced
        way = self._group.checkedId()
        is_truth = way == IN_COLUMN and self.column.is_truth.isChecked()
        self._dataset = replace(self.session.dataset, positives=self._sources[way].source, label_is_truth=is_truth)
        self.session.update(dataset=self._dataset)

    def _mend(self, source: IdList) -> None:
        self.session.update_dataset(positives=source)

    def _show_match(self, match: Match) -> None:
        self.counts.show_match(match)
        said, level = _advice(match, self.session.dataset.positives is not None)
        notes = [note for note in match.notes if note.code not in _SHOWN_AS_LISTS]
        doubt = next((note for note in notes if note.warning), None)
        if match.mended is not None:
            self.advice.say(match.problem, "warning", ("Match them so", partial(self._mend, match.mended)))
        elif doubt is not None and level != "error":  # no green tick above a doubt
            notes.remove(doubt)
            offers = [("Choose…", self.file.narrow)] * (doubt.code == "mixed-positives" and self.file.can_narrow)
            self.advice.say(doubt.message, "warning", *offers)
        else:
            self.advice.say(said, level)
        self._notes.setText(without_flags(" ".join(note.message for note in notes)))
        self._notes.setVisible(bool(notes))
        self.unmatched.show_ids(match.unmatched)
        self.repeated.show_ids(match.repeated)


class _IdReport:
    def __init__(self, fate: str) -> None:
        self._fate = fate
        self.ids: tuple[str, ...] = ()
        self.title = label(role="strong")
        self._box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._box.setAccessibleName(f"Entries {fate}")
        self._box.setMinimumHeight(2 * HUGE)
        copy = button("Copy", lambda: QApplication.clipboard().setText("\n".join(self.ids)), "copy", "quiet")
        self.panel = panel(column(row(self.title, STRETCH, copy), self._box, gap=0))
        self.panel.hide()

    def show_ids(self, ids: tuple[str, ...]) -> None:
        self.ids = ids
        self.title.setText(f"{len(ids):,} {self._fate}")
        more = [f"and {len(ids) - _MOST_LISTED:,} more; Copy takes them all"] if len(ids) > _MOST_LISTED else []
        self._box.setPlainText("\n".join([*ids[:_MOST_LISTED], *more]))
        self.panel.setVisible(bool(ids))


def _what_is_shown(dataset: Dataset) -> tuple[object, ...]:
    return dataset.table, dataset.positives, dataset.label_is_truth, dataset.id_column, dataset.column_for(Role.LABEL)


def _advice(match: Match, is_chosen: bool) -> tuple[str, Level]:
    if not is_chosen:
        return "No row is marked yet. Choose your known positives on the left.", "info"
    if match.problem:
        return match.problem, "error"
    if not match.known:
        return "None of these is in the table. Check their spelling, and the column they are looked up in.", "error"
    if match.known < FEWEST_KNOWN:
        return f"The search needs at least {FEWEST_KNOWN} known positives.", "error"
    if match.unlabeled < FEWEST_UNLABELED:
        return "That leaves no rows to search. Mark only the rows that you are sure of.", "error"
    if match.known < STEADY_KNOWN:
        return (
            f"With only {counted(match.known, 'known positive')}, the list will be rough. More would help.",
            "warning",
        )
    if match.unmatched:
        return "That is enough to go on, but check those that were not found.", "warning"
    return "That is enough to go on. Press Next.", "good"
