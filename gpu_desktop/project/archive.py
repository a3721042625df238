"""Arrays and long lists of texts as members of a zip, in forms that cannot run anything when they are read."""

import json
import zipfile

import numpy as np

from gpu_desktop.base.arrays import Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress

_TEXTS_IN_A_LINE = 2000  # JSON holds the GIL, so the window gets its turn between lines


class Archive:
    """Numbers go in `.npy` members and texts in `.jsonl` ones. An array that is stored twice takes room once."""

    def __init__(self, file: zipfile.ZipFile, progress: Progress) -> None:
        self._file = file
        self._progress = progress
        self._names: dict[int, str] = {}
        self._arrays: dict[str, np.ndarray] = {}

    def store(self, array: np.ndarray) -> str:
        """Write the array and return its member's name."""
        if id(array) not in self._names:
            self._progress.check()
            name = f"arrays/{len(self._names)}.{'jsonl' if array.dtype == object else 'npy'}"
            self._names[id(array)], self._arrays[name] = name, array  # holding it keeps its id from being reused
            with self._file.open(name, "w", force_zip64=True) as member:
                if array.dtype != object:
                    np.lib.format.write_array(member, array, allow_pickle=False)
                    return name
                for block in blocks(len(array), _TEXTS_IN_A_LINE):
                    self._progress.check()
                    member.write(json.dumps(array[block].tolist()).encode() + b"\n")
        return self._names[id(array)]

    def hold(self, array: np.ndarray) -> str:
        """Return a name under which `fetch` gives an array that a migration has made."""
        self._arrays[name := f"held/{len(self._arrays)}"] = array
        return name

    def fetch(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._progress.update(len(self._arrays) / len(self._file.filelist))
            self._arrays[name] = self._read_texts(name) if name.endswith(".jsonl") else self._read_numbers(name)
        return self._arrays[name]

    def _read_numbers(self, name: str) -> np.ndarray:
        with self._file.open(name) as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
            # Reading to the end is what makes the zip verify its checksum.
            if member.read(1) or array.dtype.kind not in "biuf":
                raise ValueError(f"{name} is not an array of numbers")
        return array

    def _read_texts(self, name: str) -> Texts:
        parts = [np.empty(0, dtype=object)]
        with self._file.open(name) as member:
            for line in member:
                self._progress.check()
                texts = json.loads(line)
                if not isinstance(texts, list) or set(map(type, texts)) - {str}:
                    raise ValueError(f"{name} is not a list of texts")
                parts.append(np.array(texts, dtype=object))
        return np.concatenate(parts)
