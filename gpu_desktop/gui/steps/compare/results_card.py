"""A comparison's verdict, charts and tables."""

import html

from PySide6.QtWidgets import QStackedWidget, QTabBar, QTextBrowser

from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.base.errors import counted
from gpu_desktop.charts.comparison import CHART_NAMES, comparison_charts
from gpu_desktop.export.comparison import comparison_tables, write_comparison
from gpu_desktop.gui.shell.exports import SHEET_FORMATS, export
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import Picker, button, label, named, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row
from gpu_desktop.gui.widgets.messages import Banner
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM, SMALL, TINY, theme

_CLASSES = {False: "F-score of the positive class", True: "F-score of the negative class"}


class ResultsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.comparison: Comparison | None = None
        self.verdict = label(role="heading", wrap=True)
        self.nuance = label(wrap=True)
        self.basis = label(role="badge")
        self.waiting = label(role="small")
        self.failures = Banner()
        self.side = Picker("Which class's F-score is shown", _CLASSES, letters=23)
        self.side.setToolTip(tooltip("Finding positives is your job. The GPU paper reports the negative class."))
        self.export_button = button("Export tables…", self.export_tables, "export")
        self.pages = named(QTabBar(expanding=False), "Charts and tables")
        for name in (*CHART_NAMES, "Tables"):
            self.pages.addTab(name)
        self.chart = ChartView(session)
        self.tables = named(QTextBrowser(), "The comparison's tables, and how they were measured")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.chart)
        self._stack.addWidget(self.tables)
        self.body.addLayout(column(self.verdict, self.nuance, gap=TINY))
        self.body.addLayout(row(self.basis, self.waiting, STRETCH, self.side, self.export_button))
        self.body.addWidget(self.failures)
        self.body.addLayout(row((self.pages, 1), self.chart.help_button, self.chart.save_button, gap=0))
        self.body.addWidget(self._stack, 1)
        self.body.setContentsMargins(LARGE, MEDIUM, MEDIUM, SMALL)
        self.basis.setFixedHeight(self.fontMetrics().height() + SMALL)
        self.side.activated.connect(self._show)
        self.pages.currentChanged.connect(self._show)
        theme().changed.connect(self._show)

    def show_comparison(self, comparison: Comparison | None, is_running: bool = False) -> None:
        if comparison is not self.comparison:
            self.comparison = comparison
            self._show()
        left = counted(len(comparison.pending), "method") if comparison and comparison.pending else ""
        self.waiting.setText(left and (f"{left} to go…" if is_running else f"Stopped with {left} to go."))

    def export_tables(self) -> None:
        comparison, negative = self.comparison, self.side.value
        assert comparison is not None
        export(
            self, self._session, "comparison", SHEET_FORMATS, lambda to, _: write_comparison(comparison, to, negative)
        )

    def _show(self) -> None:
        comparison, negative = self.comparison, self.side.value
        if comparison is None:
            self.chart.show_chart(None)
            return
        leaderboard = comparison.leaderboard(negative)
        self.verdict.setText(leaderboard.headline)
        self.nuance.setText(leaderboard.remarks)
        self.nuance.setVisible(bool(leaderboard.remarks))
        self.basis.setText("Against the true classes" if comparison.with_truth else "Estimates from known positives")
        self.basis.setToolTip(tooltip(" ".join(comparison.notes)))
        failed = [f"{failure.title} could not be tested: {failure.message}" for failure in comparison.failures]
        more = [f"The Tables page lists {len(failed) - 2} more."] if len(failed) > 2 else []
        self.failures.say("\n".join(failed[:2] + more), "warning")
        page = self.pages.tabText(self.pages.currentIndex())
        self.chart.show_chart(comparison_charts(comparison, negative).get(page), "No method has finished.")
        self._stack.setCurrentWidget(self.chart if page in CHART_NAMES else self.tables)
        if page not in CHART_NAMES:
            self.tables.setHtml(_as_html(comparison, negative, failed))


def _as_html(comparison: Comparison, negative: bool, failed: list[str]) -> str:
    palette = theme().palette

    def line(cells: list[str], style: str) -> str:
        aligned = zip(cells, ["left"] + ["right"] * (len(cells) - 1), strict=True)
        return "<tr>{}</tr>".format(
            "".join(f'<td align="{side}" style="{style}">{html.escape(cell)}</td>' for cell, side in aligned)
        )

    parts = []
    for table in comparison_tables(comparison, negative):
        rule = f"border-bottom: 1px solid {palette.border}"
        lines = [
            line(list(table.header), f"{rule}; color: {palette.muted}"),
            *(line(row, rule) for row in table.texts()),
        ]
        parts.append(f"<p><b>{html.escape(table.title)}</b></p>")
        parts.append(
            f'<table width="99%" cellpadding="{TINY}" style="border-collapse: collapse">{"".join(lines)}</table>'
        )
    parts.append("<p><b>How it was measured</b></p>")
    return "".join(parts + [f"<p>{html.escape(note)}</p>" for note in (*comparison.notes, *failed)])
