"""A whole effect through time: its emitters, its fired copies and its events."""

from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter

import numpy as np

from billow.gl.device import Device
from billow.model.curve import Floats
from billow.model.dialling import at_start, dialled, dials
from billow.model.effect import Effect
from billow.model.emitter import Emitter, ancestry, lineage
from billow.model.errors import BillowError, EffectError
from billow.model.events import Event
from billow.model.flattening import flattened, flattened_event
from billow.model.readings import Readings
from billow.model.stage import Stage
from billow.sim.clock import SECOND, nanoseconds
from billow.sim.cycle import Copy
from billow.sim.fates import Fates
from billow.sim.loop import looped_timeline
from billow.sim.plan import Plan, whole_pose
from billow.sim.pose import Pose
from billow.sim.runner import Runner
from billow.sim.stepper import Stepper
from billow.sim.timeline import Timeline


class Simulation:
    """All methods need the device's context to be current."""

    def __init__(self, device: Device, effect: Effect, loop: Fraction | None = None) -> None:
        """With `loop`, it has always run, and repeats in so many seconds. Raises EffectError if it cannot."""
        self._device = device
        self.effect, self.loop = flattened(effect), loop
        self.time = 0
        """In a loop, the time since the lap began."""
        self.timeline = self._timeline_of(self.effect)
        self._steppers: dict[tuple[Copy, str], Stepper] = {}
        self._poses: dict[str, Pose] = {}

    @property
    def steppers(self) -> list[Stepper]:
        """As of the last seek, in the order of the document and then of firing."""
        return list(self._steppers.values())

    def seek(self, time: int) -> None:
        effect, fires = self.effect, self.timeline.fires
        if lap := self.timeline.lap:
            time %= lap.length
        fired = len(fires) if lap else bisect_right(fires, time, key=attrgetter("time"))
        copies = [Copy()] + [
            Copy(n + 1, fires[n].time, fires[n].fire.position, fires[n].fire.normal)
            for n in range(max(0, fired - effect.copies), fired)
        ]
        wanted = {(copy, each.name): each for each in effect.emitters if each.enabled for copy in copies}
        for key in self._steppers.keys() - wanted.keys():
            self._steppers.pop(key).close()
        for key, emitter in wanted.items():
            if key not in self._steppers:
                self._steppers[key] = Stepper(*self._build(emitter, key[0], watched=False))
        self._steppers = {key: self._steppers[key] for key in wanted}
        for stepper in self._steppers.values():
            stepper.seek(time)
        self.time = time

    def add(self, event: Event) -> None:
        """Adds an event besides the document's. Raises EffectError, and changes nothing, if it is bad."""
        if self.loop is not None:
            raise EffectError("a loop cannot be changed as it plays; put the event in the effect's events")
        time = nanoseconds(event.time)
        parts: list[Stepper | Pose] = [*self._steppers.values(), *self._poses.values()]
        for part in parts:
            part.forget_from(time)
        self.timeline.add(flattened_event(event) if self.effect.flat else event, self.effect)
        for stepper in self._steppers.values():
            stepper.refresh()

    def edit(self, effect: Effect) -> None:
        """Changes the document. Emitters that the change does not touch carry on."""
        old, effect = self.effect, flattened(effect)
        if self.loop or _shared(effect) != _shared(old):
            self.timeline = self._timeline_of(effect)
            self.close()
        changed = {name for _, name in self._steppers if _sources(effect, name) != _sources(old, name)}
        for key in [key for key in self._steppers if key[1] in changed]:
            self._steppers.pop(key).close()
        self.effect = effect
        self._poses.clear()

    def pose_of(self, name: str) -> Pose:
        if name not in self._poses:
            self._poses[name] = whole_pose(self.effect, self.effect.layers[name], self.timeline, Copy())[0]
        return self._poses[name]

    def position_of(self, name: str) -> Floats:
        """Where an emitter is now."""
        return np.asarray(self.pose_of(name).at(np.array([self.time]))[0][0])

    def readings(self) -> Readings:
        """The inputs now."""
        timeline, time = self.timeline, np.array([self.time])
        return Readings(timeline.knobs, timeline.rows(timeline.knobs, time, time), np.empty(0))

    def stage_now(self, stage: Stage) -> Stage:
        """With its dials as they are now. Its cycle is the timeline, which does not fit into a loop."""
        if not dials(stage):
            return stage
        share = min(self.time / SECOND / self.effect.preview.length, 1.0)
        now = (
            at_start(self.timeline.knobs) if self.loop else replace(self.readings(), cycle=np.array([share]))
        )
        return dialled(stage, now, self.effect.seed, running=True)

    def close(self) -> None:
        """Frees what it holds. A later seek starts afresh, and reads files that have changed."""
        for stepper in self._steppers.values():
            stepper.close()
        self._steppers.clear()

    def _timeline_of(self, effect: Effect) -> Timeline:
        return Timeline(effect) if self.loop is None else looped_timeline(effect, self.loop)

    def _build(self, emitter: Emitter, copy: Copy, *, watched: bool) -> tuple[Runner, Fates | None]:
        fates, trigger = None, emitter.emission.trigger
        if trigger and (source := self.effect.layers[trigger.emitter]).enabled:
            runner, earlier = self._build(source, copy, watched=True)
            fates = Fates(runner, trigger, earlier)
        try:
            plan = Plan(self.effect, emitter, self.timeline, copy, fates.between if fates else None, watched)
            return Runner(self._device, plan), fates
        except BillowError:
            if fates:
                fates.close()
            raise


def _shared(effect: Effect) -> object:
    """What all emitters depend on."""
    return effect.inputs, effect.seed, effect.events, effect.flat is None


def _sources(effect: Effect, name: str) -> list[list[Emitter]]:
    """All emitters that one's particles depend on."""
    layers = effect.layers
    return [lineage(layers, each) for each in ancestry(layers, layers[name])] if name in layers else []
