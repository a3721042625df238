import pytest

from tests.studies import labelled_frame


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = labelled_frame()
    frame.to_csv("t.csv", index=False)
    return frame
