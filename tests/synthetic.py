"""Synthetic tables with a planted answer."""

import numpy as np
import pandas as pd


def planted_table(rows=400, positive_share=0.4, known_share=0.4, seed=0):
    """Return (frame, known, truth). Only `colour` and `size` tell positives apart; `shape` and `noise` do not."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < positive_share
    colours = ["red", "green", "blue"]
    frame = pd.DataFrame(
        {
            "colour": np.where(
                truth,
                random.choice(colours, rows, p=[0.85, 0.1, 0.05]),
                random.choice(colours, rows, p=[0.1, 0.45, 0.45]),
            ),
            "size": (random.normal(10, 1, rows) + 2.5 * truth).round(2),
            "shape": random.choice(["round", "square", "flat"], rows),
            "noise": random.normal(0, 1, rows).round(2),
        }
    )
    return frame, truth & (random.random(rows) < known_share), truth


def planted_scores(known, unlabeled, share, distance, seed=0):
    """Return (known scores, unlabeled scores, truth). Positives score `distance` standard deviations higher."""
    random = np.random.default_rng(seed)
    truth = random.random(unlabeled) < share
    return random.normal(distance, 1, known), random.normal(distance * truth, 1), truth
