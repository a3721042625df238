"""Synthetic tables for the pictures of the job pages. No paper, vendor or invoice in them is real."""

from pathlib import Path

import numpy as np
import pandas as pd

_WANTED = ["wild bees", "hoverflies", "bumblebees", "pollinators"]
_OTHERS = ["earthworms", "soil carbon", "skylarks", "nitrate runoff", "field voles", "weed seeds", "crop yield"]
_MEASURES = ["flower strips", "hedgerows", "reduced tillage", "cover crops", "late mowing", "grass margins"]
_SETTINGS = ["orchards", "wheat fields", "vineyards", "dairy pasture", "market gardens"]
_ABSTRACT = (
    "This abstract is synthetic. We asked how {measure} affect {subject} in {setting}. On {sites} paired farms we "
    "surveyed {subject} for {years} seasons, and compared plots with and without {measure}. The figures for {subject} "
    "were {change}% {way} where {measure} were present. The effect was weaker in simple landscapes, and it grew with "
    "the time since the change. Longer studies of {setting} are needed before advice can be given."
)


def write_references(folder: Path) -> Path:
    """Write 600 papers, of which the first 40 are about pollinators."""
    random, records = np.random.default_rng(0), []
    for number in range(600):
        subject, measure, setting, way = map(
            random.choice, (_WANTED if number < 40 else _OTHERS, _MEASURES, _SETTINGS, ["higher", "lower"])
        )
        sites, years, change = random.integers((8, 2, 5), (60, 6, 70))
        words = {"subject": subject, "measure": measure, "setting": setting, "way": way}
        abstract = _ABSTRACT.format(**words, sites=sites, years=years, change=change)
        title = f"Effects of {measure} on {subject} in {setting}: a study of {sites} farms"
        records.append(f"TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nDO  - 10.5555/synthetic.{number}\nER  - \n")
    path = folder / "synthetic_search.ris"
    path.write_text("\n".join(random.permutation(records)), encoding="utf-8")
    return path


def write_ledger(folder: Path) -> Path:
    """Write 5,000 invoices, of which 150 are overpriced and 40 of those are known."""
    random, count = np.random.default_rng(0), 5000
    product, quantity = random.integers(60, size=count), random.integers(1, 200, count)
    price = random.lognormal(3, 1, 60)[product] * random.lognormal(0, 0.2, count)
    price[:150] *= random.uniform(1.4, 3, 150)
    ledger = pd.DataFrame(
        {
            "vendor": [f"Vendor {each:02}" for each in random.integers(40, size=count)],
            "product": [f"Product {each:02}" for each in product],
            "quantity": quantity,
            "value": (price * quantity).round(2),
            "fraud": np.where(np.arange(count) < 40, "yes", ""),
        }
    ).sample(frac=1, random_state=0)
    ledger.insert(0, "invoice", [f"INV-{each:05}" for each in range(count)])
    path = folder / "synthetic_ledger.csv"
    ledger.to_csv(path, index=False)
    return path
