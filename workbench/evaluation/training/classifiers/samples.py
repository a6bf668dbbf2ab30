"""What training keeps of each labelled print: the whole of it, its mirror image and two crops."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workbench.classify.classifiers import features_of
from workbench.classify.parameters import ClassifyParameters
from workbench.classify.pattern import Pattern, field_of, pattern_of
from workbench.classify.records import Features
from workbench.classify.upright import is_fragment, overview
from workbench.errors import NoRidgesError
from workbench.evaluation.datasets import Entry
from workbench.prints import CLASSES, WORKING_PPI, Array, Print
from workbench.ridges import Analysis, RidgeParameters, analyse

View = Literal["whole", "mirrored", "middle", "part"]
PLAIN_SIZE = (300, 400)  # px at 500 ppi: width and height of the "middle" crop
_PART_SIZES = ((190, 220), (400, 460))  # least and most of the "part" crop
_PART_SHIFT = 45  # px, one sigma
_SHARP = 400  # ppi; coarser prints train the classifiers, but are not measured
MIRRORED = {"L": "R", "R": "L"}
_ALTERNATIVE = 0.5  # weight of an ambiguous print's second class


@dataclass(frozen=True, eq=False)
class Sample:
    entry: Entry  # with the classes of this view
    source: str  # the name of its data set
    view: View
    sharp: bool
    pattern: Pattern
    features: Features
    overview: Array

    @property
    def label(self) -> int:
        """An index into `CLASSES`, or one past its end for a scar."""
        return (*CLASSES, "S").index(self.entry.label)

    @property
    def person(self) -> str:
        """The same for prints that are known to be of one person."""
        return self.entry.card or self.entry.finger or str(self.entry.path)

    @property
    def cropped(self) -> bool:
        return self.view in ("middle", "part")

    @property
    def fragment(self) -> bool:
        return is_fragment(self.pattern)

    @property
    def target(self) -> Array:
        """(classes,) soft label."""
        first, second = (np.equal(CLASSES, label) for label in (self.entry.label, self.entry.alt_label))
        return first + _ALTERNATIVE * (second.astype(float) - first) * second.any()


def labels_of(samples: list[Sample]) -> Array:
    return np.array([sample.label for sample in samples], int)


def cropped(whole: Print, ppi: float, size: Array, shift: Array) -> Print:
    """A crop of `size` px at 500 ppi, `shift` from the middle of the image."""
    shape, scale = np.array([whole.width, whole.height]), ppi / WORKING_PPI
    extent = np.minimum(np.rint(size * scale), shape).astype(int)
    left, top = np.clip((shape - extent) // 2 + shift * scale, 0, shape - extent).astype(int)
    return Print(whole.pixels[top : top + extent[1], left : left + extent[0]], ppi)


def patterns_of(
    whole: Print, parameters: RidgeParameters, rng: np.random.Generator
) -> tuple[bool, dict[View, tuple[Pattern, Array]]]:
    """Whether the print is sharp, and the pattern and overview of each view that shows ridges."""
    analysis = analyse(whole, parameters)
    ppi = analysis.resolution.ppi
    analyses: dict[View, Analysis] = {"whole": analysis}
    if ppi >= _SHARP:
        crops: dict[View, Print] = {
            "middle": cropped(whole, ppi, np.array(PLAIN_SIZE), np.zeros(2)),
            "part": cropped(whole, ppi, rng.uniform(*_PART_SIZES), rng.normal(0, _PART_SHIFT, 2)),
        }
        for view, crop in crops.items():
            try:
                analyses[view] = analyse(crop, parameters)
            except NoRidgesError:
                continue
    return ppi >= _SHARP, {
        view: (pattern_of(found), overview(field_of(found.ridges))) for view, found in analyses.items()
    }


def samples_of(
    entry: Entry,
    source: str,
    sharp: bool,
    patterns: dict[View, tuple[Pattern, Array]],
    parameters: ClassifyParameters,
) -> list[Sample]:
    def sample(entry: Entry, view: View, pattern: Pattern, overview: Array) -> Sample:
        features = features_of(pattern, parameters)
        features = replace(features, pseudoridges=replace(features.pseudoridges, traces=(), lobe=None))
        return Sample(
            entry, source, view, sharp, replace(pattern, skeleton=np.zeros((0, 0), bool)), features, overview
        )

    first, second = (MIRRORED.get(label, label) for label in (entry.label, entry.alt_label))
    pattern, around = patterns["whole"]
    mirror = sample(replace(entry, label=first, alt_label=second), "mirrored", pattern.mirrored(), around[:0])
    return [*(sample(entry, view, *found) for view, found in patterns.items()), mirror]
