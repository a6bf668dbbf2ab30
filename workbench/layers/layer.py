"""What every layer declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from workbench.layers.shapes import Colour, Shape, Symbol

if TYPE_CHECKING:
    from workbench.classify import Classification
    from workbench.ridges.records import Analysis


@dataclass(frozen=True)
class Key:
    """One entry of a colour key."""

    text: str
    colour: Colour
    symbol: Symbol | Literal["line", "area"]


@dataclass(frozen=True)
class Layer:
    name: str  # as `workbench render --layers` takes it
    title: str
    help: str
    key: tuple[Key, ...]
    draw: Callable[["Analysis", "Classification | None"], list[Shape]]
    needs_classification: bool = False  # it draws nothing until the print is classified
    shown: bool = False  # switched on at first
