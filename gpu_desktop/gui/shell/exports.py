"""Asking where a file should go, writing it in the worker, and saying that it is there."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from gpu_desktop.base.files import check_target
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.chart import SAVE_FORMATS, Chart
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import button
from gpu_desktop.gui.widgets.dialogs import ask_save
from gpu_desktop.gui.widgets.messages import Level

if TYPE_CHECKING:
    from gpu_desktop.tables.table import Table

SHEET_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV file"}


def list_formats(table: Table, has_places: bool) -> dict[str, str]:
    """Offer references and maps only for a table that has the makings of them."""
    from gpu_desktop.dataset.stacking import has_references
    from gpu_desktop.export.gis import GIS_FORMATS

    return (
        SHEET_FORMATS
        | ({".ris": "RIS references"} if has_references(table) else {})
        | (GIS_FORMATS if has_places else {})
    )


def menu_button(text: str, icon: str, choices: Mapping[str, Callable[[], object]]) -> QPushButton:
    result = button(text, icon=icon)
    menu = QMenu(result)
    for words, action in choices.items():
        menu.addAction(words, action)
    result.setMenu(menu)
    result.setProperty("menu", True)
    return result


def file_stem(session: Session, what: str) -> str:
    """Suggest a name such as "yeast candidates", without the signs that some systems forbid."""
    return " ".join(re.findall(r"[\w-]+", f"{Path(session.dataset.table.name).stem[:40]} {what[:60]}"))


def export(
    parent: QWidget, session: Session, what: str, formats: Mapping[str, str], write: Callable[[Path, Progress], object]
) -> None:
    """Ask for a file and have `write` fill it. `what` completes "Save the …"."""
    target = ask_save(parent, f"Save the {what}", file_stem(session, what), formats)
    if target is None:
        return
    inputs = session.inputs

    def work(progress: Progress) -> None:
        check_target(target, inputs)
        write(target, progress)

    session.worker.start(Job(f"Saving the {what}", work, lambda _: announce(session, f"Saved {target.name}.", target)))


def announce(session: Session, text: str, target: Path, level: Level = "good") -> None:
    def opener(path: Path) -> Callable[[], object]:
        return lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute()))

    session.notify(text, level, ("Open", opener(target)), ("Show its folder", opener(target.parent)))


def save_chart_as(parent: QWidget, session: Session, what: str, make_chart: Callable[[], Chart]) -> None:
    def write(target: Path, progress: Progress) -> None:
        from gpu_desktop.charts.rendering import save_chart

        save_chart(target, make_chart())

    export(parent, session, what, SAVE_FORMATS, write)
