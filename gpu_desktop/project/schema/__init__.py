"""What a project file holds: the stored names of each class, as "name" or, where the code differs, "name:attribute".

The names are the format. A new one needs a default; to change or drop one, raise `file.FORMAT` and add a migration.
"""

from gpu_desktop.project.schema import dataset, models, results, review

FIELDS = dataset.FIELDS | models.FIELDS | results.FIELDS | review.FIELDS
