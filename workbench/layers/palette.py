"""Colours that stay apart for colour-blind eyes: Okabe and Ito's set, and the viridis ramp."""

import cv2
import numpy as np

from workbench.layers.shapes import Colour
from workbench.prints import Array

ORANGE: Colour = (230, 159, 0, 255)
SKY: Colour = (86, 180, 233, 255)
GREEN: Colour = (0, 158, 115, 255)
YELLOW: Colour = (240, 228, 66, 255)
BLUE: Colour = (0, 114, 178, 255)
VERMILION: Colour = (213, 94, 0, 255)
PURPLE: Colour = (204, 121, 167, 255)
GREY: Colour = (128, 128, 128, 255)
WHITE: Colour = (255, 255, 255, 255)
HALO: Colour = (16, 16, 16, 200)  # around markers and text, which lie on both ridges and valleys
SERIES = (ORANGE, SKY, GREEN, YELLOW, BLUE, VERMILION, PURPLE)


def faded(colour: Colour, alpha: int) -> Colour:
    return (*colour[:3], alpha)


def tinted(where: Array, colour: Colour) -> Array:
    """RGBA that is `colour` where a bool image is true, and clear elsewhere."""
    word = np.array(colour, np.uint8).view(np.uint32)[0]
    return (where * word).view(np.uint8).reshape(*where.shape, 4)


def ramp(values: Array, alpha: Array | int) -> Array:
    """(rows, columns) values in [0, 1] as RGBA, from dark violet to yellow."""
    levels = np.clip(values * 255, 0, 255).astype(np.uint8)
    rgba = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_VIRIDIS), cv2.COLOR_BGR2RGBA)
    rgba[..., 3] = alpha
    return rgba


def ramp_colour(value: float) -> Colour:
    red, green, blue, alpha = ramp(np.array([[value]]), 255)[0, 0].tolist()
    return red, green, blue, alpha
