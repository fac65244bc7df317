"""Rotations as rows of (x, y, z, w)."""

import numpy as np

from billow.model.curve import Floats
from billow.model.node import Vec3


def from_degrees(angles: Vec3) -> Floats:
    """About z, then x, then y."""
    halves = np.radians(angles) / 2
    x, y, z = np.column_stack([np.diag(np.sin(halves)), np.cos(halves)])[:, None]
    return multiply(y, multiply(x, z))


def from_up(directions: Floats) -> Floats:
    """The shortest turn from +y to each direction."""
    x, y, z = directions.T
    length = np.linalg.norm(directions, axis=1)
    turns = np.stack([z, np.zeros_like(x), -x, length + y], 1)
    turns[turns[:, 3] <= 1e-12 * length] = (1.0, 0.0, 0.0, 0.0)
    return np.asarray(turns / np.linalg.norm(turns, axis=1, keepdims=True))


def multiply(second: Floats, first: Floats) -> Floats:
    a, aw, b, bw = second[:, :3], second[:, 3:], first[:, :3], first[:, 3:]
    return np.hstack([aw * b + bw * a + _cross(a, b), aw * bw - (a * b).sum(1, keepdims=True)])


def rotate(turn: Floats, vectors: Floats) -> Floats:
    axis = turn[:, :3]
    return vectors + 2 * _cross(axis, _cross(axis, vectors) + turn[:, 3:] * vectors)


def _cross(a: Floats, b: Floats) -> Floats:
    # Several times faster than np.cross on a few rows.
    following, preceding = [1, 2, 0], [2, 0, 1]
    return a[:, following] * b[:, preceding] - a[:, preceding] * b[:, following]
