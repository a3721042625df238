"""An assessment in words, for the verdict, the report and the comparison."""

from collections.abc import Iterable

from gpu_desktop.validation.assessment import TOP_SHARES, Assessment
from gpu_desktop.validation.blocks import Blocks

_NOTICEABLE = 0.02  # in AUC
_UNUSABLE = {
    "time": "Rows could not be held out by time: that takes two known positives and two unlabeled rows on each side "
    "of some date.",
    "space": "Rows could not be held out by place: the known positives or the other rows share too few places.",
}


def assessment_sentences(assessment: Assessment) -> list[str]:
    """Say how rows were held out by place or time, and what came of it; nothing for a table with neither."""
    sentences = [_UNUSABLE[axis] for axis in assessment.unusable]
    if assessment.random_auc is None:
        return sentences
    return [
        contrast_sentence(assessment.scheme, assessment.auc, assessment.random_auc),
        capture_sentence(assessment.captured, "the area" if assessment.on_grid else "the unlabeled rows"),
        *sentences,
    ]


def capture_sentence(captured: Iterable[float], whole: str, found: str = "known positives") -> str:
    """The geologist's yardstick: points of the prediction-rate curve."""
    shares, tops = (_in_words([f"{share:.0%}" for share in each]) for each in (captured, TOP_SHARES))
    return f"The top {tops} of {whole} hold {shares} of the held-out {found}."


def contrast_sentence(scheme: str, auc: float, random_auc: float, subject: str = "the model") -> str:
    tested = "on later rows than it learned from" if scheme == "time" else "away from where it learned"
    contrast = "would have flattered it with" if random_auc - auc >= _NOTICEABLE else "gives"
    found = f"Tested {tested}, {subject} has an AUC of {auc:.2f} (0.5 is chance)"
    return f"{found}; a random split {contrast} {random_auc:.2f}."


def scheme_sentences(scheme: str, blocks: Blocks | None) -> list[str]:
    """Say how the rows were split, unless it was at random."""
    if blocks is not None:
        unit, scale = (" km", blocks.metres / 1000) if blocks.metres else (" map units", 1)
        size, gap = (f"{float(f'{length * scale:.2g}'):,.10g}{unit}" for length in (blocks.size, blocks.gap))
        return [f"Rows were held out in {len(blocks.boxes):,} blocks {size} wide, with a gap of {gap} around them."]
    if scheme == "time":
        return [
            "Each period was scored by a model of the rows before it. The first period, and any rows without a "
            "time, were scored by a model of the later rows, and are left out of the test."
        ]
    return ["The rows of each group were held out together."] if scheme == "group" else []


def _in_words(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}"
