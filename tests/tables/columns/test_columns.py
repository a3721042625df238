from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.dataset.keys import find_keys, record_keys
from gpu_desktop.tables.columns.guess import guess_columns, with_kind
from gpu_desktop.tables.columns.profile import Marker, profile_column
from gpu_desktop.tables.columns.spec import Kind, Role
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from tests.tables.files import notes_of, table_of

COUNT = 60
IDS = [f"P{index:05}" for index in range(COUNT)]
AMOUNTS = [f"{index * 1.37:.2f}" for index in range(COUNT)]
CODES = [str(7_000_000 + index**3) for index in range(COUNT)]


def cycled(*cells):
    return [cells[index % len(cells)] for index in range(COUNT)]


@pytest.mark.parametrize(
    ("name", "cells", "kind", "role"),
    [
        ("rock", cycled("granite", "black shale"), Kind.CATEGORY, Role.FEATURE),
        ("children", cycled("1", "2", "3", "more"), Kind.CATEGORY, Role.FEATURE),
        ("chr", cycled(*map(str, range(1, 23)), "X", "Y"), Kind.CATEGORY, Role.FEATURE),
        ("account", cycled("4000", "5100", "6200"), Kind.CATEGORY, Role.FEATURE),
        ("area", cycled("02134", "10001"), Kind.CATEGORY, Role.FEATURE),
        ("EC", cycled("1.1.1.1", "2.7.11.1"), Kind.CATEGORY, Role.FEATURE),
        ("place", cycled("Paris, France", "Lyon, France", "Paris, Texas"), Kind.CATEGORY, Role.FEATURE),
        ("copy number", cycled("1", "2", "12"), Kind.NUMBER, Role.FEATURE),
        ("amount", AMOUNTS, Kind.NUMBER, Role.FEATURE),
        ("gold", AMOUNTS[:40] + ["BDL", "I.S."] * 10, Kind.NUMBER, Role.FEATURE),
        ("posted", cycled("2024-01-31", "2024-02-01"), Kind.DATE, Role.FEATURE),
        ("keywords", cycled("Membrane;Transport", "Zinc;Membrane", "Zinc"), Kind.VALUES, Role.FEATURE),
        ("function", [f"binds ion {index} in the cell wall" for index in range(COUNT)], Kind.TEXT, Role.FEATURE),
        ("year", cycled("1991", "2004", "2020"), Kind.NUMBER, Role.FEATURE),
        ("day count", cycled("1991", "2004", "2020"), Kind.NUMBER, Role.FEATURE),
        ("seen", cycled("1991", "1992", "1993-05-11/20", "1994/1995"), Kind.DATE, Role.FEATURE),
        ("marker", cycled("RM12", "RM140", "Rs123"), Kind.CATEGORY, Role.FEATURE),
        ("northing", CODES, Kind.NUMBER, Role.FEATURE),
        ("lipid", CODES, Kind.NUMBER, Role.FEATURE),
        ("PMID", CODES, Kind.CATEGORY, Role.CARRIED),
        ("custid", CODES, Kind.CATEGORY, Role.CARRIED),
        ("Invoice", CODES, Kind.NUMBER, Role.CARRIED),
        ("DOI", ["10.5555/a", "10.5555/b", *[""] * (COUNT - 2)], Kind.CATEGORY, Role.CARRIED),
        ("Unnamed: 0", [str(index * 7 % 41) for index in range(COUNT)], Kind.NUMBER, Role.CARRIED),
        ("organism", cycled("human"), Kind.CATEGORY, Role.CARRIED),
        ("alias", [text.lower() for text in IDS], Kind.CATEGORY, Role.CARRIED),
        ("n", list(map(str, range(COUNT))), Kind.NUMBER, Role.CARRIED),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_kinds_and_roles_are_guessed(name, cells, kind, role):
    ids, spec = guess_columns(table_of(Entry=IDS, **{name: cells}))
    assert (ids.role, spec.kind, spec.role) == (Role.ID, kind, role)


def test_a_column_that_is_left_out_is_named():
    assert '"depth"' in notes_of(table_of(Entry=IDS, depth=list(map(str, range(COUNT)))))["unused-column"]


def test_missing_words_stay_categories_and_are_offered_with_counts():
    table = table_of(country=["NA", "None", "null", "NA", "?", " NA ", ""])
    (column,), (spec,) = table.columns, guess_columns(table)
    codes, categories = category_codes(column, spec)
    assert (codes.tolist(), categories.tolist()) == ([0, 1, 2, 0, 3, 0, -1], ["NA", "None", "null", "?"])
    assert profile_column(column, spec).markers[0] == Marker("NA", 3, active=False)
    assert category_codes(column, replace(spec, missing=("?",)))[0][4] == -1


def test_a_number_that_may_mean_missing_is_offered_but_not_assumed():
    table = table_of(x=["1.5", "-9999", "2.5", "-9999", "?"])
    (column,), (spec,) = table.columns, guess_columns(table)
    assert profile_column(column, spec).markers == (Marker("-9999", 2, False), Marker("?", 1, True, fixed=True))
    assert "possible-missing" in notes_of(table)
    assert parse_numbers(column, spec)[1] == -9999
    assert np.isnan(parse_numbers(column, replace(spec, missing=("-9999",)))[1])


@pytest.mark.parametrize(
    "code", ["-3.4028235e+38", "-3.40282346639E+038", "3.4e38", "-1.7976931348623157e+308", "9.96921e+36"]
)
def test_a_rasters_code_for_no_data_is_missing_with_a_warning(code):
    table = table_of(x=[code, *AMOUNTS])
    (column,), (spec,) = table.columns, guess_columns(table)
    assert np.isnan(parse_numbers(column, spec)).tolist() == [True] + [False] * COUNT
    assert [note.warning for note in profile_column(column, spec).notes if code in note.message] == [True]


@pytest.mark.parametrize("code", ["-32768", "65535", "-2147483648", "1e+20", "-1e30"])
def test_the_ends_of_integer_ranges_are_pointed_out(code):
    assert code in notes_of(table_of(x=[code, *AMOUNTS]))["possible-missing"]


def test_a_histogram_counts_every_value():
    table = table_of(x=[*AMOUNTS, "", "NA"])
    profile = profile_column(table.columns[0], guess_columns(table)[0])
    assert ([bar.count for bar in profile.bars], profile.empty, profile.missing) == ([5] * 12, 1, 2)


def test_a_kind_can_be_changed():
    table = table_of(tags=cycled("a/b", "c"))
    assert with_kind(table.columns[0], guess_columns(table)[0], Kind.VALUES).separator == "/"


@pytest.mark.parametrize("damaged", ["1-Mar", "Sep-07", "1.23E+17", "2024-03-01"])
def test_ids_that_a_spreadsheet_has_damaged_get_a_warning(damaged):
    assert f'"{damaged}"' in notes_of(table_of(gene=[*IDS, damaged]))["damaged-ids"]


def test_keys_tell_apart_ids_that_are_equal_as_numbers_or_repeat():
    ids = ["007", "7", "7", "123456789012345678", "123456789012345679"]
    keys = record_keys(table_of(id=ids), "id", range(5))
    assert keys[:3] == ["id:007#1", "id:7#1", "id:7#2"]
    assert find_keys(table_of(id=ids[::-1]), "id", [*keys, "id:8#1"]).tolist() == [4, 2, 3, 1, 0, -1]


def test_without_ids_a_key_follows_the_cells_through_any_order():
    keys = record_keys(table_of(a=["x", "y", "x"], b=["1", "2", "1"]), None, range(3))
    assert find_keys(table_of(b=["2", "1", "1"], a=["y", "x", "x"]), None, keys).tolist() == [1, 0, 2]
