"""Step 1: opening a table, and checking that it was read properly."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.shell.opening import Opener
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.steps.data.welcome import Welcome
from gpu_desktop.gui.steps.tab import Tab

if TYPE_CHECKING:
    from gpu_desktop.gui.steps.data.table_page import TablePage

_PAINT_DELAY_MS = 20  # between filling and painting the page, which at one go would be felt as a stall


class DataTab(Tab):
    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__(session)
        self._opener = opener
        self.welcome = Welcome(opener)
        self.page: TablePage | None = None
        self.body.addWidget(self.welcome, 1)

    def first_control(self) -> QWidget | None:
        return None if self.session.is_open else self.welcome.open

    @property
    def is_built(self) -> bool:
        return self.page is not None and self.page.is_built

    def build_part(self) -> None:
        if self.page is None:
            from gpu_desktop.gui.steps.data.table_page import TablePage  # here, so that the welcome needs no numpy

            self.page = TablePage(self.session, self._opener)
            self.page.hide()
            self.body.addWidget(self.page, 1)
        else:
            self.page.build_next_view()
        self.page.ensurePolished()

    def refresh(self) -> None:
        is_open = self.session.is_open
        self.welcome.setVisible(not is_open)
        while is_open and not self.is_built:
            self.build_part()
        if self.page is not None and self.is_built:
            if is_open and self.page.isHidden():
                self.page.setUpdatesEnabled(False)
                QTimer.singleShot(_PAINT_DELAY_MS, self.page, partial(self.page.setUpdatesEnabled, True))
            self.page.setVisible(is_open)
            if is_open:
                self.page.refresh()
            else:
                self.page.forget()
