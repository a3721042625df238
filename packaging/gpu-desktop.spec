"""The PyInstaller recipe for all three systems. `packaging/build` runs it with the project's wheel installed."""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import copy_metadata

sys.path.append(CONF["specpath"])

from installers import contents, icons, licences, macos, own_code, windows
from installers.product import COMMAND, NAME

work = Path(CONF["workpath"])
icons.draw_all(work / "icons")

analysis = Analysis(
    ["launcher.py"],
    hookspath=[str(Path(CONF["specpath"], "hooks"))],
    hiddenimports=own_code.imported_libraries(),
    # pgmpy looks up its own version. With the pins among the files, a changed pin renews the analysis.
    datas=[*copy_metadata("pgmpy"), ("requirements.txt", ".")],
    # PyInstaller would add __main__ to this list, and next time take that for a change.
    excludes=[own_code.PACKAGE, *contents.UNUSED_MODULES, "__main__"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
binaries, datas = contents.trim(analysis.binaries, analysis.datas)
datas += own_code.data_files()
modules = PYZ(analysis.pure, own_code.modules())
notices = licences.write_notices(work, analysis.pure + binaries)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either has a console or has none, so the window and the command are two files.
    options = {"icon": str(work / "icons" / "app.ico"), "version": windows.version_resource()}
    programs = [program(NAME, console=False, **options), program(COMMAND, console=True, **options)]
else:
    programs = [program(COMMAND, console=sys.platform != "darwin")]

if sys.platform == "darwin":
    folder = COLLECT(*programs, binaries, datas, [(notices.name, str(notices), "DATA")], name=COMMAND)
    BUNDLE(folder, name=macos.APP, icon=str(work / "icons" / "app.icns"), info_plist=macos.info_plist(binaries))
else:
    folder = COLLECT(*programs, binaries, datas, name=COMMAND)
    shutil.copy(notices, folder.name)  # beside the program, where it is seen
