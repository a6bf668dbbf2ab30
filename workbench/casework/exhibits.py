"""The prints of a case: their original bytes going in, and the same pixels coming out."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.casework.store import Case, sha256
from workbench.errors import WorkbenchError
from workbench.formats import Finger, file_bytes
from workbench.formats.reading import load_one
from workbench.prints import Print


@dataclass(frozen=True)
class Exhibit:
    id: str
    name: str
    path: str  # where the original was taken from
    original: str  # SHA-256 of that file; empty if it had changed or gone by then
    index: int = 0
    finger: int | None = None
    copy: str = ""  # SHA-256 of a lossless copy, kept for a slap's finger or for want of the original

    @property
    def identity(self) -> tuple[str, str, int]:
        """Equal for the same print taken in twice."""
        return self.original, self.copy, self.index

    def load(self, case: Case) -> Print:
        if not self.copy:
            return load_one(case.file(self.original), self.index, self.path)
        found = replace(load_one(case.file(self.copy), 0, self.path), index=self.index)
        return Finger(**vars(found), number=self.finger) if self.finger else found


@dataclass(frozen=True)
class Setup:
    """How a print is measured and shown, for every examiner."""

    ppi: float | None = None  # set by hand or from a ruler
    view: dict[str, Any] = field(default_factory=dict)  # brightness and the like, where not the default


@dataclass(frozen=True)
class Intake:
    """A print that is ready to enter a case."""

    exhibit: Exhibit
    files: tuple[bytes, ...]


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def intake_of(found: Print, name: str = "", id: str = "") -> Intake:
    """Read the print's file again, and take it as the original only if it still holds this print."""
    from workbench.formats.writing import encode

    finger = found.number if isinstance(found, Finger) else None
    original = copy = b""
    with suppress(WorkbenchError):
        data = file_bytes(found.path)
        if _holds(load_one(data, found.index, found.path), found):
            original = data
    if finger or not original:
        copy = encode([found], "png" if found.minutiae is None else "efs")
    exhibit = Exhibit(
        id or new_id(),
        name or Path(found.path).name or "Print",
        found.path,
        sha256(original) if original else "",
        found.index,
        finger,
        sha256(copy) if copy else "",
    )
    return Intake(exhibit, tuple(filter(None, (original, copy))))


def _holds(whole: Print, part: Print) -> bool:
    if isinstance(part, Finger):  # its neighbours are painted out in one grey
        left, top = part.origin
        window = whole.pixels[top : top + part.height, left : left + part.width]
        return window.shape == part.pixels.shape and len(np.unique(part.pixels[window != part.pixels])) <= 1
    marks = [None if each.minutiae is None else each.minutiae.xy.tolist() for each in (whole, part)]
    return np.array_equal(whole.pixels, part.pixels) and marks[0] == marks[1]
