"""How a print is shown. None of it changes the print or its analysis."""

from dataclasses import dataclass

import numpy as np

from workbench.parameters import setting
from workbench.prints import Array


@dataclass(frozen=True)
class Adjustments:
    brightness: float = setting(0.0, "Added to every grey level, as a share of white", "", (-1, 1))
    contrast: float = setting(1.0, "Stretch about middle grey", "", (0.2, 5))
    gamma: float = setting(1.0, "Above 1 lightens the middle greys", "", (0.2, 5))
    reversed: bool = setting(False, "Swap black and white")
    mirrored: bool = setting(False, "Swap left and right")
    rotation: float = setting(0.0, "Clockwise turn", "°", (-180, 180))

    def tones(self) -> Array:
        """(256,) uint8: the grey shown for each grey of the print."""
        grey = np.linspace(0, 1, 256)[:: -1 if self.reversed else 1]
        grey = np.clip((grey - 0.5) * self.contrast + 0.5 + self.brightness, 0, 1)
        return np.rint(255 * grey ** (1 / self.gamma)).astype(np.uint8)

    def describe(self) -> str:
        """What differs from the original, or nothing."""
        changes = [
            (self.brightness != 0, f"brightness {self.brightness:+.2f}"),
            (self.contrast != 1, f"contrast {self.contrast:.2f}"),
            (self.gamma != 1, f"gamma {self.gamma:.2f}"),
            (self.reversed, "tones reversed"),
            (self.mirrored, "mirrored"),
            (self.rotation != 0, f"turned {self.rotation:g}°"),
        ]
        return ", ".join(text for changed, text in changes if changed)
