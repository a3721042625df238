"""What a user would otherwise run. Each peer scores the rows that it learns from without having seen their labels."""

import warnings

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from benchmarks.labelling import rank_matrix


def logistic(frame, known, seed):
    """Balanced logistic regression on ranks."""
    return _cross_fitted(LogisticRegression(C=0.1, class_weight="balanced", max_iter=500), frame, known, seed)


def bagging(frame, known, seed):
    """pulearn's bagging of 100 trees."""
    from pulearn import BaggingPuClassifier

    draws = int(min(known.sum(), (~known).sum() // 2))
    estimator = BaggingPuClassifier(DecisionTreeClassifier(), n_estimators=100, max_samples=draws, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns that known rows, being in every bag, have no score
        return np.nan_to_num(estimator.fit(rank_matrix(frame), known.astype(int)).oob_decision_function_[:, 1])


def true_labels(frame, truth, seed):
    """No peer but a ceiling: logistic regression and a forest that are given the true classes."""
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(100, min_samples_leaf=5, oob_score=True, random_state=seed)
    votes = forest.fit(rank_matrix(frame), truth).oob_decision_function_[:, 1]
    return votes + _cross_fitted(LogisticRegression(C=0.1, max_iter=500), frame, truth, seed)


def balanced_forest(frame, known, others, seed):
    """Score the rows `others` by 200 full trees, each on a bootstrap of the known rows and as many of the rest."""
    matrix, targets = np.split(pd.get_dummies(pd.concat([frame, others])).to_numpy(dtype=np.float32), [len(frame)])
    random, votes = np.random.default_rng(seed), np.zeros(len(others))
    for _ in range(200):
        bag = np.concatenate([random.choice(np.flatnonzero(side), known.sum()) for side in (known, ~known)])
        tree = DecisionTreeClassifier(max_features="sqrt", random_state=int(random.integers(2**31)))
        votes += tree.fit(matrix[bag], known[bag]).predict_proba(targets)[:, 1]
    return votes


def _cross_fitted(estimator, frame, labels, seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    return cross_val_predict(estimator, rank_matrix(frame), labels, cv=folds, method="predict_proba")[:, 1]
