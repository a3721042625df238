"""Windows: the bundle and its installer, built on Windows or under wine."""

import os
import shutil
import sys
from pathlib import Path, PureWindowsPath

from installers.product import AUTHORS, COMMAND, NAME, PACKAGING, VERSION
from installers.tools import (
    PYTHON_VERSION,
    freeze_natively,
    install_app,
    install_debian_packages,
    pyinstaller_arguments,
)
from installers.wine import Wine, windows_path, windows_python
from installers.workspace import Workspace, require, run


def freeze(workspace: Workspace) -> Path:
    if sys.platform == "win32":
        freeze_natively(workspace)
        return workspace.bundle
    python = windows_python(workspace)
    target = ["--python", sys.executable, "--python-platform", "windows", "--python-version", PYTHON_VERSION]
    install_app(workspace, *target, "--target", python / "Lib" / "site-packages")
    libraries = ";".join(map(windows_path, [python, python / "Library" / "bin"]))
    wine = Wine(workspace.cache / "wine")
    wine.prepare(python)
    wine.run(python / "python.exe", *pyinstaller_arguments(workspace), WINEPATH=libraries)
    return workspace.bundle


def pack(workspace: Workspace) -> list[Path]:
    removals = workspace.cache / "removals.nsh"
    removals.write_text(removal_script(workspace.bundle), encoding="utf-8")
    values = {
        "NAME": NAME,
        "VERSION": VERSION,
        "AUTHORS": AUTHORS,
        "FILES": workspace.bundle / "*",
        "ICON": workspace.icons / "app.ico",
        "REMOVALS": removals,
        "SETUP": setup_path(workspace),
        # NSIS for Windows makes only 32-bit installers, and a 64-bit wine runs only 64-bit ones.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    run(_makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, PACKAGING / "windows" / "installer.nsi")
    return [setup_path(workspace)]


def setup_path(workspace: Workspace) -> Path:
    return workspace.dist / f"{COMMAND}-{VERSION}-windows-setup.exe"


def removal_script(bundle: Path) -> str:
    """Name each installed file, and each folder after its content. RMDir spares a folder with a user's file in it."""
    lines = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def version_resource() -> object:
    """Return what Explorer and the Task Manager show about the programs. Only PyInstaller on Windows can call this."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"CompanyName": AUTHORS, "FileDescription": NAME, "ProductName": NAME, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*text) for text in texts.items()])
    english_in_unicode = info.VarStruct("Translation", [0x0409, 0x04B0])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([english_in_unicode])]
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)


def _makensis() -> str:
    if sys.platform != "win32":
        install_debian_packages("nsis")
        return "makensis"
    found = shutil.which("makensis") or shutil.which("makensis", path=Path(os.environ["PROGRAMFILES(X86)"], "NSIS"))
    require(found, "The installer needs NSIS 3. Install it with: winget install NSIS.NSIS")
    return str(found)
