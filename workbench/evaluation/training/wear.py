"""Makes clear ridges look like poor impressions, and draws what else a scanner may see.

Images here are float32 ink: 0 is bare paper and 1 is black.
"""

import string

import cv2
import numpy as np

from workbench.prints import Array

_GRAINS = (0.6, 1.0, 1.5, 2.2, 3.5, 7.0, 14.0, 28.0)  # px; one sheet of noise for each
_SHEET = 1024  # px


def _soft_step(x: Array) -> Array:
    return np.clip(0.5 + 0.5 * x, 0, 1)


class Wear:
    """Random damage for square crops of one size."""

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self.size, self.rng = size, rng
        white = rng.standard_normal((len(_GRAINS), _SHEET, _SHEET), np.float32)
        sheets = [cv2.GaussianBlur(sheet, (0, 0), grain) for sheet, grain in zip(white, _GRAINS, strict=True)]
        self._sheets = [sheet / sheet.std() for sheet in sheets]
        self._y, self._x = np.mgrid[:size, :size].astype(np.float32)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def noise(self, finest: int, coarsest: int) -> Array:
        """Unit noise with one of the given range of grains."""
        top, left = self.rng.integers(_SHEET - self.size, size=2)
        return self._sheets[self.rng.integers(finest, coarsest + 1)][top:, left:][: self.size, : self.size]

    def _point(self) -> Array:
        return self.rng.random(2) * self.size

    def _lines(self, count: int, spread: float, thickest: int) -> Array:
        sheet = np.zeros((self.size, self.size), np.uint8)
        lean = self.between(0, np.pi)
        for _ in range(count):
            angle, middle = lean + self.rng.normal(0, spread), self._point()
            arm = self.between(15, self.size) * np.array([np.cos(angle), np.sin(angle)])
            ends = np.array([middle - arm, middle + self.rng.normal(0, 3, 2), middle + arm], np.int32)
            cv2.polylines(sheet, [ends], False, 255, int(self.rng.integers(1, thickest + 1)))
        return cv2.blur(sheet, (3, 3)) * np.float32(1 / 255)

    def _writing(self, lines: int) -> Array:
        sheet = np.zeros((self.size, self.size), np.uint8)
        font, scale = (
            int(self.rng.integers(8)),
            self.between(0.3, 1.0) ** 2 * (4 if lines == 1 else 1.3) + 0.2,
        )
        left, top = self._point() * (1 if lines == 1 else 0.1) - (40, 0)
        for line in range(lines):
            text = "".join(self.rng.choice(list(string.ascii_letters + string.digits + " " * 9), 40))
            origin = (int(left), int(top + line * scale * self.between(28, 34)))
            cv2.putText(sheet, text, origin, font, scale, 255, max(int(scale * self.between(1, 4)), 1))
        return np.rot90(sheet, int(self.rng.integers(4))) * np.float32(1 / 255)

    def press(self, signal: Array) -> Array:
        """Ink from a unit ridge signal under uneven pressure: dry, dotted ridges or wet, merged ones."""
        pressure = self.between(-1.3, 1.0) + self.between(0, 0.5) * self.noise(6, 7)
        beads = self.between(0, 0.85) * self.noise(1, 3) + self.between(0, 0.4) * self.noise(0, 1)
        ridges = np.clip(signal, -1.3, 1.3)
        return _soft_step((ridges + pressure + beads * (0.85 + 0.15 * ridges)) * self.between(0.6, 2.5))

    def scar(self, ink: Array) -> Array:
        """Creases, scars and blotches. The ridges beneath them carry on."""
        if self.chance(0.5):
            creases = self._lines(int(self.between(1, 4.5) ** 2), self.between(0, 0.9) ** 2, 5)
            ink = ink * (1 - self.between(0.6, 1) * creases)
        if self.chance(0.4):
            blotch = _soft_step((self.noise(5, 6) - self.between(0.7, 1.8)) * self.between(1, 4))
            ink = ink + (self.rng.choice([0, 0.5, 1]).item() - ink) * blotch * self.between(0.7, 1)
        return ink * np.exp(self.between(0, 0.4) * (self.noise(6, 7) - 1.5))

    def flood(self, ink: Array) -> Array:
        """Now and then, so much ink that the valleys are only a little lighter than the ridges."""
        if self.chance(0.8):
            return ink
        spared = np.minimum(self.between(0.15, 0.5) * np.exp(0.4 * self.noise(6, 7)), 1)
        return 1 - spared * (1 - np.minimum(ink, 1))

    def contact(self) -> Array:
        """Where the finger touched, in [0, 1]: a ragged disc, or one side of a straight edge."""
        straight = self.chance(0.2)
        radius, bearing = 3000 if straight else self.between(70, 220), self.between(0, 2 * np.pi)
        away = radius - self.between(-20, 90)
        x, y = self.size / 2 + away * np.array([np.cos(bearing), np.sin(bearing)], np.float32)
        inside = radius - np.hypot(self._x - x, self._y - y)
        if straight:
            return _soft_step(inside)
        return _soft_step((inside + self.between(0, 6) * self.noise(4, 6)) / self.between(2, 14))

    def clutter(self) -> Array:
        """What lies on a card or a platen: specks, stains, streaks, ruled lines and writing."""
        ink = self.between(0, 0.08) * self.noise(6, 7)
        if self.chance(0.35):
            specks = self.noise(1, 2) - self.between(1.2, 2.8) + 0.4 * self.noise(6, 7)
            ink += self.between(0.1, 0.6) * _soft_step(2 * specks)
        if self.chance(0.2):
            streaks = self.between(0, 0.04) * self.noise(0, 2)[0]
            ink += streaks if self.chance(0.5) else streaks[:, None]
        if self.chance(0.15):
            ink += self.between(0.2, 0.9) * self._lines(int(self.rng.integers(1, 3)), 1.5, 8)
        if self.chance(0.2):
            ink += self.between(0.2, 0.9) * self._writing(1)
        return ink

    def not_a_print(self) -> Array:
        """A page of text, noise, or overlapping shapes with the edges and textures of a photograph."""
        if self.chance(0.35):
            return self._writing(30) * self.between(0.3, 1)
        ink = 0.5 + self.between(0, 0.25) * self.noise(0, 5) + self.between(0, 0.2) * self.noise(0, 7)
        if self.chance(0.25):  # the grain of wood or cloth
            fibres = cv2.blur(self.noise(0, 2), (int(self.between(5, 60)), 1))
            turn = cv2.getRotationMatrix2D((self.size / 2,) * 2, self.between(0, 180), 1.42)
            ink = 0.5 + 0.3 * (ink - 0.5) + 0.3 * cv2.warpAffine(fibres, turn, fibres.shape)
        if self.chance(0.45):
            return ink
        shapes = np.zeros_like(ink)
        for _ in range(int(self.between(2, 9) ** 2)):
            axes = tuple(np.exp(self.rng.uniform(0.5, 4.8, 2)))
            cv2.ellipse(shapes, (tuple(self._point()), axes, self.between(0, 180)), self.rng.random(), -1)
        return shapes + (ink - 0.5) * self.between(0, 0.6)

    def scan(self, ink: Array) -> Array:
        """The uint8 image that a sensor with its own blur, noise and contrast gives."""
        ink = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 0.3 + self.between(0, 1.15) ** 2)
        ink += self.between(0, 0.33) ** 2 * self.noise(0, 1)
        paper = self.between(130, 275)
        return np.clip(paper - ink * paper * self.between(0.3, 1.1), 0, 255).astype(np.uint8)
