from argparse import ArgumentParser

import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.cli.reading import add_reading_flags, apply_column_flags, read_options
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.options import NO_HEADER, ReadOptions
from tests.tables.files import table_of

TABLE = table_of(a=["1,234", "2,500"], b=["1,234", "2,500"], day=["01/02/2024", "03/04/2024"], code=["1", "5"])


def parsed(line):
    parser = ArgumentParser()
    add_reading_flags(parser)
    return parser.parse_args(line.split())


def test_each_reading_option_has_a_flag():
    flags = parsed(
        "--encoding cp1252 --separator tab --quotes no --sheet S --header none --first-row 3 --footer 2 --keep-rows "
        "--decimal comma --date-order dmy"
    )
    assert read_options(flags) == ReadOptions("cp1252", "\t", False, "S", NO_HEADER, 3, 2, True, ",", "dmy")
    assert read_options(parsed("")) == ReadOptions()


def test_a_flag_for_one_column_overrules_that_for_all():
    flags = parsed("--decimal b=comma --decimal point --date-order day=mdy --kind code=category --missing=a=-9999")
    a, b, day, code = apply_column_flags(TABLE, guess_columns(TABLE), flags)
    assert (a.decimal, b.decimal, day.date_order, code.kind) == (".", ",", "mdy", Kind.CATEGORY)
    assert (a.missing, b.missing) == (("-9999",), ())


@pytest.mark.parametrize(
    ("line", "words"),
    [("--kind a=float", "one of category"), ("--kind z=date", 'no column "z"'), ("--decimal day=point", "not read as")],
)
def test_a_flag_that_cannot_apply_is_refused(line, words):
    with pytest.raises(InputError, match=words):
        apply_column_flags(TABLE, guess_columns(TABLE), parsed(line))
