"""ISO/IEC 19794-4 finger images, in the editions of 2005 and 2011."""

import struct
from collections.abc import Iterator

from workbench.errors import FormatError
from workbench.formats.embedded import embedded_image
from workbench.formats.entries import CM_PER_INCH, Entry, Listing, check_record_count, cut, stated
from workbench.formats.positions import label_of


def listing(data: bytes) -> Listing:
    reader = {b"010\0": _edition_2005, b"020\0": _edition_2011}.get(cut(data, 4, 4))
    if reader is None:
        raise FormatError("This edition of ISO 19794-4 cannot be read; those of 2005 and 2011 can.")
    return Listing(list(reader(data)))


def representations(data: bytes, start: int) -> Iterator[bytes]:
    """Each representation of a 2011 record of part 2 or 4, from its finger position on."""
    count, certified = struct.unpack_from(">H?", data, 12)
    check_record_count(count)
    for _ in range(count):
        body = cut(data, start, int.from_bytes(cut(data, start, 4)))
        skip = 19 + 5 * body[18]  # capture details and quality blocks
        if certified:
            skip += 1 + 3 * body[skip]
        yield body[skip:]
        start += len(body)


def _edition_2011(data: bytes) -> Iterator[Entry]:
    layout = struct.Struct(">BxB4xHH2xBHHI")
    for body in representations(data, 16):
        position, units, across, down, impression, width, height, length = layout.unpack_from(body)
        image = cut(body, layout.size, length)
        yield _entry(image, width, height, units, across, down, label_of(position, impression))


def _edition_2005(data: bytes) -> Iterator[Entry]:
    units, across, down = struct.unpack_from(">B4xHH", data, 19)
    layout = struct.Struct(">IB3xBHHx")
    start, end, count = 32, int.from_bytes(data[8:14]), 0
    while start < end:
        check_record_count(count := count + 1)
        length, position, impression, width, height = layout.unpack_from(data, start)
        image = cut(data, start + layout.size, length - layout.size)
        yield _entry(image, width, height, units, across, down, label_of(position, impression))
        start += length


def _entry(image: bytes, width: int, height: int, units: int, across: int, down: int, label: str) -> Entry:
    scale = CM_PER_INCH if units == 2 else 1
    return embedded_image(image, width, height, label=label, **stated(across * scale, down * scale))
