"""Bringing work into the window: a table, a sample, a project, a new version, or the same file read another way.

Whatever is being opened is read first, so a bad file costs the user nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication, QWidget

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.data.reading_form import ReadingDialog
from gpu_desktop.gui.keeping import Keeper
from gpu_desktop.gui.preferences import add_recent
from gpu_desktop.gui.session import Session, Step
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX, TABLE_PATTERNS, ask, ask_open
from gpu_desktop.gui.worker import Job
from gpu_desktop.tables.options import GUESS_ALL, ReadOptions
from gpu_desktop.tables.samples import Sample

if TYPE_CHECKING:
    from gpu_desktop.analysis.study import Study
    from gpu_desktop.analysis.task import Task

KEEP, AFRESH = "Keep my work", "Start afresh"
_ANY_FILE = f"Tables and projects ({TABLE_PATTERNS} *{PROJECT_SUFFIX});;All files (*)"


@dataclass(frozen=True)
class Source:
    """A file or pasted text, and what the user has settled about reading it."""

    content: Path | str
    options: ReadOptions = GUESS_ALL

    def read(self, progress: Progress) -> Task:
        from gpu_desktop.analysis.task import Task
        from gpu_desktop.tables.guess import guess_columns
        from gpu_desktop.tables.read import read_pasted, read_table

        reading = progress.stage("Reading the table", 0, 0.7)
        if isinstance(self.content, Path):
            table = read_table(self.content, self.options, reading)
        else:
            table = read_pasted(self.content, self.options, reading)
        return Task(table, guess_columns(table, self.options, progress.stage("Looking at the columns", 0.7)))


class Opener:
    def __init__(self, window: QWidget, session: Session, keeper: Keeper) -> None:
        self._window, self._session, self._keeper = window, session, keeper
        self.source: Source | None = None  # of the open table, unless it came in a project
        session.replaced.connect(self._forget_source)

    def choose_file(self) -> None:
        if path := ask_open(self._window, "Open a table or project", _ANY_FILE):
            self.open_path(path)

    def choose_new_version(self) -> None:
        if path := ask_open(self._window, "Open a new version of the table"):
            self._read(Source(path), self._take_version)

    def open_path(self, path: Path) -> None:
        path = path.absolute()
        if path.suffix.lower() != PROJECT_SUFFIX:
            self._read(Source(path), self._take_table)
            return

        def work(progress: Progress) -> Study:
            from gpu_desktop.project.file import load_project

            return load_project(path, progress)

        def enter(study: Study) -> None:
            self._session.open(study, path)
            self._session.resume()
            add_recent(path)

        def done(study: Study) -> None:
            if path == self._session.project_path and self._session.is_unsaved:
                # Saving now would change the very file that was just read.
                if ask(self._window, "Go back to the saved project?", "Your changes since then are lost.", ["Go back"]):
                    enter(study)
            else:
                self._keeper.leave(lambda: enter(study))

        self._start("Opening the project", work, done)

    def paste(self) -> None:
        self._read(Source(QApplication.clipboard().text()), self._take_table)

    def open_sample(self, sample: Sample) -> None:
        source = Source(sample.path)

        def enter(task: Task) -> None:
            self._enter(task, source)
            self._session.go_to(Step.RUN)

        self._start(
            "Opening the sample",
            lambda progress: _sample_task(source.read(progress), sample),
            lambda task: self._keeper.leave(lambda: enter(task)),
        )

    def close(self) -> None:
        def clear() -> None:
            self._session.open(None)
            self._session.resume()

        self._keeper.leave(clear)

    def source_to_read_again(self) -> Source | None:
        """Return where the open table can be read from, unless it came in a project without its file."""
        table = self._session.task.table
        if self.source is None and table.path is not None and table.path.is_file():
            return Source(table.path, table.reading.options)
        return self.source

    def read_again(self, source: Source) -> None:
        from gpu_desktop.analysis.new_version import for_new_reading

        def done(task: Task) -> None:
            self._carry_choices(for_new_reading, source, task, "")

        def failed(error: Exception) -> None:
            self._session.worker.show_refusal(error)
            self._session.changed.emit()  # the form goes back to how the table at hand was read

        job = Job("Reading the table", source.read, done, failed, self._session.changed.emit, key="open")
        self._session.worker.start(job)

    def read_sheet(self, sheet: str) -> None:
        if source := self.source_to_read_again():
            self.read_again(replace(source, options=ReadOptions(sheet=sheet)))  # it has a layout of its own

    def _start(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        self._session.worker.start(Job(title, work, done, key="open"))

    def _read(self, source: Source, take: Callable[[Source, Task], None]) -> None:
        def adjust(problem: str) -> None:
            dialog = ReadingDialog(self._window, problem, source.options)
            dialog.accepted.connect(lambda: self._read(replace(source, options=dialog.options), take))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                problem, content = str(error), source.content
                has_content = content.is_file() if isinstance(content, Path) else bool(content.strip())
                offers = [("Read it another way…", lambda: adjust(problem))] if has_content else []
                self._session.notify(problem, "error", *offers)

        self._session.notify("")
        self._session.worker.start(
            Job("Reading the table", source.read, lambda task: take(source, task), failed, key="open")
        )

    def _take_table(self, source: Source, task: Task) -> None:
        from gpu_desktop.analysis.new_version import looks_like_new_version

        session = self._session
        answer: str | None = AFRESH
        if session.has_done(Step.KNOWN) and looks_like_new_version(session.task.table, task.table):
            detail = "Your column choices, known positives and review decisions can be kept for it."
            answer = ask(self._window, f"Is {task.table.name} a new version of the open table?", detail, [KEEP, AFRESH])
        if answer == KEEP:
            self._take_version(source, task)
        elif answer == AFRESH:
            self._keeper.leave(lambda: self._enter(task, source, remembered=True))

    def _take_version(self, source: Source, task: Task) -> None:
        from gpu_desktop.analysis.new_version import for_new_version

        sheet, reading = self._session.task.table.reading.options.sheet, task.table.reading
        if sheet in reading.sheets and sheet != reading.options.sheet:
            self._read(replace(source, options=ReadOptions(sheet=sheet)), self._take_version)
            return
        news = f"Now working on {task.table.name}, with your choices and review decisions kept."
        self._carry_choices(for_new_version, source, task, news)

    def _carry_choices(
        self, carry: Callable[[Task, Task, Progress], tuple[Task, list[str]]], source: Source, new: Task, news: str
    ) -> None:
        session, old = self._session, self._session.task

        def done(result: tuple[Task, list[str]]) -> None:
            task, notes = result
            self.source = source
            session.update(task=task)
            if news:
                session.go_to(Step.DATA)
            session.notify(" ".join([news, *notes]).strip(), "warning" if notes else "good")

        self._start("Keeping your choices", lambda progress: carry(old, new, progress), done)

    def _enter(self, task: Task, source: Source, remembered: bool = False) -> None:
        from gpu_desktop.analysis.study import Study

        self._session.open(Study(task))
        self.source = source
        self._session.changed.emit()
        self._session.go_to(Step.DATA)
        if remembered and isinstance(source.content, Path):
            add_recent(source.content)

    def _forget_source(self) -> None:
        self.source = None


def _sample_task(task: Task, sample: Sample) -> Task:
    from gpu_desktop.tables.columns import Role
    from gpu_desktop.tables.labels import ColumnValues

    roles = {Role.ID: sample.id_column, Role.LABEL: sample.label_column, Role.TRUTH: sample.truth_column}
    for role, name in roles.items():
        task = task.with_role(name, role)
    return replace(task, positives=ColumnValues(sample.label_column, (sample.positive,)))
