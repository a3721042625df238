"""A synthetic ledger, in which a fraud shows only by its unit price against others of its product."""

import numpy as np
import pandas as pd


def ledger_frame(rows=1200, seed=0, has_signal=True):
    random = np.random.default_rng(seed)
    product, truth = random.integers(0, 40, rows), random.random(rows) < 0.1
    quantity = random.lognormal(4, 1, rows).round() + 1
    price = random.lognormal(2, 1.5, 40)[product] * random.lognormal(0, 0.05, rows) * (1 + (truth & has_signal))
    return pd.DataFrame(
        {
            "name": [f"R{row:04}" for row in range(rows)],
            "product": [f"p{each}" for each in product],
            "quantity": quantity.astype(int),
            "value": (quantity * price).round(2),
            "day": (np.datetime64("2024-01-01") + random.integers(0, 90, rows)).astype(str),
            "known": np.where(truth & (random.random(rows) < 0.4), "yes", ""),
            "truth": np.where(truth, "yes", "no"),
        }
    )
