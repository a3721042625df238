"""How well a node's parents explain it: K2, BIC and BDeu, in natural logarithms."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import gammaln, xlogy

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.densities.network import IMAGINARY_ROWS


class Score(ABC):
    """A score that is a sum over nodes, for a sample of `rows` rows. Higher is better."""

    def __init__(self, rows: int) -> None:
        self.rows = rows

    @abstractmethod
    def slices(self, counts: Ints, sizes: Ints) -> Floats:
        """Score slices of tables side by side; `counts` is by configuration, child's state and slice.

        A slice belongs to a table of `sizes[slice]` configurations, and the scores of a table's slices add up to its
        own. Configurations that no row has may be left out.
        """

    def penalty(self, sizes: Ints, states: int) -> Floats:
        """Return what whole tables of so many configurations cost, whatever they hold."""
        return np.zeros(len(sizes))


class K2(Score):
    """Cooper and Herskovits (1992): the marginal likelihood with one imaginary row in every cell."""

    def __init__(self, rows: int) -> None:
        super().__init__(rows)
        self._log_factorial = gammaln(np.arange(rows + 256) + 1)  # a variable has at most 256 states

    def slices(self, counts: Ints, sizes: Ints) -> Floats:
        free = counts.shape[1] - 1
        totals = self._log_factorial[free] - self._log_factorial.take(counts.sum(axis=1) + free)
        return self._log_factorial.take(counts).sum(axis=(0, 1)) + totals.sum(axis=0)


class BIC(Score):
    """Schwarz (1978): the best log-likelihood, less half the logarithm of the rows for each free parameter."""

    def __init__(self, rows: int) -> None:
        super().__init__(rows)
        self._x_log_x = xlogy(np.arange(rows + 1), np.arange(rows + 1))

    def slices(self, counts: Ints, sizes: Ints) -> Floats:
        return self._x_log_x.take(counts).sum(axis=(0, 1)) - self._x_log_x.take(counts.sum(axis=1)).sum(axis=0)

    def penalty(self, sizes: Ints, states: int) -> Floats:
        return np.log(self.rows) / 2 * (states - 1) * sizes


class BDeu(Score):
    """Heckerman, Geiger and Chickering (1995): the marginal likelihood with the imaginary rows spread over a table."""

    def slices(self, counts: Ints, sizes: Ints) -> Floats:
        prior = IMAGINARY_ROWS / sizes
        return _log_rising(prior / counts.shape[1], counts) - _log_rising(prior, counts.sum(axis=1))


def _log_rising(prior: Floats, counts: Ints) -> Floats:
    """Sum ln Γ(prior + count) − ln Γ(prior) within each slice. Most counts are 0 and add nothing."""
    filled = np.flatnonzero(counts)
    slices = filled % len(prior)
    terms = gammaln(prior[slices] + counts.ravel()[filled]) - gammaln(prior)[slices]
    return np.bincount(slices, terms, len(prior)).astype(float)


SCORES: dict[str, type[Score]] = {"k2": K2, "bic": BIC, "bdeu": BDeu}
