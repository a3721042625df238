from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from gpu_desktop import make_engine
from gpu_desktop.engines.auto.stacking import stack
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from tests.synthetic import planted_table


def fitted(name, frame, known):
    return make_engine(name, random_state=0).fit(frame, known.astype(int))


def training_of(frame, known):
    return TrainingSet.of(frame_records(frame, frame_specs(frame)), known)


def fitted_on(training, seed=0):
    return make_engine("auto", random_state=seed).fit_training(training)


def says(engine):
    return {part.name: part.say for part in engine.model_.parts}


def precision(engine, known, truth):
    return average_precision_score(truth[~known], engine.held_out_.scores[~known])


def test_a_column_that_guided_the_search_is_named_and_played_down():
    frame, _, truth = planted_table(rows=1200)
    known = truth & (frame.noise < -0.5).to_numpy()
    engine = fitted("auto", frame, known)
    assert list(engine.model_.plan.corrections) == [list(frame).index("noise")]
    assert 'part of "noise"' in " ".join(engine.describe())
    assert engine.model_.plan.usual >= 0.6

    as_trait = fitted_on(replace(training_of(frame, known), traits=("noise",)))
    assert as_trait.model_.plan.corrections == {}
    assert precision(engine, known, truth) > precision(as_trait, known, truth) + 0.03


def test_it_does_not_guess_which_of_two_exact_conditions_is_the_trait():
    frame = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (3000, 4)), columns=["trait", "place", "x", "y"])
    known = ((frame.trait == "a") & (frame.place == "a")).to_numpy()
    assert fitted("auto", frame, known).model_.plan.corrections == {}


@pytest.mark.parametrize("seed", range(3))
def test_a_real_trait_of_positives_is_kept(seed):
    frame, known, truth = planted_table(rows=800, seed=seed)
    engine = fitted("auto", frame, known)
    assert engine.model_.plan.usual > 0.5
    assert precision(engine, known, truth) > 0.93


def test_the_only_telling_column_is_kept_when_most_positives_are_known():
    frame, known, truth = planted_table(rows=1000, known_share=0.85)
    engine = fitted("auto", frame.drop(columns="colour"), known)
    assert engine.model_.plan.corrections == {}
    assert precision(engine, known, truth) > 0.55


def test_columns_that_matter_only_together_are_found():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, 6))).add_prefix("x")
    truth = (frame.x0 * frame.x1 > 0.2).to_numpy()
    known = truth & (random.random(2000) < 0.4)
    engine = fitted("auto", frame, known)
    assert precision(engine, known, truth) > 0.9
    assert says(engine)["linear"] < 0.15


def test_it_carries_a_network_even_with_five_known_positives():
    frame, known, _ = planted_table()
    known[np.flatnonzero(known)[5:]] = False
    view = fitted("auto", frame, known).density_view()
    assert [variable.name for variable in view.variables] == list(frame)


def test_a_wide_table_is_screened_and_says_so():
    random = np.random.default_rng(0)
    truth = random.random(400) < 0.4
    frame = pd.DataFrame(random.normal(size=(400, 260))).add_prefix("x")
    frame.iloc[:, -4:] += 2 * truth[:, None]
    known = truth & (random.random(400) < 0.5)
    engine = fitted("auto", frame, known)
    assert {256, 257, 258, 259} <= set(engine.model_.encoder.columns)
    assert "260" in " ".join(engine.describe())
    assert precision(engine, known, truth) > 0.9


def test_a_member_earns_its_say_only_on_enough_evidence():
    random = np.random.default_rng(0)

    def say_of_the_good_one(count):
        known = np.arange(2000) < count
        scores = random.normal(size=(2000, 2)) + np.outer(known - 0.5, [1.5, 0])
        return stack(scores, known, np.ones(2000), np.array([0.5, 0.5]))[0]

    assert 0.45 < say_of_the_good_one(4) < 0.65 < 0.85 < say_of_the_good_one(500)


def test_the_list_is_steadier_than_the_folds_that_it_comes_from():
    frame, known, _ = planted_table(rows=500, known_share=0.2)
    training = training_of(frame, known)
    listed, by_folds = [], []
    for seed in range(2):
        held_out = fitted_on(training, seed).held_out_
        listed.append(held_out.scores)
        by_folds.append(np.choose(held_out.folds, [model.score(training.records) for model in held_out.models]))
        np.testing.assert_allclose(listed[-1][known], by_folds[-1][known], atol=1e-4)
    assert np.std(np.subtract(*listed)[~known]) < 0.6 * np.std(np.subtract(*by_folds)[~known])


def test_where_people_looked_takes_the_search_out_of_the_list():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 2)), columns=["rain", "road"])
    looked = random.random(3000) < 1 / (1 + np.exp(2 + 3 * frame.road.to_numpy()))
    truth = (frame.rain + random.normal(0, 0.7, 3000) > 1).to_numpy()
    known = truth & looked & (random.random(3000) < 0.5)
    training = replace(training_of(frame, known), traits=("road",))
    searched = replace(training, searched=training.records.take(looked))
    assert precision(fitted_on(searched), known, truth) > precision(fitted_on(training), known, truth) + 0.1


def test_words_and_numbers_help_each_other():
    random = np.random.default_rng(0)
    truth = random.random(600) < 0.25
    filler = [f"word{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    telling = random.random(600) < np.where(truth, 0.7, 0.1)
    texts = [" ".join([*random.choice(filler, 12), "copper" if tells else "sand"]) for tells in telling]
    frame, known = (
        pd.DataFrame({"note": texts, "grade": random.normal(1.5 * truth)}),
        truth & (random.random(600) < 0.4),
    )
    both, *alone = (
        precision(fitted("auto", frame[names], known), known, truth)
        for names in (["note", "grade"], ["note"], ["grade"])
    )
    assert both > max(alone) + 0.05


def test_links_set_by_an_expert_reach_the_list():
    frame, known, _ = planted_table(rows=300)
    training = training_of(frame, known)
    free, shaped = fitted_on(training), fitted_on(replace(training, required_arcs=(("noise", "colour"),)))
    assert "no say" in " ".join(free.describe())
    assert "no say" not in " ".join(shaped.describe())
    assert not np.allclose(free.held_out_.scores, shaped.held_out_.scores)
