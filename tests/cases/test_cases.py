"""Files as people have them, through the command line. All values in files/ are synthetic.

`cases.json` gives each file, its flags and the acceptable outcomes, one of which must hold in full.
"""

import csv
import json
import re
from pathlib import Path

import pytest

from gpu_desktop.cli.main import run_command

FOLDER = Path(__file__).parent
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def found(pattern, texts):
    return any(re.search(pattern, text, re.I) for text in texts)


class Run:
    def __init__(self, case, folder, capsys):
        out, summary = folder / "out.csv", folder / "summary.json"
        self.exit = run_command(["rank", case["file"], *case["args"], "--out", str(out), "--summary", str(summary)])
        self.stderr = capsys.readouterr().err
        if self.exit == 0:
            self.summary = json.loads(summary.read_text(encoding="utf-8"))
            with out.open(encoding="utf-8-sig", newline="") as file:
                self.columns = {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
            self.id_column = list(self.columns)[1]

    def bears_out(self, key, value):
        checks = {
            "exit": lambda: self.exit == value,
            "stderr": lambda: found(value, [self.stderr]),
            "warning": lambda: found(value, map(str, self.summary["warnings"])),
            "known": lambda: self.summary["known"] == value,
            "unlabeled": lambda: self.summary["unlabeled"] == value,
            "id_column": lambda: self.id_column == value,
            "listed_ids_exclude": lambda: set(value).isdisjoint(self.columns[self.id_column]),
            "headers_match": lambda: all(found(pattern, self.columns) for pattern in value),
            "column_holds": lambda: all(
                re.fullmatch(value[name], cell) for name in value for cell in self.columns[name]
            ),
            "kinds": lambda: value.items() <= self.summary["features"].items(),
            "not_features": lambda: set(value).isdisjoint(self.summary["features"]),
        }
        return checks[key]()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_file_is_read_right(case, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(FOLDER / "files")
    run = Run(case, tmp_path, capsys)
    misses = [next((key for key in right if not run.bears_out(key, right[key])), None) for right in case["right"]]
    assert None in misses, run.stderr
