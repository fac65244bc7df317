"""Everything that changes with time: keyed inputs, and what was done in performance."""

from bisect import insort
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from billow.model.bounds import InputSpan, input_spans
from billow.model.curve import Floats, Spline
from billow.model.effect import Effect
from billow.model.inputs import Input, encoded
from billow.model.node import Vec3
from billow.sim.clock import SECOND, Ints


@dataclass(frozen=True)
class SetInput:
    time: int
    name: str
    value: object


@dataclass(frozen=True)
class Puff:
    time: int


@dataclass(frozen=True)
class Stop:
    time: int
    fade: int


@dataclass(frozen=True)
class Fire:
    time: int
    position: Vec3


Event = SetInput | Puff | Stop | Fire


class _Track:
    """One input through time."""

    def __init__(self, knob: Input) -> None:
        self._rows: Floats = np.array(encoded(knob), np.float64)
        times = [time for time, _ in knob.keys]
        self._splines = [
            Spline(times, column, knob.interpolation) for column in self._rows.T if len(times) > 1
        ]
        self._keyed = [(round(times[0] * SECOND), round(times[-1] * SECOND))] if self._splines else []
        self._set_times: Ints = np.empty(0, np.int64)
        self._set_rows = self._rows[:0]

    @property
    def varies(self) -> bool:
        return bool(self._splines) or len(self._set_times) > 0

    def set_from(self, time: int, row: Floats) -> None:
        kept = np.searchsorted(self._set_times, time)
        self._set_times = np.append(self._set_times[:kept], time)
        self._set_rows = np.vstack([self._set_rows[:kept], row])

    def rows(self, times: Ints, as_of: Ints) -> Floats:
        rows = (
            np.stack([spline(times / SECOND) for spline in self._splines], 1) if self._splines else self._rows
        )
        if len(self._set_times):
            latest = np.searchsorted(self._set_times, as_of, side="right") - 1
            rows = np.where(latest[:, None] >= 0, self._set_rows[latest], rows)
        return rows

    def changes(self) -> list[tuple[int, int]]:
        return self._keyed + [(time, time) for time in self._set_times.tolist()]


class Timeline:
    def __init__(self, effect: Effect) -> None:
        self.knobs = effect.knobs
        self.spans = input_spans(effect.inputs)
        self.puffs: list[int] = []
        self.stops: list[Stop] = []
        self.fires: list[Fire] = []
        self._latest = dict(self.spans)
        self._tracks = {name: _Track(knob) for name, knob in self.knobs.items()}

    def add(self, event: Event, effect: Effect) -> None:
        """Raises EffectError, and changes nothing, if the event does not suit the effect."""
        match event:
            case SetInput(time, name, value):
                knob = effect.input_set_to(name, value)
                latest = self._latest | input_spans([knob])
                effect.check_size(latest)
                self._latest = latest
                row = np.array(encoded(knob)[0], np.float64)
                self._tracks[name].set_from(time, row)
                span = self.spans[name]
                self.spans[name] = InputSpan(span.knob, min(span.low, row[0]), max(span.high, row[0]))
            case Puff(time):
                insort(self.puffs, time)
            case Stop():
                self.stops.append(event)
            case Fire():
                insort(self.fires, event, key=lambda fire: fire.time)

    @property
    def varying(self) -> set[str]:
        return {name for name, track in self._tracks.items() if track.varies}

    def rows(self, names: Collection[str], times: Ints, as_of: Ints) -> dict[str, Floats]:
        """Inputs at `times`, counting only what had been set by `as_of`."""
        return {name: self._tracks[name].rows(times, as_of) for name in names}

    def changes(self, names: Collection[str]) -> Iterator[tuple[int, int]]:
        """The stretches of time outside which these inputs, and the stops, hold still."""
        for name in names:
            yield from self._tracks[name].changes()
        for stop in self.stops:
            yield stop.time, stop.time + stop.fade
