"""Choosing the variables for a density when a table has too many."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import xlogy

from gpu_desktop.base.arrays import Ints, Mask


def telling_variables(
    codes: Ints, cardinalities: Sequence[int], known: Mask, most: int, most_states: int, keep: Collection[int] = ()
) -> list[int]:
    """Return, in order, the variables that best tell known positives from other rows, and those in `keep`.

    They are all variables if these number at most `most`, with at most `most_states` states between them.
    """
    if len(cardinalities) <= most and sum(cardinalities) <= most_states:
        return list(range(len(cardinalities)))
    merit = np.array([_evidence(codes[:, variable], states, known) for variable, states in enumerate(cardinalities)])
    merit[list(keep)] = np.inf
    best = np.argsort(-merit, kind="stable")[:most]
    fitting = best[np.cumsum(np.array(cardinalities)[best]) <= most_states]
    return sorted({*fitting.tolist(), *keep})


def _evidence(column: Ints, states: int, known: Mask) -> float:
    """The G statistic of a variable against the label, less what chance gives a variable with as many states."""
    counts = np.bincount(column + states * known, minlength=2 * states).reshape(2, states)
    totals = counts.sum(axis=0)
    expected = np.outer(counts.sum(axis=1), totals) / len(column)
    return float(2 * (xlogy(counts, counts) - xlogy(counts, expected)).sum() - np.count_nonzero(totals))
