"""A column worked out from others by a formula."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError, counted, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.additions.formula import COUNT, OF_DATES, OF_GROUPS, Call, Column, Node, columns_in, parse
from gpu_desktop.dataset.additions.frame import Added, Frame, number_column
from gpu_desktop.dataset.matching.cells import EMPTY, shared_codes
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from gpu_desktop.tables.options import Note

_ANSWERS = (Role.LABEL, Role.TRUTH)
_ARITHMETIC: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_ARITHMETIC |= {"ln": np.log, "log": np.log, "log10": np.log10, "log2": np.log2, "sqrt": np.sqrt}
_ARITHMETIC |= {"abs": np.absolute, "round": np.rint}
_FAULTS = {"/": "divides by zero", "sqrt": "takes the root of a negative number"}
_FAULTS |= dict.fromkeys(("ln", "log", "log10", "log2"), "takes the logarithm of zero or less")


@dataclass(frozen=True)
class Derived:
    name: str
    formula: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(columns_in(parse(self.formula))))

    @property
    def description(self) -> str:
        return f"The column {quoted(self.name, 200)} was worked out as {self.formula}."

    def columns_for(self, frame: Frame, home: Frame, progress: Progress) -> Added:
        """The figures of groups are those of `home`, the dataset's own table."""
        evaluation, tree = Evaluation(frame, home, progress), parse(self.formula)
        try:
            values = evaluation.values(tree)
            if frame is home and (answers := [name for name in self.needs if home.spec(name).role in _ANSWERS]):
                raise InputError(f"{quoted(answers[0])} holds the answers, which the search must not learn from.")
        except InputError as error:
            raise InputError(f"The formula {quoted(self.formula)} cannot be worked out. {error}") from error
        faults = [
            f"{fault} in {counted(int(rows.sum()), 'row')} (first in row {rows.argmax() + 1:,})"
            for fault, rows in evaluation.faults.items()
        ]
        start = f"The formula {quoted(self.formula)} of {quoted(self.name)}"
        if frame is home and np.isnan(values).all():
            raise InputError(f"{start} {' and '.join(faults) or 'meets only empty cells'}, so no row has a value.")
        notes = [Note("formula-faults", f"{start} {fault}. Those cells are empty.", warning=True) for fault in faults]
        spec = ColumnSpec(self.name, Kind.NUMBER, decimal=".")
        return Added((number_column(self.name, values),), (spec,), tuple(notes))


class Evaluation:
    """Works formulas out for the rows of `frame`. An empty cell gives NaN, as does a fault, which is noted."""

    def __init__(self, frame: Frame, home: Frame, progress: Progress) -> None:
        self._frame, self._home, self._progress = frame, home, progress
        self.faults: dict[str, Mask] = {}

    def values(self, node: Node) -> Floats:
        self._progress.check()
        match node:
            case Column(name):
                return self._numbers(name, (Kind.NUMBER, Kind.DATE))
            case Call(part, (Column(name),)) if part in OF_DATES:
                seconds = pd.Series(self._numbers(name, (Kind.DATE,)) * 86_400).round()
                dates = seconds.astype("datetime64[s]").dt
                parts = dates.day_of_week + 1 if part == "weekday" else getattr(dates, part)  # Monday is 1
                return parts.to_numpy(dtype=float)
            case Call(figure, (*_, Column(group))) if figure in (*OF_GROUPS, COUNT):
                return self._group_figure(node, group)
            case Call(name, arguments):
                inputs = [self.values(argument) for argument in arguments]
                with np.errstate(all="ignore"):
                    values = _ARITHMETIC[name](*inputs)
                is_valid = np.isfinite(values)
                self._note(_FAULTS.get(name, "gives no finite number"), ~is_valid & np.isfinite(inputs).all(axis=0))
                return np.where(is_valid, values, np.nan)
        return np.full(len(self._frame.table), node)

    def _numbers(self, name: str, kinds: tuple[Kind, ...]) -> Floats:
        spec, cache = self._frame.spec(name), self._frame.cache
        if spec.kind not in kinds:
            raise InputError(f"Column {quoted(spec.name)} is not read as {kinds[0]}s. Change its kind (--kind).")
        if spec not in cache:
            cache[spec] = parse_numbers(self._frame.table.column(name), spec, self._progress.quiet())
        return cache[spec]

    def _group_figure(self, node: Call, group: str) -> Floats:
        home = self._home
        if (group,) not in home.cache:
            home.cache[group,] = category_codes(home.table.column(group), home.spec(group))[0]
        groups: Ints = home.cache[group,]
        figures = home.cache.get(node)
        if figures is None:
            is_count = node.name == COUNT
            values = groups if is_count else Evaluation(home, home, self._progress).values(node.arguments[0])
            by_row = pd.Series(values).groupby(groups).transform(node.name).to_numpy(dtype=float)
            figures = np.where(groups < 0, np.nan, by_row)
        if self._frame is home:
            return figures
        home.cache[node] = figures  # the other table comes in many chunks
        cells = self._frame.table.column(group), home.table.column(group)
        theirs, ours = shared_codes(*cells, home.spec(group), self._progress.quiet())
        row_of = np.full(max(theirs.max(), ours.max()) + 1, -1)
        row_of[ours] = np.arange(len(ours))
        is_new = (row_of[theirs] < 0) & (theirs != EMPTY)
        self._note(f"meets a {quoted(group)} that the project's table lacks", is_new)
        return np.where(is_new | (theirs == EMPTY), np.nan, figures[row_of[theirs]])

    def _note(self, fault: str, rows: Mask) -> None:
        if rows.any():
            self.faults[fault] = rows | self.faults.get(fault, False)
