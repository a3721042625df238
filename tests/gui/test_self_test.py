"""One run of the self-test, in a process of its own in which any use of a socket is recorded and refused."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from PySide6.QtGui import QImage

from gpu_desktop.gui.self_test import tour
from gpu_desktop.gui.self_test.run import LOG_NAME, run_self_test

WATCHED = """
import contextlib, json, pathlib, socket, sys

used = []

def refuse_sockets(event, arguments):
    is_local_pair = event == "socket.__new__" and arguments[1] == getattr(socket, "AF_UNIX", None)
    if event.startswith("socket.") and event != "socket.gethostname" and not is_local_pair:
        used.append(event)
        raise OSError("no sockets in this test")

sys.addaudithook(refuse_sockets)
from gpu_desktop.cli.main import run_command

code = run_command(["--self-test", sys.argv[1]])
by_the_program = used[:]
with contextlib.suppress(OSError):
    socket.socket()  # never connected; it only shows that the watch works
maps = pathlib.Path("/proc/self/maps")
has_qt_network = "PySide6.QtNetwork" in sys.modules or (maps.exists() and "Qt6Network" in maps.read_text())
print(json.dumps({"code": code, "sockets": by_the_program, "caught": used[len(by_the_program):], "qt": has_qt_network}))
"""


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = tmp_path_factory.mktemp("self test é")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    run = subprocess.run([sys.executable, "-c", WATCHED, folder], capture_output=True, text=True, env=environment)
    assert run.returncode == 0, run.stderr
    return folder, json.loads(run.stdout.splitlines()[-1])


def test_the_self_test_passes_and_leaves_its_exports_and_a_picture_of_each_tab(outcome):
    folder, report = outcome
    assert report["code"] == 0, (folder / LOG_NAME).read_text(encoding="utf-8")
    for step in range(1, 7):
        (picture,) = folder.glob(f"{step}-*.png")
        assert QImage(str(picture)).width() == 1280
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    assert all(zipfile.is_zipfile(folder / name) for name in ("candidates.xlsx", "comparison.xlsx", "project.gpuproj"))


def test_a_whole_analysis_opens_no_network_connection(outcome):
    _, report = outcome
    assert (report["sockets"], report["caught"]) == ([], ["socket.__new__"])
    assert not report["qt"]  # its sockets would bypass Python's


def test_a_fault_fails_the_self_test_and_is_named_in_its_log(tmp_path, monkeypatch):
    def take(self, report):
        raise ModuleNotFoundError("left out of the bundle")

    monkeypatch.setattr(tour.Tour, "take", take)
    assert run_self_test(tmp_path) == 1
    assert "left out of the bundle" in (tmp_path / LOG_NAME).read_text(encoding="utf-8")
