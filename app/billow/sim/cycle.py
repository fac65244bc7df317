"""An emitter's own time: its steps, its cycles, and its values in them."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from billow.model.curve import Floats
from billow.model.emitter import Emitter
from billow.model.node import Node, Vec3, spec_of
from billow.model.readings import Readings, inputs_of
from billow.model.value import Value
from billow.sim.clock import SECOND, SNAP, Clock, Ints
from billow.sim.tally import Tally
from billow.sim.timeline import Timeline

# An emitter's own random ranges are drawn once in each cycle, and repeat after this many.
_DRAWS = 16


@dataclass(frozen=True)
class Copy:
    """One playing of the effect: number 0 is the effect itself, and the rest were fired."""

    number: int = 0
    start: int = 0
    position: Vec3 = (0.0, 0.0, 0.0)


class Cycle:
    def __init__(self, emitter: Emitter, timeline: Timeline, copy: Copy, seed: int) -> None:
        timing = emitter.timing
        self.timeline = timeline
        self.clock = Clock(timing.step_rate, copy.start)
        self.seed = zlib.crc32(f"{seed} {copy.number} {emitter.name}".encode(errors="replace"))
        self.steps = emitter.cycle_steps
        self.awake = 0 if copy.number else -round(timing.prewarm * timing.step_rate)
        """The first step that is simulated."""
        self.first = self.awake + round(timing.delay * timing.step_rate)
        """The first step of the first cycle."""
        self.end = None if timing.loop and not copy.number else self.first + self.steps

    def fraction(self, steps: Ints, within: Floats | float) -> Floats:
        """How far through the cycle it is, at a fraction `within` of each step."""
        since = steps - self.first
        if self.end is None:
            since = np.where(since < 0, since, since % self.steps)
        return np.asarray((since + within) / self.steps).clip(0.0, 1.0)

    def value(self, owner: Node, name: str, steps: Ints, times: Ints | None = None) -> Floats:
        """A field's value at exact times, or else during whole steps.

        A step takes keyed inputs at its middle, and ignores what was set after it began, which would change
        births that have been shown.
        """
        value: Value = getattr(owner, name)
        starts = self.clock.time_of(steps)
        as_of = starts + SNAP if times is None else times
        if times is None:
            times = starts + SECOND // (2 * self.clock.rate)
        rows = self.timeline.rows(inputs_of(value.drivers), times, as_of)
        within = (times - starts) * (self.clock.rate / SECOND)
        cycle = self.fraction(steps, within) if value.over_cycle else np.zeros(1)
        chance: Floats | float = 0.0
        if isinstance(value.base, tuple):
            draws = np.random.PCG64([self.seed, zlib.crc32(name.encode())]).random_raw(_DRAWS) / 2.0**64
            chance = draws[(steps - self.first) // self.steps % _DRAWS]
        readings = Readings(self.timeline.knobs, rows, cycle)
        return readings.value(value, chance, spec_of(type(owner), name).limits)

    def period(self, *values: Value) -> int:
        """The steps after which these values repeat."""
        if any(isinstance(value.base, tuple) for value in values):
            return self.steps * _DRAWS
        return self.steps if any(value.over_cycle for value in values) else 1

    def tally(
        self,
        amounts: Callable[[Ints], Floats],
        first: int,
        period: int,
        values: Iterable[Value],
        *others: "Cycle",
    ) -> Tally:
        """Adds up amounts that depend on `values`, in this cycle and perhaps in others."""
        names = inputs_of(driver for value in values for driver in value.drivers)

        def changes() -> Iterable[tuple[int, int]]:
            stretches = list(self.timeline.changes(names))
            for cycle in (self, *others):
                edges = [cycle.awake, cycle.first, cycle.first if cycle.end is None else cycle.end]
                stretches += [(cycle.clock.time_of(edge),) * 2 for edge in edges]
            return [(self.clock.step_at(begin) - 1, self.clock.step_at(end) + 2) for begin, end in stretches]

        return Tally(amounts, first, period, changes)
