"""Small synthetic GIS files, written by the libraries themselves."""

import numpy as np
import pyogrio
import rasterio
import shapely

FINLAND = "EPSG:3067"
LEFT, TOP, CELL = 400_000, 7_500_000, 100


def raster(path, *bands, crs=FINLAND, corner=(LEFT, TOP), cell=CELL, driver="GTiff", names=(), **profile):
    height, width = bands[0].shape
    transform = rasterio.Affine(cell, 0, corner[0], 0, -cell, corner[1])
    shape = {"width": width, "height": height, "count": len(bands), "dtype": bands[0].dtype}
    with rasterio.open(path, "w", driver=driver, crs=crs, transform=transform, **shape, **profile) as file:
        file.write(np.array(bands))
        for index, name in enumerate(names, 1):
            file.set_band_description(index, name)
    return path


def vector(path, shapes, crs=FINLAND, layer=None, **fields):
    values = [np.array(cells, dtype=object if isinstance(cells[0], str) else None) for cells in fields.values()]
    kind = shapes[0].geom_type
    pyogrio.raw.write(str(path), shapely.to_wkb(shapes), values, list(fields), layer=layer, geometry_type=kind, crs=crs)
    return path
