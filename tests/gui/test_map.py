import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from gpu_desktop.charts.map_overlay import Layer
from gpu_desktop.gui.map.pane import MapPane
from tests.gui.conftest import settle
from tests.scenes import HIGH_PEAK, KNOWN, LOW_PEAK, two_hills

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture(params=[0, 0.3], ids=["grid", "scattered"])
def pane(qtbot, session, request):
    pane = MapPane(session, QWidget())
    qtbot.addWidget(pane)
    pane.resize(1000, 500)
    pane.show()
    assert pane.card.isHidden()
    pane.show_scene(two_hills(request.param))
    qtbot.waitUntil(lambda: pane.card.canvas.is_drawn)
    pane.picks = []
    pane.picked.connect(pane.picks.append)
    return pane


def test_a_click_picks_a_row_but_a_drag_moves_the_map(pane):
    canvas = pane.card.canvas
    start = canvas.point_of(KNOWN).toPoint()
    QTest.mousePress(canvas, LEFT_BUTTON, pos=start)
    QTest.mouseMove(canvas, moved := start - QPoint(40, 25))
    QTest.mouseRelease(canvas, LEFT_BUTTON, pos=moved)
    assert (canvas.point_of(KNOWN).toPoint(), pane.picks) == (moved, [])
    QTest.mouseClick(canvas, LEFT_BUTTON, pos=moved)  # before the new frame has come
    QTest.mouseClick(canvas, LEFT_BUTTON, pos=QPoint(canvas.width() - 5, 5))
    assert pane.picks == [KNOWN] and "known" in pane.card.caption.text()


def test_the_keyboard_zooms_pans_and_picks(qtbot, pane):
    canvas, whole = pane.card.canvas, pane.card.canvas.view
    QTest.keyClicks(canvas, "+++++-")
    QTest.keyClick(canvas, Qt.Key.Key_Right)
    assert canvas.view.unit == pytest.approx(whole.unit / 1.6**4) and canvas.view.x > whole.x
    pane.select(LOW_PEAK)  # out of sight, so the map goes there
    qtbot.waitUntil(lambda: canvas.is_drawn)
    QTest.keyClick(canvas, Qt.Key.Key_Return)
    QTest.keyClick(canvas, Qt.Key.Key_Home)
    assert (pane.picks, canvas.view) == ([LOW_PEAK], whole)


def test_the_list_of_targets_and_the_map_follow_each_other(pane):
    pane.card.targets_button.click()
    pane.select(HIGH_PEAK + 1)
    assert (pane.targets.view.currentIndex().row(), pane.picks) == (0, [])
    QTest.keyClick(pane.targets.view, Qt.Key.Key_Down)
    assert (pane.card.canvas.row, pane.picks) == (LOW_PEAK, [LOW_PEAK])


def test_a_layer_can_be_hidden_and_an_absent_one_is_not_offered(qtbot, session, pane):
    spot = pane.card.canvas.point_of(KNOWN).toPoint()
    assert pane.card.canvas.grab().toImage().pixelColor(spot).name() == "#ffffff"
    pane.card.layers[Layer.MARKS].trigger()
    settle(qtbot, session)
    assert pane.card.canvas.grab().toImage().pixelColor(spot).name() != "#ffffff"
    assert not pane.card.layers[Layer.BLOCKS].isVisible()
