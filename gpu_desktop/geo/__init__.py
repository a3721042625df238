"""Places, and the GIS files that hold them. GDAL loads only when such a file is met."""

import os

os.environ["PROJ_NETWORK"] = "OFF"  # or a change of projection may fetch correction grids
