import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from gpu_desktop.export.candidates import write_candidates, write_decisions
from gpu_desktop.export.command import command_for
from gpu_desktop.project.file import load_project
from gpu_desktop.review.log import Decision, Mark, MissingRecord, Review
from tests.cli.running import OURS, RANK, read, run
from tests.studies import listed

pytestmark = pytest.mark.usefixtures("frame")


def test_rank_writes_the_promised_columns_and_summary(frame, tmp_path, capsys):
    assert run(f"{RANK} --summary s.json --report r.html") == 0
    ranked, source = read(), read("t.csv").set_index("name")
    assert list(ranked) == ["rank", "name", *OURS, *source]
    assert ranked["rank"].tolist() == [str(rank + 1) for rank in range((frame.known == "").sum())]
    assert ranked.set_index("name")[list(source)].equals(source.loc[ranked.name])
    assert (ranked.reasons != "").all()
    summary = json.loads((tmp_path / "s.json").read_text())
    assert (summary["known"], summary["unlabeled"], summary["warnings"]) == (400 - len(ranked), len(ranked), [])
    hidden = summary["hidden_positives"]
    assert hidden["low"] < hidden["estimate"] == round(ranked.probability.astype(float).sum()) < hidden["high"]
    assert ranked.name[0] in (tmp_path / "r.html").read_text(encoding="utf-8")
    out, err = capsys.readouterr()
    assert out == ""
    assert "Check the top 20 rows" in err


def test_without_an_id_rows_count_from_one_and_a_clashing_header_yields(frame):
    frame.drop(columns="name").rename(columns={"size": "score"}).to_csv("t.csv", index=False)
    assert run(f"{RANK} --top 5") == 0
    ranked = read()
    assert (list(ranked)[:5], len(ranked)) == (["rank", "row", *OURS], 5)
    assert ranked.iloc[:, 6].astype(float).tolist() == frame["size"][ranked.row.astype(int) - 1].tolist()


def test_a_file_of_ids_gives_the_same_list_as_a_column(frame):
    frame[frame.known == "yes"].name.to_csv("ids.txt", index=False, header=False)
    run(RANK)
    run("rank t.csv --positives ids.txt --ignore known --truth truth --method pnb --out ids.csv")
    assert read("ids.csv").equals(read())


def test_the_stated_command_repeats_the_run(tmp_path):
    run(f"{RANK} --seed 4 --ignore noise --kind size=category --hidden-share 0.2 --save p.gpuproj")
    assert run(shlex.join(command_for(load_project(tmp_path / "p.gpuproj")).words[1:])) == 0
    assert read("candidates.csv").equals(read())


