"""Columns that the user adds to a table. Each kind of addition is one module here, and one member of `Addition`.

An addition has `names` and `needs` (the columns that it adds and reads), a `description`, and `columns_for`, which
makes its columns for the dataset's own table or for another one that is to be scored.
"""

from gpu_desktop.dataset.additions.derived import Derived
from gpu_desktop.dataset.additions.join import Join
from gpu_desktop.dataset.additions.layer import Layer

Addition = Join | Layer | Derived
