"""Where the layers of one copy of the effect are. Times count from that copy's start."""

from billow.engines.compiled.runtime.cycle import Cycle
from billow.engines.compiled.runtime.maths import (
    NEVER,
    SNAP,
    curve_at,
    from_degrees,
    from_up,
    no_pose,
    step_at,
    turned_about,
    vector,
)
from billow.engines.compiled.runtime.primitives import ceil, clamp
from billow.engines.compiled.runtime.readings import Readings
from billow.engines.compiled.runtime.route import Route
from billow.engines.compiled.runtime.sequencer import Sequencer
from billow.engines.compiled.runtime.tables import EffectTable, PointTable
from billow.engines.compiled.runtime.travel import Travel
from billow.engines.compiled.runtime.vectors import Pose, Vec

INSTANT = 1e-3
"""Velocities are measured over so many seconds. Fewer would leave too few digits in 32-bit vectors."""
DEGREES_IN_A_SPAN = 2.5
"""Motion is straight within a span. This chord cuts an arc by a quarter of a thousandth of its radius."""
FEWEST_SPANS_IN_A_STEP = 2
MOST_SPANS_IN_A_STEP = 24


class Motion:
    """How the game moves the effect during the latest frame."""

    def __init__(self, pose: Pose) -> None:
        self.before: Pose = pose
        self.after: Pose = pose
        self.start: float = 0.0
        self.length: float = 1.0
        self.moves: bool = False
        self.on_paths: bool = False
        """Whether layers also travel the paths that stand in for the game's motion."""

    def at(self, time: float) -> Pose:
        share = (time - self.start) / self.length
        if not self.moves or share >= 1 - SNAP:
            return self.after
        return self.before.interpolate_with(self.after, max(share, 0.0))


