import pandas as pd
import pytest

from gpu_desktop.cli.main import run_command
from gpu_desktop.engines import classifiers
from gpu_desktop.engines.baselines.ptan import PTAN
from tests.comparisons import small_comparison
from tests.studies import labelled_frame


@pytest.fixture
def command(tmp_path):
    labelled_frame().to_csv(tmp_path / "planted.csv", index=False)
    start = ["compare", str(tmp_path / "planted.csv"), "--label", "known", "--positive", "yes"]
    return lambda *flags: run_command([*start, *map(str, flags)])


def test_with_truth_gives_the_jobs_own_figures(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(classifiers, "_TREES", 15)
    assert command("--truth", "truth", "--method", "pnb", "--f-class", "negative", "--out", tmp_path / "out.csv") == 0
    expected = small_comparison(True).methods[0].figures.f_negative.value
    printed = capsys.readouterr().out
    assert f"{expected:.3f}" in printed and "negative class" in printed and "Given all true labels" in printed
    assert pd.read_csv(tmp_path / "out.csv")["f_negative"][0] == pytest.approx(expected, abs=1e-4)


def test_a_failed_method_is_a_warning_unless_it_is_the_only_one(command, capsys, monkeypatch):
    monkeypatch.setattr(PTAN, "learn", lambda *_: 1 / 0)
    flags = ("--ignore", "truth", "--hidden-share", 0.3, "--method", "ptan")
    assert command(*flags, "--method", "pnb") == 0
    printed = capsys.readouterr()
    assert "F-score (est.)" in printed.out and "30.0%" in printed.out
    assert f"Warning: {PTAN.title} failed" in printed.err
    assert command(*flags) == 2


def test_a_setting_reaches_each_method_that_has_it(command, tmp_path):
    def flagged(*settings):
        methods = ("--method", "pnb", "--method", "ptan", "--method", "apnb")
        assert (
            command("--ignore", "truth", "--hidden-share", 0.3, *methods, *settings, "--out", tmp_path / "o.csv") == 0
        )
        return pd.read_csv(tmp_path / "o.csv")["flagged"][:3]

    assert (flagged("--set", "assumed_share=0.7") > flagged()).tolist() == [True, True, False]


def test_bad_input(command, tmp_path, capsys):
    for setting, words in (("bins", "NAME=VALUE"), ("bins=1", "from 2 to 30"), ("rounds=9", '"assumed_share"')):
        assert command("--method", "pnb", "--set", setting) == 2
        assert words in capsys.readouterr().err
    assert command("--method", "magic") == 2
    assert command("--out", tmp_path / "planted.csv") == 2
    assert "never overwritten" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".gpkg", ".tiff"])
def test_a_comparison_is_not_written_under_the_name_of_a_map(command, tmp_path, capsys, suffix):
    assert command("--method", "pnb", "--out", tmp_path / f"out{suffix}") == 2
    assert not (tmp_path / f"out{suffix}").exists()
    assert f"Cannot write a table as {suffix}" in capsys.readouterr().err
