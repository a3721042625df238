"""Every question that stops the user: which file, and which of a few choices."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gpu_desktop.base.about import NAME
from gpu_desktop.gui.preferences import recall, remember

PROJECT_SUFFIX = ".gpuproj"
TABLE_PATTERNS = "*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xls *.ods *.arff"
TABLE_FILES = f"Tables ({TABLE_PATTERNS});;All files (*)"

_scripted: deque[Path | str | None] = deque()


@contextmanager
def answering(*answers: Path | str | None) -> Iterator[None]:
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
    box = QMessageBox(parent)
    box.setWindowTitle(NAME)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    buttons[0].setProperty("role", "primary")
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return next((choice for choice, each in zip(choices, buttons, strict=True) if each is box.clickedButton()), None)


def _folder() -> str:
    return recall("folder", QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def _chosen(answer: Path | str | None) -> Path | None:
    if not answer:
        return None
    remember("folder", str(Path(answer).parent))
    return Path(answer)
