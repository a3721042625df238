"""Charts in the window. They are drawn on the look-up thread, once visible, and arrive here as pictures."""

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWhatsThis, QWidget

from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.chart import Chart
from gpu_desktop.gui.shell.exports import save_chart_as
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, button, tooltip
from gpu_desktop.gui.widgets.layout import Card, row
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY, theme

HELP_NAME = "What am I looking at?"
_SETTLING_MS = 25  # a resize or a held key asks for many pictures, of which only the last is wanted
_REDRAWING = (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange)


def explain_at(widget: QWidget, text: str) -> None:
    """Show a few sentences below a widget, until the next click or key."""
    QWhatsThis.showText(widget.mapToGlobal(QPoint(widget.width() // 2, widget.height())), tooltip(text))


class ChartView(QWidget):
    """Shows one chart. Its owner finds a place for `help_button` and `save_button`."""

    def __init__(self, session: Session, smallest: tuple[int, int] = (300, 110)) -> None:
        super().__init__()
        self._session = session
        self.chart: Chart | None = None
        self.picture = QImage()
        self._asked: tuple[object, ...] = ()
        self._message = ""
        self._timer = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._timer.timeout.connect(self._draw)
        self.help_button: QPushButton = button("", self._explain, "help", "quiet", HELP_NAME)
        self.save_button: QPushButton = button("", self._save, "save", "quiet", "Save this chart")
        self.setMinimumSize(*smallest)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme().changed.connect(self._draw)
        self.show_chart(None)

    @property
    def is_drawn(self) -> bool:
        return not self.picture.isNull() and self._asked == self._wanted() and not self._session.lookups.find(self._key)

    @property
    def _key(self) -> str:
        return f"chart {id(self)}"

    def show_chart(self, chart: Chart | None, message: str = "") -> None:
        """Show a chart, or else a message. The last picture stays until the next is ready, so nothing flickers."""
        self.chart, self._message = chart, message
        self.setAccessibleName(f"Chart: {chart.title}" if chart else message or "Chart")
        self.setAccessibleDescription(chart.help if chart else "")
        for each in (self.help_button, self.save_button):
            each.setEnabled(chart is not None)
        if chart is None:
            self._session.lookups.cancel(self._session.lookups.find(self._key))
            self._asked = ()
            self._take(QImage())
        else:
            self._timer.start()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWING:
            self._timer.start()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture.isNull():
                painter.setPen(theme().palette.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._message)
            else:
                painter.drawImage(0, 0, self.picture)

    def _wanted(self) -> tuple[object, ...]:
        return self.chart, theme().palette, self.size(), self.devicePixelRatioF()

    def _draw(self) -> None:
        if self.chart is None or not self.isVisible() or self._asked == self._wanted():
            return
        self._asked = self._wanted()
        chart, palette, size, scale = (
            self.chart,
            theme().palette,
            (self.width(), self.height()),
            self.devicePixelRatioF(),
        )

        def work(progress: Progress) -> QImage:
            progress.check()
            from gpu_desktop.charts.rendering import render_pixels

            pixels = render_pixels(chart, palette, size, scale)
            picture = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
            picture.setDevicePixelRatio(scale)
            return picture

        self._session.lookups.start(Job("", work, self._take, key=self._key))

    def _take(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def _explain(self) -> None:
        if self.chart is not None:
            explain_at(self.help_button, self.chart.help)

    def _save(self) -> None:
        if (chart := self.chart) is not None:
            save_chart_as(self, self._session, f"chart “{chart.title}”", lambda: chart)


class ChartCard(Card):
    """A chart under its title and its two buttons. Given several, the title becomes a choice between them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.view = ChartView(session)
        self._title = ElidedLabel(role="heading")
        self.choice = Picker("Which chart to show")
        self.choice.activated.connect(lambda: self.view.show_chart(self.choice.value))
        buttons = row(self.view.help_button, self.view.save_button, gap=0)
        self.body.addLayout(row((self._title, 1), (self.choice, 1), buttons))
        self.body.addWidget(self.view, 1)
        self.body.setContentsMargins(MEDIUM, SMALL, SMALL, SMALL)
        self.body.setSpacing(TINY)

    def show_charts(self, *charts: Chart) -> None:
        self.choice.offer({chart: chart.title for chart in charts})
        self.choice.setVisible(len(charts) > 1)
        self._title.setVisible(len(charts) <= 1)
        self._title.setText(self.choice.currentText())
        self.view.show_chart(self.choice.value)
