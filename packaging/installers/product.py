"""What the installers say about the product."""

import runpy
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent.parent
ROOT = PACKAGING.parent

_about = runpy.run_path(str(ROOT / "gpu_desktop" / "base" / "about.py"))
NAME: str = _about["NAME"]
VERSION: str = _about["VERSION"]
COMMAND = "gpu-desktop"
AUTHORS = f"The {NAME} authors"
ICON = ROOT / "resources" / "app.svg"
NOTICES = "LICENCES.txt"
