"""Loading the numerical libraries, and the tabs that need them, on the worker while the window is already up."""

import gc
from functools import cache

from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.tab import Tab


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

        progress.check()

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
