"""PyInstaller sees neither what rasterio's compiled modules import, nor the tables that GDAL and PROJ read."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

hiddenimports = collect_submodules("rasterio", filter=lambda name: not name.startswith("rasterio.rio"))
datas = collect_data_files("rasterio", includes=["gdal_data", "proj_data"])
