"""Hill climbing with BIC, beside pyAgrum and pgmpy.

python -m benchmarks.hill_climbing DATA      (reads DATA/paper/chess.csv; --without-pgmpy saves most of the time)
"""

import argparse
from math import prod
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum

from benchmarks.stopwatch import fastest
from gpu_desktop.densities.hill_climbing import hill_climb
from gpu_desktop.densities.network import BayesianNetwork
from tests.densities.networks import structure_score


def chess_positives(data):
    games = pd.read_csv(data / "paper" / "chess.csv")
    won = games[games.pop("class") == "won"]
    return np.column_stack([pd.factorize(won[name])[0] for name in won if won[name].nunique() > 1]).astype(np.uint8)


def synthetic_rows(seed=0):
    """Draw 20,000 rows from a random network the size of ALARM: 37 nodes, 46 arcs, 2 to 4 states."""
    random = np.random.default_rng(seed)
    sizes = random.choice([2, 3, 4], 37, p=[0.35, 0.46, 0.19]).tolist()
    pairs = np.transpose(np.triu_indices(37, 1))
    arcs = pairs[random.choice(len(pairs), 46, replace=False)].tolist()
    parents = [tuple(parent for parent, child in arcs if child == node) for node in range(37)]
    tables = [
        random.dirichlet(np.full(size, 0.5), prod(sizes[parent] for parent in its_parents))
        for size, its_parents in zip(sizes, parents, strict=True)
    ]
    codes = BayesianNetwork(tuple(sizes), tuple(parents), tuple(tables)).sample(20_000, random)
    # Shuffled, or the order of the columns would give the direction of the arcs away.
    return np.column_stack([pd.factorize(codes[:, node])[0] for node in random.permutation(37)]).astype(np.uint8)


def pyagrum_search(frame, threads):
    """Return the search alone: reading the rows is left out of pyAgrum's time."""
    learner = pyagrum.BNLearner(frame)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    learner.setNumberOfThreads(threads)

    def search():
        graph = learner.learnDAG()
        return tuple(tuple(graph.parents(node)) for node in range(frame.shape[1]))

    return search


def pgmpy_search(frame):
    from pgmpy.causal_discovery import HillClimbSearch

    def search():
        graph = HillClimbSearch("bic-d", return_type="dag", show_progress=False).fit(frame).causal_graph_
        return tuple(tuple(map(frame.columns.get_loc, graph.predecessors(name))) for name in frame)

    return search


def compare(title, codes, with_pgmpy):
    sizes = (codes.max(axis=0) + 1).tolist()
    frame = pd.DataFrame(np.char.add("s", codes.astype(str))).add_prefix("v").astype("category")
    runs = {
        "ours": fastest(lambda: hill_climb(codes, sizes, "bic"), 5),
        "pyAgrum, 1 thread": fastest(pyagrum_search(frame, 1), 5),
        "pyAgrum, 2 threads": fastest(pyagrum_search(frame, 2), 5),
    }
    if with_pgmpy:
        runs["pgmpy"] = fastest(pgmpy_search(frame), 1)
    print(f"\n{title}: {len(codes):,} rows by {len(sizes)} columns")
    print(f"{'':18} {'CPU s':>8} {'wall s':>8} {'CPU/ours':>9} {'wall/ours':>9} {'BIC':>10} {'ours better by':>15}")
    ours = runs["ours"]
    our_score = structure_score(codes, sizes, ours.result, "bic")
    for name, run in runs.items():
        score = structure_score(codes, sizes, run.result, "bic")
        print(
            f"{name:18} {run.cpu:8.3f} {run.wall:8.3f} {run.cpu / ours.cpu:9.1f} {run.wall / ours.wall:9.1f} "
            f"{score:10.0f} {(our_score - score) / -score:15.2%}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--without-pgmpy", action="store_true")
    options = parser.parse_args()
    compare("Chess positives", chess_positives(options.data), not options.without_pgmpy)
    compare("Synthetic 37-node network", synthetic_rows(), not options.without_pgmpy)


if __name__ == "__main__":
    main()
