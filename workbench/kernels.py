"""How every numba kernel is compiled: cached on disk, and free of the GIL so that threads scale."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. Infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


class _Cache(FunctionCache):
    """numba's disk cache, made quick to load and safe to lose."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler and scipy.linalg (0.4 s). Cached code needs only this.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only time
            super().save_overload(signature, compiled)


def kernel(function: F) -> F:
    """Compile `function`. Pass constants of other modules as arguments: the cache misses their changes."""
    compiled = numba.njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy", no_cfunc_wrapper=True)(
        function
    )
    with suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        compiled._cache = _Cache(function)
    return compiled
