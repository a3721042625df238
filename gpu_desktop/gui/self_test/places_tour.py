"""The self-test's part on maps. GDAL and PROJ read tables of their own, which a frozen program can lack."""

import numpy as np

from gpu_desktop.geo.places import same_crs
from gpu_desktop.geo.rasters import Raster
from gpu_desktop.geo.vectors import Features
from gpu_desktop.gui.self_test.driver import expect
from gpu_desktop.gui.self_test.inputs import GRID, MERIDIAN, SYSTEM, write_maps
from gpu_desktop.gui.self_test.visit import Visit
from gpu_desktop.gui.shell.saving import DISCARD
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
from gpu_desktop.gui.steps.data.tab import DataTab
from gpu_desktop.gui.steps.known.tab import IN_FILE, KnownTab


class PlacesTour(Visit):
    def map_sample(self) -> None:
        self._driver.do(self._window.opener.close, DISCARD)
        self._driver.click(self._tab(Step.DATA, DataTab).welcome.samples["synthetic_island"])
        self._run()
        tab = self._tab(Step.CANDIDATES, CandidatesTab)
        canvas, scene = tab.map.card.canvas, tab.map.scene
        self._expect(scene and scene.blocks and len(scene.targets), "The map lacks its blocks or its targets.")
        assert scene is not None
        self._driver.wait_until(lambda: canvas.is_drawn, "the map")
        self._driver.click_at(canvas, canvas.point_of(int(scene.targets.best[1])).toPoint())
        expect(canvas.row == tab.table.current_row != scene.listed[0], "A click on the map chose no row in the list.")
        self._photograph("map")
        self._write(tab.map.card.save_button.click, "saved-map.png")

    def read_layers(self) -> None:
        files = write_maps(self._folder / "inputs")
        self._driver.do(self._window.opener.choose_file, [files.height, files.zone, *files.others], DISCARD)
        dataset = self._session.dataset
        self._expect(len(dataset.additions) == 1 + len(files.others), "The layers did not open.")
        places, zones = dataset.places(dataset.table), dataset.table.column(files.zone.stem).cells()
        assert places is not None
        expect((zones == np.where(places.x < MERIDIAN, "1", "2")).all(), "A layer in degrees was read amiss.")
        known = self._tab(Step.KNOWN, KnownTab)
        self._driver.click(known.ways[IN_FILE])
        self._driver.click(known.file.invitation.button, files.finds)
        self._run()

    def write_maps(self) -> None:
        tab = self._tab(Step.CANDIDATES, CandidatesTab)
        self._driver.click_cell(tab.table, 0, 1)
        self._driver.press(tab.table, "cr")
        expect(len(self._session.study.review.decisions) == 2, "The marks were not kept.")
        self._export_list("scores.tif")
        raster = Raster.open(self._folder / "scores.tif")
        expect(raster.grid == GRID and same_crs(raster.crs or "", SYSTEM), "The GeoTIFF is not on the input's grid.")
        self._export_list("candidates.gpkg")
        self._driver.click(tab.map.card.targets_button)
        self._write(tab.map.targets.export_button.click, "targets.geojson")
        for name in ("candidates.gpkg", "targets.geojson"):
            expect(Features.open(self._folder / name).crs == SYSTEM, f"{name} is not in the input's system.")
