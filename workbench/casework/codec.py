"""Frozen records to JSON and back, checked against their annotations."""

import json
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")
_hints = cache(get_type_hints)


def encoded(record: object) -> str:
    return json.dumps(record, default=vars, separators=(",", ":"), allow_nan=False)


def decoded(kind: type[T], text: str) -> T:
    """Raises `ValueError` if `text` is not such a record."""
    try:
        return _built(kind, json.loads(text))
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError(f"not a {kind.__name__}") from error


def _built(kind: Any, value: Any) -> Any:
    if type(value) is kind or kind is Any:
        return value
    if kind is float and type(value) is int:
        return float(value)
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _built(_hints(kind)[name], item) for name, item in value.items()})
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):  # always "X | None"
        return None if value is None else _built(parts[0], value)
    if origin is tuple and isinstance(value, list):
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_built(part, item) for part, item in zip(parts, value, strict=True))
    if (origin is Literal and value in parts) or (origin is dict and isinstance(value, dict)):
        return value
    raise TypeError(kind)
