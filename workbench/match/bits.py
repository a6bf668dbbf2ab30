"""Counting bits inside numba kernels."""

from typing import Any

from numba import types
from numba.extending import intrinsic


@intrinsic
def popcount(context: Any, word: Any) -> Any:
    """The number of set bits of a uint64, by the processor's own instruction."""
    return types.int64(types.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])
