import gzip
import io
import json
import pickle
import tarfile

import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.read import read_table
from tests.tables.files import HEADER, delimited, records, saved, zipped

TEXT = delimited([HEADER, *records(400)])


def written(write):
    data = io.BytesIO()
    write(data)
    return data.getvalue()


def tar(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))


REFUSED = {
    "empty": ("", "is empty"),
    "header": ("a,b\n", "only a header"),
    "page": ("<!DOCTYPE html><p>Sign in</p>", "web page"),
    "xml": ('<?xml version="1.0"?>\n<rows/>', "XML"),
    "pdf": (b"%PDF-1.7\n%\xe2\xe3\n", "PDF"),
    "binary": (bytes(range(256)) * 4, "not a table"),
    "cut": (gzip.compress(TEXT.encode())[:-20], "cut short"),
    "cut zip": (zipped({"t.csv": TEXT})[:-50], "cut short"),
    "two tables": (zipped({"a.csv": TEXT, "b.csv": TEXT}), 'zip archive that holds "a.csv", "b.csv"'),
    "empty zip": (zipped({}), "empty zip"),
    "docx": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word document"),
    "json objects": ('[{"a": 1}]', "JSON"),
    "json lines": ('{"a": 1}\n{"a": 2}\n', "JSON"),
    "json rows": (json.dumps([HEADER, *records(400)]), "JSON"),
    "json indented": (json.dumps([HEADER, *records(400)], indent=2), "JSON"),
    "json numbers": ("[1, 2.5, null]\n", "JSON"),
    "rds as text": ("A\n3\n262914\n197888\n5\nUTF-8\n787\n", "R data file.*write.csv"),
    "rds": (gzip.compress(b"X\n\0\0\0\x03\0\x04\x03\x02\0\x03\x05\0"), "R data file"),
    "rdata": (gzip.compress(b"RDX3\nX\n\0\0\0\x03\0\x04"), "R data file"),
    "spss": (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
    "parquet": (b"PAR1\x15\x04\x15" + bytes(range(256)), "Parquet"),
    "sqlite": (b"SQLite format 3\0\x10\0\x01\x01" + bytes(4000), "SQLite"),
    "png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
    "pickle": (pickle.dumps({"a": [1.5]}), "pickle"),
    "numpy": (written(lambda file: np.save(file, np.ones(3))), "NumPy"),
    "tar": (written(tar), "tar archive"),
    "bibtex": ("Scopus\nEXPORT DATE: 1 May 2024\n\n@ARTICLE{key,\n title={T}}", "BibTeX.*as RIS"),
}


@pytest.mark.parametrize(("content", "words"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_table_is_named(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read_table(saved(tmp_path, content))


@pytest.mark.parametrize("name", ["[Na+]", "[1]", "<5 years", "A", "PAR1", "BZh", "@id", "{x}"])
def test_a_header_that_starts_like_another_format(tmp_path, name):
    assert read_table(saved(tmp_path, TEXT.replace("sample", name))).names[0] == name
