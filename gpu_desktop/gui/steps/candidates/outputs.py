"""What leaves the Candidates tab as a file: the list, the report, and the scores of another table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.score.job import Scored, Scorer
from gpu_desktop.base.errors import counted
from gpu_desktop.base.files import check_target
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.opening import split_off_layers
from gpu_desktop.export.candidates import write_candidates, write_decisions
from gpu_desktop.export.report import write_report
from gpu_desktop.export.scores import score_file
from gpu_desktop.gui.shell.exports import SHEET_FORMATS, announce, export
from gpu_desktop.gui.shell.preferences import reviewer_name
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.export_dialog import ExportDialog
from gpu_desktop.gui.steps.candidates.pdf_report import write_pdf_report
from gpu_desktop.gui.steps.candidates.scored_window import ScoredWindow
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import button
from gpu_desktop.gui.widgets.dialogs import ask, ask_open_several, ask_save
from gpu_desktop.gui.widgets.layout import row
from gpu_desktop.tables.options import Note

_REPORTS = {".html": "Web page", ".pdf": "PDF document"}
_MOST_WARNINGS = 3
RUN_AGAIN, USE_OLD = "Run again", "Use the old results"


class Outputs(QWidget):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._session, self._table = controller, controller.session, table
        self.dialog: ExportDialog | None = None
        self.scored_window: ScoredWindow | None = None
        tip = "Save the verdict, the charts and the top candidates for a colleague, as a web page or a PDF."
        self.report_button = button("Report…", self.report, "file", tip=tip)
        self.export_button = button("Export…", self.choose_rows, "export", "primary")
        self.setLayout(row(self.report_button, self.export_button))

    def choose_rows(self) -> None:
        listing = self._controller.listing
        if listing is None or not self._controller.is_ready:
            self._session.notify("The list is still being prepared. Try again in a moment.")
            return
        if not self._may_use_list():
            return
        shown = self._table.candidates.rows if self._table.shown.view.is_narrowed else listing.rows[:0]
        decisions = len(self._controller.review.decisions)
        self.dialog = ExportDialog(
            self, listing, self._controller.budget, shown, self._table.selected_rows(), decisions
        )
        self.dialog.accepted.connect(partial(self._export_rows, self.dialog, self._lister()))
        self.dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.dialog.open()

    def report(self) -> None:
        if not self._may_use_list():
            return
        lister, author = self._lister(), reviewer_name()

        def write(target: Path, progress: Progress) -> None:
            writer = write_pdf_report if target.suffix.lower() == ".pdf" else write_report
            writer(target, lister(progress), progress, author=author)

        export(self, self._session, "report", _REPORTS, write)

    def score_table(self) -> None:
        paths = ask_open_several(self, "Choose the table, or the rasters, to score") if self._may_use_list() else []
        if paths:
            tables, layers = split_off_layers(paths)
            if len(tables) > 1:
                self._session.refuse("Choose one table to score. Only rasters can be chosen together.")
            else:
                self._session.with_model(lambda _: self._score(tables[0], layers))

    def _score(self, source: Path, layers: list[Path]) -> None:
        session, study, stages = self._session, self._session.study, self._session.stages

        def work(progress: Progress) -> tuple[Listing, Scored | None]:
            scorer = Scorer(stages.listing(study, progress.quiet()), stages, progress=progress, layers=layers)
            return scorer.listing, scorer.whole(source, progress)

        def done(result: tuple[Listing, Scored | None]) -> None:
            listing, scored = result
            if scored is not None:
                self.scored_window = ScoredWindow(self, session, listing, scored)
                self.scored_window.show()
            else:
                offer = "Save its scores…", partial(self._score_to_file, listing, source)
                session.notify(
                    f"{source.name} is too large to show here, but it can be scored into a file.", "info", offer
                )

        session.worker.start(Job("Scoring the table", work, done))

    def _score_to_file(self, listing: Listing, source: Path) -> None:
        if (target := ask_save(self, "Save its scores", f"{source.stem} scored", {".csv": "CSV file"})) is None:
            return
        stages, inputs = self._session.stages, self._session.inputs

        def work(progress: Progress) -> Scorer:
            check_target(target, (source, *inputs))
            scorer = Scorer(listing, stages, progress=progress)
            score_file(target, scorer, source, progress=progress)
            return scorer

        self._session.worker.start(
            Job("Scoring the table", work, lambda scorer: self._tell_scored(target, scorer.row_count, scorer.warnings))
        )

    def _may_use_list(self) -> bool:
        """Results that are out of date leave the app only if the user says so."""
        if not self._session.is_out_of_date:
            return True
        detail = "The table, the known positives or the settings have changed since this list was made."
        answer = ask(self, "These results are out of date", detail, [RUN_AGAIN, USE_OLD])
        if answer == RUN_AGAIN:
            self._session.run()
        return answer == USE_OLD

    def _lister(self) -> Callable[[Progress], Listing]:
        """Return the work that gives the list as it now stands, with fresh reasons if the model is at hand."""
        study, stages, has_model = self._session.study, self._session.stages, self._session.has_model

        def work(progress: Progress) -> Listing:
            listing = stages.listing(study, progress.quiet())
            return stages.explained(listing, progress.quiet()) if has_model else listing

        return work

    def _export_rows(self, dialog: ExportDialog, lister: Callable[[Progress], Listing]) -> None:
        """`lister` is of the moment when the dialog counted its rows, even if a run has ended since."""
        formats, options, rows = {dialog.format.value: dialog.format.currentText()}, dialog.options(), dialog.rows()
        with_status = dialog.every_row.isChecked() or (
            dialog.shown_rows.isChecked() and self._table.shown.view.has_known
        )
        what = "decisions" if dialog.decisions.isChecked() and dialog.format.value in SHEET_FORMATS else "candidates"

        def write(target: Path, progress: Progress) -> None:
            if what == "decisions":
                write_decisions(target, lister(progress), options, progress)
            else:
                listing = lister(progress)
                write_candidates(target, listing, rows(listing), options, progress, with_status)

        export(self, self._session, what, formats, write)

    def _tell_scored(self, target: Path, count: int, warnings: tuple[Note, ...]) -> None:
        texts = [f"Scored {counted(count, 'row')} and saved them, best first, as {target.name}."]
        texts += [warning.message for warning in warnings[:_MOST_WARNINGS]]
        if len(warnings) > _MOST_WARNINGS:
            texts.append("Open that table on the Data tab to see its other warnings.")
        announce(self._session, " ".join(texts), target, "warning" if warnings else "good")
