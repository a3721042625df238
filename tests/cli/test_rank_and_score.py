import json
import shlex
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from gpu_desktop.analysis.rank.review import Decision, Mark, Review
from gpu_desktop.cli.main import run_command
from gpu_desktop.export.candidates import write_candidates, write_decisions
from gpu_desktop.export.command import repeat_command
from gpu_desktop.project.file import load_project
from tests.studies import labelled_frame

RANK = "rank t.csv --label known --positive yes --truth truth --method pnb --out out.csv"
OURS = ["score", "probability", "reasons"]


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = labelled_frame()
    frame.to_csv("t.csv", index=False)
    return frame


def run(command):
    return run_command(shlex.split(command, comments=True))


def read(path="out.csv"):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_rank_writes_the_promised_columns_and_summary(frame, tmp_path, capsys):
    assert run(f"{RANK} --summary s.json --report r.html") == 0
    listed, source = read(), read("t.csv").set_index("name")
    assert list(listed) == ["rank", "name", *OURS, *source]
    assert listed["rank"].tolist() == [str(rank + 1) for rank in range((frame.known == "").sum())]
    assert listed.set_index("name")[list(source)].equals(source.loc[listed.name])
    assert (listed.reasons != "").all()
    summary = json.loads((tmp_path / "s.json").read_text())
    assert (summary["known"], summary["unlabeled"], summary["warnings"]) == (400 - len(listed), len(listed), [])
    hidden = summary["hidden_positives"]
    assert hidden["low"] < hidden["estimate"] == round(listed.probability.astype(float).sum()) < hidden["high"]
    assert listed.name[0] in (tmp_path / "r.html").read_text(encoding="utf-8")
    out, err = capsys.readouterr()
    assert out == ""
    assert "Review the top" in err


def test_without_an_id_rows_count_from_one_and_a_clashing_header_yields(frame):
    frame.drop(columns="name").rename(columns={"size": "score"}).to_csv("t.csv", index=False)
    assert run(f"{RANK} --top 5") == 0
    listed = read()
    assert (list(listed)[:5], len(listed)) == (["rank", "row", *OURS], 5)
    assert listed.iloc[:, 6].astype(float).tolist() == frame["size"][listed.row.astype(int) - 1].tolist()


def test_a_file_of_ids_gives_the_same_list_as_a_column(frame):
    frame[frame.known == "yes"].name.to_csv("ids.txt", index=False, header=False)
    run(RANK)
    run("rank t.csv --positives ids.txt --ignore known --truth truth --method pnb --out ids.csv")
    assert read("ids.csv").equals(read())


def test_the_stated_command_repeats_the_run(tmp_path):
    run(f"{RANK} --seed 4 --ignore noise --kind size=category --hidden-share 0.2 --save p.gpuproj")
    assert run(repeat_command(load_project(tmp_path / "p.gpuproj")).removeprefix("gpu-desktop")) == 0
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


def test_decisions_are_exported(tmp_path):
    run(f"{RANK} --save p.gpuproj")
    key = f"id:{read().name[1]}#1"
    review = Review({key: Decision(Mark.REJECTED, "=no"), "id:gone#1": Decision(Mark.CONFIRMED)})
    study = replace(load_project(tmp_path / "p.gpuproj"), review=review)
    write_candidates(tmp_path / "out.csv", study)
    assert read()[["decision", "note"]][:2].values.tolist() == [["", ""], ["rejected", "'=no"]]
    write_decisions(tmp_path / "d.csv", study)
    assert read("d.csv")[["record", "decision"]].values.tolist() == [[key, "rejected"], ["id:gone#1", "confirmed"]]


class TestScore:
    @pytest.fixture(autouse=True)
    def new(self, frame, tmp_path):
        run(f"{RANK} --save p.gpuproj")
        (tmp_path / "t.csv").unlink()
        new = labelled_frame(rows=2500, seed=1).drop(columns="known")
        new.loc[:9, "shape"] = "never seen"
        new.iloc[:, ::-1].to_csv("new.csv", index=False)
        return new

    def test_all_rows_are_scored_by_column_name(self, new):
        assert run("score p.gpuproj new.csv --out s.csv") == 0
        scored = read("s.csv")
        assert list(scored)[:5] == ["rank", "name", *OURS]
        assert sorted(scored.name) == list(new.name)
        assert scored.score.astype(float).is_monotonic_decreasing
        assert (scored.truth[:500] == "yes").mean() > 0.9
        assert (scored.reasons[:1000] != "").all()

    def test_chunks_and_top_change_nothing(self, monkeypatch):
        run("score p.gpuproj new.csv --out whole.csv")

        def small_chunks(path, options, progress):
            from gpu_desktop.tables.read import read_pasted

            header, *lines = path.read_text().splitlines()
            return (read_pasted("\n".join([header, *lines[at : at + 300]])) for at in range(0, len(lines), 300))

        monkeypatch.setattr("gpu_desktop.analysis.score.job.read_chunks", small_chunks)
        run("score p.gpuproj new.csv --out chunked.csv")
        run("score p.gpuproj new.csv --out top.csv --top 40")
        assert read("chunked.csv").equals(read("whole.csv"))
        assert read("top.csv").equals(read("whole.csv")[:40])

    def test_decimal_commas_in_the_new_table_give_the_same_scores(self, new):
        new.to_csv("commas.csv", index=False, sep=";", decimal=",")
        run("score p.gpuproj new.csv --out s.csv")
        assert run("score p.gpuproj commas.csv --out c.csv") == 0
        assert read("c.csv")[["name", "score"]].equals(read("s.csv")[["name", "score"]])

    def test_missing_columns_are_named(self, new, capsys):
        new.drop(columns=["size", "colour"]).to_csv("new.csv", index=False)
        assert run("score p.gpuproj new.csv --out s.csv") == 2
        assert '"colour", "size"' in capsys.readouterr().err
