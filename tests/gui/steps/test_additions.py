import pandas as pd
import pytest

from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.known.tab import IN_FILE
from tests.gui.conftest import mark_known


@pytest.fixture
def driver(open_window, table_file):
    return open_window(table_file)


@pytest.fixture
def menu(driver):
    return driver.go_to(Step.DATA).page.additions


def test_a_join_lists_its_keys_waits_for_a_choice_on_repeats_and_can_be_removed(driver, menu, tmp_path):
    other = {"code": [f"R{row:03}" for row in (*range(150), 3)] + ["X1"], "weight": [*range(150), 10, 1]}
    pd.DataFrame(other).to_csv(tmp_path / "weights.csv", index=False)
    driver.do(menu.join, tmp_path / "weights.csv")
    dialog = menu.dialog
    assert [dialog.lists.tabText(at).split("(")[1] for at in range(4)] == ["150)", "50)", "1)", "1)"]
    dialog.lists.setCurrentIndex(3)
    assert dialog.grid.model().index(0, 0).data() == "R003" and not dialog.add_button.isEnabled()
    driver.pick(dialog.summary, "sum")
    driver.click(dialog.add_button)
    weights = driver.session.dataset.table.column("weight")
    assert (len(weights), weights.cell(3), weights.cell(199)) == (200, "13", "")
    menu.aboutToShow.emit()
    driver.do(menu.removals.actions()[0].trigger)
    assert "weight" not in driver.session.dataset.table.names


def test_a_formula_is_previewed_or_refused_as_it_is_typed(driver, menu, table_file):
    menu.derive()
    dialog = menu.dialog
    dialog.formula.setText("sise * 2")
    driver.wait_until(lambda: dialog.problem.text)
    assert 'no column "sise"' in dialog.problem.text and not dialog.add_button.isEnabled()
    driver.pick(dialog.form, "{} - {}")
    driver.wait_until(dialog.add_button.isEnabled)
    first, shown = pd.read_csv(table_file).iloc[0], dialog.preview.model().index(0, 0).data()
    assert float(shown) == pytest.approx(first["size"] - first["noise"])
    driver.click(dialog.add_button)
    assert driver.session.dataset.table.column("size minus noise").cell(0) == shown


def test_suggested_columns_are_added_only_on_request(driver, menu, monkeypatch):
    monkeypatch.setattr("gpu_desktop.analysis.derive.suggestions.DEFAULT_ENGINE", "pnb")
    monkeypatch.setattr("gpu_desktop.analysis.derive.suggestions.FALSE_ALARMS", 1e9)
    mark_known(driver)
    driver.go_to(Step.DATA)
    menu.derive()
    driver.click(menu.dialog.suggest_button)
    assert not driver.session.dataset.additions
    driver.click(menu.dialog.add_button)
    assert driver.session.dataset.additions


def test_several_exports_open_as_one_table_whose_repeats_are_shown_and_merged(open_window, tmp_path):
    for name, numbers in (("a.ris", range(12)), ("b.ris", range(9, 20))):
        records = (f"TY  - JOUR\nTI  - Synthetic paper {at}\nDO  - 10.5555/{at}\nER  - \n" for at in numbers)
        (tmp_path / name).write_text("".join(records))
    driver = open_window()
    driver.click(driver.go_to(Step.DATA).welcome.open, [tmp_path / "a.ris", tmp_path / "b.ris"])
    page = driver.go_to(Step.DATA).page
    assert page.banner.text.startswith("3 rows repeat")
    driver.click(page.banner.buttons[0])
    assert page.repeats.grid.model().index(1, 0).data() == "13 repeats 10"
    driver.click(page.repeats.merge_button)
    assert len(driver.session.dataset.table) == 20 and not page.banner.text
    assert driver.go_to(Step.KNOWN).ways[IN_FILE].isChecked()
