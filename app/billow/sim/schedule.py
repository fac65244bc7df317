"""The birth schedule: which particles are born in a range of steps, and exactly when.

The nth birth of a steady stream comes when its running total passes n + ½. Each stream numbers its own
births, in its own range of ids, so a puff or a burst leaves the others' random numbers alone.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from billow.model import limits
from billow.model.curve import Floats
from billow.model.emitter import Emitter
from billow.model.errors import EffectError
from billow.model.value import Value
from billow.sim.clock import SECOND, SNAP, Clock, Ints
from billow.sim.cycle import Copy, Cycle
from billow.sim.pose import Travel
from billow.sim.tally import BITS, ONE, Tally

_RATE, _DISTANCE, _BURST, _PUFF, _FIRED = range(5)
_NUMBER_BITS = 29
_IDS_IN_A_COPY = 1 << 23


@dataclass(frozen=True)
class Births:
    """In order of time."""

    id: Ints
    step: Ints
    time: Ints
    outlet: Ints

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Births":
        return Births(self.id[which], self.step[which], self.time[which], self.outlet[which])


class Schedule:
    def __init__(self, emitter: Emitter, cycle: Cycle, travel: Travel | None, copy: Copy) -> None:
        self._emitter, self._cycle, self._travel, self._copy = emitter, cycle, travel, copy
        self._clock, self._timeline = cycle.clock, cycle.timeline
        self._outlets = len(emitter.placement.outlets)
        emission = emitter.emission
        self._tallies: dict[int, Tally] = {}
        if not _is_zero(emission.rate):
            self._tallies[_RATE] = cycle.tally(
                self._by_time, cycle.first, cycle.period(emission.rate), [emission.rate]
            )
        if travel and not _is_zero(emission.per_metre):
            period, other = travel.cycle.period(travel.path.speed), travel.cycle.clock.rate
            if period > 1:
                period = period * self._clock.rate // math.gcd(period * self._clock.rate, other)
            period = math.lcm(period, cycle.period(emission.per_metre))
            values = [emission.per_metre, travel.path.speed]
            amounts = partial(self._by_distance, travel)
            self._tallies[_DISTANCE] = cycle.tally(amounts, cycle.first, period, values, travel.cycle)
        if counts := [burst.count for burst in emission.bursts]:
            period = max(cycle.steps, cycle.period(*counts))
            self._tallies[_BURST] = cycle.tally(self._in_bursts, cycle.first, period, counts)

    def forget_from(self, step: int) -> None:
        for tally in self._tallies.values():
            tally.forget_from(step)

    def births(self, begin: int, end: int) -> Births:
        """The births from the start of step `begin` to the start of step `end`."""
        streams = [self._puffs(begin, end)] if self._timeline.puffs and not self._copy.number else []
        last = end if self._cycle.end is None else min(end, self._cycle.end)
        if (first := max(begin, self._cycle.first)) < last:
            streams += [self._stream(stream, first, last) for stream in self._tallies]
        streams = [births for births in streams if len(births)]
        if len(streams) == 1:
            return streams[0]
        columns = [[b.id, b.step, b.time, b.outlet] for b in streams] or [[np.empty(0, np.int64)] * 4]
        merged = Births(*(np.concatenate(column) for column in zip(*columns, strict=True)))
        return merged[np.argsort(merged.time, kind="stable")]

    def _stream(self, stream: int, begin: int, end: int) -> Births:
        run = self._tallies[stream].run(begin, end)
        if stream == _BURST:
            times, counts = self._bursts(np.arange(begin, end))
            return self._all_at_once(stream, int(run.whole[0]), times, counts)
        shifted = run.fraction + (ONE // 2 - 1)
        carry = shifted & (ONE - 1)
        counts = (carry + run.amount) >> BITS
        row = self._spread(counts)
        place = np.arange(len(row)) - (counts.cumsum() - counts)[row]
        within = ((place << BITS) + (ONE - 1 - carry)[row]) / run.amount[row]
        edges = self._clock.time_of(np.arange(begin, end + 1, dtype=np.int64))
        times = edges[row] + (within * (np.diff(edges) - 0.001)[row]).astype(np.int64)
        births = self._numbered(stream, int(run.whole[0] + (shifted[0] >> BITS)), row + begin, times)
        if stream == _DISTANCE and self._travel and self._travel.path.end == "stop" and len(births):
            births = births[~self._travel.has_stopped(births.time)]
        if self._timeline.stops:
            # A stop in the middle of a step does not wait for the step's end.
            births = births[self._strength(births.time, births.time) > 0]
        return births

    def _by_time(self, steps: Ints) -> Floats:
        rate = self._cycle.value(self._emitter.emission, "rate", steps)
        return rate / self._clock.rate * self._running(steps)

    def _by_distance(self, travel: Travel, steps: Ints) -> Floats:
        middles = ((2 * steps + 1) * travel.cycle.clock.rate) // (2 * self._clock.rate)
        per_metre = self._cycle.value(self._emitter.emission, "per_metre", steps)
        return per_metre * travel.speed(middles) / self._clock.rate * self._running(steps)

    def _in_bursts(self, steps: Ints) -> Floats:
        times, counts = self._bursts(steps)
        return np.bincount(self._clock.step_at(times) - steps[0], counts, len(steps)).astype(np.float64)

    def _bursts(self, steps: Ints) -> tuple[Ints, Ints]:
        """The time and count of each burst in these consecutive steps."""
        cycle, all_times, all_counts = self._cycle, [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        place = (steps - cycle.first) % cycle.steps
        for burst in self._emitter.emission.bursts:
            step, since = Clock(self._clock.rate).split(round(burst.time * SECOND))
            if step >= cycle.steps:
                step, since = cycle.steps - 1, 1 / self._clock.rate - SNAP / SECOND
            if len(due := steps[place == step]):
                times = self._clock.time_of(due) + round(since * SECOND)
                amounts = cycle.value(burst, "count", due, times) * self._strength(times, times)
                all_times.append(times)
                all_counts.append(np.rint(amounts).astype(np.int64))
        times, counts = np.concatenate(all_times), np.concatenate(all_counts)
        order = np.argsort(times, kind="stable")
        return times[order], counts[order]

    def _puffs(self, begin: int, end: int) -> Births:
        puffs = self._timeline.puffs
        first, last = (bisect_left(puffs, self._clock.time_of(step)) for step in (begin, end))
        # Earlier puffs are counted too, since their births took the earlier ids.
        times = np.array(puffs[: last if first < last else 0], np.int64)
        amounts = self._cycle.value(self._emitter.emission, "puff_count", self._clock.step_at(times), times)
        counts = np.rint(amounts * np.ones(len(times))).astype(np.int64)
        return self._all_at_once(_PUFF, int(counts[:first].sum()), times[first:], counts[first:])

    def _all_at_once(self, stream: int, first_number: int, times: Ints, counts: Ints) -> Births:
        times = times[self._spread(counts)]
        return self._numbered(stream, first_number, self._clock.step_at(times), times)

    def _spread(self, counts: Ints) -> Ints:
        """For each birth, the index of the count that it belongs to."""
        check_size(self._emitter, int(counts.sum()) * self._outlets)
        return np.repeat(np.arange(len(counts)), counts)

    def _numbered(self, stream: int, first_number: int, steps: Ints, times: Ints) -> Births:
        outlets = self._outlets
        if outlets > 1:
            steps, times = np.repeat(steps, outlets), np.repeat(times, outlets)
        index = np.arange(len(steps))
        numbers = (index + first_number * outlets + self._copy.number * _IDS_IN_A_COPY) & (
            (1 << _NUMBER_BITS) - 1
        )
        kind = stream + (_FIRED if self._copy.number else 0)
        return Births(
            numbers | (kind << _NUMBER_BITS), steps, times, index % outlets if outlets > 1 else index * 0
        )

    def _running(self, steps: Ints) -> Floats | float:
        if not self._timeline.stops:
            return 1.0
        starts = self._clock.time_of(steps)
        return self._strength(starts + SECOND // (2 * self._clock.rate), starts + SNAP)

    def _strength(self, times: Ints, as_of: Ints) -> Floats:
        """The share of emission that stops have left. A copy fired after a stop is not affected by it."""
        strength = np.ones(len(times))
        for stop in self._timeline.stops:
            if stop.time > self._copy.start or not self._copy.number:
                left = ((stop.time + stop.fade - times) / max(stop.fade, 1)).clip(0, 1)
                strength = np.minimum(strength, np.where(as_of >= stop.time, left, 1.0))
        return strength


def check_size(emitter: Emitter, particles: int) -> None:
    # The margin is for the step either side of a life, whose births are held too.
    if particles > limits.PARTICLES * 1.5:
        raise EffectError(
            f"emitter {emitter.name!r} would hold {particles:,} particles at once; "
            f"expected at most {limits.PARTICLES:,}"
        )


def _is_zero(value: Value) -> bool:
    return value.range == (0, 0) and not any(driver.op == "add" for driver in value.drivers)
