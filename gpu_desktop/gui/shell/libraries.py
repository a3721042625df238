"""Loading the numerical libraries, and the tabs that need them, on the worker while the window is already up."""

import gc
from functools import cache
from importlib import import_module

from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.tab import Tab

_USED_LATER = (
    "gui.steps.data.table_page",
    "dataset.new_version",
    "charts.rendering",
    "project.autosave",
    "project.saving",
)


def load_tabs(progress: Progress) -> dict[Step, type[Tab]]:
    """Import all that the window will use, so that its own thread never has to."""
    # A full collection holds the GIL, and takes longer with each library: so none while loading, nor later of these.
    gc.disable()
    try:
        from gpu_desktop.gui.steps.known.tab import KnownTab

        progress.check()
        from gpu_desktop.gui.steps.run.tab import RunTab

        progress.check()
        from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
        from gpu_desktop.gui.steps.compare.tab import CompareTab
        from gpu_desktop.gui.steps.model.tab import ModelTab

        for name in progress.over(_USED_LATER):
            import_module(f"gpu_desktop.{name}")
        _spare_from_collection()
    finally:
        gc.enable()
    return {
        Step.KNOWN: KnownTab,
        Step.RUN: RunTab,
        Step.CANDIDATES: CandidatesTab,
        Step.MODEL: ModelTab,
        Step.COMPARE: CompareTab,
    }


@cache
def _spare_from_collection() -> None:
    gc.freeze()
