"""Files that released versions wrote. They hold synthetic data, and must never be remade."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from gpu_desktop.cli.main import run_command
from gpu_desktop.export.report import report_page
from gpu_desktop.project.autosave import Autosave
from gpu_desktop.project.file import load_project
from gpu_desktop.review.log import Mark, MissingRecord
from gpu_desktop.tables.columns.spec import Kind
from tests.studies import listed

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.gpuproj"
FOLDER = FORMAT_1.with_suffix("")  # beside each project, the list that its version exported from it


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


def test_the_settings_and_results_come_back(tmp_path, study):
    settings, ranking = study.settings, study.ranking
    assert (settings.method, settings.options, settings.seed) == ("gpu-bn", {"binning": "width"}, 3)
    assert settings.required_arcs == (("size", "colour"),)
    assert ranking.table.column("name").cells(ranking.rows[:3]).tolist() == ["R0055", "R0069", "R0044"]
    assert ranking.scores[0] == pytest.approx(2.612153)
    assert (first := ranking.reasons[ranking.rows[0]][0]).column == "size"
    assert (first.value, first.standing) == ("13,65", "high")
    assert [method.name for method in study.comparison.methods] == ["pnb", "naive"]
    assert (study.own_share, study.budget, study.ranking_is_stale) == (0.25, 30, False)
    assert "R0055" in report_page(tmp_path / "report.html", listed(study))


def test_the_decisions_find_their_rows(study):
    assert {row: (made.mark, made.note, made.chance) for row, made in study.review.decisions.items()} == {
        31: (Mark.CONFIRMED, "größer als erwartet", 0.9),
        59: (Mark.REJECTED, "", 0.8),
        101: (Mark.UNSURE, "ask again", 0.7),
    }
    assert len(study.review.spot_checks.records) == 5


def read(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["reranked", "no-id", "id-list", "whole-rows"])
def test_a_project_exports_the_list_that_its_own_version_did(name, tmp_path):
    project, out = str(FOLDER / f"{name}.gpuproj"), tmp_path / "out.csv"
    then = read(FOLDER / f"{name}.csv")
    columns = [column for column in then[0] if column not in ("rank", "probability")]

    def cells(rows):
        return [tuple(row[column] for column in columns) for row in rows]

    assert run_command(["export", project, "--out", str(out), "--save", str(tmp_path / "again.gpuproj")]) == 0
    assert cells(read(out)) == cells(row for row in then if row["decision"] not in ("confirmed", "rejected"))
    assert run_command(["export", str(tmp_path / "again.gpuproj"), "--out", str(out), "--all-rows"]) == 0
    assert set(cells(then)) < set(cells(read(out)))
    assert {row["note"] for row in read(out)} == {"", "checked twice", "ask again", "only a note", "'=1+1"}


def test_a_reranked_project_keeps_its_audit_and_a_mark_without_a_record():
    study = load_project(FOLDER / "reranked.gpuproj")
    assert study.review.decisions[MissingRecord("id:GONE#1", (("name", "GONE"),))].note == "left the table"
    assert (len(study.review.decisions), study.review.spot_checks.population) == (11, 40)
    assert [study.review.decisions[row].mark for row in study.review.spot_checks.records].count(Mark.REJECTED) == 3
    assert load_project(FOLDER / "reranked.gpuproj").review == study.review
    assert len(listed(replace(study, frozen_at=None)).rows) == len(study.ranking.rows) - 8


def test_work_that_was_out_of_date_or_not_yet_run_opens_as_such():
    stale, unranked = (load_project(FOLDER / f"{name}.gpuproj") for name in ("no-id", "unranked"))
    assert (stale.ranking_is_stale, stale.comparison_is_stale, len(stale.comparison.methods)) == (True, False, 2)
    assert (unranked.ranking, len(unranked.dataset.positives.negative)) == (None, 5)


def test_a_recovery_folder_is_restored_with_its_latest_marks(tmp_path):
    shutil.copytree(FOLDER / "recovery", tmp_path / "crashed")
    (recovery,) = Autosave.left_by_crashes(tmp_path)
    study, origin = recovery.restore()
    assert (len(study.review.by_row), study.budget, origin) == (12, 15, Path("synthetic.gpuproj"))
    assert list(study.review.by_row)[6:] == study.ranking.rows[10:16].tolist()


def test_it_still_scores_a_new_table(tmp_path):
    header = "name;colour;size;shape;noise;sampled;tags\n"
    rows = "unlike;blue;8,5;flat;0,1;13/01/2024;rot\nlike;red;13,1;flat;0,1;14/01/2024;rot\n"
    (tmp_path / "new.csv").write_text(header + rows)
    assert run_command(["score", str(FORMAT_1), str(tmp_path / "new.csv"), "--out", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["like", "unlike"]


FORMAT_2 = FOLDER.with_name("format-2")


@pytest.mark.parametrize("name", ["ledger", "map", "references"])
def test_a_project_of_format_2_exports_the_list_that_its_own_version_did(name, tmp_path):
    project, again, out = FORMAT_2 / f"{name}.gpuproj", tmp_path / "again.gpuproj", tmp_path / "out.csv"
    then = read(FORMAT_2 / f"{name}.csv")
    assert run_command(["export", str(project), "--out", str(out), "--save", str(again)]) == 0
    for row, now in zip(then, read(out)[: len(then)], strict=True):
        for estimated in ("probability", "expected_value"):
            now[estimated] = row[estimated] = None
        assert now == row
    assert load_project(again).review == load_project(project).review


def test_format_2_keeps_a_shared_review_and_how_it_was_looked_at():
    study = load_project(FORMAT_2 / "ledger.gpuproj")
    assert [type(each).__name__ for each in study.dataset.additions] == ["Join", "Derived"]
    assert (study.order, study.frozen_at, study.recall_target) == ("value", 10, 0.9)
    assert (study.stop_reason, study.ranking.assessment.scheme) == ("The budget is spent.", "time")
    assert (study.view.search_in, study.view.filters[0].high) == ("vendor", 300)
    assert {made.reviewer for made in study.review.decisions.values()} == {"first", "second"}
    assert (len(study.review.spot_checks.records), len(study.review.log[-1].second_opinions)) == (3, 1)


def test_format_2_keeps_layers_searched_places_ticked_rows_and_merged_exports():
    mapped, references, plots = (load_project(FORMAT_2 / f"{name}.gpuproj") for name in ("map", "references", "plots"))
    dataset = mapped.dataset
    assert (len(dataset.additions), dataset.traits, dataset.crs) == (3, ("synthetic_zone",), "EPSG:3067")
    assert type(dataset.positives).__name__ == type(dataset.searched).__name__ == "Locations"
    assert (mapped.ranking.assessment.scheme, len(mapped.comparison.methods)) == ("space", 2)
    assert (references.dataset.stack.merged_rows, type(references.dataset.positives).__name__) == (5, "PickedRows")
    assert (len(plots.dataset.table), plots.ranking) == (12, None)
