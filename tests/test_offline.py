"""The user's data may not leave the computer. `packaging/check linux` watches the frozen app's system calls too."""

import subprocess
import sys

# In a process of its own, so that what the libraries do when they are imported counts.
SCRIPT = """
import pkgutil, socket, sys
from pathlib import Path

events = []
sys.addaudithook(lambda event, arguments: event.startswith("socket.") and events.append(event))

import gpu_desktop
from gpu_desktop.base.about import bundled
from gpu_desktop.cli.main import run_command
from gpu_desktop.gui.self_test.driver import driven_window

for module in pkgutil.walk_packages(gpu_desktop.__path__, "gpu_desktop."):
    __import__(module.name)
import pgmpy.models, pgmpy.readwrite  # the app loads these late, and they bring a download library with them

table = bundled("resources") / "self_test" / "synthetic.csv"
job = "--label status --positive known --method pnb --out list.xlsx --report report.html --save project.gpuproj"
assert run_command(["rank", str(table), *job.split()]) == 0
with driven_window(Path("state").absolute()) as driver:
    driver.do(lambda: driver.window.begin(Path("project.gpuproj")))
    assert driver.session.study.ranking is not None
    driver.do(driver.window.menus.show_help)

assert "PySide6.QtNetwork" not in sys.modules  # Qt's own sockets would pass the hook by
assert events == [], events
socket.socket().close()
assert events, "The hook sees nothing."
"""


def test_the_app_opens_no_socket(tmp_path):
    result = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
