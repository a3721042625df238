"""Reading the train and test splits that the GPU paper's authors published."""

import re
import tarfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Mask
from gpu_desktop.base.errors import InputError, listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.records import CategoryColumn, Levels, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.formats.arff import read_arff
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.options import GUESS_ALL
from gpu_desktop.tables.source import Source
from gpu_desktop.tables.table import Table, TextColumn

_PARTS = ("train_pos", "train_unl", "test")
_FILE_NAME = re.compile(rf"(?P<dataset>[^.].*)_(?P<part>{'|'.join(_PARTS)})_(?P<percent>\d+)_(?P<number>\d+)\.arff")
_MOST_BYTES = 500_000_000  # the ten published archives unpack to a tenth of this


@dataclass(frozen=True, eq=False)
class PaperFold:
    dataset: str
    percent: int  # of the positives that are labelled
    number: int  # from 1
    training: TrainingSet
    test: Records
    truth: Mask  # of the test rows


def read_folds(
    folder: Path,
    datasets: Collection[str] | None = None,
    numbers: Collection[int] | None = None,
    progress: Progress = UNWATCHED,
) -> list[PaperFold]:
    """Read all folds in `folder`, packed or not, or only those of some data sets or with some numbers."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds the authors' .tar.gz archives.")
    found: dict[tuple[str, int, int], dict[str, bytes]] = {}
    present = set()
    for name, content in _files(folder, progress):
        if match := _FILE_NAME.fullmatch(name):
            dataset, percent, number = match["dataset"], int(match["percent"]), int(match["number"])
            present.add(dataset)
            if (datasets is None or dataset in datasets) and (numbers is None or number in numbers):
                found.setdefault((dataset, percent, number), {})[match["part"]] = content
    if not present:
        raise InputError(
            f"{folder} holds no folds. It needs files named like vote_train_pos_30_1.arff, "
            "loose or in .tar.gz archives, as in the data folder of github.com/nicoladimauro/GPU."
        )
    if absent := sorted(set(datasets or ()) - present):
        raise InputError(f"{folder} has no folds of {listed(absent)}. Its data sets are {listed(sorted(present), 12)}.")
    return [_fold(*key, found[key]) for key in progress.over(sorted(found))]


def _files(folder: Path, progress: Progress) -> Iterator[tuple[str, bytes]]:
    room = _MOST_BYTES
    for path in sorted([*folder.glob("*.tar.gz"), *folder.glob("*.arff"), *folder.glob("*/*.arff")]):
        try:
            for name, content in _members(path, room + 1):
                progress.check()
                room -= len(content)
                if room < 0:
                    raise InputError(f"{folder} holds far more data than the published folds. Name their own folder.")
                yield name, content
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            raise InputError(f"Cannot read {path}: it is damaged or protected. Download it again.") from error


def _members(path: Path, most_bytes: int) -> Iterator[tuple[str, bytes]]:
    if path.suffix == ".arff":
        with path.open("rb") as loose:
            yield path.name, loose.read(most_bytes)
        return
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            if member.isfile() and (packed := archive.extractfile(member)):
                yield Path(member.name).name, packed.read(min(member.size, most_bytes))


def _fold(dataset: str, percent: int, number: int, files: dict[str, bytes]) -> PaperFold:
    parts: list[Table] = []
    for part in _PARTS:
        file = f"{dataset}_{part}_{percent}_{number}.arff"
        if part not in files:
            raise InputError(f"{file} is missing, and each fold needs its three files. Download the folds again.")
        (table,) = read_arff(Lines([files[part].decode(errors="replace")]), Source(file, None, GUESS_ALL, UNWATCHED))
        parts.append(table)
        if table.reading.warnings or not 1 < len(table.columns) == len(parts[0].columns):
            raise InputError(f"The rows of {file} do not match its fold's columns. Download it again.")
    *features, classes = (
        TextColumn.from_cells(same[0].name, np.concatenate([column.cells() for column in same]))
        for same in zip(*(table.columns for table in parts), strict=True)
    )
    records = Records(
        tuple(
            CategoryColumn(column.name, Kind.CATEGORY, column.codes.astype(np.int16), Levels(column.texts))
            for column in features
        )
    )
    truth = classes.codes == classes.codes[0]  # the first row is a labelled positive
    part_of_row = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    tested = part_of_row == _PARTS.index("test")
    training = TrainingSet.of(records.take(~tested), part_of_row[~tested] == 0)
    return PaperFold(dataset, percent, number, training, records.take(tested), truth[tested])
