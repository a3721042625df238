"""Running Windows programs on Linux. Nothing here changes what is shipped."""

import shutil
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from installers.product import PACKAGING
from installers.tools import install_debian_packages
from installers.workspace import ON_A_SCREEN, PLAIN_ENVIRONMENT, Word, Workspace, is_root, require, run

_OVERRIDES = (
    "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",  # no downloads, no entries in the host's menu, no debugger
    "ucrtbase=n,b",  # wine's own lacks complex-number functions that numpy calls
    "msvcp140,msvcp140_1,msvcp140_2,vcruntime140_1,vcomp140=n",  # a new Windows lacks these, so the bundle must not
)
# The screen has to outlast wine's own processes. Python cannot start under wine if its output is a file: hence cat.
_SCRIPT = 'set -o pipefail; wine "$@" 2>&1 | cat; code=$?; wineserver --wait; exit $code'


@dataclass(frozen=True)
class Wine:
    prefix: Path
    user: str = "builder"

    def prepare(self, python: Path) -> None:
        """Make the prefix a Windows 10, with the C runtime that `python` came with."""
        install_debian_packages("binutils-mingw-w64-x86-64", "wine", "wine64", "xauth", "xvfb")
        ready = self.prefix / "ready"
        if not ready.exists():
            self.run("winecfg", "-v", "win10")
            runtime = self.path(PureWindowsPath("C:/windows/system32/ucrtbase.dll"))
            runtime.unlink()
            shutil.copyfile(python / runtime.name, runtime)
            self._add_random_bytes(runtime.parent)
            ready.touch()

    def _add_random_bytes(self, system: Path) -> None:
        """Rust libraries such as calamine ask a DLL of Windows 10 for random bytes. Pass that on to wine's own call."""
        exports = self.prefix / "bcryptprimitives.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", system / "bcryptprimitives.dll")

    def path(self, on_drive_c: PureWindowsPath) -> Path:
        return self.prefix.joinpath("drive_c", *on_drive_c.parts[1:])

    def run(self, *command: Word, **variables: str) -> None:
        """Run a Windows program on a virtual screen, without a network."""
        offline = ["unshare", "--net"] if is_root() else ["unshare", "--net", "--map-root-user"]
        words = [windows_path(word) if isinstance(word, Path) else word for word in command]
        settings = {"WINEPREFIX": str(self.prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": ";".join(_OVERRIDES)}
        environment = PLAIN_ENVIRONMENT | settings | {"USER": self.user, "LC_ALL": "C.UTF-8"} | variables
        run(*offline, *ON_A_SCREEN, "bash", "-c", _SCRIPT, "wine", *words, env=environment)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def windows_python(workspace: Workspace) -> Path:
    """Return the folder of a Python for Windows, from conda-forge."""
    folder, pins = workspace.cache / "python", PACKAGING / "windows" / "python.txt"
    installed = folder / pins.name
    if not installed.exists() or installed.read_bytes() != pins.read_bytes():
        require(shutil.which("micromamba"), "Building for Windows on Linux needs micromamba on the PATH.")
        source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge", "--file", str(pins)]
        cache = ["--root-prefix", str(workspace.cache / "conda")]
        run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, *cache, *source)
        shutil.rmtree(folder / "lib", ignore_errors=True)  # laid out as for Linux; wine would take it for Lib
        shutil.copyfile(pins, installed)
    return folder
