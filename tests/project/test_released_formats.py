"""Files that released versions wrote. They hold synthetic data, and must never be remade."""

import csv
from pathlib import Path

import pytest

from gpu_desktop.analysis.rank.review import Decision, Mark, decisions_by_row
from gpu_desktop.cli.main import run_command
from gpu_desktop.export.report import report_page
from gpu_desktop.project.file import load_project
from gpu_desktop.tables.columns.spec import Kind

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.gpuproj"


@pytest.fixture(scope="module")
def study():
    return load_project(FORMAT_1)


def test_the_table_and_how_it_was_read_come_back(study):
    dataset = study.dataset
    assert (len(dataset.table), dataset.table.column("tags").cell(1), dataset.table.column("size").cell(0)) == (
        120,
        "rot;grün",
        "9,6",
    )
    assert (dataset.table.reading.options.encoding, dataset.table.reading.skipped_count) == ("cp1252", 1)
    assert (dataset.spec("size").decimal, dataset.spec("sampled").date_order, dataset.spec("tags").kind) == (
        ",",
        "dmy",
        Kind.VALUES,
    )
    assert (dataset.id_column, dataset.truth_column, len(dataset.positives.ids)) == ("name", "truth", 20)


def test_the_settings_and_results_come_back(study):
    settings, ranking = study.settings, study.ranking
    assert (settings.method, settings.options, settings.seed) == ("gpu-bn", {"binning": "width"}, 3)
    assert settings.required_arcs == (("size", "colour"),)
    assert ranking.table.column("name").cells(ranking.rows[:3]).tolist() == ["R0055", "R0069", "R0044"]
    assert (ranking.scores[0], ranking.hidden.estimate) == pytest.approx((2.612153, 0.441187))
    assert ranking.reasons[0][0].text == "size = 13,65 (high)"
    assert [method.name for method in study.comparison.methods] == ["pnb", "naive"]
    assert (study.own_share, study.budget, study.ranking_is_stale) == (0.25, 30, False)
    assert "R0055" in report_page(study)


def test_the_decisions_find_their_rows(study):
    assert decisions_by_row(study.review, study.dataset.table, "name") == {
        31: Decision(Mark.CONFIRMED, "größer als erwartet", 0.9),
        59: Decision(Mark.REJECTED, "", 0.8),
        101: Decision(Mark.UNSURE, "ask again", 0.7),
    }
    assert len(study.review.audit.keys) == 5


def test_it_still_scores_a_new_table(tmp_path):
    header = "name;colour;size;shape;noise;sampled;tags\n"
    rows = "unlike;blue;8,5;flat;0,1;13/01/2024;rot\nlike;red;13,1;flat;0,1;14/01/2024;rot\n"
    (tmp_path / "new.csv").write_text(header + rows)
    assert run_command(["score", str(FORMAT_1), str(tmp_path / "new.csv"), "--out", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["like", "unlike"]
