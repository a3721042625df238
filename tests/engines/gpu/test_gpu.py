from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines import positive_density
from gpu_desktop.engines.classifiers import CLASSIFIERS
from gpu_desktop.engines.gpu import svm_tuning
from gpu_desktop.engines.gpu.engine import BINNING, NEGATIVES, SECOND_STAGE, STRUCTURE_SCORE, GpuNetwork, GpuTrees
from gpu_desktop.engines.gpu.joint_em import joint_em_rounds
from gpu_desktop.engines.gpu.negatives import Evidence, select_negatives
from gpu_desktop.engines.positive_density import DensityLearner
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.measures import auc
from tests.synthetic import planted_table


def training_set(frame, known):
    return TrainingSet.of(frame_records(frame, frame_specs(frame)), known)


FRAME, KNOWN, TRUTH = planted_table(300, known_share=0.5)
TRAINING = training_set(FRAME, KNOWN)


def hidden_auc(model):
    scores = model.score(TRAINING.records)
    return auc(scores[TRUTH & ~KNOWN], scores[~TRUTH])


@cache
def evidence(family="network"):
    return Evidence(TRAINING, DensityLearner(family).learn(TRAINING, 0), 0, UNWATCHED)


OWN_STAGES = [stage for stage in SECOND_STAGE.options if stage not in CLASSIFIERS]


@pytest.mark.parametrize(
    ("engine", "negatives", "stage"),
    [
        *product([GpuNetwork], NEGATIVES.options, [*OWN_STAGES, "logistic"]),
        *product([GpuNetwork], ["lowest"], ["linear-svm", "forest", "boosting"]),
        (GpuTrees, "growth", "joint-em"),
    ],
)
def test_each_combination_ranks_hidden_positives_high(engine, negatives, stage):
    assert hidden_auc(engine(negatives=negatives, second_stage=stage).learn(TRAINING, 0, UNWATCHED)) > 0.75


@pytest.mark.parametrize(("score", "binning"), list(product(STRUCTURE_SCORE.options, BINNING.options)))
def test_every_density_ranks_hidden_positives_high(score, binning):
    engine = GpuNetwork(structure_score=score, binning=binning, second_stage="logistic")
    assert hidden_auc(engine.learn(TRAINING, 0, UNWATCHED)) > 0.9


@pytest.mark.parametrize(("negatives", "stage"), list(product(NEGATIVES.options, [*OWN_STAGES, "logistic"])))
@pytest.mark.parametrize("rows", [FRAME[:4], FRAME.iloc[[0] * 4]], ids=["different", "alike"])
def test_the_smallest_fold_is_enough(negatives, stage, rows):
    training = training_set(rows, np.array([True, True, False, False]))
    model = GpuNetwork(negatives=negatives, second_stage=stage).learn(training, 0, UNWATCHED)
    assert np.isfinite(model.score(TRAINING.records)).all()


def test_any_classifier_can_be_the_second_stage():
    classifier = KNeighborsClassifier(9)
    assert hidden_auc(GpuNetwork(second_stage=classifier).learn(TRAINING, 0, UNWATCHED)) > 0.9
    assert not hasattr(classifier, "classes_")


def test_lowest_takes_as_many_least_likely_rows_as_there_are_positives():
    negatives = select_negatives("lowest", evidence(), 0.05).negatives
    others = np.setdiff1d(np.flatnonzero(~KNOWN), negatives)
    assert len(negatives) == KNOWN.sum()
    assert evidence().likelihoods[negatives].max() <= evidence().likelihoods[others].min()


def test_a_higher_threshold_takes_more_negatives_and_few_hidden_positives():
    few, many = (select_negatives("threshold", evidence(), tail).negatives for tail in (0.05, 0.4))
    assert set(few) < set(many)
    assert TRUTH[few].sum() < 0.2 * (TRUTH & ~KNOWN).sum()


def test_growth_moves_likely_positives_and_leaves_the_rest_as_negatives():
    selection = select_negatives("growth", evidence(), 0.05)
    assert sorted([*selection.grown, *selection.negatives]) == list(np.flatnonzero(~KNOWN))
    assert TRUTH[selection.grown].mean() > 3 * TRUTH[selection.negatives].mean()


