"""All that a map shows, as plain data: the same for a ranked list and for a scored table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from gpu_desktop.analysis.mapping.targets import Targets, find_targets, grouped_count
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.geo.places import Places
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.table import TextColumn
from gpu_desktop.validation.blocks import Blocks


class Marker(Enum):
    KNOWN = "Known"
    TRUE = "Truly positive"
    REJECTED = "Rejected"
    CONFIRMED = "Confirmed"


@dataclass(frozen=True, eq=False)
class Scene:
    """Arrays have a value for each row, unless they list rows."""

    places: Places
    scores: Floats
    listed: Ints  # the rows that are candidates, best first
    targets: Targets
    marks: Mapping[Marker, Ints]  # none is empty
    outside: Mask | None  # conditions beyond those that were learned from; None if no row has any
    names: TextColumn | None
    chances: Floats | None
    blocks: Blocks | None

    @classmethod
    def of(
        cls,
        places: Places,
        scores: Floats,
        *,
        listed: Ints | None = None,
        marks: Mapping[Marker, Ints] | None = None,
        outside: Ints | Mask | None = None,
        names: TextColumn | None = None,
        chances: Floats | None = None,
        blocks: Blocks | None = None,
    ) -> Scene:
        """This can take a second, so the window calls it on a worker."""
        listed = np.argsort(-scores, kind="stable") if listed is None else listed
        is_outside = np.zeros(len(places), dtype=bool)
        is_outside[[] if outside is None else outside] = True
        targets = find_targets(places, listed[: grouped_count(len(listed))])
        marks = {marker: rows for marker, rows in (marks or {}).items() if len(rows)}
        flagged = is_outside if is_outside.any() else None
        return cls(places, scores, listed, targets, marks, flagged, names, chances, blocks)

    def name(self, row: int) -> str:
        return (self.names.cell(row) if self.names is not None else "") or f"Row {row + 1:,}"


def ranking_places(ranking: Ranking) -> Places | None:
    """Return None if no row has a place. Known positives from a second file need not lie on the table's grid."""
    places, own = ranking.dataset.places(ranking.table), len(ranking.dataset.table)
    if places is None or not places.is_placed.any():
        return None
    return places if own == len(places) else replace(places, declared_grid=places.take(np.arange(own)).grid)


def listing_scene(listing: Listing, places: Places | None = None) -> Scene | None:
    """Return None for a table without places. Pass the `places` of an earlier scene to save reading them again."""
    ranking, assessment = listing.ranking, listing.ranking.assessment
    if (places := places or ranking_places(ranking)) is None:
        return None
    confirmed, rejected = (
        np.array([row for row, mark in listing.revision.marked if mark is wanted], dtype=np.int64)
        for wanted in (Mark.CONFIRMED, Mark.REJECTED)
    )
    id_column = ranking.dataset.id_column
    return Scene.of(
        places,
        listing.revision.scores,
        listed=listing.rows,
        marks={Marker.KNOWN: ranking.known_rows, Marker.REJECTED: rejected, Marker.CONFIRMED: confirmed},
        outside=assessment.outside if assessment else None,
        names=ranking.table.column(id_column) if id_column else None,
        chances=listing.chances if listing.estimate.can_promise else None,
        blocks=assessment.blocks if assessment else None,
    )
