"""Makes the pictures in this folder. Run it with the project's Python after changing it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).parent
Field = NDArray[np.float64]


def billows(size: int, cells: int, random: np.random.Generator) -> Field:
    """Tileable rounded lumps, one in each cell, with soft creases between them."""
    centres = random.random((cells, cells, 2))
    place = np.stack(np.meshgrid(*[(np.arange(size) + 0.5) * cells / size] * 2, indexing="ij"), -1)
    home = np.floor(place).astype(int)
    nearness = np.zeros((size, size))
    for shift in np.ndindex(5, 5):
        cell = home + shift - 2
        centre = cell + centres[cell[..., 0] % cells, cell[..., 1] % cells]
        nearness += np.exp(-9 * ((place - centre) ** 2).sum(-1))
    return np.asarray(np.log(nearness))


def warped(field: Field, reach: float, random: np.random.Generator) -> Field:
    """Pushes a tileable field about, so that its lumps are not all round."""
    size = len(field)
    rows, columns = np.indices(field.shape) + [standard(billows(size, 7, random)) * reach for _ in range(2)]
    top, left = np.floor(rows).astype(int), np.floor(columns).astype(int)
    result = np.zeros_like(field)
    for down, right in np.ndindex(2, 2):
        weight = (1 - np.abs(rows - top - down)) * (1 - np.abs(columns - left - right))
        result += weight * field[(top + down) % size, (left + right) % size]
    return result


def standard(field: Field) -> Field:
    return np.asarray((field - field.mean()) / field.std())


def noise(size: int = 512) -> Image.Image:
    """Four octaves in 16-bit grey, for shaders/sprites/puff.glsl."""
    random = np.random.Generator(np.random.PCG64(7))
    octaves = [standard(billows(size, cells, random)) * 0.52**n for n, cells in enumerate((7, 15, 32, 66))]
    field = standard(warped(np.sum(octaves, axis=0), size / 200, random))
    return Image.fromarray(np.rint((0.5 + 0.5 * np.tanh(field * 0.36)) * 65535).astype(np.uint16))


if __name__ == "__main__":
    noise().save(HERE / "noise.png", optimize=True)
