"""What a ranking job is asked, and what it answers: plain data, which a project file stores as it is."""

from __future__ import annotations

from dataclasses import dataclass, field

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.registry import DEFAULT_ENGINE
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.estimates.hidden_share import HiddenShare
from gpu_desktop.tables.table import Table


@dataclass(frozen=True)
class RunSettings:
    method: str = DEFAULT_ENGINE
    options: dict[str, SettingValue] = field(default_factory=dict)  # the engine's settings, where not its defaults
    seed: int = 0
    forbidden_arcs: tuple[tuple[str, str], ...] = ()  # (parent, child), by the names of the network's variables
    required_arcs: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Ranking:
    """The ranked list and all that was learned on the way. A *row* counts in `table`, a *position* in the list."""

    dataset: Dataset
    settings: RunSettings
    table: Table  # the dataset's table, plus any known positives from a second file
    features: tuple[str, ...]  # the columns that the method saw

    rows: Ints  # the unlabeled rows, best first
    scores: Floats  # held out, one for each of `rows`
    reasons: tuple[tuple[Reason, ...], ...]  # for the first positions, strongest first; `reasons.explain` gives others
    truth: Mask | None  # for each of `rows`, if there is a column of true classes
    truth_given: Mask | None

    known_rows: Ints  # as the dataset names them, without those confirmed in review
    known_scores: Floats  # held out
    confirmed_rows: Ints  # review decisions that this ranking learned from, and that are therefore off the list
    rejected_rows: Ints
    reviewed_scores: Floats  # held-out scores of those rows, in no order

    hidden: HiddenShare  # of the rows that were unlabeled before any review; see `outlook` for the rows left
    influences: tuple[Influence, ...]  # strongest first
    density: DensityView | None
    checks: tuple[Check, ...]
    description: tuple[str, ...]  # what the method did
    notes: tuple[str, ...]  # what was done with the data
    versions: dict[str, str]  # of this program and the libraries that computed it

    def has_check(self, code: str) -> bool:
        return any(check.code == code for check in self.checks)
