"""Set up GPU Desktop in `.venv` beside this file, then start it or test it. Needs only Python 3.11 to 3.14.

python run.py [ARGUMENTS]          the same as `gpu-desktop [ARGUMENTS]`
python run.py --test [ARGUMENTS]   the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info < (3, 15):  # pgmpy sets the upper end
        sys.exit(
            f"GPU Desktop needs Python 3.11 to 3.14; this is {sys.version.split()[0]}. Install one of those beside it "
            "and start again with that, as in: python3.14 run.py (on Windows: py -3.14 run.py)."
        )
    testing = arguments[:1] == ["--test"]
    install_system_libraries()
    install_project("[dev]" if testing else "")
    if not testing:
        return subprocess.call([PYTHON, "-m", "gpu_desktop", *arguments])
    from gpu_desktop.gui.shell.system_check import obstacle

    if advice := obstacle({"QT_QPA_PLATFORM": "offscreen"}):
        sys.exit(advice)
    return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments[1:]], cwd=ROOT)


def install_system_libraries() -> None:
    """Install what Qt lacks, if we are root on Debian or Ubuntu. Anyone else is told the packages by the app."""
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        return
    from gpu_desktop.gui.shell.system_check import missing_packages

    if packages := [debian for debian, _ in missing_packages(x11=True)]:
        step("Updating the list of system packages", ["apt-get", "update", "-qq"])
        step(f"Installing {', '.join(packages)}", ["apt-get", "install", "-qq", "--no-install-recommends", *packages])


def install_project(extras: str) -> None:
    """Install once, and again when the dependencies change or the folder has moved. Later starts need no network."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()[:16]
    stamp = ENVIRONMENT / f"installed-{wanted}{extras}"
    if stamp.exists():
        return
    if not any(ENVIRONMENT.glob("installed-*")):
        step("Making a private Python environment", [sys.executable, "-m", "venv", ENVIRONMENT])
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    step("Installing the libraries (once; about two minutes)", [*pip, "--editable", f"{ROOT}{extras}"])
    stamp.touch()
    (ENVIRONMENT / f"installed-{wanted}").touch()


def step(title: str, command: list[str | Path]) -> None:
    print(f"{title}...", file=sys.stderr)
    if subprocess.call(command, stdout=sys.stderr, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
        sys.exit(f"{title} failed; the messages above say why. Mend that, then run this command again.")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
