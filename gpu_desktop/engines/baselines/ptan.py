"""Positive tree-augmented naive Bayes: PNB and APNB, with each column allowed to depend on one other."""

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.densities.counts import block_sums, pair_counts, state_starts
from gpu_desktop.densities.trees import maximum_spanning_tree
from gpu_desktop.engines.baselines.pnb import APNB, PNB, PositiveBayes, state_log_ratios
from gpu_desktop.engines.baselines.positive_bayes import class_tables
from gpu_desktop.engines.coded_rows import CodedRows, Limits


class TreeAugmented(PositiveBayes):
    """Estimates the tables of all pairs of variables at once, as the blocks of one matrix."""

    limits = Limits(rows=30_000, variables=150, states=1000)

    def tables(self, rows: CodedRows, progress: Progress) -> tuple[Ints, list[Floats]]:
        share, sizes = self.share(), rows.coder.cardinalities
        starts = state_starts(sizes)

        def pair_total(cells: Floats) -> Floats:
            return block_sums(cells, sizes).repeat(sizes, axis=0).repeat(sizes, axis=1)

        def given_row_state(joint: Floats) -> Floats:
            return joint / np.add.reduceat(joint, starts, axis=1).repeat(sizes, axis=1)

        def information(joint: Floats) -> Floats:
            column_state = np.add.reduceat(joint, starts, axis=0).repeat(sizes, axis=0)
            return block_sums(joint * np.log(given_row_state(joint) / column_state), sizes)

        known, unlabeled, negative = (
            pair_counts(codes, sizes) for codes in progress.over((rows.known, rows.unlabeled, rows.negative))
        )
        in_positives, in_negatives = class_tables(known, unlabeled, negative, share, pair_total)
        given_class = share.mean * information(in_positives) + (1 - share.mean) * information(in_negatives)
        parents = maximum_spanning_tree(given_class)

        ratios = np.log(given_row_state(in_positives) / given_row_state(in_negatives))
        states = [slice(start, start + size) for start, size in zip(starts, sizes, strict=True)]
        return parents, [
            state_log_ratios(rows, share)[child] if parent < 0 else ratios[states[parent], states[child]].copy()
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
