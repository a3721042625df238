"""Finding a variable that decided which positives became known, rather than which rows are positive.

Among rows that the other variables call clearly positive, the share that is known should be the same in every state
of a variable. Where it is not, either the variable is needed to tell positives from look-alikes, or it guided the
search. No table can prove which, so the signs are weighed as they turned out on tables with simulated labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.parallel import map_tasks
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.selection_signs import SelectionTest, Signs
from gpu_desktop.features.codes import Variable
from gpu_desktop.features.screening import Coder
from gpu_desktop.features.training import TrainingSet

FEWEST_TO_JUDGE = 8
_MOST_KNOWN, _MOST_OTHERS = 1000, 4000
_MOST_VARIABLES, _MOST_STATES, _BINS = 70, 400, 8
# For the columns of `evidence`, as fitted by benchmarks/selection_weights.py.
_WEIGHTS = np.array([-1.46, 2.51, -0.93, -0.94, -3.28, 4.91, 8.58, -6.37])
# A variable that holds all there is to learn must be kept, however it came by that.
_OTHERS_TELL = (1.5, 3.0)
# If the columns say exactly which rows are known, trait and search could swap places, and a wrong guess ruins the list.
_CLEAR_CUT = (0.15, 0.3)


@dataclass(frozen=True)
class SelectionBias:
    variable: Variable
    states: tuple[int, ...]  # these hold rows that look positive, yet few known positives or none
    belief: float  # that this variable guided the search; rival explanations split at most 1 between them
    share: float  # the part of a blend that may act on that belief
    corrected: float = 0.0  # the part that did


def find_selection_bias(training: TrainingSet, seed: int, progress: Progress) -> tuple[SelectionBias, ...]:
    """Return every suspect that the user has not called a real trait, likeliest first."""
    variables, signs = gather_signs(training, seed, progress)
    if not signs:
        return ()
    odds = np.append(evidence(signs) @ _WEIGHTS, 0)  # the last is for no bias
    beliefs = softmax(odds)[:-1] * np.interp([sign.separation for sign in signs], _OTHERS_TELL, (0, 1))
    shares = beliefs * np.interp([sign.unexplained for sign in signs], _CLEAR_CUT, (0, 1))
    suspects = [
        SelectionBias(variables[sign.variable], sign.states, belief, share)
        for sign, belief, share in zip(signs, beliefs.tolist(), shares.tolist(), strict=True)
        if variables[sign.variable].name == variables[sign.variable].column  # many positives lack any one word
        and variables[sign.variable].column not in training.traits
    ]
    return tuple(sorted(suspects, key=lambda suspect: -suspect.belief))


def gather_signs(training: TrainingSet, seed: int, progress: Progress) -> tuple[tuple[Variable, ...], list[Signs]]:
    if min(training.known.sum(), training.unlabeled.sum()) < FEWEST_TO_JUDGE:
        return (), []
    rows = training.sample_rows(_MOST_KNOWN, _MOST_OTHERS, seed)
    # Shuffled, as tied scores must not fall in the order of the labels.
    sample = training.take(np.random.default_rng(seed).permutation(rows[~training.negative[rows]]))
    coder = Coder.fit(sample, _MOST_VARIABLES, _MOST_STATES, _BINS, progress=progress.quiet())
    if len(coder.variables) < 2:
        return (), []
    codes = coder.transform(sample.records)
    test = SelectionTest(codes, coder.variables, sample.known, training.thinning(sample), progress.quiet())
    return coder.variables, map_tasks(test.signs_of, test.suspects(), progress)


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
