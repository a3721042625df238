import numpy as np
import pytest
import rispy

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.export.output import NumberOutput, TextOutput
from gpu_desktop.export.ris import write_ris
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import TextColumn
from tests.tables.files import saved, table_of
from tests.tables.formats.test_references import EXPORTS, PAPER


def exported(folder, table, **added):
    specs = guess_columns(table)
    columns = [NumberOutput("rank", np.arange(1, len(table) + 1))]
    columns += [TextOutput(one.name, one, spec=spec) for one, spec in zip(table.columns, specs, strict=True)]
    columns += [TextOutput(name, TextColumn.from_cells(name, cells)) for name, cells in added.items()]
    write_ris(folder / "out.ris", [column.name for column in columns], [columns], UNWATCHED)
    return folder / "out.ris"


@pytest.mark.parametrize("database", ["scopus", "embase", "endnote"])
def test_every_original_line_is_kept(tmp_path, database):
    lines = [line.strip("\ufeff ") for line in EXPORTS[database].splitlines() if line]
    path = exported(tmp_path, read_table(saved(tmp_path, EXPORTS[database])), decision=["confirmed"], note=[""])
    added = ["N1  - GPU Desktop rank: 1", "N1  - GPU Desktop decision: confirmed"]
    assert path.read_text().strip().splitlines() == [*lines[:-1], *added, lines[-1]]


def test_pubmeds_records_become_ris_and_a_note_cannot_end_one(tmp_path):
    path = exported(tmp_path, read_table(saved(tmp_path, EXPORTS["pubmed"])), note=["a\nER  - \nTY  - BOOK"])
    (record,) = rispy.load(path, encoding="utf-8")
    assert (record["title"], record["doi"], record["year"]) == (PAPER["title"], PAPER["DOI"], PAPER["year"])
    assert record["notes"][-1] == "GPU Desktop note: a ER - TY - BOOK"


def test_an_export_is_read_back_and_a_later_one_renews_the_decision(tmp_path):
    first = read_table(exported(tmp_path, read_table(saved(tmp_path, EXPORTS["scopus"])), decision=["unsure"]))
    assert first.column("decision").cell(0) == "unsure"
    text = exported(tmp_path, first, decision=["rejected"]).read_text()
    assert (text.count("decision: "), text.count("rank: "), "decision: rejected" in text) == (1, 1, True)


def test_references_from_csv(tmp_path):
    table = table_of(Title=["Soil"], Authors=["One, A.; Two, B."], DOI=["10.5555/a"], Cited=["4"])
    (record,) = rispy.load(exported(tmp_path, table), encoding="utf-8")
    assert (record["title"], record["authors"], record["doi"]) == ("Soil", ["One, A.", "Two, B."], "10.5555/a")
    assert "Cited: 4" in record["notes"]


def test_a_table_without_titles_is_refused(tmp_path):
    with pytest.raises(InputError, match='no column "title"'):
        exported(tmp_path, table_of(depth=["1"]))
