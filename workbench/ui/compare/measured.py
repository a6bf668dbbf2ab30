"""What the worker finds for one pair: both stages' evidence, and its shapes."""

from dataclasses import dataclass

import numpy as np

from workbench.layers import Key, minutiae
from workbench.layers.comparison import (
    DISAGREEMENT_KEY,
    PAIRED_KEY,
    UNPAIRED_KEY,
    Sides,
    disagreement_shapes,
    paired_shapes,
    unpaired_shapes,
)
from workbench.match import Evidence, measure
from workbench.ridges import Analysis

OVERLAYS: dict[str, tuple[str, tuple[Key, ...]]] = {
    "disagreement": ("Orientation disagreement", DISAGREEMENT_KEY),
    "minutiae": ("All minutiae", minutiae.LAYER.key),
    "unpaired": ("Unpaired minutiae", UNPAIRED_KEY),
    "triangles": ("Paired triangles", PAIRED_KEY),
}
"""Each overlay's title and colour key, lowest first."""


@dataclass(frozen=True, eq=False)
class Measured:
    analyses: tuple[Analysis, Analysis]
    evidence: Evidence
    shapes: dict[str, Sides]


def measure_pair(a: Analysis, b: Analysis, preset: str) -> Measured:
    evidence = measure(a, b, preset)
    if evidence.alignment:  # compiles its kernels here, so that the first hover need not
        evidence.alignment.b_to_a(np.zeros((1, 2), np.float32))
    shapes = {
        "disagreement": (disagreement_shapes(a, evidence), []),
        "minutiae": (minutiae.draw(a, None), minutiae.draw(b, None)),
        "unpaired": unpaired_shapes(a, b, evidence),
        "triangles": paired_shapes(a, b, evidence),
    }
    return Measured((a, b), evidence, shapes)
