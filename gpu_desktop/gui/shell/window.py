"""The main window: six steps between a header and a footer."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QPushButton, QStackedWidget, QWidget

from gpu_desktop.base.about import NAME
from gpu_desktop.gui.shell.crash import CrashReporter
from gpu_desktop.gui.shell.libraries import load_tabs
from gpu_desktop.gui.shell.menus import Menus
from gpu_desktop.gui.shell.opening import Opener
from gpu_desktop.gui.shell.preferences import recall, remember
from gpu_desktop.gui.shell.saving import Saver
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.shell.worker import Job, workers_held
from gpu_desktop.gui.steps.data.tab import DataTab
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.controls import button, label, restyle
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.job_strip import JobStrip
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.messages import Banner, EmptyState, Level, Offer
from gpu_desktop.gui.widgets.steps import StepBar
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM, SMALL

QUESTIONS = {
    "Data": "Was my file read properly?",
    "Known positives": "Which rows do I know?",
    "Run": "How should the search be done?",
    "Candidates": "What do I look at next?",
    "Model": "What did it learn?",
    "Compare": "Can I trust it?",
}
FIRST_SIZE = QSize(1360, 840)
_PAUSE = 400  # milliseconds on a step before the next is built


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.crashes = CrashReporter(self)
        self.saver = Saver(self, session)
        self.opener = Opener(self, session, self.saver)
        self._tab_classes: dict[Step, type[Tab]] = {}
        self._data = DataTab(session, self.opener)
        self._tabs: dict[Step, Tab] = {Step.DATA: self._data}
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._build_ahead)
        self._may_close = self._is_shut = False
        self._lay_out()
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(recall("geometry", QByteArray())):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 2 * LARGE)))

        session.changed.connect(self._follow_session)
        session.notified.connect(self._show_message)
        session.step_requested.connect(self._go_to)
        self.steps.currentChanged.connect(self._show_step)
        self.crashes.refused.connect(session.refuse)
        self.crashes.reported.connect(self.saver.keep_copy)
        for worker in session.workers:
            worker.crashed.connect(self.crashes.report)
        self._show_step()

    @property
    def step(self) -> Step:
        return Step(self.steps.currentIndex())

    def begin(self, path: Path | None = None) -> None:
        """Start the work that follows showing the window."""
        self._go_to(Step.DATA)
        self.session.worker.start(Job("", load_tabs, self._take_tabs, lasting=True))
        if path is not None:
            self.opener.open_path(path)

    def tab(self, step: Step) -> Tab:
        """Return a tab, which is built when first needed."""
        if step not in self._tabs:
            self._tabs[step] = self._tab_classes[step](self.session)
            self._pages.addWidget(self._tabs[step])
        return self._tabs[step]

    def shut_down(self) -> None:
        """End the workers. Unless the user chose to close, the recovery copy stays."""
        if not self._is_shut:
            self._is_shut = True
            self._pause.stop()
            self.session.shut_down()
            self.saver.shut_down(forget=self._may_close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.saver.leave(self._allow_close)
        event.setAccepted(self._may_close)
        if self._may_close and not self._is_shut:
            remember("geometry", self.saveGeometry())
            self.hide()  # a job may take a moment to notice
            self.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = QApplication.focusWidget()
        if event.key() == Qt.Key.Key_Escape:
            self.strip.cancel_job()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QPushButton):
            focused.click()  # outside dialogs, Qt gives a button only the space bar
        elif event.matches(QKeySequence.StandardKey.Paste) and not self.session.is_open:
            self.opener.paste()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            QTimer.singleShot(0, self, lambda: self._take_files(paths))  # a question here would freeze the file manager

    def _lay_out(self) -> None:
        self.steps = StepBar(QUESTIONS)
        self.save_button = button("Save", self.saver.save, "save", "quiet", "Save the project")
        help_button = button("Help", lambda: self.menus.show_help(), "help", "quiet", "Open the user guide (F1)")
        header = row((self.steps, 1), self.save_button, help_button)
        header.setContentsMargins(LARGE, 0, LARGE, 1)

        self.message = Banner(closable=True)
        for banner in (self.saver.offer, self.message):
            banner.setProperty("place", "window")
        self._pages = QStackedWidget()
        self._loading = EmptyState("clock", "Starting up", "This step will be ready in a moment.")
        self._pages.addWidget(self._loading)
        self._pages.addWidget(self._data)

        self.back = button("Back", lambda: self.session.go_to(Step(self.step - 1)), "back")
        self.next = button("Next", lambda: self.session.go_to(Step(self.step + 1)), "next", "primary")
        self.next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts its arrow after the words
        self.strip = JobStrip(*self.session.workers)
        self._question = label(role="muted")
        self.strip.shown.connect(self._question.setHidden)
        footer = row(self.back, STRETCH, self._question, (self.strip, 4), STRETCH, self.next, gap=HUGE)
        footer.setContentsMargins(LARGE, SMALL, LARGE, SMALL)
        footer.addStrut(self.strip.sizeHint().height())

        parts = panel(header, "header"), self.saver.offer, self.message, (self._pages, 1), panel(footer, "footer")
        self.setCentralWidget(panel(column(*parts, gap=0)))
        self.next.setMinimumWidth(8 * MEDIUM)

    def _take_tabs(self, classes: dict[Step, type[Tab]]) -> None:
        self._tab_classes = classes
        self.saver.look_for_crashes()
        self._show_step()

    def _go_to(self, step: Step) -> None:
        """Show a step and put the keyboard on it. Arrow keys in the step bar leave the keyboard there."""
        self.steps.setCurrentIndex(step)
        page = self._pages.currentWidget() or self._loading
        self._put_footer_last()
        if isinstance(page, Tab):
            control = page.empty.button if page.waiting_for() else page.first_control()
            if control is not None:
                control.setFocus()
            elif step == Step.DATA:
                self.next.setFocus()

    def _show_step(self) -> None:
        is_loaded = self.step in self._tabs or self.step in self._tab_classes
        page = self.tab(self.step) if is_loaded else self._loading
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            if self.message.level in ("error", "good"):  # these answer something done on the step before
                self.message.hide()
        self._question.setText(f"Step {self.step + 1} of {len(Step)}: {list(QUESTIONS.values())[self.step]}")
        self._put_footer_last()
        self._follow_session()
        if self._tab_classes:
            self._pause.start(_PAUSE)

    def _build_ahead(self) -> None:
        """Build the page that comes next. Building, filling and painting it at one go would be felt as a stall."""
        with workers_held():
            if not self._data.is_built:
                self._data.build_part()
                self._pause.start(_PAUSE // 8)
            elif self.step != Step.COMPARE:
                self.tab(Step(self.step + 1)).ensurePolished()

    def _put_footer_last(self) -> None:
        """Qt puts new widgets at the end of the Tab key's round, which would be after the footer."""
        # A new widget marks that end. Walking the round would make PySide 6.9 take live widgets for deleted ones.
        end = QWidget(self, focusPolicy=Qt.FocusPolicy.TabFocus)
        for first, second in pairwise((end, self.next, self.back, self.strip.cancel)):
            QWidget.setTabOrder(first, second)
        end.deleteLater()

    def _follow_session(self) -> None:
        session, step = self.session, self.step
        self.setWindowTitle(f"{session.title.replace('[*]', '[*][*]')}[*] – {NAME}" if session.is_open else NAME)
        self.setWindowModified(session.is_unsaved)
        is_fresh = not session.is_out_of_date
        self.steps.mark_complete([session.has_done(each) and (each != Step.RUN or is_fresh) for each in Step])
        self.save_button.setEnabled(session.is_open)
        self.back.setEnabled(step != Step.DATA)
        self.next.setEnabled(step != Step.COMPARE and session.has_done(min(step, Step.RUN)))
        role = "primary" if step < Step.RUN else ""
        if self.next.property("role") != role:
            restyle(self.next, role=role)
            set_icon(self.next, "next", "on_accent" if role else "text")
        self.menus.follow_session()

    def _show_message(self, text: str, level: Level, offers: tuple[Offer, ...]) -> None:
        self.message.say(text, level, *offers)

    def _take_files(self, paths: list[Path]) -> None:
        page = self._pages.currentWidget()
        if not (len(paths) == 1 and isinstance(page, Tab) and page.take_file(paths[0])):
            self.opener.open_path(*paths)

    def _allow_close(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)  # for when this comes later, after a save


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
