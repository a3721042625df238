"""The scikit-learn classifiers that engines offer by name, and one way to fit and to score any classifier.

No single call runs long as long as the caller keeps to MOST_ROWS: wide matrices lose their least telling columns, and
ensembles grow a few trees at a time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.base import clone
from sklearn.utils import InputTags, get_tags
from sklearn.utils.validation import has_fit_parameter

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.matrix import Matrix
from gpu_desktop.features.screening import telling_matrix_columns

CLASSIFIERS = {
    "logistic": "Logistic regression",
    "linear-svm": "Linear SVM",
    "forest": "Random forest",
    "boosting": "Gradient boosting",
}
_IN_A_SENTENCE = {
    "logistic": "logistic regression",
    "linear-svm": "a linear SVM",
    "forest": "a random forest",
    "boosting": "gradient boosting",
}
MOST_ROWS = 30_000
_MOST_CELLS = 8_000_000  # of a dense matrix; trees get half as many
_MOST_TREE_COLUMNS = 300
_MOST_ROWS_IN_A_TREE = 5000
_BINS = 63
_TREES = 100
_SUREST = 1e-4  # how near a probability may come to 0 or 1, so that its log-odds are finite


@dataclass(frozen=True, eq=False)
class FittedClassifier:
    estimator: Any
    columns: Ints | None  # those of the matrix that it learned from; None for all
    dense: bool
    unsigned: bool  # it takes no negative numbers

    def score(self, matrix: Matrix) -> Floats:
        """Return finite log-odds, or the margin if the classifier has one. Above 0, it calls a row positive."""
        matrix = _view(matrix, self.columns, self.dense, self.unsigned)
        if hasattr(self.estimator, "decision_function"):
            return np.asarray(self.estimator.decision_function(matrix), dtype=np.float64)
        if hasattr(self.estimator, "predict_proba"):
            chances = np.asarray(self.estimator.predict_proba(matrix)[:, 1], dtype=np.float64)
            return logit(_SUREST + (1 - 2 * _SUREST) * chances)
        return 2.0 * self.estimator.predict(matrix) - 1


def fit_classifier(
    choice: Any,
    matrix: Matrix,
    positive: Mask,
    seed: int,
    weights: Floats | None = None,
    progress: Progress = UNWATCHED,
) -> FittedClassifier:
    """Fit a classifier named in CLASSIFIERS, or a copy of any scikit-learn classifier."""
    progress.check()
    name = choice if isinstance(choice, str) else None
    estimator = _named(name, seed, len(positive)) if name else _seeded_copy(choice, seed)
    trees = name in ("forest", "boosting")
    takes = get_tags(estimator).input_tags if hasattr(estimator, "__sklearn_tags__") else InputTags()
    dense = trees or not (sparse.issparse(matrix) and takes.sparse)
    most = max(_MOST_CELLS // len(positive), 100)
    most = min(most // 2, _MOST_TREE_COLUMNS) if trees else most
    columns = telling_matrix_columns(matrix, positive, weights, most) if dense and matrix.shape[1] > most else None
    matrix, labels = _view(matrix, columns, dense, takes.positive_only), positive.astype(int)
    if name == "boosting":
        matrix = _coarsened(matrix)

    if weights is not None and not has_fit_parameter(estimator, "sample_weight"):
        rows = _draw_by_weight(positive, weights, seed)
        matrix, labels, weights = matrix[rows], labels[rows], None
    weighting = {} if weights is None else {"sample_weight": weights}
    if trees:
        step = _trees_at_once(name == "forest", *matrix.shape)
        for grown in range(step, _TREES + step, step):
            progress.check()
            estimator.set_params(**{"n_estimators" if name == "forest" else "max_iter": min(grown, _TREES)})
            estimator.fit(matrix, labels, **weighting)
    else:
        estimator.fit(matrix, labels, **weighting)
    return FittedClassifier(estimator, columns, dense, takes.positive_only)


def classifier_name(choice: Any) -> str:
    """Name a classifier as it would stand in the middle of a sentence."""
    return _IN_A_SENTENCE[choice] if isinstance(choice, str) else type(choice).__name__


def _named(name: str, seed: int, rows: int) -> Any:
    # Imported here, as each costs start-up time that most runs need not spend.
    if name == "logistic":
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=500)
    if name == "linear-svm":
        from sklearn.svm import LinearSVC

        # The dual solver draws on one generator for the whole process, so threads would change its result.
        return LinearSVC(C=0.25, dual=False, tol=1e-3, random_state=seed)
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

    if name == "forest":
        return RandomForestClassifier(
            min_samples_leaf=int(np.clip(rows // 100, 1, 5)),
            max_samples=_MOST_ROWS_IN_A_TREE if rows > _MOST_ROWS_IN_A_TREE else None,
            warm_start=True,
            random_state=seed,
        )
    return HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_leaf_nodes=12,
        min_samples_leaf=int(np.clip(rows // 20, 1, 20)),
        l2_regularization=1.0,
        max_bins=_BINS,
        early_stopping=False,
        warm_start=True,
        random_state=seed,
    )


def _trees_at_once(forest: bool, rows: int, columns: int) -> int:
    """Return about a second's worth. A forest's tree searches the square root of the columns, a boosted one all."""
    if forest:
        return max(int(300_000 / (min(rows, _MOST_ROWS_IN_A_TREE) * np.sqrt(columns))), 1)
    return max(40_000_000 // (rows * columns), 1)


def _seeded_copy(classifier: Any, seed: int) -> Any:
    copy = clone(classifier)
    unseeded = [key for key, value in copy.get_params().items() if key.endswith("random_state") and value is None]
    return copy.set_params(**dict.fromkeys(unseeded, seed))


def _view(matrix: Any, columns: Ints | None, dense: bool, unsigned: bool) -> Matrix:
    if columns is not None:
        matrix = matrix[:, columns]
    if unsigned:  # each column becomes its part above zero and its part below
        parts = [(abs(matrix) + matrix) / 2, (abs(matrix) - matrix) / 2]
        matrix = sparse.hstack(parts, format="csr") if sparse.issparse(matrix) else np.hstack(parts)
    return matrix.toarray() if dense and sparse.issparse(matrix) else matrix


def _coarsened(matrix: Floats) -> Floats:
    """Move each value to the nearest of a few, as boosting is twenty times slower when it must bin weighted rows.

    It then splits halfway between those values, so rows to be scored need no such treatment.
    """
    coarse = np.array(matrix, order="F")
    for column in coarse.T:
        levels = np.unique(column)
        if len(levels) > _BINS:
            levels = levels[np.linspace(0, len(levels) - 1, _BINS).round().astype(int)]
            column[:] = levels[np.searchsorted((levels[:-1] + levels[1:]) / 2, column)]
    return coarse


def _draw_by_weight(positive: Mask, weights: Floats, seed: int) -> Ints:
    """Stand in for weights by repeating and dropping rows, always keeping each class's heaviest."""
    repeats = np.floor(weights / weights.mean() + np.random.default_rng(seed).random(len(weights))).astype(int)
    for side in (positive, ~positive):
        heaviest = np.argmax(np.where(side, weights, -1))
        repeats[heaviest] = max(repeats[heaviest], 1)
    return np.repeat(np.arange(len(weights)), repeats)
