"""Makes Billow's icon: smoke rolling up from a flame. Run it with the project's Python after changing it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]
SIDE = 512
Y, X = (np.indices((SIDE, SIDE)) + 0.5) / SIDE
# From the back to the front: x, y, radius, and the colours at the top and the bottom.
PUFFS = (
    (0.640, 0.320, 0.175, (255, 255, 255), (150, 180, 222)),
    (0.400, 0.330, 0.140, (246, 250, 255), (140, 168, 212)),
    (0.690, 0.490, 0.125, (226, 234, 248), (186, 160, 180)),
    (0.295, 0.480, 0.120, (226, 234, 248), (186, 160, 180)),
    (0.500, 0.510, 0.160, (255, 255, 255), (250, 176, 128)),
)


def covered(depth: Field) -> Field:
    """Opacity, from the distance inside an edge."""
    return np.clip(depth * SIDE + 0.5, 0, 1)[..., None]


def shaded(top: tuple[int, ...], bottom: tuple[int, ...], down: Field) -> Field:
    share = np.clip(down, 0, 1)[..., None]
    return np.asarray((1 - share) * top + share * bottom)


def flame(foot: float, radius: float) -> Field:
    """The distance inside a drop whose tip leans to the right."""
    up = np.clip((foot - radius - Y) / (2.1 * radius), 0, None)
    across = X - 0.5 - radius * 0.3 * up**2
    tip = radius * np.cos(np.minimum(up, 2) * np.pi / 2) * (1 - 0.3 * up**2).clip(0.3) - np.abs(across)
    return np.asarray(np.where(up > 0, tip, radius - np.hypot(across, Y - foot + radius)))


def icon() -> Image.Image:
    color = shaded((38, 62, 104), (20, 22, 34), Y)
    color += np.exp(-((X - 0.5) ** 2 + (Y - 0.76) ** 2) / 0.04)[..., None] * (110, 36, 0)
    shapes = [
        (radius - np.hypot(X - x, Y - y), shaded(top, bottom, (Y - y + radius) / (2 * radius)))
        for x, y, radius, top, bottom in PUFFS
    ]
    shapes += [
        (flame(0.87, 0.115), shaded((240, 70, 30), (255, 160, 40), (Y - 0.52) / 0.33)),
        (flame(0.85, 0.06), shaded((255, 200, 70), (255, 248, 210), (Y - 0.68) / 0.16)),
    ]
    for depth, paint in shapes:
        color += covered(depth) * (paint - color)
    tile = 0.2 - np.hypot(*(np.clip(np.abs(axis - 0.5) - 0.26, 0, None) for axis in (X, Y)))
    return Image.fromarray(np.rint(np.dstack([color, covered(tile) * 255])).astype(np.uint8))


if __name__ == "__main__":
    icon().save(Path(__file__).with_name("icon.png"), optimize=True)
