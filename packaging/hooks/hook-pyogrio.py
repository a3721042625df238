"""PyInstaller sees neither what pyogrio's compiled modules import, nor the tables that GDAL and PROJ read."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

hiddenimports = collect_submodules("pyogrio", filter=lambda name: not name.startswith("pyogrio.tests"))
datas = collect_data_files("pyogrio", includes=["gdal_data", "proj_data"])
