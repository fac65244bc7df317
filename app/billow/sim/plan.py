"""The CPU's half of an emitter: its births, its shader text, and the numbers that the shaders read."""

import math

import numpy as np
from numpy.typing import NDArray

from billow.glsl.emitter import EmitterCode
from billow.glsl.terms import CYCLE, OUTLET, POSITION, ROTATION, Moments, Source
from billow.model.bounds import most_alive, span_of
from billow.model.curve import Floats
from billow.model.effect import Effect
from billow.model.emitter import Emitter
from billow.model.node import references
from billow.sim.clock import SECOND, SNAP, Ints
from billow.sim.cycle import Copy, Cycle
from billow.sim.pose import Pose
from billow.sim.schedule import Births, Schedule
from billow.sim.timeline import Timeline

# Matches shaders/sim/records.glsl.
_PLACES_IN_A_METRE = 4096


def fixed_point(positions: Floats) -> NDArray[np.uint32]:
    """Positions as integers that wrap. Their differences stay exact, however far they are from the origin."""
    return np.rint(positions * _PLACES_IN_A_METRE).astype(np.int64).astype(np.uint32)


def off_grid(position: Floats) -> Floats:
    """What `fixed_point` rounds away."""
    return position - np.rint(position * _PLACES_IN_A_METRE) / _PLACES_IN_A_METRE


class Plan:
    def __init__(self, effect: Effect, emitter: Emitter, timeline: Timeline, copy: Copy, seed: int) -> None:
        lineage = effect.lineage(emitter)
        self.emitter, self.timeline = emitter, timeline
        self.cycle = Cycle(emitter, timeline, copy, seed)
        self.clock = self.cycle.clock
        self.pose = Pose(lineage, Cycle(lineage[-1], timeline, copy, seed), copy)
        self.schedule = Schedule(emitter, self.cycle, self.pose.travel, copy)
        self.local = emitter.placement.space == "local"
        self._inputs = {name for _, name, _ in references(emitter, "input")}
        self._outlets = np.array(emitter.placement.outlets)
        self._varying: set[Source] = set()
        self.refresh()

    def refresh(self) -> bool:
        """Takes account of new events. Returns whether the shaders changed, as when an input first does."""
        spans, travel = self.timeline.spans, self.pose.travel
        self.life_steps = math.ceil(span_of(self.emitter.launch, "life", spans)[1] * self.clock.rate) + 1
        self.most_alive = most_alive(self.emitter, travel.path if travel else None, spans)
        changing = {CYCLE: True, POSITION: travel, ROTATION: self.pose.turns, OUTLET: len(self._outlets) > 1}
        varying: set[Source] = {
            *(self.timeline.varying & self._inputs),
            *(s for s, does in changing.items() if does),
        }
        if varying == self._varying:
            return False
        self._varying = varying
        self.code = EmitterCode(self.emitter, varying)
        start = np.array([self.clock.start])
        self.constants = self.code.terms.constants.evaluate(self._moments(start, start), 1)
        self.pages = 1 + self.code.moving_births + self.code.terms.birth.vectors
        return True

    def forget_from(self, time: int) -> None:
        self.schedule.forget_from(self.clock.step_at(time))
        if self.pose.travel:
            self.pose.travel.forget_from(time)

    def records(self, births: Births) -> NDArray[np.uint32]:
        """What the GPU keeps of each birth, as (pages, births, 4). shaders/sim/records.glsl reads it."""
        records = np.zeros((self.pages, len(births), 4), np.uint32)
        lead = (births.time - self.clock.time_of(births.step)) / SECOND
        records[0, :, 0], records[0, :, 1] = births.id, births.step
        records[0, :, 2] = lead.astype(np.float32).view(np.uint32)
        if self.pages > 1:
            moments = self._moments(births.time, births.time, births.outlet)
            if self.code.moving_births:
                records[1, :, :3] = fixed_point(moments.position)
            terms = self.code.terms.birth.evaluate(moments, len(births))
            records[1 + self.code.moving_births :] = terms.view(np.uint32).swapaxes(0, 1)
        return records

    def live_table(self, begin: int, end: int, now: int | None = None) -> NDArray[np.float32]:
        """Live terms: a row for each step and, after them, one for the moment `now`."""
        starts = self.clock.time_of(np.arange(begin, end, dtype=np.int64))
        times, as_of = starts + SECOND // (2 * self.clock.rate), starts + SNAP
        if now is not None:
            times, as_of = np.append(times, now), np.append(as_of, now)
        return self.code.terms.live.evaluate(self._moments(times, as_of), len(times))

    def _moments(self, times: Ints, as_of: Ints, outlets: Ints | None = None) -> Moments:
        steps = self.clock.step_at(times)
        cycle = self.cycle.fraction(steps, (times - self.clock.time_of(steps)) * (self.clock.rate / SECOND))
        rows = self.timeline.rows(self._inputs, times, as_of)
        outlet = self._outlets[:1] if outlets is None else self._outlets[outlets]
        return Moments(self.timeline.knobs, rows, cycle, *self.pose.at(times), outlet)
