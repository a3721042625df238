"""An open table on the Data tab: its columns, its rows, and what there is to say about reading it."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTabBar, QWidget

from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.axes import SWAPPED
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.stacking import REPEATED, first_of_repeats, has_references, repeats_note
from gpu_desktop.gui.shell.exports import menu_button
from gpu_desktop.gui.shell.opening import Opener
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.data.additions_menu import AdditionsMenu
from gpu_desktop.gui.steps.data.column_model import SPREAD, ColumnModel, SpreadDelegate, role_in
from gpu_desktop.gui.steps.data.column_panel import ColumnPanel
from gpu_desktop.gui.steps.data.preview import Preview
from gpu_desktop.gui.steps.data.repeats_dialog import RepeatsDialog
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, TableView, button, label, search_box, tooltip
from gpu_desktop.gui.widgets.icons import IconView
from gpu_desktop.gui.widgets.layout import STRETCH, Card, clear, column, panel, row, scrolling
from gpu_desktop.gui.widgets.messages import Banner, Offer, without_flags
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.options import ENCODINGS, NO_HEADER, SEPARATORS, Note, Reading

COLUMNS, ROWS, NOTES = range(3)
_SIDE_WIDTH = 380
_FIELD_WIDTHS = (204, 120, 120, 88, 124)
_MOST_NOTES = 100


class TablePage(QWidget):
    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__()
        self._session, self._opener = session, opener
        self._dataset: Dataset | None = None
        self.notes: tuple[Note, ...] = ()
        self.repeats: RepeatsDialog | None = None
        self._places: dict[Note, int] = {}  # of the column that a note is about
        self.name, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.banner = Banner()
        self.views = QTabBar(expanding=False)
        self.views.setAccessibleName("Views of the table")
        for title in ("Columns", "Rows", "Notes"):
            self.views.addTab(title)
        self.sheet = Picker("Sheet of the workbook")
        self.sheet.activated.connect(lambda: opener.read_sheet(self.sheet.value))
        self._sheet_line = panel(row(label("Sheet"), self.sheet))
        self.search = search_box("Find a column")
        self.search.setFixedWidth(200)
        self._pages = QStackedWidget()
        heading = row(
            IconView("table", "accent", 32),
            (column(self.name, self.facts, gap=0), 1),
            self._sheet_line,
            self.views,
            button("Open another…", opener.choose_file, "open"),
            gap=MEDIUM,
        )
        self.setLayout(column(heading, self.banner, (self._pages, 1), gap=MEDIUM))
        self.views.currentChanged.connect(self._pages.setCurrentIndex)
        self._unbuilt = [self._columns_view, self._rows_view, self._notes_view]

    @property
    def is_built(self) -> bool:
        return not self._unbuilt

    def build_next_view(self) -> None:
        """Nothing else may be called until the page `is_built`."""
        self._pages.addWidget(self._unbuilt.pop(0)())
        if self.is_built:
            self._session.replaced.connect(self._start_over)

    def refresh(self) -> None:
        dataset, before = self._session.dataset, self._dataset
        self.preview.show_table(dataset.table)
        self._show_sheets(dataset.table.reading)
        if dataset is before:
            return
        self._dataset = dataset
        self.name.setText(dataset.table.name)
        size = f"{counted(len(dataset.table), 'row')}, {counted(len(dataset.columns), 'column')}"
        self.facts.setText(" · ".join([size, *_how_read(dataset.table.reading)]))
        self._used.setText(
            f"The search learns from {counted(len(dataset.features), 'column')}. Shift or Ctrl chooses several."
        )
        self.model.show_dataset(dataset)
        if before is None or before.table is not dataset.table:
            self._show_skipped(dataset.table.reading)
            self._show_notes(dict.fromkeys(dataset.table.reading.notes))
            roles = [role_in(dataset, dataset.columns[place]) for place in self.model.shown]
            self.columns.selectRow(roles.index(Role.FEATURE) if Role.FEATURE in roles else 0)
        self._choose_columns()
        self._show_banner()
        if before is None or (before.table, before.columns, before.crs) != (
            dataset.table,
            dataset.columns,
            dataset.crs,
        ):
            work = partial(_all_notes, dataset)
            self._session.inquiries.start(Job("", work, self._show_notes, key="column-notes"))

    def forget(self) -> None:
        self._dataset = None
        self.model.show_dataset(None)
        self.panel.choose([])
        self.preview.show_table(None)

    def _start_over(self) -> None:
        self.forget()
        self.search.clear()
        self.views.setCurrentIndex(COLUMNS)

    def _columns_view(self) -> QWidget:
        self.model = ColumnModel(self._session.lookups)
        self.model.setParent(self)
        self.columns = TableView("Columns of the table", padded=True)
        self.columns.setModel(self.model)
        self.columns.setItemDelegateForColumn(SPREAD, SpreadDelegate(self.columns))
        self.columns.horizontalHeader().setStretchLastSection(True)
        for field, width in enumerate(_FIELD_WIDTHS):
            self.columns.setColumnWidth(field, width)
        self.panel = ColumnPanel(self._session, self.model)
        self.panel.setFixedWidth(_SIDE_WIDTH)
        self._used = ElidedLabel(role="small")
        self.additions = AdditionsMenu(self, self._session)
        self.add_button = menu_button("Add columns", "plus", {})
        self.add_button.setMenu(self.additions)
        self.columns.selectionModel().selectionChanged.connect(self._choose_columns)
        self.model.modelReset.connect(self._choose_columns)
        self.search.textChanged.connect(self._find_columns)
        listing = column((self.columns, 1), row(self.search, (self._used, 1), self.add_button, gap=MEDIUM))
        return panel(row((listing, 1), self.panel, gap=MEDIUM))

    def _rows_view(self) -> QWidget:
        self.preview = Preview(self._opener, _SIDE_WIDTH)
        return self.preview

    def _notes_view(self) -> QWidget:
        self._note_list = column(gap=SMALL)
        self.skipped = TableView("Rows that were skipped", padded=True)
        self._skipped_rows = QStandardItemModel(self)
        self.skipped.setModel(self._skipped_rows)
        self.skipped.setEditTriggers(TableView.EditTrigger.NoEditTriggers)
        self.skipped.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.skipped.horizontalHeader().setResizeContentsPrecision(50)
        self.skipped.horizontalHeader().setStretchLastSection(True)
        self._skipped_card = Card("Skipped rows", (self.skipped, 1))
        notes = Card("Notes on this table", (scrolling(column(self._note_list, STRETCH)), 1))
        return panel(row((notes, 1), (self._skipped_card, 1), gap=MEDIUM))

    def _find_columns(self, text: str) -> None:
        self.model.search(text)
        self.columns.selectRow(0)

    def _choose_columns(self) -> None:
        ranges = self.columns.selectionModel().selection()
        rows = {each for part in ranges.toList() for each in range(part.top(), part.bottom() + 1)}
        self.panel.choose([self.model.shown[each] for each in sorted(rows)])

    def _show_sheets(self, reading: Reading) -> None:
        if self.sheet.values != list(reading.sheets):
            self.sheet.offer({sheet: sheet for sheet in reading.sheets})
        self.sheet.show_value(reading.options.sheet)
        self._sheet_line.setVisible(len(reading.sheets) > 1 and self._opener.source_to_read_again() is not None)

    def _show_skipped(self, reading: Reading) -> None:
        self._skipped_rows.clear()
        self._skipped_rows.setHorizontalHeaderLabels(["Line", "Why", "Text"])
        for skipped in reading.skipped:
            items = [QStandardItem(text) for text in (str(skipped.line), skipped.reason, skipped.text)]
            items[-1].setToolTip(tooltip(skipped.text))
            self._skipped_rows.appendRow(items)
        shown = f" (the first {len(reading.skipped):,})" if reading.skipped_count > len(reading.skipped) else ""
        self._skipped_card.title.setText(f"{counted(reading.skipped_count, 'row')} skipped{shown}")
        self._skipped_card.setVisible(bool(reading.skipped))

    def _show_notes(self, notes: dict[Note, int | None]) -> None:
        if self._dataset is None:
            return
        reading, self._places = self._dataset.table.reading, {note: at for note, at in notes.items() if at is not None}
        self.notes = tuple(sorted(notes, key=lambda note: not note.warning))
        clear(self._note_list)
        for note in self.notes[:_MOST_NOTES]:
            icon = IconView("warning", "warn") if note.warning else IconView("info")
            self._note_list.addLayout(row(column(icon, STRETCH), (label(without_flags(note.message), wrap=True), 1)))
        if not 0 < len(self.notes) <= _MOST_NOTES:
            more = f"And {len(self.notes) - _MOST_NOTES:,} more, each shown with its column."
            self._note_list.addWidget(label(more if self.notes else "Nothing in this table needs a remark.", "muted"))
        count = len(self.notes) + bool(reading.skipped_count)
        self.views.setTabText(NOTES, f"Notes ({count:,})" if count else "Notes")
        self._show_banner()

    def _show_banner(self) -> None:
        """Put up the first open question, or else the first warning."""
        assert self._dataset is not None
        questions = [spec.question for spec in self._dataset.columns if spec.question and spec.role is Role.FEATURE]
        warnings = [note for note in self.notes if note.warning]
        if questions:
            first = questions[0]
            alike = sum(question.code == first.code for question in questions) - 1
            others = f" Your answer also settles {counted(alike, 'other column')}." if alike else ""
            offers: list[Offer] = [
                (answer.label, partial(self._answer, first.code, answer.value)) for answer in first.answers
            ]
            self.banner.say(first.text + others, "warning", *offers)
            return
        offers = []
        if warnings and warnings[0] in self._places:
            offers.append(("Show the column", partial(self._show_column, self._places[warnings[0]])))
        if warnings and warnings[0].code == REPEATED:
            offers.append(("Show them…", self._show_repeats))
        if warnings and warnings[0].code == SWAPPED:
            offers.append(("Swap them", self._swap_axes))
        if len(warnings) > 1:
            offers.append((f"See all {len(warnings):,}", partial(self.views.setCurrentIndex, NOTES)))
        self.banner.say(warnings[0].message if warnings else "", "warning", *offers)

    def _show_repeats(self) -> None:
        self.repeats = RepeatsDialog(self, self._session)
        self.repeats.accepted.connect(self._opener.merge_repeats)
        self.repeats.open()

    def _swap_axes(self) -> None:
        other = {Role.X: Role.Y, Role.Y: Role.X}
        specs = (replace(spec, role=other.get(spec.role, spec.role)) for spec in self._session.dataset.columns)
        self._session.update_dataset(columns=tuple(specs))

    def _show_column(self, place: int) -> None:
        self.search.clear()
        self.views.setCurrentIndex(COLUMNS)
        self.columns.selectRow(place)
        self.columns.setFocus()

    def _answer(self, code: str, value: str) -> None:
        specs = self._session.dataset.columns
        settled = (spec.answered(value) if spec.question and spec.question.code == code else spec for spec in specs)
        self._session.update_dataset(columns=tuple(settled))


def _all_notes(dataset: Dataset, progress: Progress) -> dict[Note, int | None]:
    """Each with the place of the column that it is about, if any."""
    repeats = repeats_note(first_of_repeats(dataset.table, progress)) if has_references(dataset.table) else None
    return dict.fromkeys(filter(None, (repeats, *dataset.notes()))) | {
        note: place
        for place, (cells, spec) in enumerate(zip(dataset.table.columns, dataset.columns, strict=True))
        for note in column_notes(replace(dataset.table, columns=(cells,)), [spec], progress.quiet())
    }


def _how_read(reading: Reading) -> list[str]:
    options = reading.options
    parts = [
        f"sheet {options.sheet}" if options.sheet else "",
        f"{SEPARATORS.get(options.separator, options.separator)}-separated" if options.separator else "",
        ENCODINGS.get(options.encoding or "", options.encoding or ""),
        "no header" if options.header_row == NO_HEADER else "",
        f"{counted(reading.skipped_count, 'row')} skipped" if reading.skipped_count else "",
    ]
    return [part for part in parts if part]
