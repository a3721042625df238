import numpy as np
import pytest
from scipy import sparse
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from gpu_desktop.engines.classifiers import CLASSIFIERS, fit_classifier

# Neither of the last two takes weights, and the first of them takes no sparse matrix.
CHOICES = [*CLASSIFIERS, LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5), KNeighborsClassifier(15)]


@pytest.mark.parametrize("choice", CHOICES, ids=str)
def test_finds_the_signal_in_a_wide_sparse_matrix(choice):
    random = np.random.default_rng(0)
    positive = random.random(300) < 0.5
    cells = (random.random((300, 400)) < 0.005).astype(np.float32)
    cells[:, -5:] = random.random((300, 5)) < np.where(positive, 0.9, 0.1)[:, None]
    matrix = sparse.csr_matrix(cells)
    scores = fit_classifier(choice, matrix[:200], positive[:200], 0).score(matrix[200:])
    assert np.isfinite(scores).all()
    assert ((scores > 0) == positive[200:]).mean() > 0.75


@pytest.mark.parametrize("choice", CHOICES, ids=str)
def test_weights_decide_between_clashing_labels(choice):
    values = np.tile(np.linspace(-1, 1, 60, dtype=np.float32), 2)
    positive = np.arange(120) < 60
    weights = np.where(positive == (values > 0), 1.0, 0.02)
    fitted = fit_classifier(choice, values[:, None], positive, 0, weights)
    low, high = fitted.score(np.array([[-0.7], [0.7]], dtype=np.float32))
    assert low < 0 < high


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_classifier_for_counts_copes_with_negative_numbers(form):
    values = np.linspace(-1, 1, 60, dtype=np.float32)[:, None]
    fitted = fit_classifier(MultinomialNB(), form(values), values[:, 0] < 0, 0)
    np.testing.assert_array_equal(fitted.score(form(values)) > 0, values[:, 0] < 0)
