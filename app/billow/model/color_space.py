"""sRGB, in which colours are stored, and linear light, in which they are mixed."""

import numpy as np
from numpy.typing import ArrayLike

from billow.model.curve import Floats


def to_linear(srgb: ArrayLike) -> Floats:
    value = np.asarray(srgb, dtype=np.float64)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: ArrayLike) -> Floats:
    value = np.maximum(np.asarray(linear, dtype=np.float64), 0.0)
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)
