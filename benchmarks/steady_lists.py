"""How many of the yeast sample's top 100 stay there under another seed, or with the rows in another order.

python -m benchmarks.steady_lists [METHOD ...]
"""

import argparse
from itertools import combinations
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from gpu_desktop import make_engine

YEAST = Path(__file__).parents[1] / "sample_data" / "yeast.csv"
SEEDS = range(5)


def measure(method, table):
    known, truth = ((table[f"{kind} location"] == "membrane").to_numpy() for kind in ("known", "true"))

    def scores(seed, order):
        engine = make_engine(method, random_state=seed).fit(table.select_dtypes("number").iloc[order], known[order])
        return engine.held_out_.scores[np.argsort(order)][~known]

    def kept(one, other):
        return len(np.intersect1d(np.argsort(-one)[:100], np.argsort(-other)[:100]))

    shuffled = scores(0, np.random.default_rng(0).permutation(len(table)))
    start = process_time()
    by_seed = [scores(seed, np.arange(len(table))) for seed in SEEDS]
    seconds, pairs = (process_time() - start) / len(SEEDS), [kept(*pair) for pair in combinations(by_seed, 2)]
    precision = np.mean([average_precision_score(truth[~known], each) for each in by_seed])
    print(
        f"{method}: another seed {np.mean(pairs):.0f} ({min(pairs)} to {max(pairs)}), another order "
        f"{kept(by_seed[0], shuffled)}, average precision {precision:.3f}, CPU {seconds:.1f} s a fit"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=["auto", "gpu-bn"])
    for method in parser.parse_args().methods:
        measure(method, pd.read_csv(YEAST))


if __name__ == "__main__":
    main()
