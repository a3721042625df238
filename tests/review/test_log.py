import numpy as np

from gpu_desktop.review.log import Action, Decision, Mark, MissingRecord, Review, Route, SpotChecks


def marks(review):
    return [(record, made.mark) for record, made in review.decisions.items()]


def test_a_decision_that_says_nothing_clears_the_record_but_a_note_stays():
    review = Review().deciding([Decision(1, Mark.UNSURE), Decision(2, Mark.UNSURE)])
    assert marks(review.deciding([Decision(1, None), Decision(2, None, "ask the lab")])) == [(2, None)]


def test_a_changed_mark_keeps_its_place_and_what_was_promised_at_first():
    first = Decision(1, Mark.UNSURE, route=Route.SPOT_CHECK, score=2.0, chance=0.4, reviewer="A")
    review = Review().deciding([first, Decision(2, Mark.REJECTED)])
    review = review.deciding([Decision(1, Mark.CONFIRMED, route=Route.SEARCH, score=3.0, chance=0.9, reviewer="B")])
    assert marks(review) == [(1, Mark.CONFIRMED), (2, Mark.REJECTED)]
    assert review.by_row[1] == Decision(1, Mark.CONFIRMED, route=Route.SPOT_CHECK, score=2.0, chance=0.4, reviewer="B")


def test_a_note_does_not_change_who_made_the_mark():
    review = Review().deciding([Decision(1, Mark.REJECTED, reviewer="A")])
    noted = review.deciding([Decision(1, Mark.REJECTED, "agreed", reviewer="B")]).by_row[1]
    assert (noted.note, noted.reviewer) == ("agreed", "A")


def test_undo_and_redo_only_append_and_behave_as_two_stacks():
    random, review, done, undone = np.random.default_rng(0), Review(), [[]], []
    for move in random.choice(["mark", "undo", "redo"], 400, p=[0.3, 0.4, 0.3]):
        assert (review.last_done is not None, review.last_undo is not None) == (len(done) > 1, bool(undone))
        before = review.log
        if move == "mark":
            review = review.deciding([Decision(int(random.integers(6)), [*Mark, None][random.integers(4)])])
            done, undone = [*done, marks(review)], []
        elif move == "undo" and len(done) > 1:
            review = review.undone(review.last_done)
            undone.append(done.pop())
        elif move == "redo" and undone:
            review = review.undone(review.last_undo)
            done.append(undone.pop())
        assert marks(review) == done[-1]
        assert review.log[: len(before)] == before


def test_a_moved_review_keeps_its_history():
    gone = MissingRecord("id:B#1")
    review = Review().after(Action(spot_checks=SpotChecks((0, 1), (0.5, 0.5))))
    review = review.deciding([Decision(0, Mark.CONFIRMED)]).deciding([Decision(1, Mark.REJECTED)])
    moved = review.undone(review.last_done).moved({0: 7, 1: gone}.get)
    assert (marks(moved), moved.spot_checks.records) == ([(7, Mark.CONFIRMED)], (7, gone))
    assert marks(moved.undone(moved.last_undo)) == [(7, Mark.CONFIRMED), (gone, Mark.REJECTED)]
