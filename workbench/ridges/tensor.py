"""The structure tensor: orientation and energy from the grey gradients of each cell."""

import numpy as np

from workbench.kernels import kernel
from workbench.prints import Array
from workbench.ridges.records import CELL


@kernel
def _accumulate(image: Array, cell: int, sums: Array, tensor: Array) -> None:
    height, width = image.shape
    cosine, sine, energy = sums[0], sums[1], sums[2]
    for row in range(height // cell):
        for y in range(max(row * cell, 1), min((row + 1) * cell, height - 1)):
            above, here, below = image[y - 1], image[y], image[y + 1]
            for x in range(width - 2):
                gx, gy = here[x + 2] - here[x], below[x + 1] - above[x + 1]
                cosine[x + 1] += gy * gy - gx * gx
                sine[x + 1] -= (gx + gx) * gy
                energy[x + 1] += gx * gx + gy * gy
        for part in range(3):
            for column in range(width // cell):
                total = np.float32(0)
                for x in range(column * cell, (column + 1) * cell):
                    total += sums[part, x]
                    sums[part, x] = 0
                tensor[row, column, part] = total


def structure_tensor(image: Array) -> Array:
    """(rows, columns, 3) of a float32 image: the ridges' doubled-angle vector, and the mean squared slope."""
    tensor = np.empty((image.shape[0] // CELL, image.shape[1] // CELL, 3), np.float32)
    _accumulate(np.ascontiguousarray(image), CELL, np.zeros((3, image.shape[1]), np.float32), tensor)
    return tensor / np.float32(4 * CELL**2)
