"""NIST's NBIS, as the `nbis-py` wheel: the yardstick that runs beside us on the same prints."""

import io
from importlib.util import find_spec
from typing import Any

from PIL import Image

from workbench.evaluation.bench.timing import timed
from workbench.prints import Print

AVAILABLE = find_spec("nbis") is not None
MISSING = "needs nbis-py: install the `bench` extra"


def extract(impression: Print) -> tuple[Any, float]:
    """The peer's minutiae and its time in ms. It takes an image file, so it gets an uncompressed one."""
    import nbis

    settings = nbis.NbisExtractorSettings(
        min_quality=0.0, get_center=False, check_fingerprint=False, compute_nfiq2=False, ppi=impression.ppi
    )
    file = io.BytesIO()
    Image.fromarray(impression.pixels).save(file, "PNG", compress_level=0)
    return timed(nbis.new_nbis_extractor(settings).extract_minutiae, file.getvalue())
