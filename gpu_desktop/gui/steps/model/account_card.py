"""What the method did with the table, in its own words."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, label
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row, scrolling
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM, SMALL, TINY

_NO_NETWORK = "This method learns no network of the columns; Automatic and the two GPU methods do."


class AccountCard(Card):
    """The start of the account. All of it would leave a small screen no room for the graph."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: dict[str, tuple[str, ...]] = {}
        self.dialog: QDialog | None = None
        self.method = ElidedLabel(role="heading")
        self.opening = ElidedLabel(role="muted")
        self.more_button = button("Read more…", self._read_more)
        self.body.addLayout(row((column(self.method, self.opening, gap=TINY), 1), self.more_button, gap=LARGE))
        self.body.setContentsMargins(MEDIUM, SMALL, SMALL, SMALL)

    def show_ranking(self, ranking: Ranking) -> None:
        engine, lack = engine_class(ranking.settings.method), () if ranking.density else (_NO_NETWORK,)
        self._parts = {
            engine.title: (engine.summary, *lack),
            "In this run": ranking.description,
            "About your table": ranking.notes,
            "Source": (engine.source,),
        }
        self.method.setText(f"What was done: {engine.title}")
        self.opening.setText(" ".join([*lack, *ranking.description]))

    def _read_more(self) -> None:
        page = column(gap=SMALL)
        for heading, paragraphs in self._parts.items():
            if paragraphs:
                page.addWidget(label(heading, "heading"))
                for paragraph in paragraphs:
                    page.addWidget(label(paragraph, wrap=True))
                page.addSpacing(SMALL)
        page.addStretch(1)
        text = scrolling(page)
        text.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a long account can be scrolled by key
        text.setAccessibleName("What was done")
        self.dialog = dialog = QDialog(self)
        dialog.setWindowTitle("What was done")
        dialog.setLayout(column((text, 1), row(STRETCH, button("Close", dialog.accept, role="primary")), margin=HUGE))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.resize(680, 520)
        dialog.open()
