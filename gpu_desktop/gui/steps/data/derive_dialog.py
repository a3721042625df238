"""A column worked out from others: by a small form, by formula, or as suggested."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from gpu_desktop.analysis.derive.suggestions import Suggestion, suggest
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.additions import Derived
from gpu_desktop.dataset.additions.apply import add
from gpu_desktop.dataset.additions.formula import FUNCTIONS, in_words, parse, with_brackets, written
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import Picker, button, label, named, tooltip
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.gui.widgets.theme import SMALL
from gpu_desktop.tables.columns.spec import Kind

_TYPING_PAUSE_MS = 250
_NUMBER, _DATE, _GROUP = (Kind.NUMBER,), (Kind.DATE,), (Kind.CATEGORY, Kind.NUMBER, Kind.DATE)
_FORMS: dict[str, tuple[str, tuple[tuple[Kind, ...], ...]]] = {
    "{} / {}": ("One number divided by another", (_NUMBER, _NUMBER)),
    "{} * {}": ("One number times another", (_NUMBER, _NUMBER)),
    "{} - {}": ("One number minus another", (_NUMBER, _NUMBER)),
    "{} + {}": ("One number plus another", (_NUMBER, _NUMBER)),
    "log({})": ("The logarithm of a number", (_NUMBER,)),
    "{0} / median({0}, {1})": ("A number against its group's median", (_NUMBER, _GROUP)),
    "count({})": ("How many rows share the value", (_GROUP,)),
    "year({})": ("The year of a date", (_DATE,)),
    "month({})": ("The month of a date", (_DATE,)),
    "weekday({})": ("The weekday of a date", (_DATE,)),
}
_SYNTAX = (
    f"Use + - * / and brackets, and [square brackets] round a name with blanks. Functions: {', '.join(FUNCTIONS)}."
)


class DeriveDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Work out a column")
        self._session, self._dataset = session, session.dataset
        self.made: Dataset | None = None  # with the columns in the preview
        forms = {form: words for form, (words, kinds) in _FORMS.items() if all(map(self._names, kinds))}
        self.form = Picker("What to work out", forms, 32)
        self.form.setPlaceholderText("Choose, or type a formula below")
        self.form.show_value(None)
        self.operands = [Picker("First column", letters=16), Picker("Second column", letters=16)]
        self.formula = named(QLineEdit(placeholderText="such as: value / quantity"), "Formula")
        self.formula.setToolTip(tooltip(_SYNTAX))
        self.name = named(QLineEdit(), "Name of the new column")
        self.preview, self.status = Grid("The new column, beside those that it comes from"), label(wrap=True)
        tip = "Try ratios and group figures, and keep the few that lift held-out known positives."
        self.suggest_button = button("Suggest columns", self._suggest, "dice", tip=tip)
        self.suggest_button.setEnabled(self._dataset.positives is not None)
        self.add_button = button("Add", self.accept, role="primary")
        fields = QFormLayout(verticalSpacing=SMALL)
        fields.addRow("Work out", row((self.form, 1), *self.operands))
        fields.addRow("Formula", self.formula)
        fields.addRow("Name", self.name)
        buttons = [self.suggest_button, button("Cancel", self.reject), self.add_button]
        self.finish(fields, self.status, (self.preview, 1), buttons=buttons, size=(820, 540))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._try_formula)
        self.form.activated.connect(self._offer_operands)
        for box in (self.formula, self.name):
            box.textChanged.connect(self._wait_for_typing)
        for picker in self.operands:
            picker.hide()
            picker.activated.connect(self._write_formula)
        self._show(
            None, _SYNTAX if self._dataset.positives else f"{_SYNTAX} Suggestions need known positives (step 2)."
        )

    def _names(self, kinds: tuple[Kind, ...]) -> list[str]:
        specs = [spec for spec in self._dataset.columns if spec.kind in kinds]
        return [spec.name for spec in sorted(specs, key=lambda spec: (not spec.is_feature, kinds.index(spec.kind)))]

    def _offer_operands(self) -> None:
        kinds = _FORMS[self.form.value][1]
        for place, picker in enumerate(self.operands):
            picker.setVisible(place < len(kinds))
            picker.offer({name: name for name in self._names(kinds[place])} if place < len(kinds) else {})
            picker.setCurrentIndex(min(int(place > 0 and kinds[0] == kinds[-1]), picker.count() - 1))
        self._write_formula()

    def _write_formula(self) -> None:
        self.formula.setText(self.form.value.format(*(written(each.value) for each in self.operands if each.count())))

    def _wait_for_typing(self) -> None:
        self.add_button.setEnabled(False)
        self._pause.start()

    def _try_formula(self) -> None:
        dataset, name = self._dataset, self.name.text().strip()
        formula = with_brackets(self.formula.text().strip(), dataset.table.names)

        def work(progress: Progress) -> Dataset:
            return add(dataset, Derived(name or in_words(parse(formula)), formula), progress)

        self._show(None, _SYNTAX)
        if formula:
            self.start(self._session.inquiries, work, self._show)

    def _suggest(self) -> None:
        dataset = self._dataset

        def work(progress: Progress) -> tuple[Dataset, list[Suggestion]]:
            made, found = dataset, suggest(dataset, progress)
            for derived in dict.fromkeys(each for suggestion in found for each in suggestion.columns):
                made = add(made, derived, progress.quiet())
            return made, found

        def done(result: tuple[Dataset, list[Suggestion]]) -> None:
            made, found = result
            names = "; ".join(each.name for suggestion in found for each in suggestion.columns)
            if found:
                self._show(made, f"These lift known positives that the method had not seen: {names}.")
            else:
                self._show(None, "No derived column helps more than luck would. You can still add your own.")

        self.formula.clear()
        self.name.clear()
        self.form.show_value(None)
        for picker in self.operands:
            picker.hide()
        self._pause.stop()
        self._show(None, "Trying derived columns…")
        self.start(self._session.inquiries, work, done)

    def _show(self, made: Dataset | None, status: str = "") -> None:
        self.made = made
        self.status.setText(status)
        self.add_button.setEnabled(made is not None)
        self.name.setPlaceholderText("")
        if made is None:
            self.preview.show_lines([], [])
            return
        new = made.additions[len(self._dataset.additions) :]
        names = list(dict.fromkeys([*(each.names[0] for each in new), *(name for each in new for name in each.needs)]))
        columns = [made.table.column(name) for name in names]
        self.name.setPlaceholderText(names[0] if self.formula.text() else "")
        self.preview.show_cells(names, len(made.table), lambda line, section: columns[section].cell(line))
        self.problem.say(
            " ".join(note.message for note in made.added_notes[len(self._dataset.added_notes) :]), "warning"
        )
