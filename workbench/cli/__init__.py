"""The command line. A command is one file with `configure(parser)` and `run(args) -> exit status`.

Only the command that was asked for is imported, so `workbench --help` loads neither numpy nor Qt.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from workbench import __version__
from workbench.failures import describe

COMMANDS = {
    "info": "Size, resolution, minutiae and quality of each print",
    "classify": "Pattern class of each print, with likelihoods and back-off set",
    "compare": "Score and decide pairs of prints",
    "render": "Draw a print with overlays, as PNG or SVG",
    "convert": "Convert images and minutiae between formats",
    "enrol": "Add prints to a gallery",
    "search": "Find candidates for each print in a gallery",
    "report": "Write the PDF report of a case",
    "evaluate": "Measure classification or matching on a labelled folder",
    "train": "Fit models to labelled prints",
    "synthesise": "Make synthetic prints with known truth",
    "bench": "Measure speed and memory",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def console() -> int:
    """`main` as a whole process, which starts and ends a quarter sooner for these settings."""
    command = "".join(sys.argv[1:2])
    if command != "train":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin while libraries load
    if command in COMMANDS:
        gc.set_threshold(100_000)  # imports make many objects and no garbage
    _prepare_streams()
    status = main()
    gc.freeze()  # nor is there any point in collecting at exit
    return status


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, or started with pythonw
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file name need not fit the locale, nor be Unicode
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def _parsed(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Options may stand between paths, but argparse cannot combine that with `--`."""
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, or open the window if the first word names none."""
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        status = _run_command(words[0], words[1:]) if words and words[0] in COMMANDS else _open_window(words)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(INTERRUPTED)  # a normal exit would wait for the prints under way
    except BrokenPipeError:
        os._exit(PIPE_CLOSED)
    except Exception as error:
        if os.environ.get("WORKBENCH_DEBUG"):
            raise
        print(f"workbench: {describe(error)}", file=sys.stderr)
        return 1


def _run_command(name: str, words: list[str]) -> int:
    command = import_module(f"workbench.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"workbench {name}", description=f"{COMMANDS[name]}.")
    command.configure(parser)
    return command.run(_parsed(parser, words))


def _ppi(text: str) -> float:
    from workbench.cli.options import resolution  # loads numpy

    return resolution(text)


def _open_window(words: list[str]) -> int:
    listing = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="workbench",
        usage="workbench [PATH ...]\n       workbench COMMAND [options]",
        description="Inspect, classify and compare fingerprints. Without a command, the window opens.",
        epilog=f"commands:\n{listing}\n\n`workbench COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders or a case to open")
    parser.add_argument("--ppi", type=_ppi, metavar="N", help="resolution, in place of the files' own")
    parser.add_argument("--version", action="version", version=f"Fingerprint Workbench {__version__}")
    args = _parsed(parser, words)
    if args.paths and not os.path.lexists(args.paths[0]):
        parser.error(f"{args.paths[0]} is neither a command nor a file or folder")

    from workbench.ui import launch

    return launch(args.paths, ppi=args.ppi)
