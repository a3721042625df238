import numpy as np
import pytest

from gpu_desktop.analysis.reproduce import folds as reproduce_folds
from gpu_desktop.analysis.reproduce.folds import read_folds
from gpu_desktop.analysis.reproduce.job import reproduce
from gpu_desktop.base.errors import InputError
from tests.paper_folds import HEADER, write_folds


@pytest.mark.parametrize("packed", [False, True])
def test_reads_folds_packed_or_loose(tmp_path, packed):
    first, second = read_folds(write_folds(tmp_path, packed), numbers=[2])
    assert (first.dataset, first.percent, first.number, second.percent) == ("toy_set", 30, 2, 50)
    assert first.training.records.names == ["colour"]
    assert (len(first.training), first.training.known.sum()) == (18, 6)
    assert first.truth.tolist() == [False, False, False, True]


def test_measures_the_negative_class_beside_the_published_figure(tmp_path):
    result = reproduce(write_folds(tmp_path), ["pnb", "apnb"])
    assert result.cases == (("toy_set", 30), ("toy_set", 50))
    np.testing.assert_allclose(result.ours, 0.8)
    np.testing.assert_array_equal(result.published, [[0.7, np.nan], [0.6, np.nan]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("broken.tar.gz", "no archive", "damaged"),
        ("toy_set_test_30_3.arff", HEADER, "toy_set_train_pos_30_3.arff is missing"),
        ("toy_set_test_30_1.arff", HEADER + "red", "do not match"),
        ("table2.csv", "a,b\n1,2", "needs the columns"),
    ],
)
def test_refuses_damaged_files(tmp_path, name, content, message):
    (write_folds(tmp_path) / name).write_text(content)
    with pytest.raises(InputError, match=message):
        reproduce(tmp_path, ["pnb"])


def test_refuses_the_wrong_folder_or_data_set(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not a folder"):
        read_folds(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no folds"):
        read_folds(tmp_path)
    with pytest.raises(InputError, match='Its data sets are "toy_set"'):
        read_folds(write_folds(tmp_path, packed=True), ["toy_set", "vote"])
    monkeypatch.setattr(reproduce_folds, "_MOST_BYTES", 500)
    with pytest.raises(InputError, match="far more data"):
        read_folds(tmp_path)
