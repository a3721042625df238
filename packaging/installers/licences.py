"""Gathering the licence of everything that the bundle holds into one file."""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from installers.contents import Entry, is_linux_library
from installers.product import NAME, NOTICES, PACKAGING, ROOT, VERSION
from installers.workspace import output, require

Notice = tuple[str, list[Path]]  # what is licensed, and the files that say how

_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)(?!.*\.pyc?$)")
# Qt's wheels name the LGPL but do not hold its text.
_QT_TEXTS = [PACKAGING / "licences" / name for name in ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
# These wheels hold some thirty libraries, and the licences of only two.
_GIS_LIBRARY = re.compile(r"(?:rasterio|pyogrio|shapely)(?:\.libs|/\.dylibs)/(?:lib)?([a-z]+)")
_GIS_TEXT = PACKAGING / "licences" / "GIS.txt"


def write_notices(folder: Path, entries: list[Entry]) -> Path:
    notices = [
        (f"{NAME} {VERSION}", [ROOT / "LICENSE"]),
        _python(),
        *_wheels(entries),
        _gis_libraries(entries),
        *_debian_packages(entries),
        *_conda_packages(entries),
    ]
    parts = [f"{NAME} holds the following software. The licence of each is given below.\n"]
    parts += [f"  {title}" for title, _ in notices]
    for title, files in notices:
        require(files, f"Found no licence text for {title}.")
        texts = dict.fromkeys(file.read_text(encoding="utf-8", errors="replace") for file in files)
        parts += ["", "=" * 79, title, "=" * 79, *texts]
    target = folder / NOTICES
    target.write_text("\n".join(parts), encoding="utf-8")
    return target


def _python() -> Notice:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    return f"Python {platform.python_version()}", files


def _wheels(entries: list[Entry]) -> Iterator[Notice]:
    providers = metadata.packages_distributions()
    packages = {re.split(r"[./\\]", name)[0] for name, _, _ in entries}
    names = {name for package in packages for name in providers.get(package, [])}
    for name in sorted((names | {"pyinstaller"}) - {"shiboken6"}, key=str.lower):
        wheel = metadata.distribution(name)
        if name.lower().startswith("pyside6"):
            yield f"Qt, PySide6 and Shiboken6 {wheel.version}", _QT_TEXTS
        else:
            files = [Path(file.locate()) for file in wheel.files or [] if _LICENCE_FILE.search(file.as_posix())]
            yield f"{name} {wheel.version}", files


def _gis_libraries(entries: list[Entry]) -> Notice:
    covered = " ".join(re.findall(r"(?m)^Files: (.+)", _GIS_TEXT.read_text(encoding="utf-8"))).split()
    for _, source, _ in entries:
        if library := _GIS_LIBRARY.search(Path(source).as_posix().lower()):
            require(library[1] in covered, f"Add the licence of {Path(source).name} to {_GIS_TEXT}.")
    return "GDAL, PROJ, GEOS and the libraries that they use", [_GIS_TEXT]


def _debian_packages(entries: list[Entry]) -> Iterator[Notice]:
    for name, source, _ in sorted(filter(is_linux_library, entries)):
        if not name.startswith("libpython"):
            package = output("dpkg-query", "--search", f"*/{Path(source).resolve().name}").partition(":")[0]
            yield package, [Path("/usr/share/doc", package, "copyright")]


def _conda_packages(entries: list[Entry]) -> Iterator[Notice]:
    """The libraries of the Python that runs under wine. The licence file of python.org's covers its own."""
    bundled = {Path(name).name for name, _, kind in entries if kind == "BINARY"}
    for record in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        needs_notice = package["name"] != "python" and package["license"] != "blessing"  # SQLite: public domain
        if needs_notice and bundled & {Path(file).name for file in package["files"]}:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            yield (
                f"{package['name']} {package['version']}",
                [text for text in texts if text.suffix != ".RTF" and text.is_file()],
            )
