"""The answer in one sentence, with the two figures that the user can set and the chart that follows them."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox

from gpu_desktop.analysis.verdict import verdict
from gpu_desktop.charts.hits import hits_chart
from gpu_desktop.gui.candidates.desk import Desk
from gpu_desktop.gui.theme import LARGE, MEDIUM, SMALL, TINY
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import label, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row


class VerdictCard(Card):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        self._shown: tuple[object, ...] = ()
        self.headline = label(role="title", wrap=True)
        self.details = label(role="small", wrap=True)
        self.budget = QSpinBox(minimum=1, singleStep=10, accelerated=True, accessibleName="Rows I can review")
        self.budget.setGroupSeparatorShown(True)
        self.use_own = QCheckBox("I know the share of positives", accessibleName="Use my own share of positives")
        self.use_own.setToolTip(tooltip("Use your own figure for the share of the unlabeled rows that is positive."))
        self.own_share = QDoubleSpinBox(suffix=" %", decimals=2, maximum=100, accessibleName="Share of positives")
        self.chart = ChartView(self._session, (400, 120))
        self.chart.setFixedWidth(self.chart.minimumWidth())
        budget_label = label("Rows I can re&view")
        budget_label.setBuddy(self.budget)
        controls = row(budget_label, self.budget, self.use_own, self.own_share, STRETCH)
        controls.insertSpacing(2, LARGE)
        words = column(self.headline, self.details, STRETCH, controls, gap=TINY)
        buttons = column(self.chart.help_button, self.chart.save_button, STRETCH, gap=0)
        self.body.addLayout(row((words, 1), row(self.chart, buttons, gap=0), gap=LARGE))
        self.body.setContentsMargins(LARGE, SMALL, SMALL, SMALL)
        words.setContentsMargins(0, 0, MEDIUM, 0)
        self.budget.valueChanged.connect(lambda rows: self._session.update(budget=rows))
        self.use_own.clicked.connect(self._set_share)
        self.own_share.valueChanged.connect(self._set_share)
        desk.listed.connect(self.refresh)

    def refresh(self) -> None:
        listing = self._desk.listing
        if listing is None:
            self._shown = ()
            self.chart.show_chart(None)
            return
        ranking, budget, own = listing.ranking, self._desk.budget, self._session.study.own_share
        if self._shown == (listing, budget, own):
            return
        self._shown = listing, budget, own
        said = verdict(ranking, listing.outlook, budget)
        self.headline.setText(said.headline)
        self.details.setText(" ".join(filter(None, (said.hidden, said.assumption, said.caution, said.actual))))
        self.chart.show_chart(hits_chart(ranking, listing.outlook, budget, said.hits is not None))
        self.use_own.setChecked(own is not None)
        self.own_share.setEnabled(own is not None)
        share = 100 * (ranking.hidden.estimate if own is None else own)
        # Setting a box to the value that it has would still rewrite what is being typed in it.
        with QSignalBlocker(self.budget), QSignalBlocker(self.own_share):
            if (self.budget.maximum(), self.budget.value()) != (len(ranking.rows), budget):
                self.budget.setMaximum(len(ranking.rows))
                self.budget.setValue(budget)
            if abs(self.own_share.value() - share) > 1e-9:
                self.own_share.setValue(share)

    def _set_share(self) -> None:
        self._session.update(own_share=self.own_share.value() / 100 if self.use_own.isChecked() else None)
