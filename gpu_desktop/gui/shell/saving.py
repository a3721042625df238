"""Saving the project, asking before it is lost, and the copy that survives a crash."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.preferences import add_recent, state_folder
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX, ask, ask_save
from gpu_desktop.gui.widgets.messages import Banner

if TYPE_CHECKING:
    from gpu_desktop.analysis.study import Study
    from gpu_desktop.project.autosave import Autosave

SAVE, DISCARD = "Save", "Don’t save"
# Milliseconds from a change to its recovery copy. Before the first run little is at stake, and changes come in bursts.
_SOON, _LATER = 300, 5000


class Saver(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.offer = Banner()  # of work left by a crash
        self._window, self._session = window, session
        self._recovery: Autosave | None = None  # used on the saver's thread only
        self._left: list[Autosave] = []
        self._has_copy = self._has_warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_copy)
        session.changed.connect(self._schedule_copy)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._session.project_path is None:
            self.save_as(then)
        else:
            self._write(self._session.project_path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        formats = {PROJECT_SUFFIX: "GPU Desktop project"}
        if path := ask_save(self._window, "Save the project", self._session.stem, formats):
            self._write(path, then)

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once the present work is saved or given up; not at all if the user goes back to it."""
        session = self._session
        if session.saves.find("save"):
            session.saves.start(Job("", lambda progress: None, lambda _: self.leave(then), key="leave"))
        elif not session.is_unsaved:
            then()
        else:
            detail = "A project keeps your table, choices, results and review decisions in one file."
            answer = ask(self._window, f"Save your work on {session.stem}?", detail, [SAVE, DISCARD])
            if answer == SAVE:
                self.save(then)
            elif answer == DISCARD:
                then()

    def keep_copy(self) -> None:
        """Bring the recovery copy in step with the session."""
        session = self._session
        if session.saves.busy:
            self._timer.start(_SOON)
            return
        study, path = session.study if session.is_unsaved else None, session.project_path
        if study is not None or self._has_copy:
            self._has_copy = study is not None
            session.saves.start(Job("", lambda p: self._copy(study, path, p), failed=self._warn_once, key="copy"))

    def look_for_crashes(self) -> None:
        root = _recovery_root()

        def work(progress: Progress) -> list[Autosave]:
            from gpu_desktop.project.autosave import Autosave

            return Autosave.left_by_crashes(root)

        self._session.saves.start(Job("", work, self._offer_next))

    def shut_down(self, forget: bool) -> None:
        """Let go of the recovery folders, once the workers have ended. Ours stays unless the user left on purpose."""
        self._timer.stop()
        self._session.changed.disconnect(self._schedule_copy)
        if self._recovery is not None:
            if forget:
                self._recovery.clear()
            self._recovery.release()
        for recovery in self._left:
            recovery.release()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        from gpu_desktop.project.saving import Saved, save_work

        session, study = self._session, self._session.study

        def done(saved: Saved) -> None:
            session.mark_saved(study, saved.study, path)
            add_recent(path)
            session.notify(saved.message(path), "warning" if saved.kept else "info")
            if then is not None and not saved.kept:  # or the window would close on that news
                self.leave(then)  # the user may have gone on working meanwhile

        session.saves.cancel(session.saves.find("copy"))
        self._timer.start(_SOON)
        session.saves.start(Job("Saving the project", lambda p: save_work(path, study, p), done, key="save"))

    def _schedule_copy(self) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > _SOON:
            is_early = self._session.is_unsaved and self._session.study.ranking is None
            self._timer.start(_LATER if is_early else _SOON)

    def _copy(self, study: Study | None, path: Path | None, progress: Progress) -> None:
        from gpu_desktop.project.autosave import Autosave

        self._recovery = self._recovery or Autosave.start(_recovery_root())
        if study is None:
            self._recovery.clear()
        else:
            self._recovery.keep(study, path, progress)

    def _warn_once(self, error: Exception) -> None:
        if isinstance(error, InputError) and not self._has_warned:
            self._has_warned = True
            self._session.notify(f"Unsaved work would not survive a crash, so save it. {error}", "warning")

    def _offer_next(self, left: list[Autosave]) -> None:
        self._left = left
        text = f"Work from {left[0].written_at:%d %B, %H:%M} was not saved when the program stopped." if left else ""
        self.offer.say(text, "warning", ("Restore it", lambda: self.leave(self._restore)), ("Discard", self._discard))

    def _restore(self) -> None:
        recovery = self._left[0]

        def adopt(progress: Progress) -> None:
            # Its folder becomes ours, so that at no moment is the work without a copy.
            if self._recovery is not None:
                _remove(self._recovery)
            self._recovery = recovery

        def done(restored: tuple[Study, Path | None]) -> None:
            self._session.saves.start(Job("", adopt))
            self._has_copy = True
            self._offer_next(self._left[1:])
            self._session.open(*restored, unsaved=True)
            self._session.resume()

        self._session.worker.start(Job("Restoring your work", recovery.restore, done, key="open"))

    def _discard(self) -> None:
        if ask(self._window, "Discard the unsaved work?", "It cannot be brought back.", ["Discard"]):
            self._session.worker.cancel(self._session.worker.find("open"))
            _remove(self._left[0])
            self._offer_next(self._left[1:])


def _recovery_root() -> Path:
    return state_folder() / "recovery"


def _remove(recovery: Autosave) -> None:
    recovery.clear()
    recovery.release()
