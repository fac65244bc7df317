"""Chooses the moment and the camera of an imported effect's first view."""

import math
from itertools import product
from typing import Any

import numpy as np

from billow.engines.godot.importing.footprints import Cloud, Footprint
from billow.engines.godot.importing.scene_file.transforms import unit
from billow.model.values.curve import Floats

_FOV = 50.0
_ASPECT = 4 / 3
_MARGIN, _CORNER_MARGIN = 1.2, 1.05
_FARTHEST = 1e5
_MOMENTS = 48
_CORNERS = np.array(list(product((-1, 1), repeat=3))).T
_LONGEST_WAIT = 6.0
# A moment is as good as the fullest one if it shows this share of as much.
_FULL_ENOUGH = 0.93
# The view may close in on these shares of the particles, until they fill this much of it.
_SHARES, _WELL_FILLED = (0.96, 0.88, 0.75, 0.6, 0.45, 0.33, 0.22, 0.15, 0.1), 0.03
# A view that is less filled than this closes in on layers that are within this many radii of one another.
_NEARLY_EMPTY, _NEAR = 0.005, 2.0
# The ways to the camera as degrees round from +z and up, each with how much it is preferred.
_VIEWS = (
    (0, 12, 1.0),
    (0, 35, 0.75),
    (40, 20, 0.85),
    (90, 12, 0.75),
    (180, 12, 0.5),
    (-90, 12, 0.5),
    (0, -35, 0.3),
)


