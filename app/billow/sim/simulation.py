"""A whole effect through time: its emitters, its fired copies and its events."""

from bisect import bisect_right
from contextlib import suppress

import numpy as np

from billow.gl.device import Device
from billow.model.curve import Floats
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.sim.cycle import Copy, Cycle
from billow.sim.plan import Plan
from billow.sim.pose import Pose
from billow.sim.stepper import Stepper
from billow.sim.timeline import Event, Timeline


class Simulation:
    """All methods need the device's context to be current."""

    def __init__(self, device: Device, effect: Effect) -> None:
        self._device = device
        self.effect = effect
        self.time = 0
        self.events: list[Event] = []
        self._timeline = Timeline(effect)
        self._steppers: dict[tuple[Copy, str], Stepper] = {}
        self._poses: dict[str, Pose] = {}

    @property
    def steppers(self) -> list[Stepper]:
        """As of the last seek, in the order of the document and then of firing."""
        return list(self._steppers.values())

    def seek(self, time: int) -> None:
        effect, fires = self.effect, self._timeline.fires
        fired = bisect_right(fires, time, key=lambda fire: fire.time)
        copies = [
            Copy(n + 1, fires[n].time, fires[n].position) for n in range(max(0, fired - effect.copies), fired)
        ]
        wanted = {
            (copy, emitter.name): emitter
            for emitter in effect.emitters
            if emitter.enabled
            for copy in (Copy(), *copies)
        }
        for key in self._steppers.keys() - wanted.keys():
            self._steppers.pop(key).close()
        for key, emitter in wanted.items():
            if key not in self._steppers:
                plan = Plan(effect, emitter, self._timeline, key[0], effect.seed)
                self._steppers[key] = Stepper(self._device, plan)
        self._steppers = {key: self._steppers[key] for key in wanted}
        for stepper in self._steppers.values():
            stepper.seek(time)
        self.time = time

    def add(self, event: Event) -> None:
        """Puts an event on the timeline. Raises EffectError, and changes nothing, if it does not suit."""
        for stepper in self._steppers.values():
            stepper.forget_from(event.time)
        for pose in self._poses.values():
            if pose.travel:
                pose.travel.forget_from(event.time)
        self._timeline.add(event, self.effect)
        self.events.append(event)
        for stepper in self._steppers.values():
            stepper.refresh()

    def edit(self, effect: Effect, events: list[Event] | None = None) -> None:
        """Changes the document, and keeps the events that suit it. Unchanged emitters carry on."""
        old, self.effect = self.effect, effect
        self._poses.clear()
        if (effect.inputs, effect.seed) == (old.inputs, old.seed) and events is None:
            routes = {emitter.name: effect.lineage(emitter) for emitter in effect.emitters}
            for key in [
                key for key in self._steppers if routes.get(key[1]) != old.lineage(old.emitter(key[1]))
            ]:
                self._steppers.pop(key).close()
            return
        self.close()
        kept = self.events if events is None else events
        self._timeline, self.events = Timeline(effect), []
        for event in kept:
            with suppress(EffectError):
                self.add(event)

    def position_of(self, name: str) -> Floats:
        """Where an emitter is now."""
        if name not in self._poses:
            lineage = self.effect.lineage(self.effect.emitter(name))
            self._poses[name] = Pose(
                lineage, Cycle(lineage[-1], self._timeline, Copy(), self.effect.seed), Copy()
            )
        return np.asarray(self._poses[name].at(np.array([self.time]))[0][0])

    def close(self) -> None:
        for stepper in self._steppers.values():
            stepper.close()
        self._steppers.clear()
