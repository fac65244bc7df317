"""Curves: cubic pieces through keys, level outside them."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import field_validator

from billow.model import limits
from billow.model.node import Node, Number, field

Floats = NDArray[np.float64]
Interpolation = Literal["smooth", "ease", "linear", "step"]
INTERPOLATION_HELP = "Between keys: smooth (never overshoots), ease (level at each key), linear or step."
_CLOSEST_KEYS = 1e-9


class Spline:
    """Piece i is `ys[i] + u (a + u (b + u c))`, with (a, b, c) = `pieces[i]` and u from 0 to 1."""

    def __init__(self, xs: ArrayLike, ys: ArrayLike, interpolation: Interpolation) -> None:
        self.xs: Floats = np.asarray(xs, dtype=np.float64)
        self.ys: Floats = np.asarray(ys, dtype=np.float64)
        self.stepped = interpolation == "step"
        self.widths, rises = np.diff(self.xs), np.diff(self.ys)
        if interpolation in ("linear", "step"):
            leave = arrive = rises
        else:
            slopes = np.zeros_like(self.xs)
            if interpolation == "smooth" and len(rises):
                slopes = _monotone_slopes(rises / self.widths)
            leave, arrive = slopes[:-1] * self.widths, slopes[1:] * self.widths
        self.pieces: Floats = np.stack([leave, 3 * rises - 2 * leave - arrive, leave + arrive - 2 * rises], 1)

    def __call__(self, x: ArrayLike) -> Floats:
        at = np.clip(np.asarray(x, dtype=np.float64), self.xs[0], self.xs[-1])
        key = np.searchsorted(self.xs, at, side="right") - 1
        if self.stepped or len(self.xs) == 1:
            return np.asarray(self.ys[key])
        piece = np.minimum(key, len(self.widths) - 1)
        u = (at - self.xs[key]) / self.widths[piece]
        a, b, c = np.moveaxis(self.pieces[piece], -1, 0)
        return np.asarray(self.ys[key] + u * (a + u * (b + u * c)))


def _monotone_slopes(secants: Floats) -> Floats:
    """The harmonic mean of the secants either side of each key, which keeps a piece between its keys."""
    before, after = secants[:-1], secants[1:]
    inner = np.divide(2 * before * after, before + after, out=np.zeros_like(before), where=before * after > 0)
    return np.concatenate([secants[:1], inner, secants[-1:]])


def check_apart(positions: list[float]) -> None:
    for left, right in pairwise(positions):
        if right - left < _CLOSEST_KEYS:
            raise ValueError(f"two keys are at {left:g}; expected each at a place of its own")


class Curve(Node):
    """A line through keys. In a file, a smooth curve may be just its list of keys."""

    keys: tuple[tuple[Number, Number], ...] = field(
        ((0.0, 1.0), (1.0, 1.0)), "The [x, y] points that the curve passes through.", most=limits.CURVE_KEYS
    )
    interpolation: Interpolation = field("smooth", INTERPOLATION_HELP)

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"keys": data} if isinstance(data, list | tuple) else data

    @field_validator("keys")
    @classmethod
    def _in_order(cls, keys: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
        if not keys:
            raise ValueError("expected at least one key")
        check_apart(sorted(x for x, _ in keys))
        return tuple(sorted(keys))

    def spline(self) -> Spline:
        return _spline(self.keys, self.interpolation)

    def __call__(self, x: ArrayLike) -> Floats:
        return self.spline()(x)

    def span(self, low: float = 0.0, high: float = 1.0) -> tuple[float, float]:
        """The least and the greatest value between two x."""
        ys = self([low, high, *(x for x, _ in self.keys if low < x < high)])
        return float(ys.min()), float(ys.max())


@lru_cache(maxsize=1024)
def _spline(keys: tuple[tuple[float, float], ...], interpolation: Interpolation) -> Spline:
    return Spline([x for x, _ in keys], [y for _, y in keys], interpolation)
