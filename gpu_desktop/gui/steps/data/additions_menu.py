"""Adding columns to the table, from a second table, a map layer or a formula, and taking them away again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from gpu_desktop.base.errors import listed
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.chart import shortened
from gpu_desktop.dataset.additions import Join, Layer
from gpu_desktop.dataset.additions.apply import add, frame_of, redo, remove
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.additions.layer import UnknownSystemError
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.opening import read_frame
from gpu_desktop.geo.places import parse_crs
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.data.join_dialog import JoinDialog
from gpu_desktop.gui.widgets.controls import button, label, literal, named
from gpu_desktop.gui.widgets.dialogs import LAYER_PATTERNS, ask_open, ask_open_several
from gpu_desktop.gui.widgets.messages import without_flags
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.tables.options import GUESS_ALL

_LAYER_FILES = f"Rasters and vector files ({LAYER_PATTERNS});;All files (*)"
_WHICH_SYSTEM = "Which coordinate system are the table's x and y in? A GIS shows its code in the layer's properties."


class AdditionsMenu(QMenu):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._page, self._session = parent, session
        self.dialog: Sheet | None = None
        self.addAction("Join another table…", self.join)
        self.addAction("Work out a column…", self.derive)
        self._for_places = [
            self.addAction("Read map layers at each place…", self.add_layers),
            self.addAction("Set the coordinate system…", lambda: self.ask_system(_WHICH_SYSTEM)),
        ]
        self.removals = self.addMenu("Remove added columns")
        self.aboutToShow.connect(self._follow_dataset)

    def join(self) -> None:
        def preview(other: Frame) -> None:
            dialog = JoinDialog(self._page, self._session.inquiries, frame_of(self._session.dataset), other)
            self._open(
                dialog, lambda: self._change("Joining the table", partial(add, addition=cast(Join, dialog.join)))
            )

        if path := ask_open(self._page, "Open the table to join"):
            self._session.worker.start(Job("Reading the table", partial(read_frame, path, GUESS_ALL), preview))

    def derive(self) -> None:
        from gpu_desktop.gui.steps.data.derive_dialog import DeriveDialog  # loads the methods

        dialog = DeriveDialog(self._page, self._session)
        self._open(dialog, lambda: self._take(cast(Dataset, dialog.made)))

    def add_layers(self) -> None:
        if paths := ask_open_several(self._page, "Open one or more layers", _LAYER_FILES):
            self._read_layers(paths)

    def ask_system(self, question: str, then: Callable[[], object] = lambda: None) -> None:
        dataset, dialog = self._session.dataset, Sheet(self._page, "Coordinate system")
        code = named(QLineEdit(dataset.crs or "", placeholderText="such as EPSG:32633"), "Coordinate system")

        def work(text: str, progress: Progress) -> Dataset:
            parse_crs(text)
            return redo(replace(dataset, crs=text), dataset.additions, progress)

        def done(changed: Dataset) -> None:
            self._session.update(dataset=changed)
            dialog.accept()

        use = button(
            "Use it",
            lambda: dialog.start(self._session.inquiries, partial(work, code.text().strip()), done),
            role="primary",
        )
        dialog.finish(label(question, wrap=True), code, buttons=[button("Cancel", dialog.reject), use])
        self._open(dialog, then)

    def _read_layers(self, paths: list[Path]) -> None:
        def change(dataset: Dataset, progress: Progress) -> Dataset:
            for path in progress.over(paths):
                dataset = add(dataset, Layer.plan(path, None, frame_of(dataset), progress.quiet()), progress.quiet())
            return dataset

        def failed(error: Exception) -> None:
            if isinstance(error, UnknownSystemError):
                self.ask_system(without_flags(str(error)), partial(self._read_layers, paths))
            else:
                self._session.worker.show_refusal(error)

        self._change("Reading the layers", change, failed)

    def _change(
        self, title: str, change: Callable[..., Dataset], failed: Callable[[Exception], None] | None = None
    ) -> None:
        before = self._session.dataset

        def done(dataset: Dataset) -> None:
            if self._session.dataset is before:
                self._take(dataset)
            else:  # the user has changed something meanwhile, which must not be lost
                self._change(title, change, failed)

        self._session.worker.start(Job(title, lambda progress: change(before, progress=progress), done, failed))

    def _take(self, dataset: Dataset) -> None:
        before = self._session.dataset.added_names
        self._session.update(dataset=dataset)
        new, gone = [name for name in dataset.added_names if name not in before], set(before) - set(dataset.added_names)
        self._session.notify(f"Added {listed(new)}." if new else f"Removed {listed(sorted(gone))}.", "good")

    def _open(self, dialog: Sheet, accepted: Callable[[], object]) -> None:
        self.dialog = dialog
        dialog.accepted.connect(accepted)
        dialog.open()

    def _follow_dataset(self) -> None:
        dataset = self._session.dataset
        for action in self._for_places:
            action.setVisible(dataset.has_places)
        self.removals.clear()
        self.removals.menuAction().setVisible(bool(dataset.additions))
        for addition in dataset.additions:
            change = partial(self._change, "Removing the columns", partial(remove, addition=addition))
            self.removals.addAction(literal(shortened(", ".join(addition.names), 60)), change)
