"""The marked segments of a WSQ file: tables, frame header and coded blocks."""

import re
import struct
from dataclasses import dataclass, field

import numpy as np

from workbench.formats.entries import check_record_count
from workbench.prints import Array

_END, _FRAME, _BLOCK, _FILTERS, _QUANTISERS, _CODES, _RESTART, _COMMENT = range(0xFFA1, 0xFFA9)
_MARKER = re.compile(rb"\xff[^\0]")
_MIN_SIDE = 32  # five halvings must leave a sample

Filter = tuple[float, ...]


@dataclass(frozen=True)
class Block:
    code_table: bytes  # how many codes have 1 to 16 bits, then their symbols
    coded: bytes


@dataclass
class Stream:
    width: int = 0
    height: int = 0
    mean: float = 0.0
    scale: float = 0.0
    ppi: float = 0.0
    filters: tuple[Filter, Filter] = ((), ())  # low-pass and high-pass, for synthesis
    bin_centre: float = 0.0
    bins: Array = field(default_factory=lambda: np.empty((0, 2)))  # a subband's bin and zero-bin widths
    blocks: list[Block] = field(default_factory=list)


def parse(data: bytes) -> Stream:
    stream = Stream()
    tables: dict[int, bytes] = {}
    position, segments = 2, 0
    while (marker := struct.unpack_from(">H", data, position)[0]) != _END:
        check_record_count(segments := segments + 1)
        end = position + 2 + struct.unpack_from(">H", data, position + 2)[0]
        body, position = data[position + 4 : end], end
        if marker == _BLOCK:
            if not (following := _MARKER.search(data, end)):
                raise ValueError("its end is missing")
            position = following.start()
            stream.blocks.append(Block(tables[body[0]], data[end:position]))
        elif marker == _CODES:
            tables |= _code_tables(body)
        else:
            _read_header(stream, marker, body)
    if min(stream.width, stream.height) < _MIN_SIDE or not all(stream.filters) or not len(stream.bins):
        raise ValueError("a header is missing")
    return stream


def _read_header(stream: Stream, marker: int, body: bytes) -> None:
    if marker == _FRAME:
        stream.height, stream.width, *numbers = struct.unpack_from(">2xHHBHBH", body)
        stream.mean, stream.scale = _decimals(numbers[::2], numbers[1::2]).tolist()
    elif marker == _FILTERS:
        stream.filters = _synthesis_filters(body)
    elif marker == _QUANTISERS:
        table = np.frombuffer(body, [("places", "u1"), ("digits", ">u2")], 129)
        values = _decimals(table["places"], table["digits"])
        stream.bin_centre, stream.bins = float(values[0]), values[1:].reshape(64, 2)
    elif marker == _COMMENT:
        if body.startswith(b"NIST_COM") and (match := re.search(rb"\nPPI[ \t]+(\d{1,5})", body)):
            stream.ppi = float(match[1])
    elif marker != _RESTART:
        raise ValueError("it has an unknown marker")


def _code_tables(body: bytes) -> dict[int, bytes]:
    tables, start = {}, 0
    while start < len(body):
        end = start + 17 + sum(body[start + 1 : start + 17])
        tables[body[start]], start = body[start + 1 : end], end
    return tables


def _synthesis_filters(body: bytes) -> tuple[Filter, Filter]:
    """The file holds the right halves of the analysis filters. Each gives the opposite synthesis filter."""
    high_taps, low_taps = body[:2]
    if not (2 <= high_taps <= 32 and 2 <= low_taps <= 32 and high_taps % 2 == low_taps % 2):
        raise ValueError("its filters are impossible")
    split = (high_taps + 1) // 2
    layout = [("negative", "?"), ("places", "u1"), ("digits", ">u4")]
    numbers = np.frombuffer(body, layout, split + (low_taps + 1) // 2, offset=2)
    values = _decimals(numbers["places"], numbers["digits"]) * np.where(numbers["negative"], -1, 1)
    high, low = (tuple((half * (-1) ** np.arange(len(half))).tolist()) for half in np.split(values, [split]))
    if low_taps % 2:
        return low[:0:-1] + low, high[:0:-1] + high
    return _negated(low[::-1] + low), high[::-1] + _negated(high)


def _negated(taps: Filter) -> Filter:
    return tuple(-tap for tap in taps)


def _decimals(places: Array | list[int], digits: Array | list[int]) -> Array:
    """digits / 10 ** places, rounded to float32 after each division as the reference decoder does."""
    values, places = np.array(digits, np.float32), np.asarray(places)
    for place in range(places.max()):
        values[places > place] /= np.float32(10)
    return values
