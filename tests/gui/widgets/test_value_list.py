import pytest
from PySide6.QtCore import QPoint, Qt

from gpu_desktop.gui.widgets.value_list import ValueList


@pytest.mark.parametrize("x", [10, 80], ids=["the box", "the name"])
def test_a_click_ticks_a_value_and_another_clears_it(qtbot, x):
    values = ValueList()
    qtbot.addWidget(values)
    values.show_counts([("seizure", 9), ("other", 3)])
    values.show()
    point = QPoint(x, values.items.visualItemRect(values.items.item(0)).center().y())
    for expected in ({"seizure"}, set()):
        qtbot.mouseClick(values.items.viewport(), Qt.MouseButton.LeftButton, pos=point)
        assert values.ticked == expected
