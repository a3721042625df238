"""Loading the numerical libraries, and the tabs that need them, on the worker while the window is already up."""

import gc
from functools import cache

from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.session import Step
from gpu_desktop.gui.tabs.base import Tab


def load_tabs(progress: Progress) -> dict[Step, type[Tab]]:
    """Import all that the window will use, so that its own thread never has to."""
    # A full collection holds the GIL, and takes longer with each library: so none while loading, nor later of these.
    gc.disable()
    try:
        import gpu_desktop.gui.data.table_page
        from gpu_desktop.gui.tabs.known import KnownTab

        progress.check()
        from gpu_desktop.gui.tabs.run import RunTab

        progress.check()
        from gpu_desktop.gui.tabs.candidates import CandidatesTab
        from gpu_desktop.gui.tabs.compare import CompareTab
        from gpu_desktop.gui.tabs.model import ModelTab

        progress.check()
        import gpu_desktop.analysis.new_version
        import gpu_desktop.analysis.rank
        import gpu_desktop.charts.rendering
        import gpu_desktop.project.recovery  # noqa: F401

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
