import pytest

from gpu_desktop.analysis.browse.arrange import arrange
from gpu_desktop.analysis.browse.columns import list_columns
from gpu_desktop.analysis.browse.filters import filter_text, parse_bound
from gpu_desktop.analysis.browse.roll_up import Figure, roll_up
from gpu_desktop.analysis.browse.view import Filter, Show, View
from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.columns.spec import Role
from tests.ledgers import ledger_frame
from tests.studies import dataset_of, listed, ranked, reviewed

FRAME = ledger_frame(400)
FEBRUARY = Filter("table:day", low=19754, high=19782)


@pytest.fixture(scope="module")
def listing():
    study = ranked(dataset_of(FRAME.assign(flagged=FRAME.truth)).with_role("value", Role.AMOUNT))[0]
    return listed(reviewed(study, [row for row in range(6) if not FRAME.known[row]]))


@pytest.mark.parametrize(
    ("view", "right"),
    [
        ({"search": "P12 2024-03"}, (FRAME["product"] == "p12") & (FRAME.day >= "2024-03")),
        ({"search": "03", "search_in": "table:name"}, FRAME.name.str.contains("03")),
        ({"filters": (Filter("table:product", ("p1", "p2"), negated=True),)}, ~FRAME["product"].isin(["p1", "p2"])),
        ({"filters": (FEBRUARY, Filter("table:value", high=90))}, FRAME.day.str.contains("-02-") & (FRAME.value <= 90)),
        ({"filters": (Filter("decision", ("rejected",)),)}, (FRAME.index < 6) & (FRAME.truth == "no")),
    ],
)
def test_a_view_keeps_the_rows_that_pandas_keeps(listing, view, right):
    rows = arrange(listing, View(Show.EVERY_ROW, **view), listing.study.review).rows
    assert len(rows) and sorted(rows) == FRAME.index[right].tolist()


def test_bounds_are_read_and_worded_and_an_ambiguous_one_is_refused(listing):
    columns = list_columns(listing)
    assert filter_text(listing, FEBRUARY) == "day: 2024-02-01 to 2024-02-29"
    assert (parse_bound(listing, columns["chance"], "12,5%"), parse_bound(listing, columns["chance"], " ")) == (
        0.125,
        None,
    )
    with pytest.raises(InputError, match="12000"):
        parse_bound(listing, columns["table:value"], "1,200")


def test_a_roll_up_adds_up_to_the_list(listing):
    sums = roll_up(listing, View(), listing.with_decided(), listing.ranking.table.column("product"))
    amounts = FRAME.loc[listing.rows].groupby("product").value.sum()
    assert sums.figures[Figure.AMOUNT] == pytest.approx(amounts[sums.names].to_numpy())
    assert sums.figures[Figure.FINDS].sum() == pytest.approx(listing.estimate.probabilities.sum())
