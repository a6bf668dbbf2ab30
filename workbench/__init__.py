"""Inspect, classify and compare fingerprints.

The public names load on first use, so `import workbench` is instant.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.errors import WorkbenchError
    from workbench.formats import fingers, load
    from workbench.match import compare
    from workbench.prints import Print
    from workbench.ridges import analyse

__version__ = "0.1.0"
__all__ = ["Print", "WorkbenchError", "analyse", "classify", "compare", "fingers", "load"]

_HOMES = {
    "Print": "prints",
    "WorkbenchError": "errors",
    "analyse": "ridges",
    "classify": "classify",
    "compare": "match",
    "fingers": "formats",
    "load": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"workbench.{_HOMES[name]}"), name)
    return found


class _Package(ModuleType):
    """Keeps `workbench.classify` the function: importing the subpackage would rebind the name."""

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
