import numpy as np

from gpu_desktop.analysis.explain.reasons import Explainer
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.explain.words import highlighted
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.update.updater import Updater
from tests.studies import dataset_of, ranked
from tests.texts import papers


def test_reasons_name_words_that_only_the_marks_have_taught():
    frame, known, truth = papers(known=10, topics=2)
    _, fitted = ranked(dataset_of(frame.assign(known=np.where(known, "yes", ""))), "elkan-noto")
    second_topic = np.flatnonzero(frame.abstract.str.contains("topic1x"))
    marked, unseen = np.append(second_topic[:15], np.flatnonzero(~truth)[:15]), second_topic[15:]
    updater = Updater(fitted.training, fitted.engine.held_out_.scores, None, 0, UNWATCHED)

    def share_led_by_the_topic(update):
        reasons = Explainer(fitted).explain(unseen, update=update)
        return np.mean([first.word.startswith("topic1x") and first.effect > 0 for first, *_ in reasons])

    assert share_led_by_the_topic(None) < 0.1
    assert share_led_by_the_topic(updater.update(marked, truth[marked], UNWATCHED)) > 0.7


def test_whole_words_are_highlighted_in_any_case_and_no_text_is_lost():
    reasons = [
        Reason("a", 2, word="pump"),
        Reason("b", 1, word="pump"),
        Reason("a", -1, word="泵"),
        Reason("c", 5, "of"),
    ]
    assert highlighted("Pump of pumps, 水泵!", reasons) == [("Pump", 3), (" of pumps, 水", 0), ("泵", -1), ("!", 0)]


def test_in_a_cell_of_several_values_a_whole_value_is_highlighted():
    pieces = highlighted("big Ion pump; Ion pump ;x", [Reason("tags", 1, word="Ion pump")], ";")
    assert pieces == [("big Ion pump; ", 0), ("Ion pump", 1), (" ;x", 0)]
