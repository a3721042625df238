"""Bringing work into the window: a table, a sample, a project, a new version, or the same file read another way.

Whatever is being opened is read first, so a bad file costs the user nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication, QWidget

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.preferences import add_recent
from gpu_desktop.gui.shell.saving import Saver
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.data.reading_form import ReadingDialog
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX, TABLE_PATTERNS, ask, ask_open_several
from gpu_desktop.tables.options import GUESS_ALL, ReadOptions
from gpu_desktop.tables.samples import Sample

if TYPE_CHECKING:
    from gpu_desktop.analysis.study import Study
    from gpu_desktop.dataset.dataset import Dataset

KEEP, AFRESH = "Keep my work", "Start afresh"
_ANY_FILE = f"Tables and projects ({TABLE_PATTERNS} *{PROJECT_SUFFIX});;All files (*)"


@dataclass(frozen=True)
class Source:
    """A file or pasted text, and what the user has settled about reading it."""

    content: Path | str
    options: ReadOptions = GUESS_ALL
    more: tuple[Path, ...] = ()  # further tables to put below it, or layers for a raster
    merges_repeats: bool = False

    def read(self, progress: Progress) -> Dataset:
        from gpu_desktop.dataset.additions import Layer
        from gpu_desktop.dataset.additions.apply import add, frame_of
        from gpu_desktop.dataset.opening import dataset_of, split_off_layers
        from gpu_desktop.tables.read import read_pasted, read_table

        reading, looking = (
            progress.stage("Reading the table", 0, 0.6),
            progress.stage("Looking at the columns", 0.6, 0.8),
        )
        if isinstance(self.content, str):
            return dataset_of(
                [read_pasted(self.content, self.options, reading)], self.merges_repeats, self.options, looking
            )
        paths, layers = split_off_layers([self.content, *self.more])
        parts = (reading.part(at / len(paths), (at + 1) / len(paths)) for at in range(len(paths)))
        tables = [read_table(path, self.options, part) for path, part in zip(paths, parts, strict=True)]
        dataset = dataset_of(tables, self.merges_repeats, self.options, looking)
        for path in progress.stage("Reading the layers", 0.8, 1).over(layers):
            dataset = add(dataset, Layer.plan(path, None, frame_of(dataset), progress.quiet()), progress.quiet())
        return dataset


class Opener:
    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        self._window, self._session, self._saver = window, session, saver
        self.source: Source | None = None  # of the open table, unless it came in a project
        session.replaced.connect(self._forget_source)

    def choose_file(self) -> None:
        if paths := ask_open_several(self._window, "Open a project, or one or more tables", _ANY_FILE):
            self.open_path(*paths)

    def choose_new_version(self) -> None:
        if paths := ask_open_several(self._window, "Open a new version of the table"):
            self._read(Source(paths[0], more=tuple(paths[1:])), self._take_version)

    def open_path(self, path: Path, *more: Path) -> None:
        path = path.absolute()
        if all(each.suffix.lower() != PROJECT_SUFFIX for each in (path, *more)):
            self._read(Source(path, more=tuple(each.absolute() for each in more)), self._take_table)
            return
        if more:
            self._session.refuse("A project opens on its own. Choose just the project, or just tables.")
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
                self._saver.leave(lambda: enter(study))

        self._start("Opening the project", work, done)

    def paste(self) -> None:
        self._read(Source(QApplication.clipboard().text()), self._take_table)

    def open_sample(self, sample: Sample) -> None:
        source = Source(sample.path)

        def enter(dataset: Dataset) -> None:
            self._enter(dataset, source)
            self._session.go_to(Step.RUN)

        self._start(
            "Opening the sample",
            lambda progress: _sample_dataset(source.read(progress), sample),
            lambda dataset: self._saver.leave(lambda: enter(dataset)),
        )

    def close(self) -> None:
        def clear() -> None:
            self._session.open(None)
            self._session.resume()

        self._saver.leave(clear)

    def source_to_read_again(self) -> Source | None:
        """Return where the open table can be read from, unless it came in a project without its file."""
        table, stack = self._session.dataset.table, self._session.dataset.stack
        paths = [each.path for each in (stack.tables if stack else [table]) if each.path and each.path.is_file()]
        if self.source is None and len(paths) == (len(stack.tables) if stack else 1):
            return Source(paths[0], table.reading.options, tuple(paths[1:]), bool(stack and stack.merges_repeats))
        return self.source

    def read_again(self, source: Source) -> None:
        from gpu_desktop.dataset.new_version import for_new_reading

        def done(dataset: Dataset) -> None:
            self._carry_choices(for_new_reading, source, dataset, "")

        def failed(error: Exception) -> None:
            self._session.worker.show_refusal(error)
            self._session.changed.emit()  # the form goes back to how the table at hand was read

        job = Job("Reading the table", source.read, done, failed, self._session.changed.emit, key="open")
        self._session.worker.start(job)

    def merge_repeats(self) -> None:
        from gpu_desktop.dataset.new_version import for_new_reading
        from gpu_desktop.dataset.opening import dataset_of

        old, source = self._session.dataset, replace(self.source, merges_repeats=True) if self.source else None
        tables = old.stack.tables if old.stack else [old.own_table]

        def done(dataset: Dataset) -> None:
            news = f"The repeated records are merged: {len(dataset.table):,} rows are left of {len(old.table):,}."
            self._carry_choices(for_new_reading, source, dataset, news)

        self._start("Merging the records", partial(dataset_of, tables, True, old.table.reading.options), done)

    def read_sheet(self, sheet: str) -> None:
        if source := self.source_to_read_again():
            self.read_again(replace(source, options=ReadOptions(sheet=sheet)))  # it has a layout of its own

    def _start(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        self._session.worker.start(Job(title, work, done, key="open"))

    def _read(self, source: Source, take: Callable[[Source, Dataset], None]) -> None:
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
            Job("Reading the table", source.read, lambda dataset: take(source, dataset), failed, key="open")
        )

    def _take_table(self, source: Source, dataset: Dataset) -> None:
        from gpu_desktop.dataset.new_version import looks_like_new_version

        session = self._session
        answer: str | None = AFRESH
        if session.has_done(Step.KNOWN) and looks_like_new_version(session.dataset.table, dataset.table):
            detail = "Your column choices, known positives and review decisions can be kept for it."
            answer = ask(
                self._window, f"Is {dataset.table.name} a new version of the open table?", detail, [KEEP, AFRESH]
            )
        if answer == KEEP:
            self._take_version(source, dataset)
        elif answer == AFRESH:
            self._saver.leave(lambda: self._enter(dataset, source, remembered=True))

    def _take_version(self, source: Source, dataset: Dataset) -> None:
        from gpu_desktop.dataset.new_version import for_new_version

        sheet, reading = self._session.dataset.table.reading.options.sheet, dataset.table.reading
        if sheet in reading.sheets and sheet != reading.options.sheet:
            self._read(replace(source, options=ReadOptions(sheet=sheet)), self._take_version)
            return
        news = f"Now working on {dataset.table.name}, with your choices kept."
        if self._session.study.review.decisions:
            news += " The next run looks for the record of each of your marks, and says what it found."
        self._carry_choices(for_new_version, source, dataset, news)

    def _carry_choices(
        self,
        carry: Callable[[Dataset, Dataset, Progress], tuple[Dataset, list[str]]],
        source: Source | None,
        new: Dataset,
        news: str,
    ) -> None:
        session, old = self._session, self._session.dataset

        def done(result: tuple[Dataset, list[str]]) -> None:
            dataset, notes = result
            self.source = source
            session.update(dataset=dataset)
            if news:
                session.go_to(Step.DATA)
            session.notify(" ".join([news, *notes]).strip(), "warning" if notes else "good")

        self._start("Keeping your choices", lambda progress: carry(old, new, progress), done)

    def _enter(self, dataset: Dataset, source: Source, remembered: bool = False) -> None:
        from gpu_desktop.analysis.study import Study

        self._session.open(Study(dataset))
        self.source = source
        self._session.changed.emit()
        self._session.go_to(Step.DATA)
        if remembered and isinstance(source.content, Path):
            add_recent(source.content)

    def _forget_source(self) -> None:
        self.source = None


def _sample_dataset(dataset: Dataset, sample: Sample) -> Dataset:
    from gpu_desktop.dataset.sources import ColumnValues
    from gpu_desktop.tables.columns.spec import Role

    roles = {Role.ID: sample.id_column, Role.LABEL: sample.label_column, Role.TRUTH: sample.truth_column}
    for role, name in roles.items():
        dataset = dataset.with_role(name, role)
    return replace(dataset, positives=ColumnValues(sample.label_column, (sample.positive,)))
