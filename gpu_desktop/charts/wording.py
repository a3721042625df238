"""Words that the window and the report share."""

from gpu_desktop.review.log import Decision

STRUCTURE_TITLE = "How the columns go together among known positives"
NOT_CAUSES = "Arrows are not causes: they only show which columns tell about each other."
STRUCTURE_HELP = (
    "Each box is a column. An arrow joins two columns when knowing one helps to guess the other among the known "
    f"positives; the thicker it is, the more it helps. {NOT_CAUSES} Many could be turned round and fit just as well."
)


def chance_text(chance: float) -> str:
    """Never round to certainty, which no estimate can claim."""
    return ">99%" if chance >= 0.995 else "<1%" if chance < 0.005 else f"{chance:.0%}"


def decision_text(decision: Decision | None) -> str:
    return " · ".join(filter(None, [(decision.mark or "").capitalize(), decision.note])) if decision else ""
