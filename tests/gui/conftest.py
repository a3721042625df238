import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QThread

from gpu_desktop.gui.self_test.driver import Driver
from gpu_desktop.gui.shell.preferences import state_kept_in
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.shell.window import MainWindow
from gpu_desktop.gui.widgets.theme import theme
from tests.synthetic import planted_table

PATIENCE = 120_000  # milliseconds; only a hung job waits this long


@pytest.fixture(autouse=True)
def blank_settings(qapp, tmp_path):
    with state_kept_in(tmp_path / "state"):
        theme().apply()
        yield


@pytest.fixture
def session(qtbot):
    """A session without a window, for a tab on its own. An unexpected error in any job fails the test."""
    session, crashes = Session(), []
    for worker in session.workers:
        worker.crashed.connect(crashes.append)
    yield session
    session.shut_down()
    if crashes:
        raise crashes[0]


def settle(qtbot, session):
    """Wait until no job is left."""
    qtbot.waitUntil(lambda: not any(worker.busy for worker in session.workers), timeout=PATIENCE)


@pytest.fixture
def open_window(qtbot):
    """Return a function that opens a main window and gives its driver. No thread may outlive the test."""
    drivers = []

    def open_one(path=None):
        window = MainWindow()
        window.resize(1280, 720)
        drivers.append(Driver(window))
        window.show()
        window.begin(path)
        drivers[-1].settle()
        return drivers[-1]

    yield open_one
    for driver in drivers:
        driver.window.hide()
        driver.window.shut_down()
        assert not any(thread.isRunning() for thread in driver.window.findChildren(QThread))
        driver.window.deleteLater()
        assert not driver.crashes
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def driver(open_window):
    return open_window()


@pytest.fixture
def table_file(tmp_path):
    """A synthetic CSV file of 200 rows, with `id` and with `status` "known" or "open"."""
    frame, known, _ = planted_table(200)
    frame.insert(0, "id", [f"R{row:03}" for row in range(len(frame))])
    frame["status"] = np.where(known, "known", "open")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    return tmp_path / "rows.csv"


def mark_known(driver):
    source = driver.go_to(Step.KNOWN).column
    driver.click_cell(source.values, source.shown_values.index("known"))


@pytest.fixture
def ranked(open_window, table_file):
    """The driver of a window in which `table_file` has been ranked by a quick method."""
    driver = open_window(table_file)
    mark_known(driver)
    driver.session.update_settings(method="pnb")
    driver.do(driver.session.run)
    return driver
