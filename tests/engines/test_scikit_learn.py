import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.registry import ENGINES
from tests.synthetic import planted_table

NO_CLASS_NAMES = "The labels are not two classes of any name: 1 is a known positive, and 0 is a row without a label."
NOT_FOR_PU_LEARNING = {
    "check_classifiers_classes": f"It passes words, and -1 and 1. {NO_CLASS_NAMES}",
    "check_classifier_data_not_an_array": f"It passes 1 and 2. {NO_CLASS_NAMES}",
    "check_estimators_dtypes": f"It passes 1 and 2. {NO_CLASS_NAMES}",
}
QUICK = {"pu-bagging": {"rounds": 5}, "gpu-bn": {"second_stage": "logistic"}, "gpu-mt": {"second_stage": "joint-em"}}


@pytest.mark.parametrize("name", ENGINES)
def test_passes_check_estimator(name, monkeypatch):
    engine = make_engine(name, **QUICK.get(name, {}))

    def final_model_only(self, training):
        self.model_ = self.learn(training, self._seed(), UNWATCHED)

    if name != "pnb":  # no check reads the held-out scores, which take five sixths of a fit
        monkeypatch.setattr(type(engine), "fit_training", final_model_only)
    check_estimator(engine, expected_failed_checks=NOT_FOR_PU_LEARNING, on_skip=None)


def test_labels_go_by_either_name_and_columns_keep_theirs():
    frame, known, _ = planted_table(rows=100)
    by_y, by_s = (make_engine("pnb", random_state=0).fit(frame, **{name: known}) for name in "ys")
    np.testing.assert_array_equal(by_y.decision_function(frame), by_s.decision_function(frame))
    assert list(by_y.feature_names_in_) == list(frame.columns)
    assert not hasattr(by_y.fit(frame.to_numpy(), known), "feature_names_in_")
    with pytest.raises(ValueError, match="once"):
        by_y.fit(frame, known, s=known)
