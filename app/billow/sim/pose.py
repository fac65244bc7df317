"""Where an emitter is, and how it is turned, at any time. Positions are float64."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from billow.model.curve import Floats
from billow.model.emitter import Emitter, Path
from billow.sim import quaternion
from billow.sim.clock import SECOND, Ints
from billow.sim.cycle import Copy, Cycle
from billow.sim.route import Route
from billow.sim.tally import ONE


class Travel:
    """An emitter's progress along its path."""

    def __init__(self, path: Path, cycle: Cycle) -> None:
        self.path, self.cycle, self.route = path, cycle, Route(path)
        self._odometer = cycle.tally(
            lambda steps: self.speed(steps) / cycle.clock.rate,
            cycle.awake,
            cycle.period(path.speed),
            [path.speed],
        )

    def speed(self, steps: Ints) -> Floats:
        return self.cycle.value(self.path, "speed", steps) * (steps >= self.cycle.awake)

    def metres(self, times: Ints) -> Floats:
        clock = self.cycle.clock
        steps = clock.step_at(times)
        begin = int(steps.min())
        run, row = self._odometer.run(begin, int(steps.max()) + 1), steps - begin
        within = (times - clock.time_of(steps)) * (clock.rate / SECOND)
        return np.asarray(run.whole[row] + (run.fraction[row] + run.amount[row] * within) / ONE)

    def has_stopped(self, times: Ints) -> NDArray[np.bool_]:
        return self.route.has_stopped(self.metres(times))

    def forget_from(self, time: int) -> None:
        self._odometer.forget_from(self.cycle.clock.step_at(time))


class Pose:
    def __init__(self, lineage: Sequence[Emitter], root_cycle: Cycle, copy: Copy) -> None:
        """`lineage` is the emitter, its parent, and so on up to the root, which alone can have a path."""
        root = lineage[-1].placement
        self.travel = Travel(root.path, root_cycle) if root.path else None
        self.turns = bool(root.path and root.path.align)
        self._start = np.add([root.position], copy.position)
        self._offset, self._rotation = np.zeros((1, 3)), np.array([[0.0, 0.0, 0.0, 1.0]])
        for emitter in lineage:
            if any(emitter.placement.rotation):
                turn = quaternion.from_degrees(emitter.placement.rotation)
                self._offset = quaternion.rotate(turn, self._offset)
                self._rotation = quaternion.multiply(turn, self._rotation)
            if emitter is not lineage[-1]:
                self._offset = self._offset + emitter.placement.position

    def at(self, times: Ints) -> tuple[Floats, Floats]:
        """Positions and rotations: a row for each time, or one row where they never change."""
        if not self.travel or not len(times):
            return self._start + self._offset, self._rotation
        metres = self.travel.metres(times)
        positions = self._start + self.travel.route.positions(metres)
        if not self.turns:
            return positions + self._offset, self._rotation
        turns = quaternion.from_up(self.travel.route.headings(metres))
        return positions + quaternion.rotate(turns, self._offset), quaternion.multiply(turns, self._rotation)

    def velocity(self, time: int) -> Floats:
        """How fast the path carries the emitter, as one row."""
        times = np.array([time])
        if not self.travel or self.travel.has_stopped(times)[0]:
            return np.zeros((1, 3))
        speed = self.travel.speed(self.travel.cycle.clock.step_at(times))
        return self.travel.route.headings(self.travel.metres(times)) * speed[:, None]
