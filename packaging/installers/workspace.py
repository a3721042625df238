"""The folders of a build, and running its commands."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from installers.product import COMMAND, ROOT

Word = str | Path
ON_A_SCREEN = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24")
# The caller's Python settings would let other modules in, or have every library compiled again at each step.
PLAIN_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


@dataclass(frozen=True)
class Workspace:
    system: str
    build: Path
    dist: Path

    @classmethod
    def of(cls, flags: argparse.Namespace) -> Self:
        workspace = cls(flags.system, flags.build.resolve(), flags.dist.resolve())
        for folder in (workspace.cache, workspace.dist):
            folder.mkdir(parents=True, exist_ok=True)
        return workspace

    @property
    def cache(self) -> Path:
        return self.build / self.system

    @property
    def bundle(self) -> Path:
        return self.dist / self.system / COMMAND

    @property
    def icons(self) -> Path:
        return self.cache / "pyinstaller" / COMMAND / "icons"

    @property
    def results(self) -> Path:
        return self.cache / "results"


def add_folder_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR", help="tools and work (build/)")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", metavar="DIR", help="the installers (dist/)")


def run(*command: Word, **options: Any) -> None:
    """Show a command and run it; if it fails, so does the build."""
    print("+", shlex.join(map(str, command)), flush=True)
    if code := subprocess.run(command, stdin=subprocess.DEVNULL, **options).returncode:
        sys.exit(f"The last command failed with exit code {code}.")


def output(*command: Word, **options: Any) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(failure)


def is_root() -> bool:
    return os.geteuid() == 0


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
