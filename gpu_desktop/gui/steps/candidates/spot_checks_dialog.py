"""How many rows to check at random, where from, and what that would buy."""

from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from gpu_desktop.analysis.rank.verdict import spot_check_text
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM

_USUAL, _MOST = 30, 1000
_WHY = "Marks at the top say little about the far end of the list. A few rows drawn at random do."
_PLAIN = (
    "Once you have marked them all, you get a count for those rows that needs no assumption, with an exact range. "
    "Four times as many rows make the range about half as wide."
)


class SpotChecksDialog(QDialog):
    def __init__(self, parent: QWidget, controller: ListController) -> None:
        super().__init__(parent)
        assert controller.listing is not None
        self._estimate, total = controller.listing.estimate, len(controller.listing.rows)
        self.setWindowTitle("Spot checks")
        tops = [size for size in (controller.budget, 3 * controller.budget, 10 * controller.budget) if size < total]
        choices: dict[int | None, str] = {
            None: "where they tell most",
            **{top: f"evenly from the top {top:,}" for top in tops},
            total: f"evenly from all {total:,} rows",
        }
        self.population = Picker("Where to draw from", choices)
        self.count = named(QSpinBox(minimum=1, maximum=_MOST, value=_USUAL, singleStep=10), "Rows to draw")
        self.gain = label(role="strong", wrap=True)
        self.gain.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        replaces = " This replaces the rows that you drew before; your marks stay." * bool(
            controller.review.spot_checks
        )
        draw = button("Draw the rows", self.accept, role="primary")
        draw.setDefault(True)
        self.setLayout(
            column(
                label("Settle how many are left", "heading"),
                label(_WHY + replaces, wrap=True),
                row(label("Draw"), self.count, label("rows"), (self.population, 1)),
                self.gain,
                row(STRETCH, button("Cancel", self.reject), draw),
                gap=MEDIUM,
                margin=HUGE,
            )
        )
        self.setMinimumWidth(500)
        self.population.currentIndexChanged.connect(self._follow)
        self.count.valueChanged.connect(self._follow)
        self.accepted.connect(lambda: controller.draw_spot_checks(self.count.value(), self.population.value))
        self._follow()

    def _follow(self) -> None:
        top = self.population.value
        self.count.setMaximum(min(top or len(self._estimate.scores), _MOST))
        self.gain.setText(_PLAIN if top else spot_check_text(self._estimate, self.count.value()))
