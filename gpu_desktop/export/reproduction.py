"""The GPU paper's Tables 2 and 3 as we measure them, with the published figures in brackets."""

import numpy as np

from gpu_desktop.analysis.reproduce.job import Reproduction
from gpu_desktop.base.arrays import Floats
from gpu_desktop.export.comparison import ComparisonTable
from gpu_desktop.validation.measures import Standings


def reproduction_tables(result: Reproduction) -> list[ComparisonTable]:
    ours, published = result.ours, result.published
    # Wins and ranks depend on the whole field, so the paper's are given only if it has a figure for every cell.
    fields = [Standings.of(scores) for scores in (ours, published) if np.isfinite(scores).all()]
    source = ": ours (the paper's)" if np.isfinite(published).any() else ""
    percents = np.array([percent for _, percent in result.cases])

    def mean_row(name: str, rows: np.ndarray | slice) -> tuple[str, ...]:
        return (name, *_paired([ours[rows].mean(axis=0), published[rows].mean(axis=0)], ".3f"))

    scores = (
        *(mean_row(f"{name} {percent}%", slice(row, row + 1)) for row, (name, percent) in enumerate(result.cases)),
        ("Wins", *_paired([field.firsts for field in fields], "d")),
        mean_row("Mean", slice(None)),
        *(mean_row(f"Mean at {percent}%", percents == percent) for percent in np.unique(percents)),
        ("Mean rank", *_paired([field.mean_ranks for field in fields], ".2f")),
    )
    tables = [ComparisonTable(f"Table 2. F-score of the negative class{source}", ("Data set", *result.methods), scores)]
    if len(result.methods) > 1:
        title = f"Table 3. Wins/ties of the row over the column{source if len(fields) > 1 else ''}"
        rows = tuple(_wins_row(result.methods, index, fields) for index in range(len(result.methods)))
        tables.append(ComparisonTable(title, ("Method", *result.methods, "Mean wins"), rows))
    return tables


def _wins_row(methods: tuple[str, ...], index: int, fields: list[Standings]) -> tuple[str, ...]:
    cells = [
        _beside([f"{field.wins[index, rival]}/{field.ties[index, rival]}" for field in fields])
        for rival in range(len(methods))
    ]
    cells[index] = "-"
    return (
        methods[index],
        *cells,
        _beside([f"{field.wins[index].sum() / (len(methods) - 1):.2f}" for field in fields]),
    )


def _paired(sources: list[Floats] | list[np.ndarray], form: str) -> list[str]:
    return [
        _beside([format(figure, form) for figure in figures if np.isfinite(figure)])
        for figures in zip(*sources, strict=True)
    ]


def _beside(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"{texts[0]} ({texts[1]})"
