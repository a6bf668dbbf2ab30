"""The shipped samples: three impressions of one synthetic finger of each class."""

from pathlib import Path

from workbench.models import RESOURCES
from workbench.prints import CLASS_NAMES, CLASSES

FOLDER = RESOURCES / "samples"

SEEDS = {"A": 1, "T": 1, "L": 1, "R": 2, "W": 1}
WEAR = {1: 0.15, 2: 0.35, 3: 0.3}
PLAIN = 3  # the number of the impression that is not rolled

_TOUR = {"accept": (("L", 1), ("L", 2)), "reject": (("L", 1), ("W", 1)), "stage 2": (("A", 1), ("A", 3))}


def sample_path(pattern: str, impression: int = 1) -> Path:
    """Impressions 1 and 2 are rolled, and 3 is plain."""
    return FOLDER / f"synthetic-{CLASS_NAMES[pattern].replace(' ', '-')}-{impression}.png"


def sample_paths() -> list[Path]:
    """All samples, finger by finger, starting with a whorl."""
    return [sample_path(pattern, impression) for pattern in reversed(CLASSES) for impression in WEAR]


def tour_pair(route: str) -> tuple[Path, Path]:
    """Two samples that take a route through the default cascade: "accept", "reject" or "stage 2"."""
    first, second = _TOUR[route]
    return sample_path(*first), sample_path(*second)
