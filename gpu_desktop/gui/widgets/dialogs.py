"""Every question that stops the user: which file, and which of a few choices."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from gpu_desktop.base.about import NAME
from gpu_desktop.gui.shell.preferences import recall, remember
from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM, SMALL

PROJECT_SUFFIX = ".gpuproj"
LAYER_PATTERNS = "*.tif *.tiff *.asc *.gpkg *.shp *.geojson"
TABLE_PATTERNS = (
    f"*.csv *.tsv *.tab *.txt *.gz *.zip *.xlsx *.xlsm *.xlsb *.xls *.ods *.arff *.ris *.nbib {LAYER_PATTERNS}"
)
TABLE_FILES = f"Tables ({TABLE_PATTERNS});;All files (*)"

_QUESTION_WIDTH = 480
Answer = Path | list[Path] | str | None
_scripted: deque[Any] = deque()


@contextmanager
def answering(*answers: Answer) -> Iterator[None]:
    """Answer the next questions without showing them, as the system's own dialogs cannot be driven from here."""
    _scripted.extend(answers)
    try:
        yield
    finally:
        _scripted.clear()


def ask_open(parent: QWidget, title: str, filters: str = TABLE_FILES) -> Path | None:
    if _scripted:
        return _chosen(_scripted.popleft())
    return _chosen(QFileDialog.getOpenFileName(parent, title, _folder(), filters)[0])


def ask_open_several(parent: QWidget, title: str, filters: str = TABLE_FILES) -> list[Path]:
    if _scripted:
        answer = _scripted.popleft()
        paths: Sequence[Path | str | None] = answer if isinstance(answer, list) else [answer]
    else:
        paths = QFileDialog.getOpenFileNames(parent, title, _folder(), filters)[0]
    return [path for path in map(_chosen, paths) if path]


def ask_save(parent: QWidget, title: str, stem: str, formats: Mapping[str, str]) -> Path | None:
    """Ask where to write. `formats` maps suffixes to names, as {".csv": "CSV file"}; the answer ends in one of them."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    first = next(iter(formats))
    if _scripted:
        path, suffix = _chosen(_scripted.popleft()), first
    else:
        start = str(Path(_folder()) / f"{stem}{first}")
        text, picked = QFileDialog.getSaveFileName(parent, title, start, ";;".join(suffixes))
        path, suffix = _chosen(text), suffixes.get(picked, first)
    if path is None or path.suffix.lower() in formats:
        return path
    # The dialog has asked about replacing the name as typed, not this one.
    path = path.with_name(path.name + suffix)
    if path.exists() and ask(parent, f"Replace {path.name}?", "A file of that name exists.", ["Replace"]) is None:
        return None
    return path


def ask(parent: QWidget, question: str, detail: str, choices: Sequence[str]) -> str | None:
    """Return one of `choices`, of which the first is the default, or None for Cancel."""
    if _scripted:
        answer = _scripted.popleft()
        return None if answer is None else choices[choices.index(str(answer))]
    dialog = Question(parent, question, detail, choices)
    dialog.exec()
    dialog.deleteLater()
    return dialog.answer


class Question(QDialog):
    def __init__(self, parent: QWidget, question: str, detail: str, choices: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(NAME)
        self.setAccessibleDescription(f"{question} {detail}")
        self.answer: str | None = None
        first = button(choices[0], partial(self._settle, choices[0]), role="primary")
        others = [button(choice, partial(self._settle, choice)) for choice in choices[1:]]
        words = label(question, "heading", wrap=True), label(detail, wrap=True)
        layout = column(*words, gap=MEDIUM, margin=HUGE)
        layout.addSpacing(SMALL)
        layout.addLayout(row(STRETCH, button("Cancel", self.reject), *others, first))
        self.setLayout(layout)
        self.setFixedSize(_QUESTION_WIDTH, layout.totalHeightForWidth(_QUESTION_WIDTH))
        first.setDefault(True)
        first.setFocus()

    def _settle(self, answer: str) -> None:
        self.answer = answer
        self.accept()


def _folder() -> str:
    """Return the last folder that was used, or else the nearest thing to it that exists."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = filter(None, (recall("folder", ""), documents))
    return next((folder for folder in folders if Path(folder).is_dir()), str(Path.home()))


def _chosen(answer: Path | str | None) -> Path | None:
    if not answer:
        return None
    remember("folder", str(Path(answer).parent))
    return Path(answer)
