import dataclasses
import io
import json
import subprocess
import sys
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.analysis.explain.result import Influence
from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import InputError
from gpu_desktop.dataset.sources import IdList, WholeRows
from gpu_desktop.project import file
from gpu_desktop.project.conversion import schema_converter
from gpu_desktop.project.file import load_project, save_project
from gpu_desktop.project.schema import FIELDS
from gpu_desktop.review.log import Action, Decision, Mark, MissingRecord, Review, SpotChecks
from tests.comparisons import small_comparison
from tests.studies import dataset_of, labelled_frame, listed


@pytest.fixture(scope="module")
def study():
    dataset = dataset_of(labelled_frame(rows=150))
    settings = RunSettings(
        "gpu-bn", {"threshold_share": 0.1, "binning": "width"}, 3, required_arcs=(("size", "colour"),)
    )
    ranking, _ = rank(dataset, settings)
    rows = ranking.rows[:3].tolist()
    review = Review().after(
        Action(spot_checks=SpotChecks((rows[0], MissingRecord("gone", (("name", "X"),))), (0.1, 0.2)))
    )
    review = review.deciding(Decision(row, Mark.CONFIRMED, "größer\nals", chance=np.float64(0.5)) for row in rows)
    revision = listed(Study(dataset, settings, ranking, review=review)).revision
    return Study(
        dataset,
        settings,
        ranking,
        small_comparison(True),
        dataset,
        review,
        revision,
        own_share=0.2,
        budget=np.int64(30),
    )


@pytest.fixture
def saved(study, tmp_path):
    save_project(tmp_path / "work.gpuproj", study)
    return tmp_path / "work.gpuproj"


def plain(value):
    if dataclasses.is_dataclass(value):
        return [type(value), *(plain(getattr(value, field.name)) for field in dataclasses.fields(value))]
    if isinstance(value, np.ndarray):
        return value.dtype, repr(value.tolist())
    return tuple(map(plain, value)) if isinstance(value, tuple) else value


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members["project.json"])
    change(index, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**members, "project.json": json.dumps(index)}.items():
            archive.writestr(name, content)


def test_everything_comes_back(study, saved):
    loaded = load_project(saved)
    assert plain(loaded) == plain(study)
    assert not loaded.ranking_is_stale
    assert not loaded.comparison_is_stale


@pytest.mark.parametrize(
    "source", [None, IdList(("R0001",), ("R0002",)), WholeRows(dataset_of(labelled_frame()).table)]
)
def test_a_changed_dataset_comes_back_beside_its_stale_results(study, tmp_path, source):
    changed = replace(study, dataset=replace(study.dataset, positives=source))
    save_project(tmp_path / "work.gpuproj", changed)
    loaded = load_project(tmp_path / "work.gpuproj")
    assert plain(loaded) == plain(changed)
    assert loaded.ranking_is_stale


def test_the_stored_names_are_those_of_the_schema_and_not_the_codes(monkeypatch):
    monkeypatch.setitem(FIELDS, Influence, "name:column weight")
    assert schema_converter().unstructure(Influence("size", 1.0)) == {"name": "size", "weight": 1.0}
    assert schema_converter().structure({"name": "size", "weight": 1.0}, Influence) == Influence("size", 1.0)
    monkeypatch.setitem(FIELDS, Influence, "name weight")
    with pytest.raises(AssertionError, match="column"):
        schema_converter().unstructure(Influence("size", 1.0))


def test_a_pickle_inside_is_refused(saved):
    def plant(index, members):
        buffer = io.BytesIO()
        np.save(buffer, np.array([{}], dtype=object), allow_pickle=True)
        members[index["study"]["ranking"]["held_out"]] = buffer.getvalue()

    rewrite(saved, plant)
    with pytest.raises(InputError, match="damaged"):
        load_project(saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda index, _: index.pop("tables"),
        lambda index, _: index.update(format="one"),
        lambda index, _: index["study"].update(review=7),
        lambda index, members: members.pop(index["study"]["ranking"]["rows"]),
        lambda index, _: index["study"]["ranking"].update(rows=index["study"]["ranking"]["known_rows"]),
    ],
)
def test_a_file_whose_parts_do_not_fit_is_called_damaged(saved, damage):
    rewrite(saved, damage)
    with pytest.raises(InputError, match="damaged"):
        load_project(saved)


def test_a_flipped_or_lost_byte_never_gives_other_data(study, saved):
    whole, random = saved.read_bytes(), np.random.default_rng(0)
    saved.write_bytes(whole[:-100])
    with pytest.raises(InputError, match="damaged"):
        load_project(saved)
    for position in random.integers(0, len(whole), 25):
        saved.write_bytes(whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :])
        try:
            loaded = load_project(saved)
        except InputError:
            continue
        assert plain(loaded) == plain(study)


def test_a_newer_format_asks_for_the_newer_program(saved):
    rewrite(saved, lambda index, _: index.update(format=file.FORMAT + 1))
    with pytest.raises(InputError, match="newer version"):
        load_project(saved)


def test_an_oversized_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(file, "LARGEST_UNPACKED", 1000)
    with pytest.raises(InputError, match="too large"):
        load_project(saved)


SAVE_UNTIL_KILLED = """
import sys, time
from dataclasses import replace
from pathlib import Path
from gpu_desktop.base.progress import Progress
from gpu_desktop.project.file import load_project, save_project
path = Path(sys.argv[1])
save_project(path, replace(load_project(path), budget=99), Progress(should_stop=lambda: time.sleep(0.3)))
"""


def test_a_process_killed_while_saving_leaves_the_old_project(study, saved):
    with subprocess.Popen([sys.executable, "-c", SAVE_UNTIL_KILLED, str(saved)]) as process:
        while not any(draft.stat().st_size for draft in saved.parent.glob(".*.part*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert plain(load_project(saved)) == plain(study)
