"""Wall-clock timing."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any, TypeVar

T = TypeVar("T")


def timed(function: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    """A call's result, and its time in ms."""
    start = time.perf_counter()
    result = function(*arguments, **options)
    return result, 1000 * (time.perf_counter() - start)


def median_ms(function: Callable[[], object], repeats: int) -> float:
    """The median time of a call, after one call that warms the caches."""
    function()
    return median(timed(function)[1] for _ in range(repeats))
