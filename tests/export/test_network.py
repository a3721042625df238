import re

import numpy as np
import pytest
from pgmpy.readwrite import BIFReader, NETReader, XDSLReader, XMLBIFReader

from gpu_desktop.base.errors import InputError
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.export.network import safe_names, write_network
from tests.densities.networks import random_network, view_of

READERS = {".bif": BIFReader, ".xmlbif": XMLBIFReader, ".xdsl": XDSLReader, ".net": NETReader}
NAMES = [
    "lymph node",
    "a,b; {c}",
    "A b c",
    "größe <b>\x01",
    "蛋白",
    "defaulted",
    "table",
    "variable",
    "1 // 2",
    "table1",
]
STATES = [
    ["up to -1.5", "-1.5 to 1.5", "(missing)"],
    ["<5", ">5"],
    ['say "no"', "say no"],
    ["only"],
    ["是", "否", ""],
    ["table", "default"],
    ["1", "1e5"],
    ["node", "data"],
    ["yes", "Yes"],
    ["a\nb", "a|b"],
]
PARENTS = [(), (0,), (0, 1), (2,), (0, 3, 5), (), (5,), (4, 6), (9, 7), ()]


@pytest.mark.parametrize("ending", READERS)
def test_a_saved_network_reads_back_with_the_same_likelihoods(tmp_path, ending):
    network = random_network([len(states) for states in STATES], PARENTS)
    rare = np.array([[1e-13 / 3, 0.25, 0.75 - 1e-13 / 3]])
    network = BayesianNetwork(network.cardinalities, network.parents, (rare, *network.tables[1:]))
    target = tmp_path / f"réseau{ending}"
    write_network(view_of(network, NAMES, STATES), 0, target)

    model = READERS[ending](str(target)).get_model()
    names, states = safe_names(NAMES), [safe_names(its) for its in STATES]
    rows = np.random.default_rng(0).integers(network.cardinalities, size=(30, len(NAMES)))
    read = []
    for row in rows:
        cells = {name: its[state] for name, its, state in zip(names, states, row, strict=True)}
        chances = [table.get_value(**{name: cells[name] for name in table.variables}) for table in model.get_cpds()]
        read.append(np.log(chances).sum())
    assert set(model.nodes) == set(names)
    np.testing.assert_allclose(read, network.log_likelihoods(rows), rtol=0, atol=1e-12)


def test_safe_names_stay_readable_and_distinct():
    assert safe_names(["size (mm)", "Size mm", "<5", "-2 to 2", "é"]) == [
        "size_mm",
        "Size_mm_2",
        "lt_5",
        "minus_2_to_2",
        "e",
    ]
    assert all(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) for name in safe_names(NAMES))


def test_an_unknown_ending_is_refused_and_the_file_is_kept(tmp_path):
    target = tmp_path / "notes.txt"
    target.write_text("mine")
    with pytest.raises(InputError, match=r"\.bif"):
        write_network(view_of(random_network([2], [()])), 0, target)
    assert target.read_text() == "mine"
