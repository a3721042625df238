"""The density of the known positives: from records to codes to a network or a mixture of trees, at any table size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import xlogy

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import counted, listed
from gpu_desktop.base.parallel import task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.counts import family_counts
from gpu_desktop.densities.hill_climbing import hill_climb
from gpu_desktop.densities.mixture import TREES, Mixture, fit_tree_mixture
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.density_view import Arc, Component, DensityView
from gpu_desktop.features.binning import DEFAULT_BINS
from gpu_desktop.features.records import Records
from gpu_desktop.features.screening import Coder
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import inner_folds

MOST_KNOWN = 10_000
MOST_OTHERS = 20_000
MOST_VARIABLES = 100
# A round of EM costs rows times the square of the states, so mixtures get fewer of both.
_MOST_STATES = {"network": 1200, "trees": 300}
_MOST_TREE_WORK = 200_000_000

NamedArcs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class DensityLearner:
    """How to learn a density: `family` is "network" (by hill climbing on `score`) or "trees" (a mixture, by EM)."""

    family: str = "network"
    score: str = "k2"
    binning: str = "quantile"
    bins: int = DEFAULT_BINS

    def learn(self, training: TrainingSet, seed: int, progress: Progress = UNWATCHED) -> PositiveDensity:
        """Learn from the known positives. Other rows only help to place the bins and, if need be, to pick variables."""
        sample = training.take(training.sample_rows(MOST_KNOWN, MOST_OTHERS, seed))
        forbidden, required = (training.forbidden_arcs, training.required_arcs)
        needed = {name for arc in required for name in arc}
        coder = Coder.fit(sample, MOST_VARIABLES, _MOST_STATES[self.family], self.bins, self.binning, needed, progress)
        codes = coder.transform(sample.records.take(sample.known))
        codes = codes[self._affordable_rows(len(codes), coder, seed)]
        mixture = self.fit_codes(codes, coder, forbidden, required, seed, progress)
        return PositiveDensity(self, coder, mixture, codes, forbidden, required)

    def fit_codes(
        self, codes: Ints, coder: Coder, forbidden: NamedArcs, required: NamedArcs, seed: int, progress: Progress
    ) -> Mixture:
        cardinalities, names = coder.cardinalities, [variable.name for variable in coder.variables]
        if self.family == "trees":
            rows = self._affordable_rows(len(codes), coder, seed)
            return fit_tree_mixture(codes[rows], cardinalities, seed, progress=progress)
        parents = hill_climb(
            codes,
            cardinalities,
            self.score,
            forbidden=_numbered(forbidden, names),
            required=_numbered(required, names),
            names=names,
            progress=progress,
        )
        return Mixture((BayesianNetwork.fit(codes, cardinalities, parents),))

    def _affordable_rows(self, count: int, coder: Coder, seed: int) -> Ints | slice:
        most = _MOST_TREE_WORK // sum(coder.cardinalities) ** 2
        if self.family == "network" or count <= most:
            return slice(None)
        return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


@dataclass(frozen=True, eq=False)
class PositiveDensity(Model):
    """Scores a row by its log-likelihood among positives. `codes` are the rows that it was learned from."""

    learner: DensityLearner
    coder: Coder
    mixture: Mixture
    codes: Ints
    forbidden: NamedArcs
    required: NamedArcs

    def score_block(self, records: Records) -> Floats:
        return self.mixture.log_likelihoods(self.coder.transform(records))

    def relearn(self, codes: Ints, seed: int, progress: Progress) -> PositiveDensity:
        """Learn structure and tables afresh from other rows, over the same variables."""
        mixture = self.learner.fit_codes(codes, self.coder, self.forbidden, self.required, seed, progress)
        return replace(self, mixture=mixture, codes=codes)

    def held_out_likelihoods(self, codes: Ints, groups: Ints | None, seed: int, progress: Progress) -> Floats:
        """Return each positive's log-likelihood under a density relearned without it, and without its group."""
        likelihoods = np.empty(len(codes))
        for fold, held in enumerate(inner_folds(np.ones(len(codes)), 5, seed, groups)):
            density = self.relearn(codes[~held], task_seed(seed, fold), progress)
            likelihoods[held] = density.mixture.log_likelihoods(codes[held])
        return likelihoods

    def describe(self, known: int) -> list[str]:
        """Say what was learned from the `known` positives, and what was left out."""
        networks, names = self.mixture.networks, [variable.name for variable in self.coder.variables]
        rows = f"{len(self.codes):,} known positives"
        if len(self.codes) < known:
            rows = f"a random {len(self.codes):,} of the {known:,} known positives"
        if self.learner.family == "trees":
            sentences = [f"It learned a mixture of {counted(len(networks), 'tree')} from {rows}."]
            if len(networks) < TREES:
                sentences.append(f"It began with {TREES} trees; the others were left with no rows.")
        else:
            sentences = [f"It learned a Bayesian network with {counted(len(networks[0].arcs), 'link')} from {rows}."]
        sentences += self.coder.describe()
        if absent := sorted({name for arc in self.forbidden + self.required for name in arc} - set(names)):
            sentences.append(f"Your arcs to or from {listed(absent)} were not applied: the network has no such node.")
        return sentences


def build_view(
    training: TrainingSet,
    final: PositiveDensity,
    folds: Ints,
    fold_densities: Sequence[PositiveDensity],
    negative_share: float | None,
    progress: Progress = UNWATCHED,
) -> DensityView:
    """Show the final density, with each row's likelihood under `fold_densities[folds[row]]`, which did not see it.

    Known and unlabeled rows are so scored by the same densities. The cut leaves `negative_share` of the latter below.
    """
    likelihoods = np.empty(len(training))
    for fold, density in enumerate(progress.over(fold_densities)):
        rows = np.flatnonzero(folds == fold)
        likelihoods[rows] = density.score(training.records.take(rows), progress.quiet())
    unlabeled = likelihoods[training.unlabeled]
    cut = None
    if negative_share is not None:
        last = max(round(negative_share * len(unlabeled)), 1) - 1
        cut = float(np.partition(unlabeled, last)[last])
    mixture = final.mixture
    components = tuple(
        Component(
            network, weight, tuple(Arc(*arc, _strength(network, *arc, final.codes, rows)) for arc in network.arcs)
        )
        for network, weight, rows in zip(
            mixture.networks, mixture.weights, mixture.responsibilities(final.codes), strict=True
        )
    )
    return DensityView(final.coder.variables, components, likelihoods[training.known], unlabeled, cut)


def _strength(network: BayesianNetwork, parent: int, child: int, codes: Ints, weights: Floats) -> float:
    """The information that a parent gives about its child, once the child's other parents are known."""

    def fit(parents: Sequence[int]) -> float:
        counts = family_counts(codes, network.cardinalities, child, parents, weights)
        totals = counts.sum(axis=1)
        return float(xlogy(counts, counts).sum() - xlogy(totals, totals).sum())

    others = [node for node in network.parents[child] if node != parent]
    return max(0.0, (fit(network.parents[child]) - fit(others)) / max(float(weights.sum()), 1e-12))


def _numbered(arcs: NamedArcs, names: list[str]) -> list[tuple[int, int]]:
    return [(names.index(parent), names.index(child)) for parent, child in arcs if parent in names and child in names]
