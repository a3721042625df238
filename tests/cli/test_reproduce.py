from gpu_desktop.cli.main import run_command
from tests.paper_folds import write_folds


def printed_rows(capsys):
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


def test_prints_both_tables_with_the_papers_figures_in_brackets(tmp_path, capsys):
    assert (
        run_command(["reproduce", str(write_folds(tmp_path, packed=True)), "--method", "pnb", "--method", "ptan"]) == 0
    )
    rows = printed_rows(capsys)
    assert "toy_set 30% 0.800 (0.700) 0.800 (0.500)" in rows
    assert "Mean 0.800 (0.650) 0.800 (0.550)" in rows
    assert "Mean rank 1.50 (1.25) 1.50 (1.75)" in rows
    assert "pnb - 0/2 (1/1) 0.00 (1.00)" in rows


def test_runs_without_published_figures(tmp_path, capsys):
    (write_folds(tmp_path) / "table2.csv").unlink()
    assert run_command(["reproduce", str(tmp_path), "--method", "pnb"]) == 0
    assert "Mean 0.800" in printed_rows(capsys)


def test_an_empty_folder_is_bad_input(tmp_path, capsys):
    assert run_command(["reproduce", str(tmp_path)]) == 2
    assert "holds no folds" in capsys.readouterr().err
