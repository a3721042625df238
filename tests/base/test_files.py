import errno

import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("old")
    return path


def test_the_target_changes_only_when_the_draft_is_complete(old):
    with atomic_write(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("error", "advice"),
    [(OSError(errno.ENOSPC, "No space left"), "disk is full"), (PermissionError(errno.EACCES, ""), "another program")],
)
def test_a_failed_write_loses_nothing_and_says_what_to_do(old, error, advice):
    with pytest.raises(InputError, match=advice), atomic_write(old) as draft:
        draft.write_text("half")
        raise error
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_an_input_is_never_overwritten_even_through_a_link(old, tmp_path):
    link = tmp_path / "link.csv"
    link.symlink_to(old)
    with pytest.raises(InputError, match="input files"), atomic_write(link, [old]):
        pass


@pytest.mark.parametrize(("name", "advice"), [(".", "is a folder"), ("nowhere/list.csv", "folder does not exist")])
def test_an_impossible_target_is_refused(tmp_path, name, advice):
    with pytest.raises(InputError, match=advice), atomic_write(tmp_path / name):
        pass
