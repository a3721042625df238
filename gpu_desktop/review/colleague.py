"""Taking in a colleague's decisions without overwriting any of ours."""

from collections.abc import Iterable
from dataclasses import replace

from gpu_desktop.review.log import Action, Decision, Review, SecondOpinion


def merge_action(review: Review, theirs: Iterable[Decision], source: str, colleague: str) -> Action:
    """Return the one action that adds their decisions. `colleague` signs those that name no reviewer."""
    heard = {_signed(each.decision) for each in review.second_opinions}
    logged = {_signed(made) for action in review.in_force for made in action.decisions}
    signatures = {(record, reviewer, time) for record, _, reviewer, time in logged if time}
    decisions, opinions = [], []
    for made in Review().deciding(theirs).decisions.values():
        ours = review.decisions.get(made.record, Decision(made.record, None))
        if _signed(made) not in logged and (made.record, made.reviewer, made.time) in signatures:
            made = replace(made, reviewer="", time="")  # our own line of an export, with the mark typed over
        made = replace(made, reviewer=made.reviewer or colleague)
        is_known = _signed(made) in logged or _signed(made) in heard  # ours coming back, or theirs a second time
        if made.mark and ours.mark and not is_known:
            opinions.append(SecondOpinion(made, ours.mark))
        elif made.mark and not is_known:
            decisions.append(replace(made, note=_both(ours.note, made.note)))
        elif made.note not in ours.note and made not in (each.decision for each in review.second_opinions):
            decisions.append(replace(ours if ours.mark or is_known else made, note=_both(ours.note, made.note)))
    return Action(tuple(decisions), source=source, second_opinions=tuple(opinions))


def _signed(made: Decision) -> tuple[object, object, str, str]:
    return made.record, made.mark, made.reviewer, made.time


def _both(ours: str, theirs: str) -> str:
    return theirs if ours in theirs else ours if theirs in ours else f"{ours} | {theirs}"
