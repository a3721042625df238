import subprocess
import sys
from dataclasses import replace

import pytest

from gpu_desktop.project.autosave import Autosave
from gpu_desktop.project.file import save_project
from gpu_desktop.review.log import Decision, Mark, Review
from tests.studies import dataset_of, labelled_frame, ranked

MARK_AND_WAIT = """
import sys
from dataclasses import replace
from pathlib import Path
from gpu_desktop.review.log import Decision, Mark, Review
from gpu_desktop.project.file import load_project
from gpu_desktop.project.autosave import Autosave
root, path = map(Path, sys.argv[1:])
recovery = Autosave.start(root)
recovery.keep(replace(load_project(path), review=Review().deciding([Decision(7, Mark.REJECTED)])), path)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def study():
    return ranked(dataset_of(labelled_frame(rows=100)))[0]


def test_only_the_crashed_one_of_two_windows_is_offered(study, tmp_path):
    root, path = tmp_path / "recovery", tmp_path / "work.gpuproj"
    save_project(path, study)
    before = path.read_bytes()
    living = Autosave.start(root)
    living.keep(replace(study, review=Review().deciding([Decision(8, Mark.CONFIRMED)])), path)
    command = [sys.executable, "-c", MARK_AND_WAIT, str(root), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        window.stdout.readline()
        assert Autosave.left_by_crashes(root) == []
        window.kill()
    (found,) = Autosave.left_by_crashes(root)
    restored, origin = found.restore()
    assert (list(restored.review.decisions), origin) == ([7], path)
    assert (restored.ranking.rows == study.ranking.rows).all()
    assert path.read_bytes() == before


def test_a_new_mark_does_not_rewrite_the_large_copy(study, tmp_path):
    recovery = Autosave.start(tmp_path)
    recovery.keep(study, None)
    copies = list(tmp_path.glob("*/*.gpuproj"))
    recovery.keep(replace(study, review=Review().deciding([Decision(9, Mark.UNSURE)])), None)
    assert list(tmp_path.glob("*/*.gpuproj")) == copies
    assert list(recovery.restore()[0].review.decisions) == [9]


def test_a_clean_exit_leaves_nothing(study, tmp_path):
    recovery = Autosave.start(tmp_path)
    recovery.keep(study, None)
    recovery.clear()
    recovery.release()
    assert list(tmp_path.iterdir()) == []
