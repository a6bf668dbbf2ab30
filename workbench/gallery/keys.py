"""What a search needs of a print, on either side: its template and its back-off set."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from workbench.classify import Decision, classify
from workbench.match import Template, template
from workbench.prints import CLASSES, Print
from workbench.ridges import Analysis

# A mate is passed over only if the probe's set or its own misses the true class, so the two errors add.
_EACH_SIDE = Decision(accepted_error=0.005)


@dataclass(frozen=True, eq=False)
class SearchKey:
    template: Template
    classes: str  # the back-off set, most probable first; all five where the class is not known


def search_key(analysis: Analysis) -> SearchKey:
    return SearchKey(template(analysis), "".join(classify(analysis, decision=_EACH_SIDE).backoff))


def class_bits(classes: Iterable[str]) -> int:
    """One bit a class, with arches and tented arches as one. Two sets overlap if they share a bit."""
    return sum({1 << max(CLASSES.index(letter), 1) for letter in classes})


def content_digest(impression: Print) -> bytes:
    """Equal for the same pixels and supplied minutiae, whatever the file's name or format."""
    digest = sha256(repr(impression.pixels.shape).encode())
    if impression.has_image:
        digest.update(np.ascontiguousarray(impression.pixels).data)
    if (minutiae := impression.minutiae) is not None:
        digest.update(minutiae.xy.tobytes() + minutiae.angle.tobytes())
    return digest.digest()
