"""A line of progress on standard error, shown on a terminal only."""

import sys
import time
from typing import Self

_INTERVAL = 0.1  # seconds between updates
_BAR = 20  # characters


def erase_line() -> None:
    """Make way for other output."""
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class ProgressLine:
    """A `Progress` callback, and a context that erases the line at its end."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, what: str, share: float) -> None:
        if time.monotonic() >= self._due and sys.stderr.isatty():
            self._due = time.monotonic() + _INTERVAL
            bar = "#" * round(share * _BAR)
            print(f"\r\x1b[K[{bar:<{_BAR}}] {share:4.0%} {what:.50}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        erase_line()
