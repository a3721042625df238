"""The `gpu-desktop` command, and `python -m gpu_desktop`."""

import multiprocessing
import sys


def main() -> int:
    multiprocessing.freeze_support()  # in a frozen app, a child process starts here too
    from gpu_desktop.cli.main import run_command

    return run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