def test_rank_loads_no_qt():
    script = "import sys; from gpu_desktop.__main__ import main; sys.exit(main() or 'PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, *RANK.split(), "--report", "r.html"]).returncode == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (RANK.replace("t.csv", "none.csv", 1), "none.csv"),
        (RANK.replace("yes", "maybe"), "no known positives"),
        (RANK.replace("--positive yes", ""), "Say which rows"),
        (RANK.replace("pnb", "magic"), "no method"),
        (RANK.replace("out.csv", "t.csv"), "never overwritten"),
        (f"{RANK} --id serial", 'no column "serial"'),
        (f"{RANK} --id truth", "only one role"),
        (f"{RANK} --summary nowhere/s.json", "folder does not exist"),
        (f"{RANK} --summary out.csv", "same file"),
        (f"{RANK} --hidden-share 12", "from 0 to 1"),
        (f"{RANK} --top 0", "whole number"),
        (f"{RANK} --set depth=3", 'no setting "depth"'),
        ("score t.csv t.csv --out out.csv", "not a GPU Desktop project"),
        ("rnak t.csv", "no command"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_output_alone(command, message, tmp_path, capsys):
    (tmp_path / "out.csv").write_text("old")
    assert run(command) == 2
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("gpu-desktop: ")
    assert message in last
    assert (tmp_path / "out.csv").read_text() == "old"


def decide(path, rows):
    rows.assign(decision=rows.truth.map({"yes": "confirmed", "no": "Rejected"}))[[rows.columns[1], "decision"]].to_csv(
        path, index=False
    )


@pytest.mark.parametrize("dropped", [[], ["name"]], ids=["by ID", "by row"])
def test_decisions_leave_the_list_and_export_repeats_it_without_a_fit(frame, dropped, monkeypatch):
    frame.drop(columns=dropped).to_csv("t.csv", index=False)
    run(RANK)
    first = read()
    decide("a.csv", first[:10])
    decide("b.csv", first[100:110])
    assert run(f"{RANK} --decisions a.csv --decisions b.csv --save p.gpuproj") == 0
    assert set(first.iloc[:, 1]) - set(read().iloc[:, 1]) == set(first.iloc[[*range(10), *range(100, 110)], 1])
    monkeypatch.delattr("gpu_desktop.analysis.rank.stages.prepare")
    assert run("export p.gpuproj --out again.csv") == 0
    assert read("again.csv").equals(read())


def test_all_rows_are_ranked_together_with_their_status(frame):
    run(RANK)
    decide("a.csv", read()[::30])
    assert run(f"{RANK} --decisions a.csv --all-rows") == 0
    rows = read()
    assert rows["rank"].tolist() == [str(rank + 1) for rank in range(len(frame))]
    assert rows.score.astype(float).is_monotonic_decreasing
    assert set(rows.status[rows.known == "yes"]) == {"known"}
    assert rows.status[rows.decision != ""].equals(rows.decision[rows.decision != ""])
    assert set(rows.status) == {"known", "unlabeled", "confirmed", "rejected"}


def test_decisions_are_exported(tmp_path):
    run(f"{RANK} --save p.gpuproj")
    study, name = load_project(tmp_path / "p.gpuproj"), read().name[1]
    made = [
        Decision(int(study.ranking.rows[1]), Mark.UNSURE, "=no"),
        Decision(MissingRecord("id:gone#1"), Mark.CONFIRMED),
    ]
    listing = listed(replace(study, review=Review().deciding(made)))
    write_candidates(tmp_path / "out.csv", listing)
    assert read()[["decision", "note"]][:2].values.tolist() == [["", ""], ["unsure", "'=no"]]
    write_decisions(tmp_path / "d.csv", listing)
    assert read("d.csv")[["record", "decision"]].values.tolist() == [
        [f"id:{name}#1", "unsure"],
        ["id:gone#1", "confirmed"],
    ]


def test_saving_again_onto_a_reviewed_project_keeps_its_marks(tmp_path, capsys):
    run(RANK)
    decide("a.csv", read()[:5])
    for flags in ("--decisions a.csv", "--decisions a.csv", ""):
        assert run(f"{RANK} {flags} --save p.gpuproj") == 0
    assert "5 decisions made elsewhere" in capsys.readouterr().err
    review = load_project(tmp_path / "p.gpuproj").review
    assert (len(review.by_row), len(review.log), len(list(tmp_path.glob("*.gpuproj")))) == (5, 1, 1)


def summary_of(flags):
    assert run(f"{RANK} {flags} --summary s.json") == 0
    return json.loads(Path("s.json").read_text())


def test_the_summary_agrees_with_the_list_and_moves_with_the_marks():
    before = summary_of("--spot-checks 20")
    chances = read().probability.astype(float)
    assert before["features"] == {"colour": "category", "size": "number", "shape": "category", "noise": "number"}
    assert [each["top"] for each in before["expected_hits"]] == [10, 20, 50, 100, 200]
    for hits, recall in zip(before["expected_hits"], before["expected_recall"], strict=True):
        assert hits["low"] <= hits["estimate"] == round(chances[: hits["top"]].sum()) <= hits["high"]
        assert recall["estimate"] == pytest.approx(chances[: hits["top"]].sum() / chances.sum(), abs=1e-4)
    assert (before["basis"], before["stopping"]) == ("assumption", {"target": 0.95, "safe": False})
    assert before["held_out"]["scheme"] == "random" and before["held_out"]["auc"] > 0.75
    drawn = read()[read().name.isin(before["spot_checks"])]
    assert len(drawn) == 20 and drawn.index.max() > 150
    decide("a.csv", drawn)
    after = summary_of("--decisions a.csv")
    assert (after["basis"], "spot_checks" in after) == ("review", False)
    widths = [each["hidden_positives"]["high"] - each["hidden_positives"]["low"] for each in (before, after)]
    assert widths[1] < 0.8 * widths[0]


def test_pure_noise_promises_nothing():
    summary = summary_of("--ignore colour --ignore size")
    assert (summary["expected_hits"], summary["expected_recall"]) == ([], [])
    assert read().probability.nunique() == 1 and float(read().probability[0]) < 0.5
