"""The chosen candidate: its mark and note, what speaks for and against it, and the known positives most like it."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar

from gpu_desktop.analysis.browse.view import Field
from gpu_desktop.analysis.explain.lookalikes import Lookalike, Lookalikes
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.bars import reasons_chart
from gpu_desktop.charts.chart import shortened
from gpu_desktop.charts.reason_wording import reason_text
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.marking import Marking
from gpu_desktop.gui.steps.candidates.record_pane import RecordPane, text_columns
from gpu_desktop.gui.steps.candidates.side_by_side import SideBySide, lookalike_text
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, named, tooltip
from gpu_desktop.gui.widgets.layout import Card, column, panel, row
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY

REASONS, RECORD, SIMILAR = range(3)


class _Neighbours:
    """One ranking's look-alikes: slow to build, so built once, off the window's thread."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._lookalikes: Lookalikes | None = None

    def of(self, row: int, progress: Progress) -> tuple[Lookalike, ...]:
        self._lookalikes = self._lookalikes or Lookalikes(self.ranking, progress)
        return self._lookalikes.of(row)


class RowCard(Card):
    explained = Signal(object)  # the reasons of the row in hand; none while they are being worked out

    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._session, self._table = controller, controller.session, table
        self._neighbours: _Neighbours | None = None
        self._row: int | None = None
        self.name = ElidedLabel(role="heading")
        self.marking = Marking(controller, table, table)
        self.mark_buttons, self.note = self.marking.buttons, self.marking.note
        self.record = RecordPane()
        self.reasons = ChartView(self._session, (300, 60))
        self.explain_button = button("Work out its reasons", self._explain, tip="This rebuilds the model once.")
        self.nearest = ElidedLabel(role="small")
        self.side_by_side = SideBySide()
        self.pages = named(QTabBar(expanding=False, usesScrollButtons=False), "About this row")
        stack = QStackedWidget()
        for title, page in (
            ("Reasons", panel(column((self.reasons, 1), self.explain_button, self.nearest, gap=TINY))),
            ("Record", self.record),
            ("Similar", self.side_by_side),
        ):
            self.pages.addTab(title)
            stack.addWidget(page)
        self.pages.setTabToolTip(SIMILAR, "The known positives most like this row")
        self.pages.currentChanged.connect(stack.setCurrentIndex)
        self.pages.currentChanged.connect(self._show_page)
        self.body.addWidget(self.name)
        self.body.addLayout(row(*self.mark_buttons.values(), gap=TINY))
        self.body.addWidget(self.marking.dispute)
        self.body.addWidget(self.note)
        self.body.addLayout(row((self.pages, 1), self.reasons.help_button, self.reasons.save_button, gap=0))
        self.body.addWidget(stack, 1)
        self.body.setContentsMargins(MEDIUM, SMALL, MEDIUM, SMALL)
        self.body.setSpacing(TINY)
        table.note_wanted.connect(self.note.setFocus)
        table.chosen.connect(self._show_row)
        controller.listed.connect(self._show_name)
        self.explained.connect(self._show_record)

    def _show_row(self) -> None:
        listing, row = self._table.candidates.listing, self._table.current_row
        ranking = listing.ranking if listing else None
        is_new = ranking is not (self._neighbours and self._neighbours.ranking)
        if is_new:
            self._neighbours = _Neighbours(ranking) if ranking else None
            self.pages.setCurrentIndex(RECORD if ranking and text_columns(ranking) else REASONS)
        if is_new or row != self._row or row is None:
            self._row = row
            self._look_up(listing, row)
        self._show_name()

    def _show_name(self) -> None:
        listing, row = self._table.candidates.listing, self._table.current_row
        selected = len(self._table.selected_rows())
        if listing is None or row is None:
            self.name.setText("No row chosen")
        elif selected > 1:
            self.name.setText(f"{counted(selected, 'row')} selected")
        else:
            rank = self._table.candidates.text(row, Field.RANK)
            self.name.setText(f"#{rank}  " * rank[0].isdigit() + listing.name(row))

    def _show_page(self) -> None:
        for each in (self.reasons.help_button, self.reasons.save_button):
            each.setVisible(self.pages.currentIndex() == REASONS)
        self.side_by_side.fit_lines()

    def _show_record(self, reasons: tuple[Reason, ...]) -> None:
        self.record.show_row(self._neighbours.ranking if self._neighbours else None, self._row, reasons)

    def _look_up(self, listing: Listing | None, row: int | None) -> None:
        inquiries, neighbours = self._session.inquiries, self._neighbours
        for key in ("reasons", "lookalikes"):
            inquiries.cancel(inquiries.find(key))
        self.explain_button.hide()
        self.nearest.setText("")
        self.side_by_side.show_row(listing, row)
        self.explained.emit(())
        if listing is None or row is None or neighbours is None:
            self.reasons.show_chart(None, "Choose a row to see why it is on the list.")
            return
        if (reasons := listing.reasons(row)) is not None:
            self._show_reasons(listing.name(row), reasons)
            if listing.revision.learned and row not in listing.revision.reasons and self._session.has_model:
                self._explain()  # marks have changed the score since those were worked out
        elif self._session.has_model:
            self._explain()
        else:
            stored = len(listing.ranking.reasons)
            self.reasons.show_chart(None, f"Reasons are kept for the first {stored:,} rows.")
            self.explain_button.show()
        work = partial(neighbours.of, row)
        inquiries.start(Job("", work, partial(self._show_lookalikes, listing, row), key="lookalikes"))

    def _explain(self) -> None:
        def ask(fitted: Fitted) -> None:
            listing, row, stages = self._controller.listing, self._row, self._session.stages
            if listing and row is not None and self._controller.is_ready:

                def work(progress: Progress) -> tuple[Reason, ...]:
                    explainer = stages.explainer(listing.ranking, progress)
                    return explainer.explain(np.array([row]), progress, stages.update_of(listing, progress))[0]

                self.explain_button.hide()
                if listing.reasons(row) is None:
                    self.reasons.show_chart(None, "Working out the reasons…")
                done = partial(self._show_reasons, listing.name(row))
                self._session.inquiries.start(Job("", work, done, key="reasons"))

        self._session.with_model(ask)

    def _show_reasons(self, name: str, reasons: tuple[Reason, ...]) -> None:
        self.explained.emit(reasons)
        self.reasons.show_chart(reasons_chart(reasons, f"For and against {shortened(name, 40)}"))
        lines = [
            f"{'For' if reason.effect > 0 else 'Against'}: {shortened(reason_text(reason), 110)}" for reason in reasons
        ]
        self.reasons.setToolTip(tooltip("\n".join(lines)))
        self.reasons.setAccessibleDescription(". ".join(lines))

    def _show_lookalikes(self, listing: Listing, row: int, found: tuple[Lookalike, ...]) -> None:
        self.nearest.setText(f"Most like {lookalike_text(listing, found[0])}")
        self.side_by_side.show_row(listing, row, found)
