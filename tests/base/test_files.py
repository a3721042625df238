import errno
import os
import signal
import subprocess
import sys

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


def test_a_share_that_refuses_chmod_is_still_written_to(old, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    with atomic_write(old) as draft:
        draft.write_text("new")
    assert old.read_text() == "new"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_draft_is_never_more_open_than_the_file_that_it_replaces(old, mode):
    old.chmod(mode)
    with atomic_write(old) as draft:
        assert not draft.stat().st_mode & 0o777 & ~mode
    assert old.stat().st_mode & 0o777 == mode


WRITE_AND_WAIT = """
import sys, time
from pathlib import Path
import gpu_desktop.cli.main
from gpu_desktop.__main__ import main
from gpu_desktop.base.files import atomic_write
def write(arguments):
    with atomic_write(Path(arguments[0])):
        print(flush=True)
        time.sleep(60)
gpu_desktop.cli.main.run_command = write
main()
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
def test_termination_leaves_no_draft(old):
    with subprocess.Popen([sys.executable, "-c", WRITE_AND_WAIT, old], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(list(old.parent.iterdir())) == 2
        process.terminate()
    assert (process.returncode, list(old.parent.iterdir())) == (-signal.SIGTERM, [old])


def test_only_abandoned_drafts_are_cleared_away(old):
    abandoned, live, other = (
        old.with_name(name) for name in (".0123456789ab.part.csv", ".ba9876543210.part", ".my.part")
    )
    live.touch()
    for path in (abandoned, other):
        path.touch()
        os.utime(path, (0, 0))
    with atomic_write(old):
        pass
    assert set(old.parent.iterdir()) == {old, live, other}
