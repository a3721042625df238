"""The menu bar and the shortcuts that work on every step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gpu_desktop.base.about import NAME
from gpu_desktop.gui.shell.help import AboutDialog, HelpWindow
from gpu_desktop.gui.shell.preferences import clear_recent, recent_files
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.widgets.controls import literal
from gpu_desktop.gui.widgets.theme import MODES, theme

if TYPE_CHECKING:
    from gpu_desktop.gui.shell.window import MainWindow


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._needs: list[tuple[QAction, Step]] = []
        self.help: HelpWindow | None = None
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_steps(bar.addMenu("&Steps"))
        self._fill_themes(bar.addMenu("&View").addMenu("&Theme"))
        menu = bar.addMenu("&Help")
        self._add(menu, "&User guide", self.show_help, "F1")
        self._add(menu, f"&About {NAME}", lambda: AboutDialog(window).open()).setMenuRole(QAction.MenuRole.AboutRole)

    def follow_session(self) -> None:
        for action, step in self._needs:
            action.setEnabled(self._window.session.has_done(step))

    def show_help(self) -> None:
        self.help = self.help or HelpWindow(self._window)
        if not self.help.isVisible():
            self.help.show()
            self.help.turn_to_step(self._window.step + 1 if self._window.session.is_open else None)
        self.help.raise_()
        self.help.activateWindow()

    def _fill_file(self, menu: QMenu) -> None:
        window = self._window
        opener, saver = window.opener, window.saver
        self._add(menu, "&Open…", opener.choose_file, "Ctrl+O")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(lambda: self._list_recent())
        self._add(menu, "Open a new &version of the table…", opener.choose_new_version, needs=Step.DATA)
        self._add(menu, "&Paste a table", opener.paste, "Ctrl+Shift+V")
        menu.addSeparator()
        self._add(menu, "&Save project", saver.save, "Ctrl+S", Step.DATA)
        self._add(menu, "Save project &as…", saver.save_as, "Ctrl+Shift+S", Step.DATA)
        menu.addSeparator()
        self._add(menu, "&Close", opener.close, "Ctrl+W", Step.DATA)
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_steps(self, menu: QMenu) -> None:
        window = self._window
        for step in Step:
            title = f"&{step + 1} {window.steps.tabText(step)}"
            self._add(menu, title, partial(window.session.go_to, step), f"Ctrl+{step + 1}")
        menu.addSeparator()
        self._add(menu, "&Back", window.back.click, QKeySequence.StandardKey.Back)
        self._add(menu, "&Next", window.next.click, QKeySequence.StandardKey.Forward)
        menu.addSeparator()
        self._add(menu, "&Run the search", window.session.run, "Ctrl+R", Step.KNOWN)

    def _fill_themes(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for mode, words in MODES.items():
            action = group.addAction(self._add(menu, words, partial(theme().set_mode, mode)))
            action.setCheckable(True)
            action.setChecked(mode == theme().mode)

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = recent_files()
        for path in paths:
            self._add(
                self.recent, literal(f"{path.name}  –  {path.parent}"), partial(self._window.opener.open_path, path)
            )
        self.recent.addSeparator()
        self._add(self.recent, "Clear this list", clear_recent).setEnabled(bool(paths))

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        needs: Step | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        if needs is not None:
            self._needs.append((action, needs))
        return action
