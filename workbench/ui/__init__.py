"""The window. Importing this package loads no Qt; `launch` does."""

import sys
from collections.abc import Sequence
from os import PathLike

LIBRARY_ADVICE = (
    "On Debian or Ubuntu, install Qt's system libraries:\n"
    "  sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
    "The batch commands need no window: see `workbench --help`."
)


def launch(paths: Sequence[str | PathLike[str]] = (), *, ppi: float | None = None) -> int:
    """Open the window on files, folders or a case, else on the samples. Returns the exit status."""
    try:
        from workbench.ui.application import run
    except ImportError as error:
        print(f"The window cannot open: {error}.\n{LIBRARY_ADVICE}", file=sys.stderr)
        return 1
    return run(paths, ppi)
