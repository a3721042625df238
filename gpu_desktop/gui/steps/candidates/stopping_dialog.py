"""The finds so far against the rows read, and the share of the positives that the user wants before stopping."""

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QLineEdit, QWidget

from gpu_desktop.analysis.rank.verdict import stopping_text
from gpu_desktop.charts.hits import finds_chart
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM

_RULE = (
    "“Safe” means that a statistical test rules out, at 95% confidence, that you are still short of your target. "
    "A run of misses alone is not enough."
)


class StoppingDialog(QDialog):
    def __init__(self, parent: QWidget, controller: ListController) -> None:
        super().__init__(parent)
        self._controller, session = controller, controller.session
        self.setWindowTitle("When to stop")
        self.status = label(role="heading", wrap=True)
        self.chart = ChartView(session, (600, 240))
        self.target = named(
            QDoubleSpinBox(decimals=0, minimum=50, maximum=99, suffix="%"), "Share of the positives to find"
        )
        self.target.setValue(100 * session.study.recall_target)
        self.reason = named(QLineEdit(session.study.stop_reason), "Why I stopped")
        self.reason.setPlaceholderText("Why I stopped (optional; it goes into the report)")
        target = row(label("I want to find"), self.target, label("of the hidden positives."), STRETCH)
        buttons = row(self.chart.help_button, self.chart.save_button, STRETCH, button("Close", self.accept))
        rule = label(_RULE, "small", True)
        self.setLayout(
            column(self.status, (self.chart, 1), target, rule, self.reason, buttons, gap=MEDIUM, margin=HUGE)
        )
        self.reason.textEdited.connect(lambda text: session.update(stop_reason=text.strip()))
        self.target.valueChanged.connect(lambda percent: session.update(recall_target=percent / 100))
        self.finished.connect(lambda: self.chart.show_chart(None))  # no picture may arrive once the dialog is gone
        controller.listed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if listing := self._controller.listing:
            self.status.setText(stopping_text(listing.stopping))
            self.chart.show_chart(finds_chart(listing.estimate, listing.stopping))
