import pytest

from gpu_desktop.gui.preferences import state_kept_in
from gpu_desktop.gui.session import Session
from gpu_desktop.gui.theme import theme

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
