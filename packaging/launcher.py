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

# PostGIS and other GIS programs set these for the whole computer, to files of another version than ours.
for variable in ("GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB", "PROJ_NETWORK"):
    os.environ.pop(variable, None)

# The programs that open an export must load the system's Qt, not ours. This process has already read its paths.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]

sys.exit(main())
