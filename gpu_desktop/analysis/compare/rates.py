"""What can be counted of a method's held-out scores, whatever the hidden share may be."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.compare.plan import Plan
from gpu_desktop.analysis.compare.result import Rates
from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.validation.measures import auc, recall_at


@dataclass(frozen=True, eq=False)
class Predictions:
    """What one method made of each row while it was held out."""

    scores: Floats
    called: Mask


def count_rates(plan: Plan, by_share: Mapping[float, Predictions], random_auc: float | None = None) -> Rates:
    def rates(predicted: Predictions, rows: Mask) -> list[float]:
        positives, listed = plan.positives & rows, plan.listed & rows
        area = auc(predicted.scores[positives], predicted.scores[listed])
        called = predicted.called
        return [called[positives].mean(), called[listed].mean(), area, (positives & listed).sum() / listed.sum()]

    parts = [*plan.measured_folds, plan.positives | plan.listed]
    table = np.array([[rates(by_share[share], rows) for rows in parts] for share in plan.shares])
    scores = by_share[plan.curve_share].scores
    recovered = recall_at(scores[plan.positives], scores[plan.listed], plan.top_k / plan.list_length)
    area = auc(scores[plan.positives], scores[plan.listed & ~plan.positives])
    return Rates(table[:, :-1], table[:, -1], recovered, area, random_auc)
