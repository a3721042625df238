"""The Windows installer, tried under wine by a user whose name, and so every folder, has a space and accents."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from installers.product import COMMAND, NAME
from installers.trials import (
    AWKWARD_NAME,
    keeping_state,
    rank_arguments,
    require_ranked,
    require_same_files,
    require_self_test_passed,
)
from installers.windows import setup_path
from installers.wine import Wine, windows_python
from installers.workspace import Workspace, emptied, require, run

_HOME = PureWindowsPath("C:/users", AWKWARD_NAME)
_INSTALLED = _HOME / "AppData" / "Local" / "Programs" / NAME
_SHORTCUT = _HOME / "AppData" / "Roaming" / "Microsoft" / "Windows" / "Start Menu" / "Programs" / f"{NAME}.lnk"
_OWN_PATH = r"%USERPROFILE%\tools"


def check_setup(workspace: Workspace, earlier: Path | None) -> None:
    setup = setup_path(workspace)
    require(sys.platform == "linux", "This check uses wine, so it runs on Linux.")
    require(setup.exists(), f"{setup} is missing. First run: packaging/build windows")
    wine = _new_windows(workspace)
    if earlier:
        _install(wine, earlier)
    with keeping_state(wine.path(_HOME / "AppData" / "Local" / COMMAND)):
        _install(wine, setup)
    require_same_files(wine.path(_INSTALLED), workspace.bundle)

    # Started as from the Start menu, the windowed program has no standard streams.
    results = _HOME / "Results"
    try:
        wine.run("start", "/wait", str(_INSTALLED / f"{NAME}.exe"), "--self-test", str(results))
    finally:
        require_self_test_passed(wine.path(results))
    shutil.copytree(wine.path(results), emptied(workspace.results), dirs_exist_ok=True)

    wine.run("cmd", "/c", COMMAND, *rank_arguments(_INSTALLED, _HOME))
    require_ranked(wine.path(_HOME))
    _uninstall(wine, workspace.results / "project.gpuproj")


def _new_windows(workspace: Workspace) -> Wine:
    untouched = Wine(workspace.cache / "untouched-wine", AWKWARD_NAME)
    untouched.prepare(windows_python(workspace))
    wine = replace(untouched, prefix=workspace.cache / "check-wine")
    run("cp", "--archive", "--no-target-directory", untouched.prefix, emptied(wine.prefix))
    wine.run("reg", "add", r"HKCU\Environment", "/f", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", _OWN_PATH)
    return wine


def _install(wine: Wine, setup: Path) -> None:
    # Wine refuses nobody, so look at the rights that the installer asks for and at where it writes.
    require(b'level="asInvoker"' in setup.read_bytes(), "The installer asks for an administrator.")
    wine.run(setup, "/S")
    require(NAME not in _registry(wine, "system"), "The installer changed the whole computer's registry.")
    require(wine.path(_SHORTCUT).exists(), "There is no Start-menu entry.")
    settings = _registry(wine, "user")
    require(".gpuproj]" in settings and rf"{NAME}.exe\" \"%1\"" in settings, "The file type is not registered.")


def _uninstall(wine: Wine, project: Path) -> None:
    folder = wine.path(_INSTALLED)
    projects = {Path(shutil.copy(project, place)) for place in (folder, folder / "_internal")}
    wine.run(str(_INSTALLED / "Uninstall.exe"), "/S")
    left = {path for path in folder.rglob("*") if path.is_file()}
    require(projects <= left, "Uninstalling removed a user's project.")
    require(left == projects, f"Uninstalling left {sorted(map(str, left - projects))[:5]}.")
    require(not wine.path(_SHORTCUT).exists(), "Uninstalling left the Start-menu entry.")
    settings = _registry(wine, "user")
    require(".gpuproj]" not in settings and rf"Uninstall\\{NAME}" not in settings, "Uninstalling left registry keys.")
    own_path = _OWN_PATH.replace("\\", r"\\")
    require(f'"Path"=str(2):"{own_path}"' in settings, "The user's PATH is not as it was.")


def _registry(wine: Wine, hive: str) -> str:
    """Wine keeps the registry as text, with each backslash doubled."""
    return (wine.prefix / f"{hive}.reg").read_text(encoding="utf-8")
