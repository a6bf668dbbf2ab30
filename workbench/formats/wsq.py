"""WSQ, the FBI's wavelet compression."""

import _wsq
import numpy as np

from workbench.formats.entries import Entry, Listing, stated
from workbench.prints import Print


def listing(data: bytes) -> Listing:
    pixels, width, height, ppi = _wsq.decompress(data)
    found = Print(np.frombuffer(pixels, np.uint8).reshape(height, width), **stated(ppi, ppi))
    return Listing([Entry(width, height, lambda: found)])
