"""macOS: the application and its disk image."""

import platform
import shutil
import sys
from pathlib import Path

from installers.product import AUTHORS, COMMAND, NAME, NOTICES, VERSION
from installers.tools import freeze_natively
from installers.workspace import Workspace, emptied, require, run

APP = f"{NAME}.app"
_IDENTIFIER = "app.gpu-desktop"
_PROJECT_TYPE = f"{_IDENTIFIER}.project"

INFO_PLIST = {
    "CFBundleIdentifier": _IDENTIFIER,
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.productivity",
    "LSMinimumSystemVersion": "14.0",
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