class Rig:
    def __init__(
        self, effect: EffectTable, readings: Readings, motion: Motion, copy: int, start: float, pose: Pose
    ) -> None:
        """Copy 0 is the effect itself, which follows `motion`. A fired copy stays at `pose`."""
        self.effect: EffectTable = effect
        self.readings: Readings = readings
        self.motion: Motion = motion
        self.copy: int = copy
        self.start: float = start
        self.pose: Pose = pose
        self.origin: Vec = motion.after.place()
        """The place of the effect itself, which the colliders of all copies stand relative to."""
        self.time: float = 0.0
        self.stamp: int = 0
        """Goes up whenever the game or an input changes something."""
        self.moves: bool = False
        """Whether any layer has a path or a swing."""
        self.cycles: list[Cycle] = []
        self.travels: list[Travel | None] = []
        self._side: float = 0.0
        self._ahead: float = 0.0
        self._version: int = -1
        self._known: list[Pose | None] = []
        self._swinging: list[int] = []
        for layer in effect.layers:
            cycle = Cycle(layer, copy)
            self.cycles.append(cycle)
            if layer.swing is not None:
                self._swinging.append(len(self.cycles) - 1)
            self.travels.append(None if layer.path is None else Travel(layer.path, cycle, readings, start))
            self._known.append(None)
            self.moves = self.moves or layer.path is not None or layer.swing is not None
        self._sequencer: Sequencer = Sequencer(effect.layers, self.cycles, self.travels)
        self._sequencer.update(-NEVER)

    def is_driven(self) -> bool:
        """Whether the game is moving it."""
        return (self.motion.moves and self.copy == 0) or len(self.readings.glides) > 0

    def is_still(self) -> bool:
        """Whether nothing has changed since `go_to`, or will in this frame."""
        if self.moves or self.readings.may_change() or self.readings.version != self._version:
            return False
        if self.copy > 0:
            return self.origin.equals(self.motion.after.place())
        return self.pose.equals(self.motion.after)

    def enter(self, time: float) -> float:
        """Starts a span of time. Returns when it must end at the latest, because of a path or a swing."""
        end = NEVER
        index = 0
        while self.moves and index < len(self.travels):
            travel = self.travels[index]
            index += 1
            if travel is None or not self.is_travelled(travel):
                continue
            if travel.has_left:
                end = min(end, travel.enter(time))
            elif time >= travel.departure() - SNAP:
                self._depart(index - 1, travel, time)
                # An earlier layer may have waited for this one.
                index = 0
        for swinging in self._swinging:
            end = min(end, self._end_of_arc(swinging, time))
        return end

    def _end_of_arc(self, index: int, time: float) -> float:
        """When the layer's swing has turned as far as it may in a span."""
        cycle = self.cycles[index]
        swing = self.effect.layers[index].swing
        before = cycle.progress(step_at(time, cycle.rate) / cycle.rate + SNAP, cycle.written_steps)
        if swing is None or time < cycle.start() - SNAP or before >= 1:
            return NEVER
        after = min(before + 1 / max(cycle.written_steps, 1), 1.0)
        degrees = abs(swing.angle * (curve_at(swing.progress, after) - curve_at(swing.progress, before)))
        spans = min(max(ceil(degrees / DEGREES_IN_A_SPAN), FEWEST_SPANS_IN_A_STEP), MOST_SPANS_IN_A_STEP)
        rate = cycle.rate * spans
        return (step_at(time, rate) + 1) / rate

    def go_to(self, time: float, side: float) -> None:
        """Makes the poses and the readings those at `time`. At a jump, `side` says on which side of it."""
        self.time = time
        self._side = side
        self.readings.go_to(self.start + time, side)
        pose = self.motion.at(self.start + time)
        has_moved = not pose.equals(self.pose) if self.copy == 0 else not pose.place().equals(self.origin)
        has_changed = self.readings.version != self._version
        if has_moved or has_changed:
            self.stamp += 1
            self._version = self.readings.version
            self.origin = pose.place()
            self.pose = pose if self.copy == 0 else self.pose
        if has_changed or self.moves:
            self._forget_poses()

    def velocity(self, index: int, is_in_parent: bool) -> Vec:
        """A layer's velocity in the effect, or in its parent. A jump has none, so it leaves no trail."""
        places: list[Vec] = []
        for ahead in [-INSTANT, INSTANT]:
            self._look_ahead(0.5 * ahead)
            places.append(
                (self.in_parent(index, True, True) if is_in_parent else self.in_effect(index)).place()
            )
        self._look_ahead(0.0)
        return places[1].minus(places[0]).times(1 / INSTANT)

    def remove(self, index: int, time: float) -> None:
        self.cycles[index].removed_at = min(self.cycles[index].removed_at, time)
        travel = self.travels[index]
        if travel is not None and travel.arrival > time:
            travel.arrival = NEVER
            self._sequencer.update(time)

    def is_travelled(self, travel: Travel) -> bool:
        return self.motion.on_paths or not travel.path.is_demo

    def in_world(self, index: int) -> Pose:
        """A layer's pose, or the copy's own for -1."""
        return self.pose if index < 0 else self.pose.carry(self.in_effect(index))

    def in_effect(self, index: int) -> Pose:
        known = self._known[index]
        if known is not None:
            return known
        pose = self.in_parent(index, True, True)
        parent = self.effect.layers[index].parent
        if parent >= 0:
            pose = self.in_effect(parent).carry(pose)
        self._known[index] = pose
        return pose

    def resting(self, index: int, is_steered: bool) -> Pose:
        """A layer's pose in the effect, without any path."""
        parent = self.effect.layers[index].parent
        pose = self.in_parent(index, False, is_steered)
        return pose if parent < 0 else self.resting(parent, is_steered).carry(pose)

    def in_parent(self, index: int, is_travelling: bool, is_steered: bool) -> Pose:
        """Unless `is_steered`, an input that places the outermost layer is ignored, as in a fired copy."""
        layer = self.effect.layers[index]
        cycle = self.cycles[index]
        position = self._position(index, is_steered)
        angles = self.readings.point(layer.rotation)
        rotation = from_degrees(Vec(0, 0, angles.z) if self.effect.planar else angles)
        if layer.swing is not None:
            progress = cycle.progress(self.time + 2 * self._side, cycle.written_steps)
            progress = clamp(progress + self._ahead * cycle.rate / cycle.written_steps, 0.0, 1.0)
            angle = layer.swing.angle * curve_at(layer.swing.progress, progress)
            rotation = rotation.after(turned_about(vector(layer.swing.axis), angle))
        travel = self.travels[index]
        if travel is None or not is_travelling:
            return Pose(position, rotation)
        route = travel.route
        along = travel.along(self.time, self._side, self._ahead)
        strayed = Vec(0, 0, 0)
        target = travel.path.target
        if target is not None:
            aim = self.locate(target) if target.is_live or not travel.has_left else travel.target
            strayed = self._from_start(index, aim).minus(route.end)
        if self.is_travelled(travel):
            position = position.plus(route.position(along)).plus(strayed.times(route.pull(along)))
        if travel.path.align:
            rotation = from_up(route.heading(along).plus(strayed.times(1 / route.length))).after(rotation)
        return Pose(position, rotation)

    def locate(self, place: PointTable) -> Vec:
        """Where a point, a vector input or a layer is, in the effect."""
        if place.layer >= 0:
            return self.in_effect(place.layer).place()
        point = self.readings.point(place)
        return Vec(point.x, point.y, 0) if self.effect.planar else point

    def _look_ahead(self, ahead: float) -> None:
        self._ahead = ahead
        self.readings.look_ahead(self.start + self.time + self._side, ahead)
        self._forget_poses()

    def _forget_poses(self) -> None:
        for index in range(len(self._known)):
            self._known[index] = None

    def _position(self, index: int, is_steered: bool) -> Vec:
        layer = self.effect.layers[index]
        is_ignored = layer.position.input >= 0 and layer.parent < 0 and (self.copy > 0 or not is_steered)
        return no_pose().place() if is_ignored else self.locate(layer.position)

    def _from_start(self, index: int, point: Vec) -> Vec:
        """A point in the effect, in the terms of the points of a layer's path."""
        parent = self.effect.layers[index].parent
        inner = point if parent < 0 else self.in_effect(parent).inverse().apply(point)
        return inner.minus(self._position(index, True))

    def _depart(self, index: int, travel: Travel, time: float) -> None:
        target = travel.path.target
        if target is not None:
            self.go_to(time, SNAP)
            travel.target = self.locate(target)
            travel.route = Route(travel.path, self._from_start(index, travel.target))
        travel.leave()
        if self.cycles[index].removed_at < travel.arrival:
            travel.arrival = NEVER
        self._sequencer.update(time)
