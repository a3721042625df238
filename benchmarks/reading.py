"""Reading text files, beside the libraries that could do it: encodings guessed, and CPU time to coded columns.

python -m benchmarks.reading --locales FOLDER TABLE.csv.gz ...

FOLDER holds the translations of the iso-codes package, as /usr/share/locale does on Linux. The legacy tables are
synthetic, made of its country names. Peers that are not installed are left out.
"""

import argparse
import csv
import gettext
import gzip
import io
import random
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from gpu_desktop.tables.formats.block_splitting import split_block
from gpu_desktop.tables.formats.text_file import BLOCK_BYTES
from gpu_desktop.tables.read import read_table

LANGUAGES = {
    "cp1252": "de fr es pt sv it da fi",
    "cp1250": "cs pl hu hr",
    "cp1251": "ru uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar",
    "cp1257": "lt",
    "cp932": "ja",
    "gb18030": "zh_CN",
    "big5": "zh_TW",
    "cp949": "ko",
    "mac-roman": "de",
    "cp850": "fr",
}
LONE_WORDS = [
    "Zürich",
    "São Paulo",
    "µg/L",
    "25 °C",
    "£12",
    "€ 5",
    "it’s",
    "Müller",
    "café",
    "±2",
    "m²",
    "a – b",
    "Ångström",
    "“x”",
    "Peña",
]


def legacy_files(locales):
    for encoding, languages in LANGUAGES.items():
        for language in languages.split():
            catalog = gettext.translation("iso_3166-1", locales, [language])._catalog
            names = [name for key, name in sorted(catalog.items()) if key and "," not in name]
            names = [name for name in names if name.encode(encoding, "replace").decode(encoding) == name]
            for count, seed in ((count, seed) for count in (3, 10, 40) for seed in range(3)):
                draw = random.Random(seed * 100 + count)
                words = [*draw.sample(names, count - 1), draw.choice([name for name in names if not name.isascii()])]
                rows = "".join(f"S{row:03};{words[row % count]};{draw.uniform(0, 999):.2f}\r\n" for row in range(40))
                yield encoding, "id;country;amount\r\n" + rows
    for word in LONE_WORDS:
        yield (
            "cp1252",
            "id,note,n\n" + "".join(f"S{row},{'plain' if row % 9 else word},{row * 7}\n" for row in range(40)),
        )


def our_encoding(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(data)
        return read_table(path).reading.options.encoding


def compare_encodings(locales):
    guessers = {"ours (chardet)": our_encoding}
    if find_spec("chardetng_py"):
        guessers["chardetng"] = import_module("chardetng_py").detect
    if find_spec("charset_normalizer"):
        guessers["charset-normalizer"] = lambda data: import_module("charset_normalizer").detect(data)["encoding"]
    files = [(text.encode(encoding), text) for encoding, text in legacy_files(locales)]
    for name, guess in guessers.items():
        right = 0
        for data, text in files:
            with suppress(LookupError, TypeError, UnicodeError):  # no answer, or an impossible one, is a wrong one
                right += data.decode(guess(data)) == text
        print(f"{name}: {right} of {len(files)} right")


def compare_parsers(title, block):
    width = len(next(csv.reader(io.StringIO(block))))

    def by_pandas():
        frame = pd.read_csv(io.BytesIO(block.encode()), header=None, dtype=object, na_filter=False, low_memory=False)
        return [pd.factorize(column.to_numpy()) for _, column in frame.items()]

    def by_csv():
        return [pd.factorize(np.array(cells, object)) for cells in zip(*csv.reader(io.StringIO(block)), strict=True)]

    parsers = {"ours": lambda: split_block(block, ",", width, True, 1), "pandas": by_pandas, "csv": by_csv}
    seconds = np.median([[cpu_time(parse) for parse in parsers.values()] for _ in range(15)], axis=0)
    print(title, *(f"{name} {each * 1000:.0f} ms" for name, each in zip(parsers, seconds, strict=True)), sep=", ")


def first_block(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return file.read(BLOCK_BYTES).rpartition("\n")[0] + "\n"


def wide_block(width):
    """Synthetic counts, as in a table of gene expression."""
    counts = np.random.default_rng(0).geometric(0.05, (BLOCK_BYTES // (3 * width), width))
    return pd.DataFrame(counts).to_csv(header=False, index=False, lineterminator="\n")


def cpu_time(parse):
    start = time.process_time()
    if not parse():
        raise SystemExit("Our splitter declines this table's first block. Choose one with a row on each line.")
    return time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--locales", type=Path)
    flags = parser.parse_args()
    if flags.locales:
        compare_encodings(flags.locales)
    for table in flags.tables:
        compare_parsers(table.name, first_block(table))
    for width in (500, 5000):
        compare_parsers(f"{width} columns", wide_block(width))
