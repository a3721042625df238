"""macOS: the application and its disk image."""

import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from installers.contents import Entry
from installers.product import AUTHORS, COMMAND, NAME, NOTICES, VERSION
from installers.tools import freeze_natively
from installers.workspace import Workspace, emptied, require, run

APP = f"{NAME}.app"
_IDENTIFIER = "app.gpu-desktop"
_PROJECT_TYPE = f"{_IDENTIFIER}.project"

_INFO_PLIST = {
    "CFBundleIdentifier": _IDENTIFIER,
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.productivity",
    "NSHumanReadableCopyright": AUTHORS,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{NAME} project",
            "CFBundleTypeIconFile": "app.icns",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": f"{NAME} project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["gpuproj"]},
        }
    ],
}


def info_plist(binaries: list[Entry]) -> dict[str, object]:
    """The app needs the newest macOS that any of its binaries was built for."""
    files = [source for _, source, kind in binaries if kind != "SYMLINK"]
    newest = max(version for file in files for version in _minimum_versions(file, platform.machine()))
    return _INFO_PLIST | {"LSMinimumSystemVersion": f"{newest >> 16}.{newest >> 8 & 0xFF}"}


def _minimum_versions(binary: str, machine: str) -> Iterator[int]:
    """Yield what a binary declares for this kind of processor, as 0xXXXXYYZZ for version X.Y.Z."""
    from macholib import mach_o  # comes with PyInstaller on a Mac
    from macholib.MachO import MachO

    for part in MachO(binary).headers:
        if mach_o.CPU_TYPE_NAMES[part.header.cputype].lower() == machine:
            for load, command, _ in part.commands:
                if load.cmd == mach_o.LC_BUILD_VERSION:
                    yield command.minos
                elif load.cmd == mach_o.LC_VERSION_MIN_MACOSX:
                    yield command.version


def freeze(workspace: Workspace) -> Path:
    require(sys.platform == "darwin", "The macOS app can only be built on a Mac.")
    freeze_natively(workspace)
    return workspace.bundle.with_name(APP)


def pack(workspace: Workspace) -> list[Path]:
    """Make the usual image: the app beside a link to Applications, to drag it onto."""
    app, volume = workspace.bundle.with_name(APP), emptied(workspace.cache / "volume")
    run("ditto", app, volume / APP)  # keeps the links and attributes that the app's seal covers
    shutil.copy(app / "Contents" / "Resources" / NOTICES, volume)
    (volume / "Applications").symlink_to("/Applications")
    image = workspace.dist / f"{COMMAND}-{VERSION}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-fs", "HFS+", "-format", "ULFO", "-volname", NAME, "-srcfolder", volume, image)
    return [image]
