import pandas as pd
import pytest

from gpu_desktop.dataset.sources import ColumnValues
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.known.column_source import NEGATIVE
from gpu_desktop.gui.steps.known.tab import IN_COLUMN, IN_FILE, PASTED, PICKED
from tests.gui.result_tabs import tick


@pytest.fixture
def driver(open_window, table_file):
    return open_window(table_file)


@pytest.fixture
def tab(driver):
    return driver.go_to(Step.KNOWN)


def test_the_label_column_is_suggested_but_nothing_is_ticked(driver, tab):
    assert (tab.column.column.value, driver.session.dataset.positives) == ("status", None)


def test_values_mark_positives_and_negatives_with_live_counts(driver, tab, table_file):
    source, counts = tab.column, pd.read_csv(table_file)["colour"].value_counts()
    driver.pick(source.column, "colour")
    driver.click_cell(source.values, source.shown_values.index("red"))
    driver.click_cell(source.values, source.shown_values.index("blue"), NEGATIVE)
    shown = [int(label.text()) for label in (tab.counts.known, tab.counts.negative, tab.counts.unlabeled)]
    assert shown == counts[["red", "blue", "green"]].tolist()
    assert driver.session.dataset.positives == ColumnValues("colour", ("red",), ("blue",))
    driver.click(source.is_truth)
    assert driver.session.dataset.truth_column == "colour"


def test_pasted_ids_are_matched_and_the_rest_listed(driver, tab):
    driver.click(tab.ways[PASTED])
    tab.pasted.positives.setPlainText("R001, R002\nr003\nR004\nR004\nX9")
    tab.pasted.negatives.setPlainText("R010")
    driver.wait_until(lambda: tab.counts.known.text() == "4")
    assert (tab.counts.negative.text(), tab.unmatched.ids, tab.repeated.ids) == ("1", ("X9",), ("R004",))
    assert tab.advice.level == "warning"
    driver.click(tab.ways[IN_COLUMN])
    assert driver.session.dataset.positives is None
    driver.click(tab.ways[PASTED])
    assert tab.counts.known.text() == "4"


def test_whole_rows_from_a_second_file_are_matched_or_added(driver, tab, table_file, tmp_path):
    rows = pd.read_csv(table_file, dtype=str).head(5)
    rows.loc[0, "id"] = "NEW"
    rows[rows.columns[::-1]].to_csv(tmp_path / "known.csv", index=False)
    driver.click(tab.ways[IN_FILE])
    driver.click(tab.file.invitation.button, tmp_path / "known.csv")
    assert (tab.counts.known.text(), tab.counts.unlabeled.text()) == ("5", "196")


def test_ids_of_another_column_are_found_there(open_window, tmp_path):
    rows = "".join(f"Q{row:05},GENE{row},{row % 7}\n" for row in range(40))
    (tmp_path / "proteins.csv").write_text(f"Entry,Gene,Length\n{rows}")
    driver = open_window(tmp_path / "proteins.csv")
    tab = driver.go_to(Step.KNOWN)
    driver.click(tab.ways[PASTED])
    tab.pasted.positives.setPlainText("GENE1 GENE2 GENE3")
    driver.wait_until(lambda: '"Gene"' in tab.advice.text)
    driver.click(tab.advice.buttons[0])
    assert (tab.counts.known.text(), driver.session.dataset.positives.column) == ("3", "Gene")


def test_one_workbook_gives_the_table_and_the_known_positives_also_in_its_next_version(open_window, table_file):
    rows = pd.read_csv(table_file)

    def workbook(name, count):
        with pd.ExcelWriter(table_file.with_name(name), engine="openpyxl") as book:
            for sheet, cells in (("Old", rows), ("New", rows.head(count)), ("Deposits", rows[["id"]].head(6))):
                cells.to_excel(book, sheet_name=sheet, index=False)
        return table_file.with_name(name)

    driver = open_window(workbook("lab.xlsx", 50))
    driver.pick(driver.window.tab(Step.DATA).page.sheet, "New")
    tab = driver.go_to(Step.KNOWN)
    driver.click(tab.ways[IN_FILE])
    driver.pick(tab.file.sheet, "Deposits")
    assert (tab.counts.known.text(), tab.counts.unlabeled.text()) == ("6", "44")
    driver.do(driver.window.opener.choose_new_version, workbook("later.xlsx", 60))
    driver.go_to(Step.KNOWN)
    assert (tab.counts.known.text(), tab.counts.unlabeled.text()) == ("6", "54")


def test_a_file_of_yes_and_no_gets_no_green_tick_until_it_is_narrowed(driver, tab, tmp_path):
    answers = {"id": [f"R{row:03}" for row in range(60)], "confirmed": ["yes", "no", "likely"] * 20}
    pd.DataFrame(answers).to_csv(tmp_path / "known.csv", index=False)
    driver.click(tab.ways[IN_FILE])
    driver.click(tab.file.invitation.button, tmp_path / "known.csv")
    assert (tab.counts.known.text(), tab.advice.level) == ("60", "warning") and '20 "no"' in tab.advice.text
    driver.click(tab.advice.buttons[0])
    tick(tab.file.dialog.values, "yes")
    tick(tab.file.dialog.values, "likely")
    driver.click(tab.file.dialog.use_button)
    assert (tab.counts.known.text(), tab.advice.level) == ("40", "good")


def test_ids_in_another_spelling_are_matched_at_one_click(driver, tab):
    driver.click(tab.ways[PASTED])
    tab.pasted.positives.setPlainText("\n".join(f"lab:R{row:03}" for row in range(1, 21)))
    driver.wait_until(lambda: tab.advice.buttons)
    assert '"lab:R001"' in tab.advice.text and '"id"' in tab.advice.text
    driver.click(tab.advice.buttons[0])
    assert tab.counts.known.text() == "20"


def test_rows_are_ticked_after_a_search(driver, tab):
    driver.click(tab.ways[PICKED])
    for name in ("r150", "r007"):
        tab.picked.search.setText(name)
        driver.wait_until(lambda name=name: tab.picked.grid.model().index(0, 0).data() == name.upper())
        driver.click_cell(tab.picked.grid, 0)
    assert (driver.session.dataset.positives.rows, tab.counts.known.text()) == ((7, 150), "2")
