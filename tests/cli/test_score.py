import pytest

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
