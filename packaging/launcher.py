"""Where the frozen app starts."""

import os
import sys

from gpu_desktop.__main__ import main

# A windowed program on Windows has no standard streams, and libraries write to them without asking.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

# PyInstaller gives matplotlib a new folder at each start, which would make it list all fonts every time.
os.environ.pop("MPLCONFIGDIR", None)

# The programs that open an export must load the system's Qt, not ours. This process has already read its paths.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]

sys.exit(main())
