"""How well two reviewers agreed, before any conflict was settled."""

from collections import Counter
from dataclasses import dataclass

from gpu_desktop.base.errors import counted
from gpu_desktop.review.log import Review


@dataclass(frozen=True)
class Agreement:
    records: int  # that both marked
    agreed: int
    kappa: float | None  # Cohen's, over all three marks; None if both gave only one and the same mark

    @property
    def text(self) -> str:
        kappa = "" if self.kappa is None else f"; Cohen's kappa {self.kappa:.2f}"
        share = f"{self.agreed / self.records:.0%}{kappa}"
        return f"Of {counted(self.records, 'record')} marked twice, the marks agree on {self.agreed:,} ({share})."


def agreement(review: Review) -> Agreement | None:
    """A colleague who has sent a record twice counts with the later mark."""
    latest = {(each.decision.record, each.decision.reviewer): each for each in review.second_opinions}
    pairs = [(each.first_mark, each.decision.mark) for each in latest.values()]
    if not pairs:
        return None
    agreed = sum(first is second for first, second in pairs)
    firsts, seconds = (Counter(marks) for marks in zip(*pairs, strict=True))
    by_chance = sum(count * seconds[mark] for mark, count in firsts.items()) / len(pairs)
    return Agreement(
        len(pairs), agreed, (agreed - by_chance) / (len(pairs) - by_chance) if by_chance < len(pairs) else None
    )
