"""Ridge regression on a few sparse rows, solved in the dual, where leave-one-out scores come at no extra cost."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, lapack

from gpu_desktop.base.arrays import Floats, Ints, Mask

_PENALTY = 1.5
_OTHERS_TO_POSITIVES = 2  # in total weight
_MOST_DENSE = 1500


@dataclass(frozen=True, eq=False)
class Ridge:
    coefficients: Floats
    intercept: float
    held_out: Floats  # each training row's score as if it had been left out, with its group

    def __call__(self, matrix: sparse.csr_matrix) -> Floats:
        return (matrix @ self.coefficients).astype(np.float64) + self.intercept


def fit_ridge(matrix: sparse.csr_matrix, positive: Mask, weights: Floats, groups: Ints | None = None) -> Ridge:
    """Fit 1 to the positives and 0 to the others, whose `weights` say only how they compare with each other."""
    weights = np.where(positive, 1, weights * _OTHERS_TO_POSITIVES * positive.sum() / weights[~positive].sum())
    gram = _gram(matrix)
    gram += 1  # a constant column, for the intercept
    gram[np.diag_indices(len(gram))] += _PENALTY / weights
    root = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    inverse_root = lapack.strtri(root, lower=True, overwrite_c=True)[0]
    dual = inverse_root.T @ (inverse_root @ positive.astype(np.float32))
    held_out = positive - dual / np.einsum("ij,ij->j", inverse_root, inverse_root)
    if groups is not None:
        distinct, sizes = np.unique(groups, return_counts=True)
        for group in distinct[sizes > 1]:
            rows = np.flatnonzero(groups == group)
            block = inverse_root[:, rows].astype(np.float64)
            held_out[rows] = positive[rows] - np.linalg.solve(block.T @ block, dual[rows])
    return Ridge(matrix.T @ dual, float(dual.sum()), held_out.astype(np.float64))


def _gram(matrix: sparse.csr_matrix) -> Floats:
    """Common columns are multiplied as dense ones, which is many times as quick."""
    filled = np.bincount(matrix.indices, minlength=matrix.shape[1])
    common = np.argsort(-filled, kind="stable")[: min(_MOST_DENSE, (filled > matrix.shape[0] / 50).sum())]
    filled[common] = 0
    dense, rare = matrix[:, common].toarray(), matrix[:, np.flatnonzero(filled)]
    return (dense @ dense.T + (rare @ rare.T).toarray()).astype(np.float32, copy=False)
