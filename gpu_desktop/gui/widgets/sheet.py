"""The frame of the larger dialogs."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.layout import STRETCH, Part, column, row
from gpu_desktop.gui.widgets.messages import Banner
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM


class Sheet(QDialog):
    """A dialog in the house style, which is deleted when it closes. `finish` lays it out."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.is_closed = False
        self.problem = Banner()
        self.finished.connect(self._note_closing)

    def finish(self, *parts: Part, buttons: Sequence[QWidget] = (), size: tuple[int, int] = (520, 0)) -> None:
        self.setLayout(column(*parts, self.problem, row(STRETCH, *buttons), gap=MEDIUM, margin=HUGE))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
            each.setDefault(each.property("role") == "primary")
        self.resize(*size)

    def _while_open(self, take: Callable[[Any], object]) -> Callable[[Any], object]:
        return lambda result: self.is_closed or take(result)

    def start(
        self, worker: Worker, work: Callable[[Progress], Any], done: Callable[[Any], object], key: str = ""
    ) -> None:
        """Run a job, whose bad input shows in `problem`: the window's own message would lie behind the dialog."""

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                self.problem.say(str(error), "error")

        self.problem.say("")
        job = worker.start(Job("", work, self._while_open(done), self._while_open(failed), key=f"{id(self)} {key}"))
        self.finished.connect(lambda: worker.cancel(job))

    def _note_closing(self) -> None:
        self.is_closed = True
