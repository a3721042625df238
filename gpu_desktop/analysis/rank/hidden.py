"""The share of hidden positives, with a range opened as far as the checks undermine what the estimate assumes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.diagnostics.checks import signal
from gpu_desktop.engines.baselines.pnb import PNB
from gpu_desktop.estimates.hidden_share import HiddenShare, estimate_hidden_share
from gpu_desktop.features.training import TrainingSet

_SAMPLE_KNOWN, _SAMPLE_OTHERS = 2000, 20_000
_FADING = (0.4, 1.0)


def hidden_share(
    training: TrainingSet, scores: Floats, checks: Sequence[Check], seed: int, progress: Progress
) -> HiddenShare:
    """`training` must be without review decisions: rows confirmed there are no random sample of the positives."""
    share = _estimate(training, scores, seed)
    # The range opens by degrees as the signal fades into luck, until nothing can be told.
    trust = float(np.interp(signal(scores[training.known], scores[training.unlabeled]), _FADING, (0, 1)))
    share = replace(share, low=trust * share.low, high=1 - trust * (1 - share.high))
    suspects = {check.column for check in checks if check.code in ("biased-labels", "leak")}
    if not suspects:
        return share
    others = [position for position, name in enumerate(training.records.names) if name not in suspects]
    if not others:
        return replace(share, low=0.0, high=1.0)
    # Positives outside the searched corner go uncounted. A quick model that cannot see the corner counts them.
    blind = training.select(others).take(training.sample_rows(_SAMPLE_KNOWN, _SAMPLE_OTHERS, seed))
    blind_scores = PNB(random_state=seed).fit_training(replace(blind, groups=None), progress).held_out_.scores
    without = _estimate(blind, blind_scores, seed)
    return replace(share, low=min(share.low, without.low), high=max(min(1.5 * share.high, 1.0), without.high))


def _estimate(training: TrainingSet, scores: Floats, seed: int) -> HiddenShare:
    return estimate_hidden_share(scores[training.known], scores[training.unlabeled], seed)
