"""The report's command is run as it stands, over generated settings, and must give the same list."""

import html
import random
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from gpu_desktop.cli.main import run_command
from gpu_desktop.export.command import command_for
from gpu_desktop.export.quoting import posix_line, powershell_line
from gpu_desktop.export.report import write_report
from gpu_desktop.project.file import load_project
from tests.cli.running import read
from tests.ledgers import ledger_frame
from tests.studies import listed, reviewed

FRAME = ledger_frame(240).assign(alias=lambda frame: frame.name[::-1].to_numpy())
DISEASE = "Crohn's disease"
POSITIVES = (
    ["--label", "known", "--positive", "yes"],
    ["--positives", "lists/ids.txt", "--lookup", "alias", "--ignore", "known"],
    ["--positives", "lists/all.csv", "--where", f"disease={DISEASE}", "--ignore", "known"],
    ["--positive-rows", "3,9,27,81,100,150", "--ignore", "known"],
)
EXTRAS = (
    ["--first-row", "4"],
    ["--keep-rows"],
    ["--footer", "3"],
    ["--join", "lists/products.csv", "--on", "product=code", "--repeats", "max"],
    ["--derive", "unit price=value/quantity"],
    ["--amount", "value", "--order", "value"],
    ["--group", "alias"],
    ["--time", "day"],
    ["--kind", "quantity=category"],
    ["--missing", "product=p3"],
    ["--seed", "7"],
    ["--hidden-share", "0.2"],
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lists").mkdir()
    Path("lists/ids.txt").write_text("\n".join(FRAME.alias[FRAME.truth == "yes"]))
    FRAME[["name"]].assign(disease=FRAME.truth.map({"yes": DISEASE, "no": "other"})).to_csv(
        "lists/all.csv", index=False
    )
    products = {"code": [f"p{at % 30}" for at in range(45)], "weight": [at * 1.7 % 5 for at in range(45)]}
    pd.DataFrame(products).to_csv("lists/products.csv", index=False)


def first_run(table, flags):
    FRAME.to_csv(table, index=False)
    fixed = ["--id", "name", "--truth", "truth", "--method", "pnb", "--out", "first.csv", "--save", "first.gpuproj"]
    assert run_command(["rank", table, *fixed, *flags]) == 0
    return load_project(Path("first.gpuproj"))


def list_from(line):
    words = shlex.split(line)
    assert run_command(words[1:]) == 0
    return read(words[-1])


@pytest.mark.parametrize("seed", range(12))
def test_the_command_repeats_the_run(seed):
    extras = {*random.Random(seed).sample(range(len(EXTRAS)), 3), seed % len(EXTRAS)}
    flags = [*POSITIVES[seed % 4], *(word for at in sorted(extras) for word in EXTRAS[at])]
    study = first_run(("t.csv", "candidates.csv", "./-t.csv")[seed % 3], flags)
    assert list_from(posix_line(command_for(study).words)).equals(read("first.csv"))


def test_a_reviewer_repeats_a_reviewed_list_from_the_report_alone():
    study = first_run("t.csv", POSITIVES[0])
    listing = listed(reviewed(study, study.ranking.rows[:15]))
    write_report(Path("lists/report.html").absolute(), listing)
    page = html.unescape(Path("lists/report.html").read_text(encoding="utf-8"))
    again = list_from(re.search(r"gpu-desktop rank [^<]+", page)[0])
    assert again.name.tolist() == FRAME.name[listing.rows].tolist()
    assert study.dataset.table.reading.sha256 in page and "We checked 15 records" in page


def test_powershell_gets_its_own_quotes_where_none_suit_both_shells():
    assert powershell_line([DISEASE, "it's $5"]) == f"\"{DISEASE}\" 'it''s $5'"
