"""Binary minutiae templates: ISO/IEC 19794-2 (2005, and 2011 for reading) and ANSI INCITS 378-2004."""

import struct
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from workbench.errors import FormatError
from workbench.formats.entries import CM_PER_INCH, Entry, Listing, cut, stated, template_entry
from workbench.formats.iso_images import representations
from workbench.formats.positions import codes_of, label_of
from workbench.prints import WORKING_PPI, Minutiae, Print

Standard = Literal["iso", "ansi"]

_TURN = {"iso": 256, "ansi": 180}  # angle units in a full circle
_MINUTIA = [("x", ">u2"), ("y", ">u2"), ("angle", "u1"), ("quality", "u1")]  # x's top two bits are the kind
_MOST = 255  # minutiae in a view, and views in a record
_POSITION_BITS = 0x3FFF
_UNREGISTERED_VENDOR = b"\x01\x03\0\0"  # ANSI forbids a vendor of zero


def listing(data: bytes) -> Listing:
    version = cut(data, 4, 4)
    if version == b"030\0" and int.from_bytes(data[15:19]) < len(data):  # ANSI 2009 has other fields there
        return Listing(list(_edition_2011(data)))
    if version not in (b" 20\0", b"020\0"):
        raise FormatError(
            "This template is cut short, or of an edition that cannot be read, such as ANSI 378-2009. "
            "ISO 19794-2:2005, ISO 19794-2:2011 and ANSI 378-2004 can."
        )
    if data[8:10] != b"\0\0" and int.from_bytes(data[8:12]) != len(data):
        return Listing(list(_views(data, 16, "ansi")))
    if int.from_bytes(data[10:14]) == len(data):  # ANSI's long form of the length
        return Listing(list(_views(data, 20, "ansi")))
    return Listing(list(_views(data, 14, "iso")))


def _views(data: bytes, start: int, standard: Standard) -> Iterator[Entry]:
    width, height, across, down, views = struct.unpack_from(">4HB", data, start)
    start += 10
    for _ in range(views):
        position, impression, _, count = cut(data, start, 4)
        minutiae = _minutiae(cut(data, start + 4, 6 * count), 6, standard)
        yield _entry(minutiae, width, height, across, down, label_of(position, impression & 15))
        start += 4 + 6 * count
        start += 2 + int.from_bytes(cut(data, start, 2))  # extended data


def _edition_2011(data: bytes) -> Iterator[Entry]:
    layout = struct.Struct(">BxHHBHHBB")
    for body in representations(data, 15):
        position, across, down, impression, width, height, sizes, count = layout.unpack_from(body)
        size = sizes >> 4
        if size not in (5, 6):
            raise ValueError("its minutiae have an impossible length")
        minutiae = _minutiae(cut(body, layout.size, size * count), size, "iso")
        yield _entry(minutiae, width, height, across, down, label_of(position, impression))


def _entry(minutiae: Minutiae, width: int, height: int, across: int, down: int, label: str) -> Entry:
    resolution = stated(across * CM_PER_INCH, down * CM_PER_INCH)
    return template_entry(minutiae, width, height, label=label, **resolution)


def _minutiae(data: bytes, size: int, standard: Standard) -> Minutiae:
    rows = np.frombuffer(data, _MINUTIA[: size - 2])
    xy = np.column_stack([rows["x"], rows["y"]]) & _POSITION_BITS
    angle = rows["angle"] * (-2 * np.pi / _TURN[standard])
    return Minutiae.of(xy, angle, (rows["x"] >> 14) % 3, reliability_of(rows["quality"]) if size == 6 else 1)


def reliability_of(quality: np.ndarray) -> np.ndarray:
    """Qualities run from 1 to 100. Other values mean that none was measured."""
    return np.where((quality >= 1) & (quality <= 100), quality / 100, 1.0)


def quality_of(minutiae: Minutiae) -> np.ndarray:
    return np.rint(100 * minutiae.reliability).clip(1, 100).astype(int)


def encode(prints: Sequence[Print], standard: Standard) -> bytes:
    """One view for each print's minutiae."""
    scales = {(found.ppi or WORKING_PPI, found.ppi_y or found.ppi or WORKING_PPI) for found in prints}
    width, height = max(found.width for found in prints), max(found.height for found in prints)
    if len(scales) > 1 or len(prints) > _MOST or max(width, height) > _POSITION_BITS:
        raise FormatError(
            f"A template holds up to {_MOST} prints of one resolution and {_POSITION_BITS:,} pixels a side."
        )
    across, down = (round(ppi / CM_PER_INCH) for ppi in scales.pop())
    body = struct.pack(">2x4HBx", width, height, across, down, len(prints))
    positions: list[int] = []
    for found in prints:
        position, impression = codes_of(found.label)
        position = position if position <= 10 else 0
        view = min(positions.count(position), 15) << 4 | (impression if impression < 4 else 0)
        body += bytes([position, view]) + _view(found, standard)
        positions.append(position)
    if standard == "iso":
        return b"FMR\0 20\0" + struct.pack(">I", 12 + len(body)) + body
    length = 14 + len(body)
    stated_length = struct.pack(">H", length) if length < 1 << 16 else struct.pack(">2xI", length + 4)
    return b"FMR\0 20\0" + stated_length + _UNREGISTERED_VENDOR + body


def _view(found: Print, standard: Standard) -> bytes:
    minutiae = found.minutiae
    assert minutiae is not None
    if len(minutiae) > _MOST:
        raise FormatError(
            f"The print has {len(minutiae)} minutiae and this format holds {_MOST}. "
            f"Write .xyt or ANSI/NIST, or keep the most reliable with `workbench convert --most {_MOST}`."
        )
    x, y = np.rint(minutiae.xy).clip(0, (found.width - 1, found.height - 1)).astype(int).T
    rows = np.zeros(len(minutiae), _MINUTIA)
    rows["x"], rows["y"] = x | minutiae.kind.astype(int) << 14, y
    rows["angle"] = np.rint(minutiae.angle * (-_TURN[standard] / (2 * np.pi))) % _TURN[standard]
    rows["quality"] = quality_of(minutiae)
    overall = round(rows["quality"].mean()) if len(rows) else 0
    return bytes([overall, len(rows)]) + rows.tobytes() + bytes(2)
