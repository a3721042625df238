from dataclasses import replace

import pytest

from gpu_desktop.project.file import load_project, save_project
from tests.cli.running import OURS, RANK, read, run
from tests.studies import labelled_frame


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

    def test_values_in_another_case_give_the_same_scores_and_stay_as_they_came(self, new, capsys):
        run("score p.gpuproj new.csv --out s.csv")
        new.assign(colour=new.colour.str.upper(), shape=" " + new["shape"].str.title()).to_csv("new.csv", index=False)
        run("score p.gpuproj new.csv --out u.csv")
        assert read("u.csv")[["name", "score"]].equals(read("s.csv")[["name", "score"]])
        assert read("u.csv").colour.str.isupper().any()
        assert "Warning" not in capsys.readouterr().err

    @pytest.mark.parametrize(
        ("column", "change", "words"),
        [
            ("size", lambda cells: cells * 1000, "lie far from"),
            ("size", lambda cells: cells.where(cells.index % 3 > 0, cells * 1000), "lie far from"),
            ("colour", lambda cells: cells + "ish", "new to the model"),
            ("size", lambda cells: cells.where(cells.index % 9 == 0), "has no value in 89%"),
        ],
        ids=["unit", "unit in some rows", "spelling", "empty"],
    )
    def test_a_column_unlike_the_learned_one_gets_a_warning(self, new, capsys, column, change, words):
        new.assign(**{column: change(new[column])}).to_csv("new.csv", index=False)
        assert run("score p.gpuproj new.csv --out s.csv") == 0
        (warning,) = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Warning")]
        assert f'"{column}"' in warning
        assert words in warning

    def test_a_project_that_is_out_of_date_says_so(self, tmp_path, capsys):
        study = load_project(tmp_path / "p.gpuproj")
        save_project(tmp_path / "old.gpuproj", replace(study, settings=replace(study.settings, seed=9)))
        assert run("score old.gpuproj new.csv --out s.csv") == 0
        assert "out of date" in capsys.readouterr().err


def test_references_are_ranked_and_exported_as_ris_from_the_project_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topics = ("soil fire grazing", "river flood silt", "canopy beetle root")
    source = tmp_path / "refs.ris"
    source.write_text(
        "".join(f"TY  - JOUR\nTI  - {topics[n % 3]} {n}\nVL  - {n}\nDO  - 10.5555/{n}\nER  - \n" for n in range(60))
    )
    (tmp_path / "known.txt").write_text("".join(f"10.5555/{n}\n" for n in range(0, 36, 3)))
    (tmp_path / "marks.csv").write_text("DOI,decision,note\n10.5555/57,confirmed,see table 2\n")
    flags = "--positives known.txt --decisions marks.csv --method pnb"
    assert run(f"rank refs.ris {flags} --out list.csv --save p.gpuproj") == 0
    assert "RIS record" not in read("list.csv")
    source.unlink()
    assert run("export p.gpuproj --all-rows --out list.ris") == 0
    (record,) = [text for text in (tmp_path / "list.ris").read_text().split("\n\n") if "VL  - 57\n" in text]
    assert "decision: confirmed\nN1  - GPU Desktop note: see table 2\n" in record
