"""From Huffman-coded blocks to the wavelet coefficients of each subband."""

from collections.abc import Iterator

import numpy as np

from workbench.formats.wsq.stream import Block, Stream
from workbench.kernels import exact_kernel
from workbench.prints import Array

_CODED_SUBBANDS = 60  # the four of highest frequency are always dropped
_OVERRUN = -1


def coefficients(stream: Stream, shapes: list[tuple[int, int]]) -> Iterator[Array]:
    """The subbands in order, each float32 of its shape."""
    coded = [band < _CODED_SUBBANDS and stream.bins[band, 0] != 0 for band in range(len(shapes))]
    sizes = [rows * columns * used for (rows, columns), used in zip(shapes, coded, strict=True)]
    ends = np.cumsum(sizes)
    values, filled = np.zeros(ends[-1], np.float32), 0
    for block in stream.blocks:
        bits = np.frombuffer(block.coded.replace(b"\xff\0", b"\xff"), np.uint8)
        filled = _decode(
            bits, _lookup(block), ends, stream.bins, np.float32(stream.bin_centre), values, filled
        )
        if filled == _OVERRUN:
            break
    if filled != len(values):
        raise ValueError("its coded data does not fit its size")
    for shape, size, end in zip(shapes, sizes, ends.tolist(), strict=True):
        yield values[end - size : end].reshape(shape) if size else np.zeros(shape, np.float32)


def _lookup(block: Block) -> Array:
    """For every 16 bits, 256 * length + symbol of the code that they start with. 0 where there is none."""
    table = np.frombuffer(block.code_table, np.uint8)
    lengths = np.repeat(np.arange(1, 17), table[:16])
    spans = 1 << (16 - lengths)
    if spans.sum() > 1 << 16 or len(lengths) != len(table) - 16:
        raise ValueError("a code table is impossible")
    codes = np.append(256 * lengths + table[16:], 0).astype(np.uint16)
    return np.repeat(codes, np.append(spans, (1 << 16) - spans.sum()))


@exact_kernel(boundscheck=True)
def _decode(
    data: Array, lookup: Array, ends: Array, bins: Array, centre: np.float32, out: Array, at: int
) -> int:
    """Fill `out` from index `at` with dequantised values, and return the index reached."""
    window = held = taken = band = 0
    left = 8 * len(data)
    while True:
        while held < 32:
            window = (window & 0xFFFFFFFF) << 8 | (data[taken] if taken < len(data) else 0xFF)
            held += 8
            taken += 1
        code = lookup[window >> (held - 16) & 0xFFFF]
        length, symbol = code >> 8, code & 0xFF
        extra = 0 if not 101 <= symbol <= 106 else 8 if symbol <= 102 or symbol == 105 else 16
        if length == 0 or length + extra > left:
            return at if left < 8 else _OVERRUN  # a block is padded to a whole byte
        held -= length + extra
        left -= length + extra
        number = window >> held & ((1 << extra) - 1)
        if symbol <= 100 or 105 <= symbol <= 106:  # a run of zeros
            at += number if extra else symbol
            continue
        if at >= len(out):
            return _OVERRUN
        level = symbol - 180 if not extra else number if symbol % 2 else -number
        while at >= ends[band]:
            band += 1
        if level:
            size = bins[band, 0] * (np.float32(abs(level)) - centre) + bins[band, 1] * np.float32(0.5)
            out[at] = size if level > 0 else -size
        at += 1
