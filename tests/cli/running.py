import shlex

import pandas as pd

from gpu_desktop.cli.main import run_command

RANK = "rank t.csv --label known --positive yes --truth truth --method pnb --out out.csv"
OURS = ["score", "probability", "reasons"]


def run(command):
    return run_command(shlex.split(command, comments=True))


def read(path="out.csv"):
    return pd.read_csv(path, dtype=str, keep_default_na=False)
