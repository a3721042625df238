"""Fit the weights in gpu_desktop/diagnostics/selection_bias.py, on tables with simulated labels.

python -m benchmarks.selection_weights DATA
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.accuracy_tables import TUNING, make_case, packaged_tables, read_tables
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.diagnostics.selection_bias import evidence, gather_signs
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet

FALSE_ALARM_COST = 2.5
# Whether steered, the share known, how loose the steering is, the most rows, and seeds that no benchmark reports.
SIMULATIONS = (
    (False, 0.3, 0, 3000, range(10, 14)),
    (False, 0.6, 0, 3000, (20, 21)),
    (False, 0.12, 0, 3000, (22,)),
    (False, 0.05, 0, 20_000, (25,)),
    (False, 0.4, 0, 20_000, (26,)),
    (True, 0.3, 1 / 3, 3000, range(10, 16)),
    (True, 0.15, 1 / 3, 3000, (23,)),
    (True, 0.55, 1 / 3, 3000, (24,)),
    (True, 0.05, 1 / 3, 20_000, (27,)),
    (True, 0.2, 1.5, 20_000, (28, 29)),
)


def simulated_cases(data):
    for name, table in (read_tables(data) | packaged_tables(TUNING)).items():
        for steered, share, looseness, rows, seeds in SIMULATIONS:
            yield from (make_case(name, table, steered, seed, rows, share, looseness) for seed in seeds)


def signs_of(case):
    training = TrainingSet.of(frame_records(case.frame, frame_specs(case.frame)), case.known)
    return gather_signs(training, 0, UNWATCHED)[1]


def lesson(case, signs):
    """Return the evidence on each suspect and, last, on none; which of them is right; and how much the case counts."""
    names = [case.frame.columns[sign.variable] for sign in signs]
    rows = evidence(signs)
    answer = names.index(case.steering) if case.steering in names else -1
    return np.vstack([rows, np.zeros(rows.shape[1])]), answer, 1 if case.steering else FALSE_ALARM_COST


def fit_weights(lessons):
    def loss(weights):
        errors = (cost * (logsumexp(rows @ weights) - rows[answer] @ weights) for rows, answer, cost in lessons)
        return sum(errors) + 0.002 * weights @ weights

    return minimize(loss, np.zeros(lessons[0][0].shape[1])).x


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    lessons = [lesson(case, signs) for case in simulated_cases(parser.parse_args().data) if (signs := signs_of(case))]
    print(f"From {len(lessons)} cases: {fit_weights(lessons).round(2).tolist()}")


if __name__ == "__main__":
    main()
