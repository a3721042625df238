import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_round_of_folds():
    """GPU's repeats take six times as long, and only one test is about them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gpu_desktop.engines.gpu.engine.MOST_REPEATS", 1)
        yield
