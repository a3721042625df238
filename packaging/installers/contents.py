"""What is left out of the bundle. PyInstaller follows every import, even those that never run."""

import os
import re
import sys
from pathlib import Path, PurePath

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind

UNUSED_MODULES = [
    # pgmpy's estimators, tests and downloads. The app uses only its models, factors and file formats.
    *("huggingface_hub", "statsmodels", "patsy", "formulaic", "fsspec", "pgmpy.estimators", "pgmpy.inference"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtOpenGL"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL.ImageQt", "PIL.ImageTk"),
    *("matplotlib.pyplot", "pandas.plotting._matplotlib", "scipy.datasets", "tkinter"),
    *("setuptools", "_distutils_hack", "yaml"),
    "readline",  # under the GPL
]

# Of each kind of Qt plugin, the ones to keep. Other kinds go altogether.
_QT_PLUGINS = {
    "iconengines": "svg",
    "imageformats": "svg|jpeg",
    "platforminputcontexts": "compose|ibus",
    "platforms": "cocoa|offscreen|wayland|windows|xcb",
    "platformthemes": "xdgdesktopportal",
    "styles": ".",
    "wayland-decoration-client": ".",
    "wayland-shell-integration": "xdg-shell",
}
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll"
    r"|Qt6?(EglF[Ss]|Network|Pdf|Qml|Quick|VirtualKeyboard|WlShell)"
    r"|mpl-data/(images|sample_data)/|sklearn/datasets/(data|descr|images)/"
    r"|^(api-ms-win-.*|bcryptprimitives|ucrtbase)\.dll"  # part of Windows since version 10
    r"|\.(pyx|pxd|pxi|tp|pyi|lib)$|direct_url\.json$"
)
# Any other library of a Linux system has to match that system's drivers, fonts and settings, so its own is used.
# These are often not installed, and a computer without a network could not fetch them.
_CARRIED_LIBRARIES = re.compile(r"lib(python3|bz2|xcb-(cursor|icccm|image|keysyms|render-util|util))\.")


def trim(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    dropped = {PurePath(entry[0]) for entry in binaries + datas if not is_needed(entry)}

    def kept(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if dropped.isdisjoint([PurePath(entry[0]), _link_target(entry)])]

    return kept(binaries), kept(datas)


def is_needed(entry: Entry) -> bool:
    name = PurePath(entry[0]).as_posix()
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/([^/]+)/(.+)", name):
        kind, file = plugin.groups()
        return kind in _QT_PLUGINS and bool(re.search(_QT_PLUGINS[kind], file))
    if is_linux_library(entry):
        return bool(_CARRIED_LIBRARIES.match(name))
    return not _UNUSED_FILES.search(name)


def is_linux_library(entry: Entry) -> bool:
    """Tell whether a file comes from the building system, rather than from a wheel."""
    _, source, kind = entry
    return sys.platform == "linux" and kind == "BINARY" and "site-packages" not in Path(source).parts


def _link_target(entry: Entry) -> PurePath | None:
    name, source, kind = entry
    return PurePath(os.path.normpath(PurePath(name).parent / source)) if kind == "SYMLINK" else None
