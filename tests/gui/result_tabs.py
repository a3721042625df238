"""Opening one of the tabs that show results, on its own."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QHeaderView

from gpu_desktop.gui.widgets.chart_view import ChartView
from tests.gui.conftest import PATIENCE, settle

ROOM = (1280, 590)  # what the window leaves a tab on a screen of 1280 by 720


def open_tab(qtbot, session, tab_class, study):
    tab = tab_class(session)
    qtbot.addWidget(tab)
    for view in tab.findChildren(ChartView):
        view.findChild(QTimer).setInterval(PATIENCE)  # drawing is slow, so it waits for `wait_drawn`
    session.open(study)
    tab.resize(*ROOM)
    tab.show()
    settle(qtbot, session)
    return tab


def click(qtbot, session, button):
    assert button.isVisible() and button.isEnabled()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    settle(qtbot, session)


def pick(qtbot, session, picker, value):
    picker.show_value(value)
    picker.activated.emit(picker.currentIndex())
    settle(qtbot, session)


def wait_drawn(qtbot, *views):
    for view in views:
        view.findChild(QTimer).start(0)
    qtbot.waitUntil(lambda: all(view.is_drawn for view in views), timeout=PATIENCE)


def check_fit_and_names(tab):
    assert (tab.width(), tab.height()) == ROOM
    for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox):
        for control in tab.findChildren(kind):
            if control.isVisible() and not isinstance(control, QHeaderView) and control.focusPolicy() != Qt.NoFocus:
                assert control.accessibleName(), control


def tick(value_list, value):
    (item,) = value_list.items.findItems(f"{value}  (", Qt.MatchFlag.MatchStartsWith)
    item.setCheckState(Qt.CheckState.Checked)
