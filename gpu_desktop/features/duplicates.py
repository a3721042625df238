"""Finding records that stand in the table twice: once as a known positive, once unlabeled."""

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.features.parsing import distinct_rows
from gpu_desktop.features.records import Records
from gpu_desktop.tables.table import Table

# Where more rows than this repeat another, equal values are a coincidence of few columns and say nothing of identity.
_MOST_REPEATS = 0.1


def find_duplicates(table: Table, id_column: str | None, records: Records, known: Mask, unlabeled: Mask) -> Ints:
    """Return the unlabeled rows that share a known positive's ID or, without IDs, all of its values."""
    if id_column is not None:
        column = table.column(id_column)
        identity = column.codes
        of_known = np.unique(identity[known])
        of_known = of_known[[bool(text.strip()) for text in column.texts[of_known]]]
    else:
        identity = distinct_rows(records)
        if len(identity) - (identity.max() + 1) > _MOST_REPEATS * len(identity):
            return np.empty(0, dtype=np.int64)
        of_known = identity[known]
    return np.flatnonzero(unlabeled & np.isin(identity, of_known))
