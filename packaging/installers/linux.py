"""Linux: the bundle, a Debian package and a portable archive."""

import shutil
import sys
from pathlib import Path
from string import Template

from installers.product import AUTHORS, COMMAND, ICON, NOTICES, PACKAGING, VERSION
from installers.tools import freeze_natively, install_debian_packages
from installers.workspace import Workspace, emptied, output, require, run

# Qt has to load while the app is frozen, and dpkg can only name a dependency that is installed.
QT_LIBRARIES = (
    *("libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libwayland-cursor0", "libx11-xcb1"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-shape0", "libxkbcommon-x11-0"),
)
_MENU_ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)


def freeze(workspace: Workspace) -> Path:
    require(sys.platform == "linux", "The Linux app can only be built on Linux.")
    install_debian_packages("binutils", *QT_LIBRARIES)
    freeze_natively(workspace)
    return workspace.bundle


def pack(workspace: Workspace) -> list[Path]:
    install_debian_packages("dpkg-dev")
    deb, archive = deb_path(workspace), archive_path(workspace)
    tree = _lay_out(workspace)
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z10", "--build", tree, deb)
    run("tar", "--owner=root:0", "--group=root:0", "-czf", archive, "-C", tree / "opt", COMMAND)
    shutil.rmtree(tree)
    return [deb, archive]


def deb_path(workspace: Workspace) -> Path:
    return workspace.dist / f"{COMMAND}_{VERSION}_{_architecture()}.deb"


def archive_path(workspace: Workspace) -> Path:
    return workspace.dist / f"{COMMAND}-{VERSION}-linux-{_architecture()}.tar.gz"


def _architecture() -> str:
    return output("dpkg", "--print-architecture")


def _lay_out(workspace: Workspace) -> Path:
    """Arrange the files as they will be installed. dpkg's triggers tell the desktop of the menu entry and the type."""
    source = emptied(workspace.cache / "deb")
    tree = source / "debian" / COMMAND  # the place where dpkg-shlibdeps takes the bundle's libraries as our own
    shutil.copytree(workspace.bundle, tree / "opt" / COMMAND, symlinks=True)
    shared = {
        f"applications/{COMMAND}.desktop": PACKAGING / "linux" / f"{COMMAND}.desktop",
        f"mime/packages/{COMMAND}.xml": PACKAGING / "linux" / f"{COMMAND}.xml",
        f"doc/{COMMAND}/copyright": workspace.bundle / NOTICES,
        f"icons/hicolor/scalable/apps/{COMMAND}.svg": ICON,
    }
    for size in _MENU_ICON_SIZES:
        shared[f"icons/hicolor/{size}x{size}/apps/{COMMAND}.png"] = workspace.icons / f"{size}.png"
    for name, file in shared.items():
        target = tree / "usr" / "share" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    (tree / "usr" / "bin").mkdir()
    (tree / "usr" / "bin" / COMMAND).symlink_to(f"/opt/{COMMAND}/{COMMAND}")

    (tree / "DEBIAN").mkdir()
    control = Template((PACKAGING / "linux" / "control").read_text(encoding="utf-8")).substitute(
        version=VERSION,
        architecture=_architecture(),
        authors=AUTHORS,
        kilobytes=output("du", "--summarize", "--apparent-size", "-k", tree).split()[0],
        depends=_dependencies(source, tree / "opt" / COMMAND),
    )
    (tree / "DEBIAN" / "control").write_text(control, encoding="utf-8")
    run("chmod", "-R", "u=rwX,go=rX", tree)
    return tree


def _dependencies(source: Path, bundle: Path) -> str:
    """Ask dpkg which packages, from which version on, hold the libraries that the bundle links to."""
    (source / "debian" / "control").touch()
    libraries = [file for file in bundle.rglob("*.so*") if not file.is_symlink()]
    own_folders = sorted({f"-l{library.parent}" for library in libraries if library.name.startswith("lib")})
    options = ["-O", "--warnings=0", "--ignore-missing-info", *own_folders]
    return output("dpkg-shlibdeps", *options, bundle / COMMAND, *libraries, cwd=source).partition("=")[2]
