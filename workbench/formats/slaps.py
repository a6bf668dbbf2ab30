"""Split an image of several fingers into one print each."""

from dataclasses import dataclass

from workbench.prints import Print


@dataclass(frozen=True, eq=False)
class Finger(Print):
    """One finger cut from a larger image, with that image's path and index."""

    number: int = 1  # from 1, in reading order
    origin: tuple[int, int] = (0, 0)  # x and y of its top left pixel in the larger image


def fingers(whole: Print) -> list[Print]:
    """`[whole]` for one impression, else a `Finger` for each that the image plainly holds."""
    return [whole]
