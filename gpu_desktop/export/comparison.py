"""A comparison as tables: to show in the window, the terminal and the report, and to save."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.compare.result import Comparison, Figures, MethodResult
from gpu_desktop.export.output import CsvOptions, NumberOutput, TextOutput
from gpu_desktop.export.ranked import write_table
from gpu_desktop.tables.table import TextColumn
from gpu_desktop.validation.assessment import TOP_SHARES

Cell = str | int | float | None
_HELD_OUT = {"space": "Held out by place", "time": "Held out by time"}


@dataclass(frozen=True)
class ComparisonTable:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    def texts(self) -> list[list[str]]:
        """Return the rows as they are shown, with fractions to three decimals."""
        return [[_text(cell) for cell in row] for row in self.rows]

    def plain_text(self) -> str:
        """Lay the table out for a terminal: names to the left, figures to the right."""
        lines = [list(self.header), *self.texts()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = ("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)
        return "\n".join([self.title, *map(str.rstrip, padded)])


def comparison_tables(comparison: Comparison, negative: bool = False) -> list[ComparisonTable]:
    """Return the measures, the F-scores by share and, given rivals, the wins and ties; by the F-score of one class."""
    tables = [_measures_table(comparison, negative), _shares_table(comparison, negative)]
    if comparison.scheme in _HELD_OUT:
        tables.insert(1, _held_out_table(comparison))
    return [*tables, _wins_table(comparison, negative)] if len(comparison.methods) > 1 else tables


def write_comparison(
    comparison: Comparison,
    target: Path,
    negative: bool = False,
    inputs: Iterable[Path | None] = (),
    options: CsvOptions | None = None,
) -> None:
    """Save all the tables as one CSV or XLSX table, with a row for each method and yardstick."""
    records = _records(comparison, negative)
    names = dict.fromkeys(name for record in records for name in record)
    columns = [_column(name, [record.get(name) for record in records]) for name in names]
    settings = [
        ("Verdict", comparison.leaderboard(negative).verdict),
        ("Seed", str(comparison.settings.seed)),
        *(("Note", note) for note in comparison.notes),
    ]
    write_table(target, columns, options or CsvOptions(), inputs=inputs, settings=settings)


def _side(negative: bool) -> str:
    return "negative" if negative else "positive"


def _measures_table(comparison: Comparison, negative: bool) -> ComparisonTable:
    def row(result: MethodResult) -> tuple[Cell, ...]:
        figures, f_score = result.figures, result.figures.f_score(negative)
        others = (figures.precision, figures.recall, figures.flagged, figures.auc)
        return (result.title, f_score.value, f_score.spread, *(measure.value for measure in others))

    rows = [row(result) for result in (*comparison.methods, comparison.ceiling) if result is not None]
    one_class = (None, 0.0, 0.0, 0.5) if negative else (comparison.positive_share, 1.0, 1.0, 0.5)
    floor = comparison.leaderboard(negative).all_one_class
    rows.append((f"Calling every row {_side(negative)}", floor, None, *one_class))
    mark = "" if comparison.with_truth else " (est.)"
    basis = "Measured against the true classes" if comparison.with_truth else "Estimated from the known positives"
    header = ("Method", f"F-score{mark}", "Spread", f"Precision{mark}", "Recall", "Flagged", f"AUC{mark}")
    title = f"{basis}. The F-score is that of the {_side(negative)} class"
    return ComparisonTable(
        title + ("; precision and recall are the positives'" if negative else ""), header, tuple(rows)
    )


def _held_out_table(comparison: Comparison) -> ComparisonTable:
    return ComparisonTable(
        f"{_HELD_OUT[comparison.scheme]}: positives against the other rows, and the share of them at the top",
        ("Method", "AUC", "On random folds", *(f"In the top {share:.0%}" for share in TOP_SHARES)),
        tuple((method.title, *_held_out(comparison, method).values()) for method in comparison.methods),
    )


def _held_out(comparison: Comparison, method: MethodResult) -> dict[str, Cell]:
    if method.rates is None or comparison.scheme not in _HELD_OUT:
        return {}
    captured = np.interp(TOP_SHARES, comparison.chance, method.curves.recovered).tolist()
    tops = {f"in_top_{100 * share:.0f}": found for share, found in zip(TOP_SHARES, captured, strict=True)}
    return {"held_out_auc": method.rates.auc, "random_split_auc": method.rates.random_auc, **tops}


def _shares_table(comparison: Comparison, negative: bool) -> ComparisonTable:
    measure = "F-score" if comparison.with_truth else "Estimated F-score"
    return ComparisonTable(
        f"{measure} by the {comparison.share_label.lower()}",
        ("Method", *(f"{share:.0%}" for share in comparison.shares)),
        tuple(
            (method.title, *(figures.f_score(negative).value for figures in method.by_share))
            for method in comparison.methods
        ),
    )


def _wins_table(comparison: Comparison, negative: bool) -> ComparisonTable:
    """Short names head the columns, so each row gives its method's name too."""
    leaderboard, methods = comparison.leaderboard(negative), comparison.methods
    wins, ties, ranks = leaderboard.standings.wins, leaderboard.standings.ties, leaderboard.standings.mean_ranks
    rows = []
    for index, method in enumerate(methods):
        cells = [f"{won}/{tied}" for won, tied in zip(wins[index], ties[index], strict=True)]
        cells[index] = "-"
        rows.append((f"{method.title} ({method.name})", *cells, f"{ranks[index]:.2f}"))
    title = f"Wins/ties of the row over the column, in {leaderboard.trials} trials"
    return ComparisonTable(title, ("Method", *(method.name for method in methods), "Mean rank"), tuple(rows))