@pytest.mark.parametrize("family", ["network", "trees"])
def test_the_objective_of_joint_em_never_falls(family):
    rounds = list(joint_em_rounds(evidence(family), select_negatives("lowest", evidence(family), 0.05)))
    assert len(rounds) > 2
    assert np.diff([model.objective for model in rounds]).min() > -1e-9
    assert rounds[-1].prior == pytest.approx(TRUTH.mean(), abs=0.15)


@pytest.mark.parametrize("stage", ["svm", "weighted", "joint-em"])
def test_confirmed_negatives_push_their_like_down(stage):
    alike = (TRUTH & (FRAME["shape"] == "flat")).to_numpy()
    plain = replace(TRAINING, known=KNOWN & ~alike)
    told = replace(plain, negative=alike & KNOWN)

    def standing(training):
        scores = GpuNetwork(second_stage=stage).learn(training, 0, UNWATCHED).score(TRAINING.records)
        return auc(scores[alike & ~KNOWN], scores[~alike])

    assert standing(told) < standing(plain)


def test_scores_keep_their_scale_when_c_is_tiny(monkeypatch):
    def scores(cost):
        monkeypatch.setattr(svm_tuning.SvmProblem, "tune", lambda self: (0.001, cost))
        return GpuNetwork().learn(TRAINING, 0, UNWATCHED).score(TRAINING.records)

    assert np.abs(scores(0.001) - scores(10)).mean() < 0.2


def test_the_view_shows_held_out_likelihoods_and_the_cut():
    engine = GpuNetwork(second_stage="logistic", random_state=0).fit_training(TRAINING)
    view = engine.density_view()
    assert [variable.name for variable in view.variables] == list(FRAME.columns)
    assert (view.unlabeled_likelihoods < view.cut).sum() < KNOWN.sum() <= (view.unlabeled_likelihoods <= view.cut).sum()
    assert view.known_likelihoods.mean() < engine.model_.density.score(TRAINING.records)[KNOWN].mean()
    assert auc(view.known_likelihoods, view.unlabeled_likelihoods[TRUTH[~KNOWN]]) == pytest.approx(0.5, abs=0.12)


def test_an_arc_to_a_copy_is_as_strong_as_the_column_is_uncertain():
    coin = np.array(["heads", "tails"] * 40)
    engine = GpuNetwork(second_stage="logistic", random_state=0)
    engine.fit(pd.DataFrame({"coin": coin, "copy": coin}), np.arange(80) < 40)
    (arc,) = engine.density_view().components[0].arcs
    assert arc.strength == pytest.approx(np.log(2))


def test_expert_arcs_hold_in_every_fold():
    frame = FRAME.assign(tint=FRAME["colour"])
    forbidden = (("colour", "tint"), ("tint", "colour"), ("gone", "size"))
    training = replace(training_set(frame, KNOWN), forbidden_arcs=forbidden, required_arcs=(("shape", "noise"),))
    engine = GpuNetwork(second_stage="logistic", random_state=0).fit_training(training)
    for model in (engine.model_, *engine.held_out_.models):
        arcs = set(model.density.mixture.networks[0].arcs)
        assert (2, 3) in arcs
        assert not {(0, 4), (4, 0)} & arcs
    assert any('"gone"' in sentence for sentence in engine.describe())
    with pytest.raises(InputError, match="circle"):
        engine.fit_training(replace(training, required_arcs=(("shape", "noise"), ("noise", "shape"))))


def test_a_wide_table_is_screened_but_keeps_required_nodes(monkeypatch):
    monkeypatch.setattr(positive_density, "MOST_VARIABLES", 6)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(FRAME), 30))).add_prefix("n")
    training = replace(training_set(noise.join(FRAME), KNOWN), required_arcs=(("n3", "n4"),))
    model = GpuNetwork(second_stage="logistic").learn(training, 0, UNWATCHED)
    assert {"colour", "size", "n3", "n4"} <= {variable.name for variable in model.density.coder.variables}
    assert any("Of 34 columns" in note for note in model.notes)
    scores = model.score(training.records)
    assert auc(scores[TRUTH & ~KNOWN], scores[~TRUTH]) > 0.9


def test_a_long_table_is_sampled_and_says_so():
    frame, known, truth = planted_table(13_000, known_share=0.02)
    training = training_set(frame, known)
    model = GpuNetwork(second_stage="logistic").learn(training, 0, UNWATCHED)
    assert "10,000 of the" in model.notes[0]
    scores = model.score(training.records)
    assert auc(scores[truth], scores[~truth]) > 0.9
