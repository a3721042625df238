"""Tables whose known positives came about in real life, with a truth that was learned apart from them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.labelling import typed

SET_ASIDE_HISTORIES = ("fermi-galaxies", "genes-cardiomyopathy")
SPECIES_CATEGORIES = ("ontveg", "toxicats", "age", "calc")


@dataclass(frozen=True, eq=False)
class History:
    name: str
    frame: pd.DataFrame
    known: np.ndarray
    truth: np.ndarray  # 1, 0, or NaN where it is still open
    set_aside: bool


@dataclass(frozen=True, eq=False)
class Species:
    name: str
    frame: pd.DataFrame  # its records, then the background points
    known: np.ndarray
    searched: pd.DataFrame  # the sites of all records of its group
    survey: pd.DataFrame
    present: np.ndarray  # at the survey's sites
    maxent: float  # the AUC that Maxent reached there
    set_aside: bool


def histories(data):
    for path in sorted((data / "later").glob("*.csv.gz")):
        name, frame = path.name.removesuffix(".csv.gz"), pd.read_csv(path).drop(columns="id")
        known, truth = (frame.pop("known") == "yes").to_numpy(), frame.pop("truth").to_numpy(dtype=float)
        yield History(name, typed(frame), known, truth, name in SET_ASIDE_HISTORIES)


def species(data):
    """Yield the species for which Maxent's AUC is given. Every third is set aside."""
    folder = data / "species"
    maxent = pd.read_csv(folder / "maxent.csv", index_col="species")["auc"]
    for region, names in maxent.index.groupby(maxent.index.str.rstrip("0123456789").str.upper()).items():
        records, background = (pd.read_csv(folder / f"{region}train_{part}.csv.gz") for part in ("po", "bg"))
        kinds = {name: "category" if name in SPECIES_CATEGORIES else float for name in records.columns[6:]}
        for name in names:
            own = records[records["spid"] == name]
            group = f"_{own['group'].iloc[0]}" if region == "AWT" else ""
            sites, found = (pd.read_csv(folder / f"{region}test_{part}{group}.csv.gz") for part in ("env", "pa"))
            looked = records[records["group"] == own["group"].iloc[0]].drop_duplicates(["x", "y"])
            parts = (own, background, looked, sites)
            rows = pd.concat([part[list(kinds)] for part in parts], ignore_index=True).astype(kinds)
            frame, survey = rows[: len(own) + len(background)], rows[-len(sites) :]
            searched = rows[len(frame) : -len(sites)]
            known, present = np.arange(len(frame)) < len(own), found[name].to_numpy() == 1
            yield Species(
                name, frame, known, searched, survey, present, maxent[name], maxent.index.get_loc(name) % 3 == 2
            )
