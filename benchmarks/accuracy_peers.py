"""pulearn's estimators, each giving a score to every row of a table."""

import warnings

import numpy as np
import pandas as pd
import pulearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


def _bagging(matrix, labels, seed, **settings):
    bagging = pulearn.BaggingPuClassifier(DecisionTreeClassifier(), n_estimators=100, random_state=seed, **settings)
    return bagging.fit(matrix, labels).oob_decision_function_[:, 1]


def _fitted(estimator, matrix, labels):
    return estimator.fit(matrix, labels).predict_proba(matrix)[:, 1]


def _elkan_noto(classifier, matrix, labels, seed):
    for draw in range(seed, seed + 50_000, 1000):
        estimator = pulearn.ElkanotoPuClassifier(classifier, hold_out_ratio=0.2, random_state=draw)
        try:
            return _fitted(estimator, matrix, labels)
        except ValueError as error:
            if "No positive examples" not in str(error):  # an unlucky hold-out is drawn again, not held against it
                raise
    raise RuntimeError("No hold-out had a known positive.")


PEERS = {
    "bagging, 100 trees": lambda x, s, seed: _bagging(x, s, seed, max_samples=int(s.sum())),
    "Elkan-Noto, logistic": lambda x, s, seed: _elkan_noto(LogisticRegression(C=0.1, max_iter=300), x, s, seed),
    "Elkan-Noto, forest": lambda x, s, seed: _elkan_noto(
        RandomForestClassifier(50, min_samples_leaf=5, random_state=seed), x, s, seed
    ),
    "positive naive Bayes": lambda x, s, seed: _fitted(pulearn.PositiveNaiveBayesClassifier(), x, s),
    "weighted naive Bayes": lambda x, s, seed: _fitted(pulearn.WeightedNaiveBayesClassifier(), x, s),
    "nnPU": lambda x, s, seed: _fitted(pulearn.NNPUClassifier(0.3, max_iter=300, random_state=seed), x, s),
}


def peer_scores(frame, known, seed):
    """Return {estimator: scores}. Categories are one-hot encoded, and missing numbers filled with the median."""
    encoded = pd.get_dummies(frame, dtype=float)
    matrix = StandardScaler().fit_transform(encoded.fillna(encoded.median()))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # bagging warns that known rows, being in every bag, have no score
        return {name: np.nan_to_num(peer(matrix, known.astype(int), seed)) for name, peer in PEERS.items()}
