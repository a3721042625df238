"""Setting up a build's tools at their pinned versions, and running PyInstaller."""

import shutil
import subprocess
import sys
from pathlib import Path

from installers.product import COMMAND, PACKAGING, ROOT
from installers.workspace import PLAIN_ENVIRONMENT, Word, Workspace, is_root, require, run

PYTHON_VERSION = "3.11"
PINS = "packaging/requirements.txt"  # relative, since uv splits this option at spaces


def install_debian_packages(*names: str) -> None:
    require(shutil.which("apt-get"), "This step needs Debian 12, or a system like it.")
    if missing := [name for name in names if not _is_installed(name)]:
        apt = ["apt-get"] if is_root() else ["sudo", "apt-get"]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-qq", "-o", "DPkg::Lock::Timeout=300", "--no-install-recommends", *missing)


def program_in(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if sys.platform == "win32" else environment / "bin" / name


def uv(workspace: Workspace) -> Path:
    """Return uv, which unlike pip can choose the packages of another system."""
    tools = workspace.build / "tools"
    if not program_in(tools, "pip").exists():
        run(sys.executable, "-m", "venv", tools)
    run(program_in(tools, "python"), "-m", "pip", "install", "--quiet", "--constraint", PINS, "uv", cwd=ROOT)
    return program_in(tools, "uv")


def install_app(workspace: Workspace, *destination: Word) -> None:
    """Install the checkout as a wheel, so that the bundle holds what a wheel holds, and PyInstaller beside it."""
    pinned = ["--constraints", PINS, "--build-constraints", PINS, "--exact", "--reinstall-package", COMMAND]
    run(uv(workspace), "pip", "install", "--quiet", *pinned, *destination, ".", "pyinstaller", cwd=ROOT)


def pyinstaller_arguments(workspace: Workspace) -> list[Word]:
    folders: list[Word] = ["--workpath", workspace.cache / "pyinstaller", "--distpath", workspace.bundle.parent]
    # -P: in the checkout, the folder packaging/ would hide the library of that name.
    return ["-P", "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, PACKAGING / f"{COMMAND}.spec"]


def freeze_natively(workspace: Workspace) -> None:
    require(sys.version.startswith(f"{PYTHON_VERSION}."), f"Run the build with Python {PYTHON_VERSION}.")
    environment = workspace.cache / "python"
    python = program_in(environment, "python")
    if not python.exists():
        run(sys.executable, "-m", "venv", "--without-pip", environment)
    install_app(workspace, "--python", python)
    run(python, *pyinstaller_arguments(workspace), env=PLAIN_ENVIRONMENT)


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", package]
    return "installed" in subprocess.run(query, capture_output=True, text=True).stdout.split()
