"""What a ranking job is asked, and what it answers: plain data, which a project file stores as it is."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.registry import DEFAULT_ENGINE
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.estimates.covariates import Covariates
from gpu_desktop.tables.table import Table
from gpu_desktop.validation.assessment import Assessment


@dataclass(frozen=True)
class RunSettings:
    method: str = DEFAULT_ENGINE
    options: dict[str, SettingValue] = field(default_factory=dict)  # the engine's settings, where not its defaults
    seed: int = 0
    forbidden_arcs: tuple[tuple[str, str], ...] = ()  # (parent, child), by the names of the network's variables
    required_arcs: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Ranking:
    """The first list, and all that was learned on the way. It owes nothing to review decisions; see `Listing`."""

    dataset: Dataset
    settings: RunSettings
    table: Table  # the dataset's table, plus any known positives from a second file
    features: tuple[str, ...]  # the columns that the method saw
    held_out: Floats  # for each row, its score from a model that did not learn from it
    rows: Ints  # the unlabeled rows, best first
    known_rows: Ints
    reasons: dict[int, tuple[Reason, ...]]  # by row, for the top of the list; strongest first
    truth: Mask | None  # for each row, if there is a column of true classes
    truth_given: Mask | None
    influences: tuple[Influence, ...]  # strongest first
    density: DensityView | None
    checks: tuple[Check, ...]
    description: tuple[str, ...]  # what the method did
    notes: tuple[str, ...]  # what was done with the data
    versions: dict[str, str]  # of this program and the libraries that computed it
    members: Floats | None = None  # for each row, the held-out score of each member of a blend
    assessment: Assessment | None = None  # None in a project of the first format
    probe_scores: Floats | None = None  # the final model's, on a few rows: they check a refit without its folds
    time: str = ""  # of the run, in ISO 8601; empty if not known

    @property
    def scores(self) -> Floats:
        return self.held_out[self.rows]

    @property
    def known_scores(self) -> Floats:
        return self.held_out[self.known_rows]

    @cached_property
    def is_listed(self) -> Mask:
        return np.bincount(self.rows, minlength=len(self.table)) > 0

    @cached_property
    def negative_rows(self) -> Ints:
        """The rows that the dataset itself calls negative."""
        return np.setdiff1d(np.flatnonzero(~self.is_listed), self.known_rows)

    @cached_property
    def amounts(self) -> Floats | None:
        return self.dataset.amounts(self.table)

    @cached_property
    def covariates(self) -> Covariates:
        known = np.bincount(self.known_rows, minlength=len(self.table)) > 0
        return Covariates.of(self.held_out, known, self.amounts, self.assessment.clusters if self.assessment else None)

    def has_check(self, code: str) -> bool:
        return any(check.code == code for check in self.checks)
