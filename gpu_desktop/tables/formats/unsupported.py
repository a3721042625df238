"""What a file is when it is no table that we read, and how to get a table out of it."""

import re

from gpu_desktop.base.errors import InputError

_SAVE = "Save the table as CSV or XLSX."
_COPY = "Copy the table's cells from it and paste them, or save them as CSV."
_EXPORT = "Export the table as CSV from the program that made it."
_FROM_R = "In R, load it and save the table with write.csv(table, 'table.csv')."
_AS_RIS = "Export the references as RIS, or convert them with a reference manager such as Zotero."
_FROM_PANDAS = "In Python, load it with pandas and save it with to_csv('table.csv')."
_UNPACK = "Unpack it, and choose the table."

_TEXTS = (
    (r"\s*(\[\s*)*\{\s*\"[^\"\n]*\"\s*:", "JSON", "Convert it to CSV, for instance by Data > From JSON in Excel."),
    (
        r"\s*\[(?:[\s\[\],]++|-?\d[\d.eE+-]*+|null|true|false|\"(?:[^\"\\\n]|\\.)*+\"|[^\n]{1,200}\Z(?<=.{4000}))*+\Z",
        "JSON",
        "Convert it to CSV, for instance by Data > From JSON in Excel.",
    ),
    (r"(RD[AX]\d\r?\n)?(A\r?\n[23]\r?\n\d{6}\r?\n|X\n\0\0\0)", "an R data file (.rds or .RData)", _FROM_R),
    (r"\s*%PDF-", "a PDF document", _COPY),
    (r"\s*\{\\rtf", "an RTF document", _COPY),
    (r"(?i)\s*(<\?xml.*?>\s*)?(<!--.*?-->\s*)*<(!doctype html|html|table|head|meta|body)\b", "a web page", _COPY),
    (r"MIME-Version:", "a saved web page or e-mail", _COPY),
    (r"<stata_dta>", "a Stata data file", _EXPORT),
    (r"\s*<(\?xml|!DOCTYPE|(\w+)[^>]*>\s*<\w)", "an XML document", f"Open it in a spreadsheet program. {_SAVE}"),
    (r"\$FL[23]@", "an SPSS data file", _EXPORT),
    (r"HEADER RECORD\*{7}|\0{12}.{72}SAS FILE", "a SAS data file", _EXPORT),
    (r"MATLAB \d\.\d MAT-file", "a MATLAB data file", "In MATLAB, save the table with writetable."),
    (r"(?i)([^\n,;\t]*\n){0,3}\s*@(article|book|in\w+|misc|\w*thesis|techreport)\s*\{", "a BibTeX file", _AS_RIS),
    (r"\s*%0 [A-Z][\w ]+\r?\n%", "an EndNote export in its own tagged format", _AS_RIS),
    (r"FN [^\n]+\nVR \d", "a Web of Science export in plain text", _AS_RIS),
)
_BINARIES = (
    (rb"\x89HDF|CDF[\x01\x02\x05]", "an HDF5 or NetCDF file", _EXPORT),
    (rb"[\x6e-\x73][\x01\x02]\x01\0", "a Stata data file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array", _FROM_PANDAS),
    (rb"\x80[\x02-\x05][\x95c(\]}]", "a Python pickle", _FROM_PANDAS),
    (rb"\0\x01\0\0Standard (Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"[\x03\x83\x8b].[\x01-\x0c][\x01-\x1f]", "a dBASE table (.dbf)", f"Open it in a spreadsheet program. {_SAVE}"),
)
# By a part of the media type that chardet gives for a binary file.
_MEDIA = (
    ("parquet", "a Parquet file", _FROM_PANDAS),
    ("arrow", "an Arrow or Feather file", _FROM_PANDAS),
    ("sqlite", "an SQLite database", _EXPORT),
    ("image/", "a picture", "Get the table from the program that made it, as CSV or XLSX."),
    ("7z", "a 7-Zip archive", _UNPACK),
    ("rar", "a RAR archive", _UNPACK),
    ("x-tar", "a tar archive", _UNPACK),
    ("zstd", "a Zstandard archive", _UNPACK),
)
# By the name of a part in a zipped or compound document.
_DOCUMENTS = (
    ("word/document|WordDocument", "a Word document", _COPY),
    ("ppt/presentation|PowerPoint Document", "a PowerPoint presentation", _COPY),
    (r"opendocument\.(text|presentation)", "an OpenDocument text or presentation", _COPY),
    (r"Index/Document\.iwa", "an Apple Numbers or Pages document", "Open it there, and export it as CSV or Excel."),
)


def check_is_text(name: str, head: bytes, encoding: str) -> None:
    """Refuse a file that by its first bytes is no table in plain text."""
    text = head.decode(encoding, "replace").lstrip("\ufeff")
    kinds = [kind for pattern, *kind in _TEXTS if re.match(pattern, text, re.S)]
    is_binary = len(re.findall(r"[\x01-\x08\x0e-\x19]", text)) > len(text) / 50 or text.count("\0") > len(text) / 2
    if is_binary or "\0" in text:
        import chardet

        media = chardet.detect(head)["mime_type"] or ""
        kinds += [kind for pattern, *kind in _BINARIES if re.match(pattern, head, re.S)]
        kinds += [kind for part, *kind in _MEDIA if part in media]
    if kinds:
        raise _refusal(name, *kinds[0])
    if is_binary:
        raise InputError(f"{name} is not a table of a known format. {_SAVE}")


def not_a_workbook(name: str, data: bytes) -> InputError:
    """Say why a zipped or compound document could not be opened as a workbook."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        return InputError(f"{name} is protected by a password. Save a copy without one.")
    parts = data.replace(b"\0", b"")  # a compound document names its parts in UTF-16
    for pattern, *kind in _DOCUMENTS:
        if re.search(pattern.encode(), parts):
            return _refusal(name, *kind)
    return InputError(f"{name} is damaged, or not a workbook. If a spreadsheet program opens it, save it again there.")


def _refusal(name: str, kind: str, advice: str) -> InputError:
    return InputError(f"{name} is {kind}, which cannot be read as a table. {advice}")
