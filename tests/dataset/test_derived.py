import numpy as np
import pytest

from gpu_desktop.analysis.derive.suggestions import suggest
from gpu_desktop.base.errors import InputError
from gpu_desktop.dataset.additions import Derived
from gpu_desktop.dataset.additions.apply import add, remove, with_additions
from gpu_desktop.dataset.additions.formula import with_brackets
from gpu_desktop.tables.read import read_pasted
from tests.ledgers import ledger_frame
from tests.studies import dataset_of

FRAME = ledger_frame(300)
PRICE = FRAME.value / FRAME.quantity
RELATIVE = PRICE / PRICE.groupby(FRAME["product"]).transform("median")


@pytest.fixture(scope="module")
def ledger():
    return dataset_of(FRAME)


def numbers(table):
    return table.column("new").cells().astype(float)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("value - 2 * [quantity] ^ 2", FRAME.value - 2 * FRAME.quantity**2),
        ("-log10(value / quantity)", -np.log10(PRICE)),
        ("value / quantity / median(value / quantity, product)", RELATIVE),
        ("count(product)", FRAME.groupby("product").name.transform("size")),
        ("month(day) + 100 * weekday(day)", (day := FRAME.day.astype("M8[s]").dt).month + 100 * (day.day_of_week + 1)),
    ],
)
def test_a_formula_gives_what_pandas_gives(ledger, formula, right):
    assert numbers(add(ledger, Derived("new", formula)).table) == pytest.approx(right.to_numpy(), rel=1e-5)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("value / qty", 'no column "qty"'),
        ("value / 0", "divides by zero in 300 rows"),
        ("product * 2", "not read as numbers"),
        ("value > 3", 'from "> 3" on'),
        ("__import__(os)", "no function"),
        ("count(truth)", "holds the answers"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(ledger, formula, words):
    with pytest.raises(InputError, match=words):
        add(ledger, Derived("new", formula))


def test_a_division_by_zero_in_some_rows_names_the_first():
    made = add(
        dataset_of(FRAME.assign(quantity=FRAME.quantity.mask(FRAME.index == 4, 0))), Derived("new", "1/quantity")
    )
    assert made.table.column("new").cell(4) == "" and "(first in row 5)" in made.added_notes[0].message


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("net value/net", "[net value]/net"), ("log(a-b) + [net value]", "log([a-b]) + [net value]"), ("net*2", "net*2")],
)
def test_a_name_may_be_typed_as_the_table_has_it(typed, meant):
    assert with_brackets(typed, ["net", "net value", "a-b", "2"]) == meant


def test_another_table_is_measured_by_the_groups_of_the_project(ledger):
    made = add(add(ledger, Derived("price", "value / quantity")), Derived("new", "price / median(price, product)"))
    few = read_pasted(FRAME[:4].assign(product=FRAME["product"].str.upper()).to_csv(index=False))
    assert numbers(with_additions(made, few)) == pytest.approx(RELATIVE[:4].to_numpy(), rel=1e-4)
    with pytest.raises(InputError, match="cannot do without"):
        remove(made, made.additions[0])


@pytest.mark.parametrize("has_signal", [True, False])
def test_a_relative_price_is_suggested_whatever_the_names_but_luck_is_not(has_signal, monkeypatch):
    monkeypatch.setattr("gpu_desktop.analysis.derive.suggestions.DEFAULT_ENGINE", "pnb")
    frame = ledger_frame(has_signal=has_signal).rename(columns={"value": "a", "quantity": "b", "product": "c"})
    formulas = [each.columns[0].formula for each in suggest(dataset_of(frame))]
    assert formulas[:1] == ["a / b / median(a / b, c)"] * has_signal
