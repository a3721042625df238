"""Choosing between the window and the commands, and turning bad input into one message and exit code 2."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.errors import InputError

PROGRAM = "gpu-desktop"
COMMANDS = {
    "rank": "rank the unlabeled rows of a table",
    "export": "write the list of a saved project, with no new fit",
    "compare": "cross-validate methods side by side",
    "score": "apply a saved project to another table",
    "reproduce": "run the GPU paper's published folds",
}
BAD_INPUT, INTERRUPTED = 2, 130


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{_sentence(message)} See: {self.prog} --help")


def run_command(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a Windows console may lack a user's characters
    try:
        if arguments and arguments[0] in COMMANDS:
            return _run_job(arguments[0], arguments[1:])
        return _open_window(arguments)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "The computer ran out of memory. Close other programs, or use fewer rows or columns."
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return BAD_INPUT


def _run_job(name: str, arguments: list[str]) -> int:
    # Only the chosen command is imported, and without abbreviations a new flag cannot break an old script.
    command = import_module(f"gpu_desktop.cli.{name}")
    parser = _Parser(prog=f"{PROGRAM} {name}", description=_sentence(COMMANDS[name]), allow_abbrev=False)
    command.add_arguments(parser)
    command.run(parser.parse_args(arguments))
    return 0


def _open_window(arguments: list[str]) -> int:
    commands = "\n".join(f"  {name:<20}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog=PROGRAM,
        usage=f"{PROGRAM} [TABLE | PROJECT]\n       {PROGRAM} COMMAND ...",
        description="Find hidden positives among unlabeled rows. Without a command, the window opens.",
        epilog=f"commands (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="TABLE | PROJECT", help="a file to open in the window")
    parser.add_argument(
        "--self-test",
        nargs="?",
        const="",
        metavar="DIR",
        help="run a whole analysis through the window, and leave its exports and a picture of each tab in DIR",
    )
    parser.add_argument("--version", action="version", version=f"{NAME} {VERSION}")
    flags, unknown = parser.parse_known_args(arguments)
    if unknown and flags.file is not None and not flags.file.exists():
        parser.error(f"there is no command {flags.file}; choose from {', '.join(COMMANDS)}")
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if flags.self_test is not None:
        from gpu_desktop.gui.self_test.run import run_self_test

        return run_self_test(Path(flags.self_test) if flags.self_test else None)
    from gpu_desktop.gui.shell.app import run_window

    return run_window(flags.file)
