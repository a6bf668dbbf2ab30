"""How every numba kernel is compiled: cached on disk, and free of the GIL so that threads scale."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. Infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


@cache
def _kernel_sources(folder: Path) -> bytes:
    """A digest of the modules in `folder` that define kernels."""
    sources = (file.read_bytes() for file in sorted(folder.glob("*.py")))
    return sha256(b"".join(source for source in sources if b"workbench.kernels" in source)).digest()


class _BesidePackage(caching.InTreeCacheLocator):
    """Files left inside the package outlive an uninstall, and its empty shell then hides a new install."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        packages = function.__module__.split(".")[:-1]
        self._cache_path = str(Path(file).parents[len(packages)] / "__pycache__" / "-".join(packages))


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (caching.UserProvidedCacheLocator, _BesidePackage, caching.UserWideCacheLocator)


class _Cache(caching.FunctionCache):
    """numba's disk cache, made quick to load and safe to lose."""

    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # A kernel holds compiled copies of those that it calls, but numba watches only its own file.
        self._cache_file._source_stamp = _kernel_sources(Path(function.__code__.co_filename).parent)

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


def _compiled(function: F, **options: Any) -> F:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        compiled._cache = _Cache(function)
    return compiled


def kernel(function: F) -> F:
    """Compile `function`. Pass constants of other modules as arguments: the cache misses their changes."""
    return _compiled(function, fastmath=_FAST_MATH)


def exact_kernel(*, boundscheck: bool = False) -> Callable[[F], F]:
    """A kernel whose sums keep their order, so that it gives the same bits on every processor."""
    return lambda function: _compiled(function, boundscheck=boundscheck)
