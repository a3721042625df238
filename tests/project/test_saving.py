import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gpu_desktop.base.progress import Progress
from gpu_desktop.project.autosave import Autosave
from gpu_desktop.project.file import load_project
from gpu_desktop.project.saving import save_work
from gpu_desktop.review.log import Decision, Mark
from tests.studies import dataset_of, labelled_frame, ranked, reviewed

FRAME = labelled_frame(rows=120)
RELEASED = Path(__file__).parent / "fixtures" / "format-1"


@pytest.fixture(scope="module")
def study():
    return ranked(dataset_of(FRAME))[0]


@pytest.fixture
def path(study, tmp_path):
    save_work(tmp_path / "work.gpuproj", study)
    return tmp_path / "work.gpuproj"


def deciding(study, *decisions):
    return replace(study, review=study.review.deciding(decisions))


def marked(study):
    return set(study.review.by_row)


@pytest.mark.parametrize("seed", range(5))
def test_no_order_of_opening_marking_saving_and_crashing_loses_a_saved_mark(study, path, seed):
    random, rows = np.random.default_rng(seed), iter(study.ranking.rows)
    windows, crashed, saved = [load_project(path), load_project(path)], [], set()
    for move in random.choice(["mark", "save", "open", "crash", "restore"], 40, p=[0.35, 0.3, 0.1, 0.13, 0.12]):
        at = random.integers(2)
        if move == "mark":
            windows[at] = reviewed(windows[at], [next(rows)])
        elif move == "save":
            saved |= marked(windows[at])
            windows[at] = save_work(path, windows[at]).study
            assert marked(load_project(path)) == saved == marked(windows[at])
        elif move == "restore" and crashed:
            windows[at] = crashed.pop(random.integers(len(crashed))).restore()[0]
        else:
            if move == "crash":
                crashed.append(Autosave.start(path.parent / "recovery"))
                crashed[-1].keep(windows[at], path)
            windows[at] = load_project(path)
    assert list(path.parent.glob("*.gpuproj")) == [path]


def test_a_save_made_while_we_write_is_not_lost(study, path):
    ours, theirs = (reviewed(load_project(path), [row]) for row in study.ranking.rows[:2])
    waiting = [theirs]

    def interrupt():
        if waiting and list(path.parent.glob(".*.part*")):
            save_work(path, waiting.pop())

    assert save_work(path, ours, Progress(should_stop=interrupt)).merged == 1
    assert marked(load_project(path)) == set(study.ranking.rows[:2])


def test_a_note_in_one_window_wipes_neither_the_mark_nor_the_note_of_the_other(path):
    one, other = load_project(path), load_project(path)
    save_work(path, deciding(one, Decision(3, Mark.CONFIRMED, "seen")))
    save_work(path, deciding(other, Decision(3, None, "ask the lab")))
    made = load_project(path).review.by_row[3]
    assert (made.mark, made.note) == (Mark.CONFIRMED, "ask the lab | seen")


def test_conflicting_marks_are_told_and_the_other_file_is_kept(path):
    one, other = load_project(path), load_project(path)
    save_work(path, deciding(one, Decision(3, Mark.CONFIRMED)))
    saved = save_work(path, deciding(other, Decision(3, Mark.REJECTED)))
    assert "1 row marked differently" in saved.message(path)
    assert load_project(saved.kept).review.by_row[3].mark is Mark.CONFIRMED


def test_an_undo_is_not_merged_away(study, path):
    save_work(path, reviewed(load_project(path), study.ranking.rows[:1]))
    one, other = load_project(path), load_project(path)
    save_work(path, reviewed(one, study.ranking.rows[1:2]))
    saved = save_work(path, replace(other, review=other.review.undone(other.review.last_done)))
    assert marked(saved.study) == {study.ranking.rows[1]}


@pytest.mark.parametrize(
    "other",
    [
        labelled_frame(rows=120, seed=1),
        FRAME.assign(known=np.where((FRAME.truth == "no") & (FRAME.noise > 0), "yes", "")),
    ],
    ids=["another table", "another search in the same table"],
)
def test_other_work_with_marks_is_kept_beside(study, path, other):
    save_work(path, reviewed(load_project(path), study.ranking.rows[:3]))
    saved = save_work(path, ranked(dataset_of(other))[0])
    assert (len(marked(load_project(saved.kept))), marked(load_project(path))) == (3, set())
    assert saved.kept.name in saved.message(path)


def test_a_project_without_marks_is_simply_replaced_but_an_unreadable_file_is_not(path):
    other = ranked(dataset_of(labelled_frame(rows=120, seed=1)))[0]
    assert save_work(path, other).message(path) == ""
    path.write_bytes(b"from a later version")
    assert save_work(path, other).kept.read_bytes() == b"from a later version"


def test_an_old_recovery_copy_of_the_first_release_takes_in_newer_marks(tmp_path):
    path = Path(shutil.copy(RELEASED / "id-list.gpuproj", tmp_path))
    newer = load_project(path)
    row = int(newer.ranking.rows[50])
    assert save_work(path, deciding(newer, Decision(row, Mark.REJECTED))).message(path) == ""
    restored = Autosave(shutil.copytree(RELEASED / "recovery", tmp_path / "crashed")).restore()[0]
    assert marked(save_work(path, restored).study) == marked(restored) | {row}
