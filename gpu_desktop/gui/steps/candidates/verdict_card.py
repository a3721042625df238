"""The answer in one sentence, with the two figures that the user can set and the chart that follows them."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox

from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.charts.hits import hits_chart
from gpu_desktop.gui.shell.preferences import recall, remember
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import button, label, named, restyle, tooltip
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, panel, row
from gpu_desktop.gui.widgets.theme import LARGE, SMALL, TINY

_FOLDED = "candidates/verdict-folded"
_OWN_SHARE = "Start from your own figure for the share of positives among the rows that were unlabeled at first."


class VerdictCard(Card):
    """It folds to its headline, for those who have read it and want the room for the list."""

    def __init__(self, controller: ListController) -> None:
        super().__init__()
        self._controller, self._session = controller, controller.session
        self._is_folded: bool = recall(_FOLDED, False)
        self.headline = label(role="title", wrap=True)
        self.details = label(role="small", wrap=True)
        for each in (self.headline, self.details):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.budget = named(QSpinBox(minimum=1, singleStep=10), "Rows I can review")
        self.budget.setAccelerated(True)
        self.budget.setGroupSeparatorShown(True)
        self.budget.setToolTip(tooltip("A dashed line shows where they end, in the chart and in the list."))
        self.use_own = named(QCheckBox("I know how many are positive"), "Use my own share of positives")
        self.use_own.setToolTip(tooltip(_OWN_SHARE))
        self.own_share = named(QDoubleSpinBox(suffix="% of the list", maximum=100), "Share of positives")
        self.chart = ChartView(self._session, (360, 110))
        self.fold_button = button("", self._fold, role="quiet")

        budget_label = label("Rows &I can review")
        budget_label.setBuddy(self.budget)
        controls = row(budget_label, self.budget, self.use_own, self.own_share, STRETCH)
        controls.insertSpacing(2, LARGE)
        self._rest = panel(column(self.details, STRETCH, controls, gap=TINY))
        words = column(self.headline, (self._rest, 1), gap=TINY)
        buttons = column(self.fold_button, self.chart.help_button, self.chart.save_button, STRETCH, gap=0)
        self.body.addLayout(row((words, 2), (self.chart, 1), buttons))
        self.budget.valueChanged.connect(lambda rows: self._session.update(budget=rows))
        self.use_own.clicked.connect(self._set_share)
        self.own_share.valueChanged.connect(self._set_share)
        controller.listed.connect(self.refresh)
        self._arrange()

    def refresh(self) -> None:
        listing = self._controller.listing
        if listing is None:
            self.chart.show_chart(None)
            return
        budget, own, said = self._controller.budget, self._session.study.own_share, verdict(listing)
        self.headline.setText(said.headline)
        self.details.setText(" ".join(filter(None, (said.hidden, said.assumption, said.caution, said.actual))))
        self.chart.show_chart(hits_chart(listing))
        self._arrange()
        self.use_own.setChecked(own is not None)
        self.own_share.setEnabled(own is not None)
        self.own_share.setVisible(
            own is not None or listing.estimate.can_promise
        )  # or it would show the withheld estimate
        share = 100 * (listing.estimate.first_share if own is None else own)
        decimals = max(len(str(len(listing.rows))) - 3, 1)  # fine enough for a few rows of a long list
        budget = min(self._session.study.budget or budget, len(listing.rows))  # the list may lag behind the typing
        # Setting a box to the value that it has would still rewrite what is being typed in it.
        with QSignalBlocker(self.budget), QSignalBlocker(self.own_share):
            if (self.budget.maximum(), self.budget.value()) != (len(listing.rows), budget):
                self.budget.setMaximum(len(listing.rows))
                self.budget.setValue(budget)
            if self.own_share.decimals() != decimals or abs(self.own_share.value() - share) > 1e-9:
                self.own_share.setDecimals(decimals)
                self.own_share.setValue(share)

    def _set_share(self) -> None:
        self._session.update(own_share=self.own_share.value() / 100 if self.use_own.isChecked() else None)

    def _fold(self) -> None:
        self._is_folded = not self._is_folded
        remember(_FOLDED, self._is_folded)
        self._arrange()

    def _arrange(self) -> None:
        folded = self._is_folded
        for each in (self.chart, self.chart.help_button, self.chart.save_button):
            each.setVisible(not folded and self.chart.chart is not None)
        self._rest.setVisible(not folded)
        restyle(self.headline, role="heading" if folded else "title")
        self.headline.setToolTip(tooltip(self.details.text() if folded else ""))
        self.body.setContentsMargins(LARGE, *((TINY, TINY, TINY) if folded else (SMALL, TINY, SMALL)))
        words = "Show the whole verdict" if folded else "Fold the verdict, to see more rows"
        self.fold_button.setAccessibleName(words)
        self.fold_button.setToolTip(tooltip(words))
        set_icon(self.fold_button, "plus" if folded else "minus")
