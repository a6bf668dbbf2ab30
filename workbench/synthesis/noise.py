"""Random fields for skin, ink and paper."""

import cv2
import numpy as np

from workbench.prints import Array


def smooth_noise(random: np.random.Generator, shape: tuple[int, ...], grain: float) -> Array:
    """float32 noise of about unit deviation, whose blobs are `grain` pixels across."""
    coarse = random.standard_normal([int(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)
