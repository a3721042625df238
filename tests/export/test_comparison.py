from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from gpu_desktop.analysis.compare.result import Failure
from gpu_desktop.export.comparison import ComparisonTable, comparison_tables, write_comparison
from tests.comparisons import small_comparison


def test_tables_name_the_class_and_mark_estimates():
    comparison = small_comparison(False)
    measures, shares, wins = comparison_tables(comparison, negative=True)
    assert "negative class" in measures.title and measures.header[1] == "F-score (est.)"
    assert measures.rows[0][1] == comparison.methods[0].figures.f_negative.value
    assert measures.texts()[-1][:2] == ["Calling every row negative", "0.824"]  # 2 * 0.7 / 1.7
    assert shares.header == ("Method", "50%", "75%", "100%")
    assert wins.header == ("Method", "pnb", "ptan", "pulce", "Mean rank")
    assert all(len(row) == len(table.header) for table in (measures, shares, wins) for row in table.rows)


def test_plain_text_lines_up():
    table = ComparisonTable("Title", ("Name", "F"), (("a", 0.5), ("longer", None)))
    assert table.plain_text() == "Title\nName        F\n------  -----\na       0.500\nlonger"


@pytest.mark.parametrize(
    ("name", "read"), [("out.csv", pd.read_csv), ("out.xlsx", partial(pd.read_excel, engine="calamine"))]
)
def test_the_file_holds_every_table_and_the_failures(tmp_path, name, read):
    comparison = replace(small_comparison(True), failures=(Failure("naive", "Naive", "It broke."),))
    write_comparison(comparison, tmp_path / name)
    saved = read(tmp_path / name).set_index("method")
    assert list(saved.index) == ["pnb", "ptan", "pulce", "ceiling", "all-positive", "all-negative", "naive"]
    assert saved.loc["ptan", "f_positive_at_40"] == pytest.approx(
        comparison.methods[1].by_share[1].f_positive.value, abs=1e-4
    )
    assert saved.loc["pnb", "wins_over_pulce"] == comparison.positive.standings.wins[0, 2]
    assert saved.loc["naive", "error"] == "It broke." and pd.isna(saved.loc["naive", "auc"])
