"""Places in the window, from the Data tab to the map."""

import numpy as np
import pandas as pd
import pytest

from gpu_desktop.analysis.mapping.scene import Marker
from gpu_desktop.geo.places import DEGREES
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.known.tab import IN_FILE
from tests.gis_files import FINLAND, raster
from tests.gui.result_tabs import tick


@pytest.fixture
def sites():
    random = np.random.default_rng(0)
    x, y = random.uniform(480_000, 520_000, 600), random.uniform(7_480_000, 7_520_000, 600)
    return pd.DataFrame({"easting": x, "northing": y, "rain": random.normal(size=600)}).round(2)


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def test_swapped_axes_are_put_right_by_one_click(open_window, tmp_path):
    frame = pd.DataFrame({"longitude": [-16.5, -16.7, -17.1], "latitude": [145.2, 145.4, 145.9], "rain": [1, 5, 2]})
    driver = open_window(saved(frame, tmp_path / "sites.csv"))
    banner = driver.go_to(Step.DATA).page.banner
    driver.click(banner.buttons[0])
    places = driver.session.dataset.places(driver.session.dataset.table)
    assert (places.x[0], places.crs, banner.text) == (145.2, DEGREES, "")


def test_a_layer_asks_for_the_system_and_is_then_read(open_window, sites, tmp_path):
    driver = open_window(saved(sites, tmp_path / "sites.csv"))
    menu = driver.go_to(Step.DATA).page.additions
    driver.do(
        menu.add_layers, raster(tmp_path / "zone.tif", np.array([[1, 2]], "u1"), crs=DEGREES, corner=(26, 68), cell=1)
    )
    driver.press(menu.dialog.focusWidget(), f"{FINLAND}\r")
    assert ((driver.session.dataset.table.column("zone").cells() == "2") == (sites.easting > 500_000)).all()


def test_one_species_is_mapped_and_the_map_follows_the_list(open_window, sites, tmp_path):
    driver = open_window(saved(sites[:500], tmp_path / "sites.csv"))
    known = driver.go_to(Step.KNOWN)
    records = sites[500:].assign(species=np.where(sites.rain[500:] > 0.5, "orchid", "fern"))
    driver.click(known.ways[IN_FILE])
    driver.click(known.file.invitation.button, saved(records, tmp_path / "records.csv"))
    driver.click(known.advice.buttons[0])
    tick(known.file.dialog.values, "orchid")
    driver.click(known.file.dialog.use_button)
    driver.click(known.searched.offer.buttons[0])
    assert len(driver.session.dataset.searched.table) == 100 and not known.searched.offer.text

    driver.session.update_settings(method="pnb")
    driver.do(driver.session.run)
    tab = driver.go_to(Step.CANDIDATES)
    canvas, rows = tab.map.card.canvas, driver.session.ranking.rows
    driver.click_cell(tab.table, 3, 1)
    assert canvas.isVisible() and canvas.row == rows[3]
    driver.press(tab.table, "c")
    driver.wait_until(lambda: Marker.CONFIRMED in tab.map.scene.marks and canvas.is_drawn)
    assert tab.map.scene.marks[Marker.CONFIRMED].tolist() == [rows[3]]


def test_a_plain_table_has_no_map(ranked):
    assert ranked.go_to(Step.CANDIDATES).map.card.isHidden()
