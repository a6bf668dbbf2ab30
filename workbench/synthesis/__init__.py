"""Synthetic prints with known class and singular points.

The generator loads on first use, so that listing the shipped samples is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.synthesis.impression import Impression, synthesise

__all__ = ["Impression", "synthesise"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.impression"), name)
