"""The product's name and version, and where its bundled files are."""

import getpass
from functools import cache
from pathlib import Path

NAME = "GPU Desktop"
VERSION = "1.1.0"


@cache
def bundled(folder: str) -> Path:
    """Return `docs`, `resources` or `sample_data`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def account_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # an account without a name, as in some containers
        return ""
