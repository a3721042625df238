"""Positive tree-augmented naive Bayes: PNB and APNB, with each column allowed to depend on one other."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.coded_rows import CodedRows, Limits
from gpu_desktop.engines.pnb import APNB, PNB, PositiveBayes, state_log_ratios
from gpu_desktop.engines.positive_bayes import class_tables
from gpu_desktop.features.codes import one_hot


def pair_counts(codes, cardinalities, progress):
    counts = np.zeros((sum(cardinalities),) * 2)
    for rows in blocks(len(codes), 4000):
        progress.check()
        indicators = one_hot(codes[rows], cardinalities)
        counts += indicators.T @ indicators
    return counts


class TreeAugmented(PositiveBayes):
    limits = Limits(rows=50_000, variables=150, states=1200)

    def tables(self, rows: CodedRows, progress: Progress) -> tuple[Ints, list[Floats]]:
        share, sizes, starts = self.share(), rows.coder.cardinalities, rows.coder.starts

        def by_pair(cells: Floats) -> Floats:
            return np.add.reduceat(np.add.reduceat(cells, starts, axis=0), starts, axis=1)

        def pair_total(cells: Floats) -> Floats:
            return by_pair(cells).repeat(sizes, axis=0).repeat(sizes, axis=1)

        def given_row_state(joint: Floats) -> Floats:
            return joint / np.add.reduceat(joint, starts, axis=1).repeat(sizes, axis=1)

        def information(joint: Floats) -> Floats:
            column_state = np.add.reduceat(joint, starts, axis=0).repeat(sizes, axis=0)
            return by_pair(joint * np.log(given_row_state(joint) / column_state))

        known, unlabeled, negative = (
            pair_counts(codes, sizes, progress) for codes in (rows.known, rows.unlabeled, rows.negative)
        )
        in_positives, in_negatives = class_tables(known, unlabeled, negative, share, pair_total)
        w = share.mean * information(in_positives) + (1 - share.mean) * information(in_negatives)
        parents = breadth_first_order(minimum_spanning_tree(-1 - w), 0, directed=False)[1].clip(min=-1)

        ratios = np.log(given_row_state(in_positives) / given_row_state(in_negatives))
        states = [slice(start, start + size) for start, size in zip(starts, sizes, strict=True)]
        return parents, [
            state_log_ratios(rows, child, share) if parent < 0 else ratios[states[parent], states[child]].copy()
            for child, parent in enumerate(parents)
        ]


class PTAN(TreeAugmented, PNB):
    title = "Positive tree-augmented Bayes"
    summary = (
        "Like positive naive Bayes, but lets each column depend on one other, so that related columns are not "
        "counted twice. Needs more known positives."
    )


class APTAN(TreeAugmented, APNB):
    title = "Averaged positive tree-augmented Bayes"
    summary = "Lets each column depend on one other, and averages over a range of likely shares of positives."
