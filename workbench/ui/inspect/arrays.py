"""Every intermediate array of one print, as an `.npz` file that loads without pickle."""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields, is_dataclass
from typing import Any

import numpy as np

from workbench import __version__
from workbench.classify import Classification
from workbench.prints import Array
from workbench.ridges.records import Analysis

FORMAT_VERSION = 1


def as_npz(analysis: Analysis, classification: Classification | None) -> bytes:
    """Names follow the records' fields, such as `ridges.flow.orientation`."""
    parameters = {"ridges": asdict(analysis.parameters)}
    parts: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "software_version": __version__,
        "original": analysis.print.pixels,
        "resolution": analysis.resolution,
        "frame": analysis.frame,
        "ridges": analysis.ridges,
        "minutiae": analysis.minutiae,
    }
    if classification:
        scores = classification.scores
        parameters |= {"classify": asdict(scores.parameters), "decision": asdict(classification.decision)}
        parts |= {
            name: getattr(scores, name) for name in ("placement", "features", "evidence", "likelihoods")
        }
        parts["posterior"] = classification.posterior
    file = io.BytesIO()
    np.savez_compressed(file, parameters=json.dumps(parameters), **dict(_flattened("", parts)))  # type: ignore[arg-type]
    return file.getvalue()


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, tuple | list) and not all(map(np.isscalar, value)):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, part)
    elif (array := np.asarray(value)).dtype != object:
        yield name, array
