"""A simulated reviewer: does ranking again after each round find more positives than reading down the first list?

python -m benchmarks.reviewer DATA_DIR [--seeds N]

The reviewer is never wrong, and in five rounds looks at as many rows as there are hidden positives.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.accuracy_tables import Case, make_case, read_tables
from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.review.log import Decision, Mark, Review, keys_of
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.read import read_pasted

ROUNDS = 5
MOST_ROWS = 2000


def as_dataset(case: Case) -> Dataset:
    frame = case.frame.assign(record=np.arange(len(case.frame)), known=np.where(case.known, "yes", "no"))
    roles = {"record": Role.ID, "known": Role.LABEL}
    specs = [
        ColumnSpec(name, Kind.NUMBER if cells.dtype == float else Kind.CATEGORY, roles.get(name, Role.FEATURE))
        for name, cells in frame.items()
    ]
    return Dataset(read_pasted(frame.to_csv(index=False)), tuple(specs), ColumnValues("known", ("yes",)))


def review_both_ways(case: Case, seed: int) -> tuple[int, int, int]:
    """Return the hidden positives, those found by reading down, and those found by ranking again."""
    dataset, settings, review = as_dataset(case), RunSettings(seed=seed), Review()
    hidden = int((case.truth & ~case.known).sum())
    batch = max(hidden // ROUNDS, 1)
    for round_number in range(ROUNDS):
        ranking, _ = rank(dataset, settings, review)
        if round_number == 0:
            reading_down = int(case.truth[ranking.rows[: ROUNDS * batch]].sum())
        rows = ranking.rows[:batch]
        marks = (Decision(Mark.CONFIRMED if real else Mark.REJECTED) for real in case.truth[rows])
        review = review.with_decisions(dict(zip(keys_of(ranking, rows), marks, strict=True)))
    return hidden, reading_down, review.count(Mark.CONFIRMED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    flags = parser.parse_args()
    tables = read_tables(flags.data)
    for biased in (False, True):
        print(f"\n{'Biased' if biased else 'Random'} labels: hidden, found reading down, found ranking again")
        counts = []
        for name, table in tables.items():
            for seed in range(flags.seeds):
                counts.append(review_both_ways(make_case(name, table, biased, seed, MOST_ROWS), seed))
                print(f"{name:<16}", *(f"{count:>6}" for count in counts[-1]), flush=True)
        hidden, down, again = np.transpose(counts)
        print(f"{'all':<16}", *(f"{count.sum():>6}" for count in (hidden, down, again)))
        print(f"Mean share found: {np.mean(down / hidden):.3f} reading down, {np.mean(again / hidden):.3f} again.")
        print(f"Ranking again won {sum(again > down)} runs, tied {sum(again == down)} and lost {sum(again < down)}.")


if __name__ == "__main__":
    main()
