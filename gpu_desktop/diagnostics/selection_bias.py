"""Finding a variable that decided which positives became known, rather than which rows are positive.

Among rows that the other variables call clearly positive, the share that is known should be the same in every state
of a variable. Where it is not, either the variable is needed to tell positives from look-alikes, or it steered the
search. No table can prove which, so the signs are weighed as they turned out on tables with simulated labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gpu_desktop.base.arrays import Floats
from gpu_desktop.diagnostics.selection_signs import Signs

# For the columns of `evidence`, as fitted by benchmarks/steering_weights.py.
_WEIGHTS = np.array([-1.46, 2.51, -0.93, -0.94, -3.28, 4.91, 8.58, -6.37])
_WORTH_ASKING = 0.6
# A variable that holds all there is to learn must be kept, however it came by that.
_OTHERS_TELL = (1.5, 3.0)
# If the columns say exactly which rows are known, trait and search could swap places, and a wrong guess ruins the list.
_CLEAR_CUT = (0.15, 0.3)


@dataclass(frozen=True)
class LabelBias:
    variable: int
    states: tuple[int, ...]  # these hold rows that look positive, yet few known positives or none
    belief: float  # that this variable steered the labels; rival explanations split at most 1 between them
    share: float  # the part of a blend that may act on that belief


def weigh_suspects(signs: Sequence[Signs]) -> list[LabelBias]:
    """Return every suspect, likeliest first."""
    if not signs:
        return []
    odds = np.append(evidence(signs) @ _WEIGHTS, 0)  # the last is for no steering
    beliefs = (softmax(odds)[:-1] * np.interp([sign.separation for sign in signs], _OTHERS_TELL, (0, 1))).tolist()
    suspects = [
        LabelBias(sign.variable, sign.states, belief, belief * float(np.interp(sign.unexplained, _CLEAR_CUT, (0, 1))))
        for sign, belief in zip(signs, beliefs, strict=True)
    ]
    return sorted(suspects, key=lambda suspect: -suspect.belief)


def find_label_bias(signs: Sequence[Signs]) -> LabelBias | None:
    """Return the likeliest suspect, if steering is likely enough to ask the user about."""
    suspects = weigh_suspects(signs)
    return suspects[0] if sum(suspect.belief for suspect in suspects) >= _WORTH_ASKING else None


def evidence(signs: Sequence[Signs]) -> Floats:
    """Return a row for each suspect. Its gain counts against its best rival's, and against the size of the sample."""
    gains = np.log1p(np.maximum([sign.gain for sign in signs], 0))
    return np.array(
        [
            (
                *(1, gains[at], np.delete(gains, at).max(initial=0), np.log(sign.known)),
                *(sign.implied_share, sign.corner_peak, sign.peak_lift, sign.auc_lift),
            )
            for at, sign in enumerate(signs)
        ]
    )
