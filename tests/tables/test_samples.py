import pytest

from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.columns.spec import Role, id_column_name
from gpu_desktop.tables.columns.values import value_mask
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.samples import SAMPLES


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_sample_is_a_sound_dataset_as_its_page_describes(sample):
    table = read_table(sample.path)
    specs = guess_columns(table)
    assert id_column_name(specs) == sample.id_column
    assert all(spec.role is not Role.CARRIED and not spec.question for spec in specs)
    assert not table.reading.notes + column_notes(table, specs)
    known, true = (
        value_mask(table.column(name), [sample.positive]) for name in (sample.label_column, sample.truth_column)
    )
    assert true[known].all()
    counts = f"| {len(table):,} | {known.sum()} | {(true & ~known).sum()} |"
    assert counts in (sample.path.parent / "README.md").read_text(encoding="utf-8")
