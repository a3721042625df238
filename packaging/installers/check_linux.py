"""The Debian package and the portable archive, tried in a bare Debian with no Python and no network."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from installers.linux import archive_path, deb_path
from installers.product import COMMAND
from installers.tools import install_debian_packages
from installers.trials import (
    AWKWARD_NAME,
    keeping_state,
    rank_arguments,
    require_ranked,
    require_same_files,
    require_self_test_passed,
)
from installers.workspace import ON_A_SCREEN, Word, Workspace, emptied, is_root, output, require, run

RELEASE = "bookworm"
_TOOLS = ("debootstrap", "desktop-file-utils", "libglib2.0-bin", "shared-mime-info", "strace", "xauth", "xvfb")
_USER = "analyst"
_HOME = PurePosixPath("/home", _USER)
_PROJECT_TYPE = "application/x-gpu-desktop-project"
# The mounts end with their namespace. The screen is served from outside, so that it brings no library into the root.
_ENTER = """
set -e; root=$1; shift
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
install -m 644 "$XAUTHORITY" "$root/tmp/xauthority"
exec strace --follow-forks --seccomp-bpf --trace=socket --signal=none -qq --output="$root/tmp/sockets.log" \
  chroot "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DISPLAY="$DISPLAY" XAUTHORITY=/tmp/xauthority "$@"
"""


@dataclass(frozen=True)
class BareSystem:
    root: Path

    def path(self, inside: str | PurePosixPath) -> Path:
        return self.root / PurePosixPath(inside).relative_to("/")

    def run_as_root(self, *command: Word) -> None:
        run("unshare", "--net", "--mount", *ON_A_SCREEN, "sh", "-c", _ENTER, "sh", self.root, *command)

    def run_as_user(self, *command: Word) -> None:
        self.run_as_root("runuser", "--user", _USER, "--", "env", f"--chdir={_HOME}", *command)
        sockets = self.path("/tmp/sockets.log").read_text(encoding="utf-8")
        require("AF_INET" not in sockets, f"The app tried to use the network:\n{sockets}")


def check_deb(workspace: Workspace, mirror: str | None, earlier: Path | None) -> None:
    deb, archive = deb_path(workspace), archive_path(workspace)
    require(deb.exists() and archive.exists(), f"{deb} is missing. First run: packaging/build linux")
    require(is_root(), "This check changes the root folder, so run it with sudo.")
    install_debian_packages(*_TOOLS)
    system = _system_with(output("dpkg-deb", "--field", deb, "Depends"), workspace.cache / "bare-system", mirror)
    require(not list(system.root.glob("usr/*/python*")), "The package's dependencies brought Python in.")
    shutil.chown(home := emptied(system.path(_HOME)), int(output("chroot", system.root, "id", "-u", _USER)))
    for file in (deb, archive):
        shutil.copyfile(file, system.path("/tmp") / file.name)

    if earlier:
        shutil.copyfile(earlier, system.path("/tmp/earlier.deb"))
        system.run_as_root("dpkg", "--install", "/tmp/earlier.deb")
    with keeping_state(home / ".local" / "share" / COMMAND):
        system.run_as_root("dpkg", "--install", f"/tmp/{deb.name}")
        require_same_files(system.path(f"/opt/{COMMAND}"), workspace.bundle)
        system.run_as_user("PROJ_LIB=/left/by/another/program", COMMAND, "--self-test", AWKWARD_NAME)
    shutil.copytree(home / AWKWARD_NAME, emptied(workspace.results), dirs_exist_ok=True)
    require_self_test_passed(workspace.results)
    _require_desktop_opens(workspace.results / "project.gpuproj", system)
    system.run_as_root("dpkg", "--purge", COMMAND)
    require(not list(system.root.glob(f"opt/{COMMAND}")), "Removing the package left files in /opt.")

    system.run_as_user("tar", "--extract", "--file", f"/tmp/{archive.name}", "--directory", AWKWARD_NAME)
    portable = _HOME / AWKWARD_NAME / COMMAND
    system.run_as_user(str(portable / COMMAND), *rank_arguments(portable, _HOME))
    require_ranked(home)


def _system_with(dependencies: str, root: Path, mirror: str | None) -> BareSystem:
    """Return a minimal Debian plus what the package asks for. It is kept for as long as that stays the same."""
    stamp = root / "dependencies.txt"
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != dependencies:
        run("debootstrap", "--variant=minbase", RELEASE, emptied(root), mirror or _mirror_in_use())
        shutil.copyfile("/etc/hosts", root / "etc" / "hosts")
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
        run("chroot", root, "apt-get", "update", "-qq", env=quiet)
        run("chroot", root, "apt-get", "satisfy", "-qq", "--no-install-recommends", dependencies, env=quiet)
        run("chroot", root, "useradd", _USER)
        stamp.write_text(dependencies, encoding="utf-8")
    return BareSystem(root)


def _mirror_in_use() -> str:
    run("apt-get", "update", "-qq")
    mirrors = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", f"Codename: {RELEASE}")
    require(mirrors, f"apt uses no mirror of Debian {RELEASE}. Name one with --mirror.")
    return mirrors.split()[0]


def _require_desktop_opens(project: Path, system: BareSystem) -> None:
    """Ask GLib, as a file manager does, what a project is and which menu entry opens it."""
    run("desktop-file-validate", system.path(f"/usr/share/applications/{COMMAND}.desktop"))
    with TemporaryDirectory() as folder:
        for part in ("applications", "mime"):
            shutil.copytree(system.path(f"/usr/share/{part}"), Path(folder, part))
        # GLib ignores an entry whose program it cannot find.
        path = f"{system.path(f'/opt/{COMMAND}')}:{os.environ['PATH']}"
        desktop = os.environ | {"XDG_DATA_HOME": folder, "PATH": path}
        run("update-mime-database", Path(folder, "mime"), env=desktop)
        run("update-desktop-database", Path(folder, "applications"), env=desktop)
        kind = output("gio", "info", "--attributes=standard::content-type", project, env=desktop)
        require(_PROJECT_TYPE in kind, "The desktop does not recognise a project file.")
        opener = output("gio", "mime", _PROJECT_TYPE, env=desktop).splitlines()[0]
        require(opener.endswith(f"{COMMAND}.desktop"), "The desktop does not open a project with the app.")
