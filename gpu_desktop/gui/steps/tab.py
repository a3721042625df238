"""What all six tabs share: saying what they wait for, and warning when their results are out of date."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.widgets.layout import column, panel
from gpu_desktop.gui.widgets.messages import Banner, EmptyState
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM


@dataclass(frozen=True)
class Wait:
    """What a tab lacks, and the button that leads to where it can be had."""

    title: str
    text: str
    button: str
    step: Step


FOR_TABLE = Wait("No table yet", "Open your table, or try one of the samples.", "Go to Data", Step.DATA)
FOR_KNOWN = Wait(
    "No known positives yet",
    "Say which rows you already know to be positive. The search looks for more like them.",
    "Go to Known positives",
    Step.KNOWN,
)
FOR_RANKING = Wait(
    "Nothing has been ranked yet", "Your table and known positives are ready. Run the search.", "Go to Run", Step.RUN
)


class Tab(QWidget):
    """A subclass adds its widgets to `body`, and in `refresh` makes them show the session.

    `refresh` is called only while the tab is on screen and has what it `needs`. It is called after any change to the
    session, so it should skip slow work whose inputs are the same objects as before.
    """

    needs: ClassVar[Step | None] = None  # the step that must be complete
    icon: ClassVar[str] = "info"
    shows_ranking: ClassVar[bool] = False
    _appeared = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.out_of_date = Banner()
        self.body = column(self.out_of_date, gap=MEDIUM, margin=LARGE)
        self.empty = EmptyState(self.icon)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(panel(self.body))
        session.changed.connect(self._follow_session)
        self._appeared.connect(self._follow_session)

    def refresh(self) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Let go of what was shown. Called when the tab no longer has what it needs."""

    def first_control(self) -> QWidget | None:
        """Return where the keyboard starts when the user comes to this tab, if it has a natural place."""
        return None

    def take_file(self, path: Path) -> bool:
        """Use a file that was dropped on this tab, or leave it to be opened."""
        return False

    def waiting_for(self) -> Wait | None:
        if self.needs is None or self.session.has_done(self.needs):
            return None
        return next(wait for wait in (FOR_TABLE, FOR_KNOWN, FOR_RANKING) if not self.session.has_done(wait.step))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._appeared.emit()  # PySide can crash on an exception that leaves an override, but not on one in a slot

    def _follow_session(self) -> None:
        if (wait := self.waiting_for()) is not None:
            self.empty.say(wait.title, wait.text, (wait.button, lambda: self.session.go_to(wait.step)))
            self._pages.setCurrentIndex(0)
            self.forget()
        elif self.isVisible():
            self._pages.setCurrentIndex(1)
            if self.shows_ranking and self.session.is_out_of_date:
                text = "These results are out of date: the table, the known positives or the settings have changed."
                self.out_of_date.say(text, "warning", ("Run again", self.session.run))
            else:
                self.out_of_date.hide()
            self.refresh()
