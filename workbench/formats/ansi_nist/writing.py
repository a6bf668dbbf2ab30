"""Write prints, with their markup in the Extended Feature Set, as an ANSI/NIST-ITL transaction."""

import uuid
from collections.abc import Sequence
from datetime import date

import nistitl
import numpy as np

from workbench.formats.ansi_nist.minutiae import EFS_KINDS, UNITS_PER_INCH
from workbench.formats.positions import codes_of
from workbench.prints import WORKING_PPI, Print, SingularPoint

_AGENCY = "WORKBENCH"


def encode(prints: Sequence[Print], points: Sequence[Sequence[SingularPoint]] = ()) -> bytes:
    """`points` holds the cores and deltas of each print, if they are to be written."""
    message = nistitl.Message()
    # The library's own control number would give away this machine's network address.
    _fill(message[0], {2: "0500", 4: "LFFS", 7: _AGENCY, 8: _AGENCY, 9: uuid.uuid4().hex})
    message += nistitl.AsciiRecord(2)
    for index, found in enumerate(prints):
        if found.minutiae is not None:
            message += _markup(found, points[index] if points else (), index + 1)
    for index, found in enumerate(prints):
        if found.has_image:
            message += _image(found, index + 1)
    return bytes(message.NIST)


def _fill(record: nistitl.AsciiRecord, fields: dict[int, object]) -> nistitl.AsciiRecord:
    for number, value in fields.items():
        if value != []:
            setattr(record, f"_{number}", value)
    return record


def _resolution(found: Print) -> tuple[int, int]:
    """Whole pixels per inch, as the image record holds them."""
    return round(found.ppi or WORKING_PPI), round(found.ppi_y or found.ppi or WORKING_PPI)


def _image(found: Print, idc: int) -> nistitl.AsciiRecord:
    """Uncompressed. A known finger's print is type 14, and any other is type 13, a latent."""
    position, impression = codes_of(found.label)
    latent = impression >= 4 or not (position or impression)
    across, down = _resolution(found)
    fields = {2: idc, 3: 4 if latent else impression, 4: _AGENCY, 5: f"{date.today():%Y%m%d}"}
    fields |= {6: found.width, 7: found.height, 8: 1, 9: across, 10: down, 11: "NONE", 12: 8, 13: position}
    return _fill(nistitl.AsciiRecord(13 if latent else 14), fields | {999: found.pixels.tobytes()})


def _markup(found: Print, points: Sequence[SingularPoint], idc: int) -> nistitl.AsciiRecord:
    minutiae = found.minutiae
    assert minutiae is not None
    scale = UNITS_PER_INCH / np.array(_resolution(found))
    letters = {kind: letter for letter, kind in EFS_KINDS.items()}

    def place(xy: Sequence[float], angle: float | None = None) -> list[int]:
        position = np.rint(np.maximum(xy, 0) * scale).astype(int).tolist()
        return position if angle is None else [*position, round(-np.degrees(angle)) % 360]

    rows = zip(minutiae.xy, minutiae.angle, minutiae.kind, strict=True)
    fields: dict[int, object] = {
        2: idc,
        3: codes_of(found.label)[1],
        4: "U",
        300: [[*place((found.width, found.height)), 0, 0]],
        302: [[codes_of(found.label)[0]]],
        320: [place((point.x, point.y), point.angle) for point in points if point.kind == "core"],
        321: [place((point.x, point.y)) for point in points if point.kind == "delta"],
        331: [[*place(xy, angle), letters[kind]] for xy, angle, kind in rows],
    }
    return _fill(nistitl.AsciiRecord(9), fields)
