"""How the chosen columns are understood, and the controls that change it for all of them at once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.new_version import fitting
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.data.bars import NamedBars
from gpu_desktop.gui.steps.data.column_model import KINDS, ROLES, ColumnModel, Summary, role_in
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, label, literal, named
from gpu_desktop.gui.widgets.layout import STRETCH, clear, column, panel, scrolling
from gpu_desktop.gui.widgets.messages import Banner, without_flags
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM, SMALL, TINY
from gpu_desktop.tables.columns.guess import with_kind
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, ColumnSpec, Kind, Role
from gpu_desktop.tables.options import DATE_ORDERS, DECIMAL_MARKS

T = TypeVar("T")

MEANINGS = {
    Role.FEATURE: "The search learns from it.",
    Role.CARRIED: "In your list, but unseen by the search.",
    Role.ID: "Names each row in your list.",
    Role.LABEL: "Says which rows are known positives.",
    Role.GROUP: "Related rows, kept together in tests.",
    Role.TRUTH: "The real answer, only for measuring.",
    Role.AMOUNT: "What a row is worth, if it is real.",
    Role.TIME: "Tests use later rows than the search.",
    Role.X: "Places each row on the map.",
    Role.Y: "Places each row on the map.",
}
_FORMATS = {
    Kind.NUMBER: DECIMAL_MARKS,
    Kind.DATE: DATE_ORDERS,
    Kind.VALUES: {sign: f"Values split at {sign}" for sign in ";,|/+"},
}
_MOST_SUMMARISED = 30  # more chosen columns than this are not read just to offer their markers


class ColumnPanel(QWidget):
    def __init__(self, session: Session, model: ColumnModel) -> None:
        super().__init__()
        self._session, self._model = session, model
        self._places: list[int] = []
        self.title, self.problem = ElidedLabel(role="heading"), Banner()
        self.role, self.kind = Picker("Used as", ROLES), Picker("Kind", KINDS)
        self.format = Picker("Format")
        self.learned = named(QCheckBox("Learn from it too"), "Learn from it too")
        self.trait = named(QCheckBox("A real trait: never play it down"), "A real trait: never play it down")
        for picker in (self.role, self.kind):
            picker.setPlaceholderText("Various")
        self.markers: dict[str, QCheckBox] = {}
        self.new_marker = QLineEdit(placeholderText="Add a text, such as -9999")
        self.new_marker.setAccessibleName("Another text that means missing")
        self.bars = NamedBars("Spread of the column")
        self._meaning, self._facts = ElidedLabel(role="small"), label(role="small", wrap=True)
        self._bars_title, self._marker_list = label(role="strong"), column(gap=0)

        self._form = QFormLayout(horizontalSpacing=MEDIUM, verticalSpacing=SMALL)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(label("Used as"), self.role)
        self._form.addRow("", self._meaning)
        self._form.addRow("", self.learned)
        self._form.addRow("", self.trait)
        self._form.addRow(label("Kind"), self.kind)
        self._form.addRow(label("Format"), self.format)
        self._form.addRow(label("Missing"), column(self._marker_list, self.new_marker, gap=TINY))
        spread = column(self._bars_title, self.bars, self._facts, gap=TINY)
        content = column(self.title, self.problem, self._form, spread, STRETCH, gap=MEDIUM, margin=LARGE)
        self.setLayout(column(panel(column(scrolling(content)), "card")))

        self.role.activated.connect(self._set_role)
        self.learned.clicked.connect(lambda learned: self._edit(partial(replace, learned=learned)))
        self.trait.clicked.connect(self._drop_trait)
        self.kind.activated.connect(self._set_kind)
        self.format.activated.connect(self._set_format)
        self.new_marker.returnPressed.connect(self._add_marker)
        model.summarised.connect(self._show)

    def choose(self, places: list[int]) -> None:
        self._places = places
        self._show()

    def _specs(self) -> list[ColumnSpec]:
        return [self._session.dataset.columns[place] for place in self._places]

    def _show(self) -> None:
        dataset = self._model.dataset
        specs = [dataset.columns[place] for place in self._places] if dataset else []
        self.setEnabled(bool(specs))
        self.title.setText(specs[0].name if len(specs) == 1 else f"{counted(len(specs), 'column')} chosen")
        role = _common([role_in(dataset, spec) for spec in specs]) if dataset else None
        kind = _common([spec.kind for spec in specs])
        self.role.offer(ROLES if len(specs) == 1 else {each: ROLES[each] for each in (Role.FEATURE, Role.CARRIED)})
        self.role.show_value(role)
        self._meaning.setText(MEANINGS[role] if role else "")
        self._form.setRowVisible(self.learned, role in MEASURED_ROLES)
        self.learned.setChecked(any(spec.learned for spec in specs))
        is_trait = dataset is not None and len(specs) == 1 and specs[0].name in dataset.traits
        self._form.setRowVisible(self.trait, is_trait)  # a warning offers it; here it is only taken back
        self.trait.setChecked(is_trait)
        self.kind.show_value(kind)
        self.format.offer(_FORMATS.get(kind, {}) if kind else {})
        self.format.setPlaceholderText("As the cells show")
        self.format.show_value(_common([_format(spec) for spec in specs]))
        self._form.setRowVisible(self.format, kind in _FORMATS)
        summaries = [self._model.summary(place) for place in self._places] if 0 < len(specs) <= _MOST_SUMMARISED else []
        self._show_markers(specs, [summary for summary in summaries if summary])
        self._show_spread(specs[0] if len(specs) == 1 else None, summaries[0] if len(specs) == 1 else None)

    def _show_markers(self, specs: list[ColumnSpec], summaries: list[Summary]) -> None:
        counts: Counter[str] = Counter()
        fixed = set()
        for marker in (marker for summary in summaries if summary.profile for marker in summary.profile.markers):
            counts[marker.text] += marker.count
            fixed |= {marker.text} if marker.fixed else set()
        texts = sorted({*counts, *(text for spec in specs for text in spec.missing)})[:_MOST_SUMMARISED]
        if texts != list(self.markers):
            clear(self._marker_list)
            self.markers = {text: QCheckBox() for text in texts}
            before: QWidget = self.format
            for text, box in self.markers.items():
                box.clicked.connect(partial(self._flip_marker, text))
                self._marker_list.addWidget(box)
                QWidget.setTabOrder(before, box)
                before = box
        for text, box in self.markers.items():
            shown = literal(text[:14])
            box.setText(f"{shown}  ({counted(counts[text], 'cell')})" if text in counts else shown)
            box.setChecked(text in fixed or any(text in spec.missing for spec in specs))
            box.setEnabled(text not in fixed)

    def _show_spread(self, spec: ColumnSpec | None, summary: Summary | None) -> None:
        profile = summary.profile if summary else None
        notes = profile.notes if profile else ()
        if spec is not None and spec.question is not None:
            self.problem.say(f"{spec.question.text} Choose its format below.", "warning")
        else:
            warnings = [summary.problem] if summary and summary.problem else [n.message for n in notes if n.warning]
            self.problem.say(" ".join(warnings), "warning")
        if summary is None or profile is None:
            self._bars_title.clear()
            self.bars.show_bars(())
            self._facts.setText("" if spec else "A change here applies to all of them.")
            return
        facts = [f"{counted(profile.distinct, 'different value')}, {profile.missing:,} missing."]
        if summary.bins:
            facts.append("Only methods that need categories use bins.")
        title, bars = "Commonest values", [(bar.label, bar.count) for bar in profile.bars]
        if summary.bins:
            title, bars = "How it is binned", list(summary.bins)
        elif spec is not None and spec.role is Role.ID:
            bars = [bar for bar in bars if bar[1] > 1]
            title = "IDs that repeat" if bars else "No ID repeats"
        self._bars_title.setText(title)
        self.bars.show_bars(bars)
        self._facts.setText(without_flags(" ".join([*facts, *(note.message for note in notes if not note.warning)])))

    def _set_role(self) -> None:
        dataset, role, specs = self._session.dataset, self.role.value, self._specs()
        try:
            changed = {spec.name: spec.with_role(role) for spec in specs}
        except InputError as error:
            self._session.refuse(str(error))
            self._show()
            return
        is_label = dataset.label_column in [spec.name for spec in specs]
        if dataset.label_column is not None and is_label != (role is Role.LABEL):
            dataset = replace(dataset, positives=None, label_is_truth=False)
            self._session.notify("The label column has changed, so choose the known positives again in step 2.")
        if len(specs) == 1:
            dataset = dataset.with_role(specs[0].name, role)
        self._session.update(
            dataset=replace(dataset, columns=_edited(dataset.columns, self._places, lambda spec: changed[spec.name]))
        )

    def _drop_trait(self) -> None:
        name = self._specs()[0].name
        self._session.update_dataset(traits=tuple(each for each in self._session.dataset.traits if each != name))

    def _set_kind(self) -> None:
        session, dataset, kind, places = self._session, self._session.dataset, self.kind.value, self._places

        def work(progress: Progress) -> dict[str, ColumnSpec]:
            pairs = [(dataset.table.columns[place], dataset.columns[place]) for place in places]
            specs = [with_kind(*pair, kind, progress=progress.quiet()) for pair in progress.over(pairs)]
            return {spec.name: spec for spec in specs}

        def done(specs: dict[str, ColumnSpec]) -> None:
            if session.dataset.table is dataset.table:
                columns = _edited(
                    session.dataset.columns,
                    places,
                    lambda old: fitting(replace(specs[old.name], role=old.role, learned=old.learned)),
                )
                session.update_dataset(columns=columns)

        def failed(error: Exception) -> None:
            session.lookups.show_refusal(error)
            self._show()

        session.lookups.start(Job("Changing the kind", work, done, failed, self._show))

    def _set_format(self) -> None:
        value = self.format.value
        self._edit(lambda spec: replace(spec, separator=value) if spec.kind is Kind.VALUES else spec.answered(value))

    def _add_marker(self) -> None:
        if text := self.new_marker.text().strip():
            self.new_marker.clear()
            self._mark_missing(text, True)

    def _flip_marker(self, text: str) -> None:
        self._mark_missing(text, self.markers[text].isChecked())

    def _mark_missing(self, text: str, is_missing: bool) -> None:
        def edit(spec: ColumnSpec) -> ColumnSpec:
            others = tuple(other for other in spec.missing if other != text)
            return replace(spec, missing=(*others, text) if is_missing else others)

        self._edit(edit)

    def _edit(self, edit: Callable[[ColumnSpec], ColumnSpec]) -> None:
        self._session.update_dataset(columns=_edited(self._session.dataset.columns, self._places, edit))


def _edited(
    specs: tuple[ColumnSpec, ...], places: list[int], edit: Callable[[ColumnSpec], ColumnSpec]
) -> tuple[ColumnSpec, ...]:
    chosen = set(places)
    return tuple(edit(spec) if place in chosen else spec for place, spec in enumerate(specs))


def _common(values: list[T]) -> T | None:
    return values[0] if len(set(values)) == 1 else None


def _format(spec: ColumnSpec) -> str | None:
    if spec.question is not None:
        return None
    return {Kind.NUMBER: spec.decimal, Kind.DATE: spec.date_order}.get(spec.kind, spec.separator)
