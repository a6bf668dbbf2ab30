"""How every numba kernel is compiled: cached on disk, and free of the GIL so that threads scale."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. Infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: F) -> F:
    """Compile `function`. Pass constants of other modules as arguments: the cache misses their changes."""
    return numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)
