"""Parameter records: frozen dataclasses whose fields carry a unit, a range and a description.

The settings form, JSON files and reports are all generated from these.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from workbench.errors import WorkbenchError

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    help: str
    unit: str = ""
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()


def setting(
    default: T,
    help: str,
    unit: str = "",
    limits: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    """Declare one field of a parameter record."""
    return field(default=default, metadata={"setting": Setting(help, unit, limits, choices)})


def settings_of(record: Any) -> dict[str, Setting]:
    """The fields of a record that were declared with `setting`."""
    return {f.name: f.metadata["setting"] for f in fields(record) if "setting" in f.metadata}


def updated(record: T, values: Mapping[str, Any]) -> T:
    """A copy of `record` with checked `values`, nested as `dataclasses.asdict` gives them."""
    target: Any = record
    if not isinstance(values, Mapping):
        raise WorkbenchError(f"Expected named parameters, not {values!r}.")
    settings, names = settings_of(target), {f.name for f in fields(target)}
    changes = {}
    for name, value in values.items():
        if name not in names:
            raise WorkbenchError(f"There is no parameter {name!r}.")
        old = getattr(target, name)
        changes[name] = (
            updated(old, value) if is_dataclass(old) else _checked(name, value, old, settings[name])
        )
    return replace(target, **changes)


def _checked(name: str, value: Any, old: Any, rule: Setting) -> Any:
    if type(value) is int and isinstance(old, float):
        value = float(value)
    if not isinstance(value, type(old)):
        raise WorkbenchError(f"{name} must be of type {type(old).__name__}, not {value!r}.")
    if rule.choices and value not in rule.choices:
        raise WorkbenchError(f"{name} must be one of {', '.join(rule.choices)}, not {value!r}.")
    if rule.limits and not rule.limits[0] <= value <= rule.limits[1]:
        raise WorkbenchError(f"{name} must be from {rule.limits[0]:g} to {rule.limits[1]:g}, not {value!r}.")
    return value
