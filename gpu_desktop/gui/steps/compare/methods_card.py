"""The methods to tick for a comparison, and beside each the click that makes it the one that ranks."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from gpu_desktop.analysis.compare.result import DEFAULT_METHODS, CompareSettings
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import button, label, literal, named, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row, scrolling
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL


class MethodsCard(Card):
    start_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Methods to compare", margin=MEDIUM)
        self._session = session
        self.boxes = {name: named(QCheckBox(literal(each.title)), each.title) for name, each in ENGINES.items()}
        self.use_buttons = {name: button("Use", partial(self.rank_with, name), role="quiet") for name in ENGINES}
        self._badges = {name: label("In use", "badge") for name in ENGINES}
        lines = []
        for name, engine in ENGINES.items():
            self.boxes[name].setToolTip(tooltip(f"{engine.title}: {engine.summary}"))
            self.boxes[name].setMinimumSize(1, self.use_buttons[name].sizeHint().height())
            self.boxes[name].toggled.connect(self.refresh)
            self.use_buttons[name].setStyleSheet("color: palette(link); font-weight: 600")
            self.use_buttons[name].setAccessibleName(f"Rank with {engine.title}")
            self.use_buttons[name].setToolTip(tooltip(f"Rank the candidates again with {engine.title}."))
            self._badges[name].setFixedHeight(self.fontMetrics().height() + 4)
            lines.append(row((self.boxes[name], 1), self.use_buttons[name], self._badges[name], gap=0))
        self.use_truth = QCheckBox("Measure against the true classes")
        self.use_truth.setChecked(True)
        self.use_truth.setAccessibleName(self.use_truth.text())
        self.use_truth.setToolTip(tooltip("Untick to see the estimates that you would get without that column."))
        self.start_button = button("Compare", self.start_wanted.emit, "run", "primary")
        self.header.addWidget(button("All", partial(self.tick, tuple(ENGINES)), role="quiet", tip="Tick every method"))
        self.header.addWidget(button("None", partial(self.tick, ()), role="quiet", tip="Untick every method"))
        self.body.addWidget(scrolling(column(*lines, STRETCH, gap=0)), 1)
        self.body.addWidget(self.use_truth)
        self.body.addWidget(self.start_button)
        self.body.setContentsMargins(MEDIUM, SMALL, MEDIUM, MEDIUM)
        self.setFixedWidth(max(box.sizeHint().width() for box in self.boxes.values()) + 84)
        self.tick(DEFAULT_METHODS)

    def tick(self, names: tuple[str, ...]) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in names)

    def settings(self) -> CompareSettings:
        """The method that ranks is compared as the user has set it up; the others at their defaults."""
        study = self._session.study
        methods = tuple(name for name, box in self.boxes.items() if box.isChecked())
        options = {study.settings.method: study.settings.options} if study.settings.method in methods else {}
        return CompareSettings(methods, study.settings.seed, study.own_share, self.use_truth.isChecked(), options)

    def rank_with(self, name: str) -> None:
        if name != self._session.study.settings.method:
            self._session.update_settings(method=name, options={})
        self._session.run()

    def refresh(self) -> None:
        if not self._session.is_open:
            return
        study = self._session.study
        compared = {method.name for method in study.comparison.methods} if study.comparison else set()
        in_use = study.ranking.settings.method if study.ranking else None
        for name in ENGINES:
            self._badges[name].setVisible(name == in_use)
            self.use_buttons[name].setVisible(name in compared and name != in_use)
        self.use_truth.setVisible(study.dataset.truth_column is not None)
        is_comparing = self._session.worker.find("compare") is not None
        self.start_button.setEnabled(not is_comparing and any(box.isChecked() for box in self.boxes.values()))
