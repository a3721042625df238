"""Synthetic records, with the tags and habits of each database's exports."""

import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables import limits
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.references import RECORD
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.read import read_table
from tests.tables.files import notes_of, saved

PAPER = {
    "title": "Soil after fire",
    "abstract": "It burned. It grew.",
    "keywords": "soil; fire",
    "authors": "One, A.; Two, B.",
    "year": "2021",
    "journal": "Made-up Letters",
    "DOI": "10.5555/a(1)",
    "PMID": "12345678",
}
USUAL = (
    "TI  - Soil after fire\nAU  - One, A.\nAU  - Two, B.\nAB  - It burned. It grew.\nKW  - soil\nKW  - fire\n"
    "T2  - Made-up Letters\nPY  - 2021\nDO  - 10.5555/a(1)\n"
)
NBIB = (
    "\nPMID- 12345678\nOWN - NLM\nDP  - 2021 Mar 4\nTI  - Soil after\n      fire\nLID - S01 [pii]\n"
    "LID - 10.5555/a(1) [doi]\nAB  - It burned.\n      It grew.\nFAU - One, A.\nAU  - One A\nFAU - Two, B.\n"
    "AU  - Two B\nJT  - Made-up Letters\nMH  - soil\nOT  - fire\nMHDA- 2021/03/05\n"
)
EXPORTS = {
    "scopus": f"\ufeffTY  - JOUR\n{USUAL}C2  - 12345678\nDB  - Scopus\nN1  - Cited By: 4\nER  -\n",
    "web of science": f"TY  - JOUR\n{USUAL}AN  - MEDLINE:12345678\nER  -\n\n\n".replace("\n", "\r\n"),
    "embase": (
        "TY  - JOUR\nY1  - 2021\nJF  - Made-up Letters\nJO  - Lett.\nUR  - https://www.embase.com/search?id=L20\n"
        "C5  - 12345678\nDB  - Medline\nL2  - http://dx.doi.org/10.5555/a(1)\nA1  - One, A.\nA1  - Two, B.\n"
        "T1  - Soil after fire\nKW  - soil\nKW  - fire\nN2  - It burned. It grew.\nER  - \n"
    ),
    "endnote": "TY  - JOUR\n{}AN  - 12345678\nC2  - 7654321\nDP  - NLM\nER  - \n".format(
        USUAL.replace("KW  - fire", "fire").replace(" It grew", "\n\nIt grew")
    ),
    "zotero": f"TY  - JOUR\n{USUAL}UR  - https://pubmed.ncbi.nlm.nih.gov/12345678/\nER  - ".replace(
        "DO  - ", "DO  - https://doi.org/"
    ),
    "ovid": f"1.\nTY  - JOUR\n{USUAL}PM  - 12345678 [link]\nER  - \nLink to the full text: none\n",
    "one blank": f"TY  - JOUR\n{USUAL}N1  - PMID: 12345678\nER  - \n".replace("  - ", " - "),
    "pubmed": NBIB,
}


def ris(*records):
    return "".join(f"TY  - JOUR\n{record}\nER  - \n\n" for record in records)


@pytest.mark.parametrize("text", EXPORTS.values(), ids=EXPORTS)
def test_every_database_gives_the_same_row(tmp_path, text):
    table = read_table(saved(tmp_path, f"{text}\n{text}"))
    assert {name: table.column(name).cell(1) for name in PAPER} == PAPER
    assert (len(table), table.reading.warnings) == (2, ())


def test_another_databases_number_is_no_pmid(tmp_path):
    table = read_table(saved(tmp_path, ris("TI  - a\nAN  - 2002345\nDB  - Embase\nDB  - Medline", "TI  - b\nC2  - 77")))
    assert "PMID" not in table.names


def test_only_the_words_are_learned_from_and_only_a_full_column_is_the_id(tmp_path):
    table = read_table(saved(tmp_path, EXPORTS["scopus"] + ris("TI  - b\nPM  - 5")))
    roles = {spec.name: spec.role for spec in guess_columns(table)}
    assert [name for name in roles if roles[name] is Role.FEATURE] == ["title", "abstract", "keywords"]
    assert (roles["PMID"], roles["DOI"]) == (Role.ID, Role.CARRIED)


def test_pubmeds_other_fields_are_kept(tmp_path):
    assert "N1  - MHDA: 2021/03/05\n" in read_table(saved(tmp_path, NBIB)).column(RECORD).cell(0)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("TY  - JOUR\nTI  - a\n" + ris("TI  - b"), "unended-records", 1),
        (ris("TI  - a") + "TY  - JOUR\nTI  - b", "unended-records", 5),
        (ris("TI  - a") + "TI  - b\nER  - \n", "untyped-records", 5),
        ("PMID- 1\nTI  - a\n\nDP  - 2020\nTI  - b\n", "unnumbered-records", 4),
        ("PMID- 1\nTI  - a\nAB  - x\ny\n\nPMID- 2\nTI  - b\n", "untagged-lines", 4),
    ],
)
def test_a_malformed_record_is_kept_and_its_line_given(tmp_path, text, code, line):
    table = read_table(saved(tmp_path, text))
    assert table.column("title").cells().tolist() == ["a", "b"]
    assert f"on line {line}" in notes_of(table)[code]


def test_a_record_without_words_is_pointed_out(tmp_path):
    assert "line 5 " in notes_of(read_table(saved(tmp_path, ris("TI  - a", "PY  - 2020"))))["untitled-records"]


@pytest.mark.parametrize("text", [ris(USUAL, USUAL), NBIB * 2], ids=["ris", "nbib"])
@pytest.mark.parametrize(("limit", "words"), [("REFERENCES", "more than 1 ref"), ("CELL_LENGTH", r"line \d: a record")])
def test_limits(tmp_path, monkeypatch, text, limit, words):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=words):
        read_table(saved(tmp_path, text))
