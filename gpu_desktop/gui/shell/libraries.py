"""Loading the numerical libraries, and the tabs that need them, on the worker while the window is already up."""

import ctypes
import gc
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.tab import Tab

_AS_PYTHON_SEARCHES = 0x1100  # the default folders, and the library's own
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
        _load_fonts_library()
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


def _load_fonts_library() -> None:
    """Matplotlib's ft2font takes the GIL while Windows' loader lock is held, and our own thread takes the two in the
    other order. An import lets go of the GIL first, and can deadlock; a call through PyDLL keeps it.
    """
    if sys.platform == "win32" and (spec := find_spec("matplotlib")) and spec.origin:
        for library in Path(spec.origin).parent.glob("ft2font*.pyd"):
            ctypes.PyDLL("kernel32").LoadLibraryExW(str(library), None, _AS_PYTHON_SEARCHES)


@cache
def _spare_from_collection() -> None:
    gc.freeze()