def first_moment(footprints: list[Footprint]) -> float:
    """The earliest time at which about the most shows."""
    ends = [min(each.end, each.timing.delay + _LONGEST_WAIT) for each in footprints if each.end] or [1.0]
    # Short layers get probes of their own, since they could fall between the others.
    own = [
        each.timing.delay + each.life * share
        for each in footprints[:_MOMENTS]
        if each.end
        for share in (0.3, 0.5)
    ]
    times = np.unique(
        np.r_[np.linspace(0, max(ends), _MOMENTS + 1)[1:], own].clip(0.02, max(max(ends), 0.02)).round(2)
    )
    amounts = np.array([sum(_amount(each, time) for each in footprints) for time in times])
    if np.ptp(amounts) <= 0.01 * amounts.max():
        return float(min(times[len(times) // 3], 1.0) if any(each.end for each in footprints) else 1.0)
    return float(times[np.argmax(amounts >= _FULL_ENOUGH * amounts.max())])


def _amount(footprint: Footprint, time: float) -> float:
    """The square root of a layer's area, so that one large layer does not outvote all the others."""
    cloud = footprint.at(time)
    sides = np.sort(np.linalg.norm(cloud.axes, axis=1), 1)
    opened = cloud.opened if footprint.end else 1
    return math.sqrt(np.sum(sides[:, 1] * sides[:, 2] * cloud.weights * opened))


def reach(footprints: list[Footprint], moment: float) -> float:
    """The longest side of the box round nearly all that shows at a moment."""
    clouds = [cloud for each in footprints if len((cloud := each.at(moment)).weights)]
    if not clouds:
        return 0.0
    centres = np.vstack([each.centres for each in clouds])
    halves = np.vstack([np.abs(each.axes).sum(2) for each in clouds])
    return float(
        (np.quantile(centres + halves, 0.95, axis=0) - np.quantile(centres - halves, 0.05, axis=0)).max()
    )


def camera(footprints: list[Footprint], moment: float, is_2d: bool, toward: Floats | None) -> dict[str, Any]:
    """`toward` is the way from the effect to the scene's own camera, if it has one."""
    times = (moment, 1.3 * moment)
    clouds = [(each, cloud) for each in footprints for time in times if len((cloud := each.at(time)).weights)]
    if not clouds:
        return {"eye": [0, 0, 4], "target": [0, 0, 0], "fov": _FOV}
    ways = [(_way(around, up), liking) for around, up, liking in _VIEWS]
    if is_2d:
        ways = [(_way(0, 0), 1.0)]
    elif toward is not None and abs(toward[1]) < 0.99:
        ways.append((toward, 1.3))
    view, share = _best_view(clouds, ways, len(times))
    if view.fill(share) < _NEARLY_EMPTY:
        view, share = _best_view(_main_group(clouds), ways, len(times))
    return view.camera(share, is_2d)


def _best_view(
    clouds: list[tuple[Footprint, Cloud]], ways: list[tuple[Floats, float]], moments: int
) -> tuple["_View", float]:
    """The view, and the share of the particles that it closes in on."""
    views = [(_View(clouds, way, moments), liking) for way, liking in ways]
    view = max(views, key=lambda pair: pair[0].openness() * pair[1])[0]
    return view, max(_SHARES, key=lambda share: share * min(view.fill(share), _WELL_FILLED))


def _main_group(clouds: list[tuple[Footprint, Cloud]]) -> list[tuple[Footprint, Cloud]]:
    """Where a scene has effects far apart, the layers round the one that has most others near it."""
    middles = np.array([cloud.centres.mean(0) for _, cloud in clouds])
    radii = np.array(
        [np.ptp(cloud.centres, axis=0).max() / 2 + np.abs(cloud.axes).max() for _, cloud in clouds]
    )
    is_near = np.linalg.norm(middles[:, None] - middles, axis=2) <= _NEAR * (radii[:, None] + radii)
    return [each for each, is_kept in zip(clouds, is_near[is_near.sum(1).argmax()], strict=True) if is_kept]


def _way(around: float, up: float) -> Floats:
    around, up = math.radians(around), math.radians(up)
    return np.array([math.sin(around) * math.cos(up), math.sin(up), math.cos(around) * math.cos(up)])


class _View:
    """The particles as they are seen from one way, in order of their distance from their emitters."""

    def __init__(self, clouds: list[tuple[Footprint, Cloud]], way: Floats, moments: int) -> None:
        right = unit(np.cross([0, 1, 0], way))
        self._frame = np.array([right, np.cross(way, right), way])
        centres, boxes, areas, votes = [], [], [], []
        for footprint, cloud in clouds:
            axes = cloud.axes if footprint.faces_camera else self._frame @ cloud.axes
            faces = np.cross(axes[:, 0], axes[:, 1])
            area = (
                4 * (faces.sum(1).clip(0) if footprint.is_one_sided else np.abs(faces).sum(1)) * cloud.weights
            )
            centres.append(cloud.centres @ self._frame.T)
            boxes.append(axes)
            areas.append(area / moments)
            votes.append(area / math.sqrt(area.sum() + 1e-30) + 1e-12)
        self._layers = sum(math.sqrt(each.sum()) for each in areas)
        order = np.argsort(np.concatenate([cloud.distances for _, cloud in clouds]), kind="stable")
        self._centres, self._axes, self._areas, self._votes = (
            np.concatenate(each)[order] for each in (centres, boxes, areas, votes)
        )
        # A round thing, turned, reaches less far than the corners of its box.
        self._halves = np.linalg.norm(self._axes, axis=2)
        self._distances = np.sort(np.concatenate([cloud.distances for _, cloud in clouds]))

    def openness(self) -> float:
        """How much shows, and how widely it is spread."""
        low, high, _ = self._box(_SHARES[0])
        return self._layers * math.sqrt(np.prod((high - low)[:2]))

    def fill(self, share: float) -> float:
        low, high, count = self._box(share)
        return float(self._areas[:count].sum() / (_ASPECT * self._height(low, high) ** 2))

    def camera(self, share: float, is_2d: bool) -> dict[str, Any]:
        low, high, count = self._box(share)
        middle, slope = (low + high) / 2, math.tan(math.radians(_FOV / 2))
        distance = self._height(low, high) / 2 / slope
        if not is_2d:
            # What is nearer than the middle looks larger, and may need the camera farther back.
            x, y, z = ((self._centres - middle)[:count, :, None] + self._axes[:count] @ _CORNERS).swapaxes(
                0, 1
            )
            needed = (z + np.maximum(np.abs(x) / _ASPECT, np.abs(y)) * _CORNER_MARGIN / slope).max(1)
            distance = max(
                distance, float(np.quantile(needed, 0.9, weights=self._votes[:count], method="inverted_cdf"))
            )
        target = (middle @ self._frame).clip(-_FARTHEST, _FARTHEST)
        return {"eye": target + self._frame[2] * min(distance, _FARTHEST), "target": target, "fov": _FOV}

    def _height(self, low: Floats, high: Floats) -> float:
        return float(_MARGIN * max(high[1] - low[1], (high[0] - low[0]) / _ASPECT, 0.01))

    def _box(self, share: float) -> tuple[Floats, Floats, int]:
        """The corners of the box round the nearest share of the particles, and how many those are."""
        last = min(np.searchsorted(self._votes.cumsum(), share * self._votes.sum()), len(self._votes) - 1)
        count = int(np.searchsorted(self._distances, self._distances[last] + 1e-6))
        centres, halves, votes = self._centres[:count], self._halves[:count], self._votes[:count]
        low, high = (
            np.quantile(
                centres + sign * halves, 0.5 + sign * 0.48, axis=0, weights=votes, method="inverted_cdf"
            )
            for sign in (-1, 1)
        )
        return low, high, count
