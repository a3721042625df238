"""The scores of another table: as a list, on a map, and measured against true answers."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QHeaderView, QWidget

from gpu_desktop.analysis.mapping.scene import Marker, Scene
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.score.job import Scored
from gpu_desktop.analysis.score.truth import Measures, answer_columns, answers_beside, measure, true_answers
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.charts.wording import chance_text
from gpu_desktop.export.scores import write_scored
from gpu_desktop.gui.map.pane import MapPane
from gpu_desktop.gui.shell.exports import export, list_formats
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, button, label
from gpu_desktop.gui.widgets.dialogs import ask_open
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import STRETCH, row
from gpu_desktop.gui.widgets.messages import Banner
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.tables.columns.spec import id_column_name
from gpu_desktop.tables.table import TextColumn

_OURS = ("Rank", "Chance real", "Score")
_MOST_WARNINGS = 3


class ScoredWindow(Sheet):
    def __init__(self, parent: QWidget, session: Session, listing: Listing, scored: Scored) -> None:
        super().__init__(parent, f"Scores of {scored.table.name}")
        self._session, self._listing, self.scored = session, listing, scored
        self.warnings = Banner(closable=True)
        self.grid, self.calibration = Grid("Scored rows, best first"), Grid("Promised and found, by chance")
        self.map = MapPane(session, self.grid)
        self.reasons, self.measures = ElidedLabel(role="small"), label(role="strong", wrap=True)
        self.truth = Picker("Column of true answers", letters=20)
        self.truth.setPlaceholderText("Choose a column")
        self.file_button = button("From another file…", self._read_answers, "open", tip="Its rows are matched by ID.")
        self.export_button = button("Export…", self._export, "export", "primary")
        self.calibration.setFixedHeight(3 * self.calibration.verticalHeader().defaultSectionSize() + 16)
        self.calibration.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.finish(
            row(
                label(f"{counted(len(scored.table), 'row')} scored, best first", "heading"),
                STRETCH,
                label("Measure against true answers:"),
                self.truth,
                self.file_button,
            ),
            self.warnings,
            self.measures,
            self.calibration,
            (self.map, 1),
            self.reasons,
            buttons=[button("Close", self.reject), self.export_button],
            size=(1120, 640),
        )
        for each in (self.measures, self.calibration):
            each.hide()
        self.warnings.say(" ".join(note.message for note in scored.warnings[:_MOST_WARNINGS]), "warning")
        self._offer(answer_columns(scored.table))
        self.grid.chosen.connect(self._follow_line)
        self.map.picked.connect(lambda picked: self.grid.selectRow(int((scored.order == picked).argmax())))
        self.truth.activated.connect(self._measure)
        self.finished.connect(self.map.stop)
        session.replaced.connect(self.reject)
        headings = [*_OURS, *scored.table.names]
        self.grid.show_cells(headings, len(scored.order), self._cell, (2,))
        self.grid.selectRow(0)
        self._draw(None)

    def _cell(self, line: int, section: int) -> str:
        scored, at = self.scored, int(self.scored.order[line])
        if section >= len(_OURS):
            return scored.table.columns[section - len(_OURS)].cell(at)
        chance = chance_text(scored.probabilities[at]) if self._listing.estimate.can_promise else "–"
        return (f"{line + 1:,}", chance, f"{scored.scores[at]:.3f}")[section]

    def _follow_line(self, line: int) -> None:
        self.map.select(int(self.scored.order[line]))
        self.reasons.setText(reasons_text(self.scored.reasons[line]) if line < len(self.scored.reasons) else "")

    def _draw(self, answers: Floats | None) -> None:
        scored, name = self.scored, id_column_name(self.scored.specs)
        if scored.places is not None and scored.places.is_placed.any():
            marks = None if answers is None else {Marker.TRUE: np.flatnonzero(answers == 1)}
            names = scored.table.find(name) if name else None
            self.map.work_out_scene(
                partial(Scene.of, scored.places, scored.scores, marks=marks, outside=scored.outside, names=names)
            )

    def _offer(self, columns: list[TextColumn]) -> None:
        self.truth.offer({each: each.name for each in columns})
        self.truth.show_value(None)
        self.truth.setEnabled(bool(columns))

    def _read_answers(self) -> None:
        if path := ask_open(self, "Open the file of true answers"):
            work = partial(answers_beside, self.scored, path)
            self.start(self._session.inquiries, work, self._take_answers)

    def _take_answers(self, columns: list[TextColumn]) -> None:
        self._offer(columns)
        self.problem.say("Now choose the column of true answers.")
        if len(columns) == 1:
            self.truth.show_value(columns[0])
            self._measure()

    def _measure(self) -> None:
        column, scored, dataset = self.truth.value, self.scored, self._listing.ranking.dataset

        def work(progress: Progress) -> tuple[Floats, Measures]:
            answers = true_answers(column, dataset)
            return answers, measure(answers, scored.scores, scored.probabilities)

        self.start(self._session.inquiries, work, self._show_measures)

    def _show_measures(self, result: tuple[Floats, Measures]) -> None:
        answers, measures = result
        self.measures.setText(measures.text)
        bins = measures.calibration
        self.calibration.show_lines(
            ["Rows", *(f"{each.rows:,}" for each in bins)],
            [
                ["Promised", *(f"{each.predicted:.0%}" for each in bins)],
                ["Found", *(f"{each.observed:.0%}" for each in bins)],
            ],
        )
        for each in (self.measures, self.calibration):
            each.show()
        self._draw(answers)

    def _export(self) -> None:
        scored, listing = self.scored, self._listing

        def write(target: Path, progress: Progress) -> None:
            write_scored(target, scored, listing, progress=progress)

        export(self, self._session, "scores", list_formats(scored.table, scored.places is not None), write)
