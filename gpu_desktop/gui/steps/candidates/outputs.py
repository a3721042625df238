"""What leaves the Candidates tab as a file: the list, the report, and the scores of another table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.errors import counted
from gpu_desktop.base.files import check_target
from gpu_desktop.base.progress import Progress
from gpu_desktop.export.candidates import write_candidates, write_decisions, write_scores
from gpu_desktop.export.report import write_report
from gpu_desktop.gui.shell.exports import SHEET_FORMATS, announce, export
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.export_dialog import ExportDialog
from gpu_desktop.gui.steps.candidates.pdf_report import write_pdf_report
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import button
from gpu_desktop.gui.widgets.dialogs import ask, ask_open, ask_save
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
        tip = "Apply what was learned here to a new file with the same columns."
        self.score_button = button("Score another table…", self.score_table, "table", tip=tip)
        tip = "Save the verdict, the charts and the top candidates for a colleague, as a web page or a PDF."
        self.report_button = button("Report…", self.report, "file", tip=tip)
        self.export_button = button("Export…", self.choose_rows, "export", "primary")
        self.setLayout(row(self.score_button, self.report_button, self.export_button))

    def choose_rows(self) -> None:
        listing = self._controller.listing
        if listing is None or not self._controller.is_ready:
            self._session.notify("The list is still being prepared. Try again in a moment.")
            return
        if not self._may_use_list():
            return
        shown = self._table.candidates.rows if self._table.query.is_narrowed else listing.rows[:0]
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
        lister = self._lister()

        def write(target: Path, progress: Progress) -> None:
            (write_pdf_report if target.suffix.lower() == ".pdf" else write_report)(target, lister(progress), progress)

        export(self, self._session, "report", _REPORTS, write)

    def score_table(self) -> None:
        source = ask_open(self, "Choose the table to score") if self._may_use_list() else None
        target = source and ask_save(self, "Save its scores", f"{source.stem} scored", SHEET_FORMATS)
        if source is None or target is None:
            return
        session = self._session

        def start(fitted: Fitted) -> None:
            study, stages, inputs = session.study, session.stages, session.inputs

            def work(progress: Progress) -> tuple[int, tuple[Note, ...]]:
                check_target(target, (source, *inputs))
                return write_scores(target, stages.listing(study, progress.quiet()), stages, source, progress=progress)

            session.worker.start(Job("Scoring the table", work, lambda result: self._tell_scored(target, *result)))

        session.with_model(start)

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
        with_status = dialog.every_row.isChecked()
        what = "decisions" if dialog.decisions.isChecked() else "candidates"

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
