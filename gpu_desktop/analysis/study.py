"""All of a user's work on one table: what the window shows, a report tells and a project file keeps."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from gpu_desktop.analysis.browse.view import View
from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.revision import Revision
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.estimates.stopping import DEFAULT_TARGET
from gpu_desktop.review.log import Review


class Order(StrEnum):
    CHANCE = "chance"
    VALUE = "value"  # chance times amount


@dataclass(frozen=True, eq=False)
class Study:
    """Change it with `dataclasses.replace`. The review names rows of the ranking's table."""

    dataset: Dataset
    settings: RunSettings = field(default_factory=RunSettings)
    ranking: Ranking | None = None
    comparison: Comparison | None = None
    compared_dataset: Dataset | None = None  # what `comparison` was run on
    review: Review = field(default_factory=Review)
    revision: Revision | None = None  # what the list has learned from the review; `Stages.listing` keeps it in step
    frozen_at: int | None = None  # the order learns from no more than this many marks
    order: Order = Order.CHANCE  # without an Amount column, by chance in any case
    own_share: float | None = None  # the user's figure for the hidden share
    budget: int | None = None  # rows that the user can review; None until they say
    recall_target: float = DEFAULT_TARGET  # the share of the positives at which the review may stop
    view: View = field(default_factory=View)
    stop_reason: str = ""  # in the user's words, for the report
    saves: tuple[str, ...] = ()  # a token for each save that led here

    @property
    def ranking_is_stale(self) -> bool:
        return self.ranking is not None and (self.ranking.dataset, self.ranking.settings) != (
            self.dataset,
            self.settings,
        )

    @property
    def comparison_is_stale(self) -> bool:
        return self.comparison is not None and self.compared_dataset != self.dataset