def _records(comparison: Comparison, negative: bool) -> list[dict[str, Cell]]:
    standings, side = comparison.leaderboard(negative).standings, _side(negative)
    basis: dict[str, Cell] = {
        "basis": "true classes" if comparison.with_truth else "estimate",
        "positive_share": comparison.positive_share,
    }

    def measured(result: MethodResult) -> dict[str, Cell]:
        record: dict[str, Cell] = {"method": result.name, "title": result.title, **basis}
        for field in fields(Figures):
            measure = getattr(result.figures, field.name)
            record |= {field.name: measure.value, f"{field.name}_spread": measure.spread}
        for share, figures in zip(comparison.shares, result.by_share, strict=False):  # the ceiling has none
            record[f"f_{side}_at_{100 * share:.0f}"] = figures.f_score(negative).value
        return record | _held_out(comparison, result)

    records = [measured(method) for method in comparison.methods]
    for index, record in enumerate(records):
        record["mean_rank"] = float(standings.mean_ranks[index])
        for rival, method in enumerate(comparison.methods):
            record[f"wins_over_{method.name}"] = None if rival == index else int(standings.wins[index, rival])
            record[f"ties_with_{method.name}"] = None if rival == index else int(standings.ties[index, rival])
    if comparison.ceiling is not None:
        records.append(measured(comparison.ceiling))
    for other, leaderboard in (("positive", comparison.positive), ("negative", comparison.negative)):
        title = f"Calling every row {other}"
        records.append({"method": f"all-{other}", "title": title, **basis, f"f_{other}": leaderboard.all_one_class})
    records += [{"method": item.name, "title": item.title, "error": item.message} for item in comparison.failures]
    return records


def _column(name: str, cells: list[Cell]) -> NumberOutput | TextOutput:
    if any(isinstance(cell, str) for cell in cells):
        return TextOutput(name, TextColumn.from_cells(name, map(_text, cells)))
    return NumberOutput(name, np.array(cells, dtype=float), 4 if any(isinstance(cell, float) for cell in cells) else 0)


def _text(cell: Cell) -> str:
    if cell is None:
        return ""
    return f"{cell:.3f}" if isinstance(cell, float) else str(cell)
