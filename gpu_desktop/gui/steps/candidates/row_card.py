"""The chosen candidate: its mark and note, what speaks for and against it, and the known positives most like it."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar

from gpu_desktop.analysis.explain.lookalikes import Lookalike, Lookalikes
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.analysis.rank.listing import OFF_THE_LIST, Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.bars import reasons_chart
from gpu_desktop.charts.chart import shortened
from gpu_desktop.charts.reason_wording import reason_text
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.side_by_side import SideBySide, lookalike_text
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.steps.candidates.table_model import MARK_LOOKS, MARK_VERBS
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, named, tooltip
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.layout import Card, column, panel, row
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY
from gpu_desktop.review.log import Mark


class _Neighbours:
    """One ranking's look-alikes: slow to build, so built once, off the window's thread."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._lookalikes: Lookalikes | None = None

    def of(self, row: int, progress: Progress) -> tuple[Lookalike, ...]:
        self._lookalikes = self._lookalikes or Lookalikes(self.ranking, progress)
        return self._lookalikes.of(row)


class RowCard(Card):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._session, self._table = controller, controller.session, table
        self._neighbours: _Neighbours | None = None
        self._row: int | None = None
        self.name = ElidedLabel(role="heading")
        self.mark_buttons = {
            mark: button(verb, partial(self._press, mark), MARK_LOOKS[mark][0], tip=f"Key: {verb[0]}. Again to clear.")
            for mark, verb in MARK_VERBS.items()
        }
        for mark, each in self.mark_buttons.items():
            each.setCheckable(True)
            set_icon(each, *MARK_LOOKS[mark])
        self.note = named(QLineEdit(placeholderText="Add a note (N)", maxLength=2000), "Note on this row")
        self.reasons = ChartView(self._session, (300, 60))
        self.explain_button = button("Work out its reasons", self._explain, tip="This rebuilds the model once.")
        self.nearest = ElidedLabel(role="small")
        self.side_by_side = SideBySide()
        self.pages = named(QTabBar(expanding=False, usesScrollButtons=False), "About this row")
        stack = QStackedWidget()
        for title, page in (
            ("Reasons", panel(column((self.reasons, 1), self.explain_button, self.nearest, gap=TINY))),
            ("Similar known rows", self.side_by_side),
        ):
            self.pages.addTab(title)
            stack.addWidget(page)
        self.pages.currentChanged.connect(stack.setCurrentIndex)
        self.pages.currentChanged.connect(self._show_page)
        self.body.addWidget(self.name)
        self.body.addLayout(row(*self.mark_buttons.values(), gap=TINY))
        self.body.addWidget(self.note)
        self.body.addLayout(row((self.pages, 1), self.reasons.help_button, self.reasons.save_button, gap=0))
        self.body.addWidget(stack, 1)
        self.body.setContentsMargins(MEDIUM, SMALL, MEDIUM, SMALL)
        self.body.setSpacing(TINY)
        self.note.textEdited.connect(self._write_note)
        self.note.returnPressed.connect(table.setFocus)
        table.note_wanted.connect(self.note.setFocus)
        table.chosen.connect(self._show_row)
        controller.marked.connect(self._show_decision)

    def _show_row(self) -> None:
        listing, row = self._table.candidates.listing, self._table.current_row
        ranking = listing.ranking if listing else None
        is_new = ranking is not (self._neighbours and self._neighbours.ranking)
        if is_new:
            self._neighbours = _Neighbours(ranking) if ranking else None
        if is_new or row != self._row or row is None:
            self._row = row
            self._look_up(listing, row)
        selected = len(self._table.selected_rows())
        if listing is None or row is None:
            self.name.setText("No row chosen")
        elif selected > 1:
            self.name.setText(f"{counted(selected, 'row')} selected")
        else:
            position = listing.positions[row]
            self.name.setText(
                listing.name(row) if position == OFF_THE_LIST else f"#{position + 1:,}  {listing.name(row)}"
            )
        for each in self.mark_buttons.values():
            each.setEnabled(selected > 0)
        self.note.setEnabled(selected == 1)
        self._show_decision()

    def _show_page(self) -> None:
        for each in (self.reasons.help_button, self.reasons.save_button):
            each.setVisible(self.reasons.isVisible())
        self.side_by_side.fit_lines()

    def _show_decision(self) -> None:
        decision = (
            self._controller.review.by_row.get(self._row) if self._row is not None and self.note.isEnabled() else None
        )
        for mark, each in self.mark_buttons.items():
            each.setChecked(decision is not None and decision.mark is mark)
        if self.note.text() != (text := decision.note if decision else ""):
            self.note.setText(text)

    def _press(self, mark: Mark) -> None:
        self._table.mark(mark if self.mark_buttons[mark].isChecked() else None)
        self._show_decision()

    def _write_note(self, text: str) -> None:
        if self._row is not None:
            self._controller.note(self._row, text)

    def _look_up(self, listing: Listing | None, row: int | None) -> None:
        inquiries, neighbours = self._session.inquiries, self._neighbours
        for key in ("reasons", "lookalikes"):
            inquiries.cancel(inquiries.find(key))
        self.explain_button.hide()
        self.nearest.setText("")
        self.side_by_side.show_row(listing, row)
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
        self.reasons.show_chart(reasons_chart(reasons, f"For and against {shortened(name, 40)}"))
        lines = [
            f"{'For' if reason.effect > 0 else 'Against'}: {shortened(reason_text(reason), 110)}" for reason in reasons
        ]
        self.reasons.setToolTip(tooltip("\n".join(lines)))
        self.reasons.setAccessibleDescription(". ".join(lines))

    def _show_lookalikes(self, listing: Listing, row: int, found: tuple[Lookalike, ...]) -> None:
        self.nearest.setText(f"Most like {lookalike_text(listing, found[0])}")
        self.side_by_side.show_row(listing, row, found)
