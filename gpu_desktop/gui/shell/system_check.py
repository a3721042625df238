"""Finding out, before Qt aborts over it, that this computer lacks a display or one of Qt's system libraries.

It runs before anything is installed, so it uses the standard library only.
"""

import ctypes
import os
import sys
from collections.abc import Mapping

# Each library's package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
_NO_DISPLAY = (
    "There is no screen to open the window on. Start GPU Desktop from a desktop session, "
    "or work without a window: see gpu-desktop --help."
)


def obstacle(environment: Mapping[str, str] = os.environ) -> str:
    """Say what keeps a window from opening and how to mend it; empty if nothing does."""
    if not sys.platform.startswith("linux"):
        return ""
    platform = environment.get("QT_QPA_PLATFORM") or ("wayland" if environment.get("WAYLAND_DISPLAY") else "xcb")
    uses_x11 = platform == "xcb"
    if uses_x11 and not environment.get("DISPLAY"):
        return _NO_DISPLAY
    if missing := missing_packages(uses_x11):
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        return (
            "The window needs system libraries that this computer lacks. Install them, then start again.\n"
            f"  Debian, Ubuntu:  sudo apt install {debian}\n"
            f"  Fedora:          sudo dnf install {fedora}"
        )
    return _NO_DISPLAY if uses_x11 and not _display_answers(environment["DISPLAY"]) else ""


def missing_packages(x11: bool) -> list[tuple[str, str]]:
    """Name the Debian and the Fedora package of each library that Qt needs and this Linux system lacks."""
    needed = _ALWAYS | _FOR_X11 if x11 else _ALWAYS
    return [packages for library, packages in needed.items() if not _loads(library)]


def has_display() -> bool:
    return not sys.platform.startswith("linux") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def is_wine() -> bool:
    return sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers(display: str) -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server whose last client leaves starts afresh, and would refuse Qt meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(display.encode(), None))
    return not xcb.xcb_connection_has_error(connection)
