"""Decode WSQ, the FBI's wavelet compression for fingerprints.

The pixels equal those of NIST's decoder, which the tests hold it to. That decoder is not used here because
it keeps the GIL, trusts the file's lengths, and takes longer than our whole analysis of a print.
"""

import numpy as np

from workbench.formats.entries import Entry, Listing, stated
from workbench.formats.wsq.entropy import coefficients
from workbench.formats.wsq.stream import Stream, parse
from workbench.formats.wsq.wavelets import reconstruct, subband_shapes
from workbench.prints import Array, Print


def listing(data: bytes) -> Listing:
    stream = parse(data)
    details = stated(stream.ppi, stream.ppi)
    return Listing([Entry(stream.width, stream.height, lambda: Print(_pixels(stream), **details))])


def _pixels(stream: Stream) -> Array:
    shape = (stream.height, stream.width)
    image = reconstruct(coefficients(stream, subband_shapes(shape)), shape, stream.filters)
    with np.errstate(all="ignore"):
        image *= stream.scale
        image += stream.mean
        image += 0.5
        return image.clip(0, 255, out=image).astype(np.uint8)
