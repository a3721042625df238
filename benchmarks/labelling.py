"""Tables whose every class is known, and four ways in which some of their positives come to be known."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

SCHEMES = ("random", "column", "obvious", "cluster")
SHARES = (0.1, 0.3, 0.6)
MOST_ROWS = 3000
FEWEST_KNOWN = 5


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    scheme: str
    share: float
    seed: int
    frame: pd.DataFrame  # floats and categories
    truth: np.ndarray
    known: np.ndarray
    column: str | None  # under the scheme "column", the one that decided which positives are known
    set_aside: bool  # nothing may be tuned on this table


def read_tables(data):
    """Return {name: (features, positive)} for DATA/tables, in the order of its index."""
    tables = {}
    for name in pd.read_csv(data / "tables" / "index.csv")["name"]:
        frame = pd.read_csv(next((data / "tables").glob(f"{name}.csv*")), keep_default_na=False, na_values="")
        positive = (frame.pop("class") == 1).to_numpy()
        tables[name] = typed(frame), positive
    return tables


def typed(frame):
    numbers = frame.select_dtypes("number")
    return frame.astype({name: float if name in numbers else "category" for name in frame})


def simulated_cases(data, seeds):
    """Yield each table under each scheme, once a seed. The share rotates, so three seeds in a row give all three."""
    tables = read_tables(data)
    for seed in seeds:
        for place, (name, table) in enumerate(tables.items()):
            for turn, scheme in enumerate(SCHEMES):
                share = SHARES[(place // 3 + place + turn + seed) % len(SHARES)]
                yield simulate(name, table, scheme, share, seed, set_aside=place % 3 == 2)


def simulate(name, table, scheme, share, seed, set_aside=False):
    """Make known the positives with the lowest keys: a percentile on the scheme's lean, plus a uniform draw."""
    random = np.random.default_rng([seed, crc32(f"{name} {scheme}".encode())])
    rows = random.permutation(len(table[0]))[:MOST_ROWS]
    frame, truth = table[0].iloc[rows].reset_index(drop=True), table[1][rows]
    lean, column = _lean(frame, truth, scheme, random)
    keys = pd.Series(lean).rank(pct=True).to_numpy() + random.random(truth.sum())
    known = np.zeros(len(frame), dtype=bool)
    known[np.flatnonzero(truth)[np.argsort(keys)[: max(round(share * truth.sum()), FEWEST_KNOWN)]]] = True
    return Case(name, scheme, share, seed, frame, truth, known, column, set_aside)


def rank_matrix(frame):
    """Numbers as standardised ranks, with missing ones in the middle, and categories as indicators."""
    numbers = frame.select_dtypes("number").rank(pct=True).fillna(0.5)
    numbers = (numbers - numbers.mean()) / numbers.std().clip(lower=1e-9)
    return pd.get_dummies(numbers.join(frame.select_dtypes(exclude="number")), dtype=float).to_numpy()


def _lean(frame, truth, scheme, random):
    """Return a number for each positive, lowest for those found first, and the column that it comes from, if any."""
    if scheme == "random":
        return np.zeros(truth.sum()), None
    if scheme == "column":
        name = str(random.choice(frame.columns[frame[truth].nunique() > 1]))
        column = frame[name]
        return (column.cat.codes if column.dtype == "category" else column.fillna(column.median()))[truth], name
    matrix = rank_matrix(frame)
    if scheme == "obvious":
        return -LogisticRegression(C=0.1, max_iter=500).fit(matrix, truth).decision_function(matrix[truth]), None
    clusters = KMeans(4, n_init=1, random_state=int(random.integers(2**31))).fit_predict(matrix[truth])
    return random.permutation(4)[clusters], None
