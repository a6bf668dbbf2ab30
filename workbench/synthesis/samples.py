"""The shipped samples: three impressions of one synthetic finger of each class, and one poor print."""

from pathlib import Path
from typing import Any

from workbench.models import RESOURCES
from workbench.prints import CLASS_NAMES

FOLDER = RESOURCES / "samples"

SEEDS = {"W": 1, "R": 2, "L": 1, "T": 1, "A": 1}
IMPRESSIONS: dict[int, dict[str, Any]] = {
    1: {"wear": 0.15},
    2: {"wear": 0.35},
    3: {"rolled": False},
    4: {"rolled": False, "wear": 1.0, "offset": (-80, 75)},
}
"""The arguments of `synthesise` for each impression."""

_POOR = ("W", 4)
SAMPLES = [(pattern, n) for pattern in SEEDS for n in IMPRESSIONS if n < _POOR[1] or (pattern, n) == _POOR]

_TOUR = {"accept": (("L", 1), ("L", 2)), "reject": (("L", 1), ("W", 1)), "stage 2": ((_POOR[0], 3), _POOR)}


def sample_path(pattern: str, impression: int = 1) -> Path:
    """Impressions 1 and 2 are rolled, and 3 is plain."""
    return FOLDER / f"synthetic-{CLASS_NAMES[pattern].replace(' ', '-')}-{impression}.png"


def sample_paths() -> list[Path]:
    """All samples, finger by finger, starting with a whorl."""
    return [sample_path(*sample) for sample in SAMPLES]


def tour_pair(route: str) -> tuple[Path, Path]:
    """Two samples that take a route through the default cascade: "accept", "reject" or "stage 2"."""
    first, second = _TOUR[route]
    return sample_path(*first), sample_path(*second)
