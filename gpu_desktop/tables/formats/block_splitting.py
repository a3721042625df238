"""From a block of regular lines to coded cells at once, without making a Python string for each cell.

This gives what `Splitter` gives, several times faster, and declines any block that needs its care.
"""

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.tables import limits
from gpu_desktop.tables.layout.rows import Batch

_QUOTE, _NEWLINE = b'"\n'
_STEP = 5  # bytes compared in one round; the other three bytes of a 64-bit key number what came before
_LONGEST_COMPARED = 8 * _STEP
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_STEP + 1)])


def split_block(block: str, separator: str, width: int, quotes: bool, first_line: int) -> Batch | None:
    """Return the block's rows, or None unless each line is one row of `width` cells with well-formed quotes."""
    if separator in ("", " ", "  ") or not separator.isascii() or "\0" in block:
        return None
    if "\r" in block:
        block = block.replace("\r\n", "\n").replace("\r", "\n")
    data = block.encode(errors="surrogatepass")
    signs = np.frombuffer(data, dtype=np.uint8)
    is_end = (signs == ord(separator)) | (signs == _NEWLINE)
    ends = np.flatnonzero(is_end)
    quoted = quotes and '"' in block
    if quoted:
        if '"=""' in block:
            return None
        marks = np.flatnonzero(signs == _QUOTE)
        beside = np.concatenate([marks[::2] - 1, marks[1::2] + 1])
        if len(marks) % 2 or not (is_end[beside] | (signs[beside] == _QUOTE)).all():
            return None
        ends = ends[np.searchsorted(marks, ends) % 2 == 0]
    rows = int(np.count_nonzero(signs == _NEWLINE))
    if len(ends) != rows * width or len(ends) >= 1 << 21 or (signs[ends[width - 1 :: width]] != _NEWLINE).any():
        return None
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.max() > limits.CELL_LENGTH:
        return None
    starts, lengths = (cells.reshape(rows, width).T.ravel() for cells in (ends - lengths, lengths))
    codes, firsts = _number_cells(data, starts, lengths, np.repeat(np.arange(width), rows))
    spans = zip(starts[firsts].tolist(), (starts[firsts] + lengths[firsts]).tolist(), strict=True)
    if block.isascii():
        texts = [block[start:end] for start, end in spans]
    else:
        texts = [data[start:end].decode(errors="surrogatepass") for start, end in spans]
    if quoted:
        texts = [text[1:-1].replace('""', '"') if text.startswith('"') else text for text in texts]
    column_ends = np.searchsorted(firsts, rows * np.arange(1, width + 1)).tolist()
    return Batch(np.arange(first_line, first_line + rows), codes.reshape(width, rows), texts, column_ends)


def _number_cells(data: bytes, starts: Ints, lengths: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """Give equal cells of a column one code, and return the codes with the first cell that has each.

    Cells are told apart a few bytes a round. Long ones seldom repeat, so each keeps a code of its own.
    """
    from pandas import factorize

    words = np.ndarray(len(data), dtype="<i8", buffer=data + bytes(8), strides=1)
    count = len(starts)
    groups = np.empty(count, dtype=np.int64)
    active: Ints | slice = slice(None)
    left, prefixes, total = lengths, columns, 0
    for _ in range(_LONGEST_COMPARED // _STEP):
        prefixes, distinct = factorize(prefixes << 8 * _STEP | words[starts] & _MASKS[np.minimum(left, _STEP)])
        groups[active] = prefixes + total
        total += len(distinct)
        longer = np.flatnonzero(left > _STEP)
        active = longer if isinstance(active, slice) else active[longer]
        starts, left, prefixes = starts[longer] + _STEP, left[longer] - _STEP, prefixes[longer]
    groups[active] = total + np.arange(len(left))
    first_of_group = np.full(total + len(left), count)
    np.minimum.at(first_of_group, groups, np.arange(count))
    firsts = np.sort(first_of_group[first_of_group < count])
    code_of_group = np.empty_like(first_of_group)
    code_of_group[groups[firsts]] = np.arange(len(firsts))
    return code_of_group[groups], firsts
