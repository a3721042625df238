"""Synthetic papers with a planted answer."""

import numpy as np
import pandas as pd


def papers(rows=400, known=5, seed=0, topics=1):
    """Return (frame, known, truth). A fifth are relevant, on one of `topics`; the known ones are all on the first."""
    random = np.random.default_rng(seed)
    truth, topic = random.random(rows) < 0.2, random.integers(topics, size=rows)

    def words(count, stem="word", among=600):
        return " ".join(f"{stem}{number}" for number in random.integers(among, size=count))

    abstracts = [f"{words(40)} {words(6 * real, f'topic{kind}x', 10)}" for real, kind in zip(truth, topic, strict=True)]
    frame = pd.DataFrame({"title": [words(8) for _ in range(rows)], "abstract": abstracts})
    return frame, np.isin(np.arange(rows), np.flatnonzero(truth & (topic == 0))[:known]), truth
