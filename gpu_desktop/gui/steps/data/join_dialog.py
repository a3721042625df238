"""A second table's columns, and how its keys meet ours, shown before they are added."""

from PySide6.QtWidgets import QTabBar, QWidget

from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.additions.join import SUMMARIES, Join, JoinMatch
from gpu_desktop.gui.shell.worker import Worker
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.sheet import Sheet

_LISTS = ("Matched", "Only in your table", "Only in the other", "Repeated")
_SHOWN_AS_LISTS = ("join-unmatched", "join-repeats")


class JoinDialog(Sheet):
    def __init__(self, parent: QWidget, worker: Worker, home: Frame, other: Frame) -> None:
        super().__init__(parent, f"Join {other.table.name}")
        self._worker, self._home, self._other = worker, home, other
        self.join: Join | None = None
        self._keys: list[tuple[str, ...]] = [()] * len(_LISTS)
        self.on, self.key = (
            Picker(name, {each: each for each in frame.table.names}, 20)
            for name, frame in (("Key in your table", home), ("Key in the other table", other))
        )
        self.summary = Picker("How to sum up a repeated key", SUMMARIES, 30)
        self._summary_line = panel(row(label("Where a key is repeated, take"), self.summary, STRETCH))
        self.outcome = label(role="strong", wrap=True)
        self.lists, self.grid = named(QTabBar(expanding=False), "Which keys to list"), Grid("Keys")
        for title in _LISTS:
            self.lists.addTab(title)
        self.add_button = button("Add the columns", self.accept, role="primary")
        self.finish(
            row(label("Match your"), self.on, label("with its"), self.key, STRETCH),
            self._summary_line,
            self.outcome,
            (column(self.lists, (self.grid, 1), gap=0), 1),
            buttons=[button("Cancel", self.reject), self.add_button],
            size=(760, 520),
        )
        for picker in (self.on, self.key, self.summary):
            picker.setPlaceholderText("Choose")
            picker.show_value(None)
            picker.activated.connect(self._plan)
        self._summary_line.hide()
        self.lists.currentChanged.connect(self._list_keys)
        self._plan()

    def _plan(self) -> None:
        home, other, choices = self._home, self._other, (self.on.value, self.key.value, self.summary.value)

        def work(progress: Progress) -> tuple[Join, JoinMatch]:
            join = Join.plan(home, other, *choices, progress)
            join.columns_for(home, home, progress)  # refuses keys that match nothing
            return join, join.match(home, progress)

        self.add_button.setEnabled(False)
        self.outcome.setText("")
        self.start(self._worker, work, self._show)

    def _show(self, planned: tuple[Join, JoinMatch]) -> None:
        self.join, match = planned
        self.on.show_value(self.join.on)
        self.key.show_value(self.join.key)
        self._keys = [match.matched, match.unmatched, match.unused, match.repeated]
        for place, (title, keys) in enumerate(zip(_LISTS, self._keys, strict=True)):
            self.lists.setTabText(place, f"{title} ({len(keys):,})")
        filled = f"{int((match.entries >= 0).sum()):,} of your {counted(len(match.entries), 'row')}"
        self.outcome.setText(f"{filled} get {counted(len(self.join.names), 'new column')}. No row is added or dropped.")
        self._summary_line.setVisible(bool(match.repeated) or self.summary.value is not None)
        must_choose = bool(match.repeated) and self.summary.value is None
        warnings = [note.message for note in match.notes if note.warning and note.code not in _SHOWN_AS_LISTS]
        self.problem.say(" ".join(["Choose how to sum up the repeated keys."] * must_choose + warnings), "warning")
        self.add_button.setEnabled(not must_choose)
        self._list_keys()

    def _list_keys(self) -> None:
        keys = self._keys[self.lists.currentIndex()]
        self.grid.show_cells(["Key"], len(keys), lambda line, _: keys[line])
