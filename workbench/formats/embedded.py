"""An image inside a record of a larger file."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench.formats.entries import Entry
from workbench.formats.kinds import kind_of
from workbench.prints import Print


def embedded_image(data: bytes, width: int, height: int, **details: Any) -> Entry:
    """The bytes decide how they are decoded, since records misstate their compression.

    `details` are the record's `Print` fields, which prevail over the image's own.
    """
    if width > 0 and height > 0 and len(data) in (width * height, 2 * width * height, 3 * width * height):
        return Entry(width, height, lambda: Print(_raw(data, width, height), **details))
    kind = kind_of(data)
    if kind is None or kind.reader not in ("wsq", "images"):
        raise ValueError("an image has the wrong length, or a compression that cannot be read")
    inner = kind.listing(data).entries[0]
    return replace(inner, decode=lambda: replace(inner.decode(), **details))


def _raw(data: bytes, width: int, height: int) -> np.ndarray:
    samples = np.frombuffer(data, np.uint8).reshape(height, width, -1)
    if samples.shape[2] == 1:
        return samples[..., 0]
    from workbench.formats.images import eight_bit

    return eight_bit(samples.view(">u2")[..., 0] if samples.shape[2] == 2 else samples.mean(2, np.float32))
