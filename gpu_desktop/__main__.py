"""The `gpu-desktop` command, and `python -m gpu_desktop`."""

import multiprocessing
import os
import sys


def main() -> int:
    multiprocessing.freeze_support()  # in a frozen app, a child process starts here too
    # We spread work over the cores ourselves. Unless told, scikit-learn starts a system program to count them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from gpu_desktop.base.files import remove_drafts_on_termination
    from gpu_desktop.cli.main import run_command

    remove_drafts_on_termination()
    return run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
