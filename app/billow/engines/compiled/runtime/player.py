"""Plays an effect and its fired copies, in metres with y up. A target calls this, and draws its logs."""

from billow.engines.compiled.runtime.crowd import Crowd
from billow.engines.compiled.runtime.log import Log
from billow.engines.compiled.runtime.maths import NEVER, SNAP, from_up, no_pose, vector
from billow.engines.compiled.runtime.playing import Playing
from billow.engines.compiled.runtime.primitives import Floats, clamp
from billow.engines.compiled.runtime.readings import Readings
from billow.engines.compiled.runtime.rig import INSTANT, Motion, Rig
from billow.engines.compiled.runtime.tables import EffectTable, EventTable
from billow.engines.compiled.runtime.vectors import Pose, Vec

STRONGEST_PUFF = 1000.0


class Player:
    def __init__(self, effect: EffectTable) -> None:
        """Until `play` is called, only puffs and fired copies emit."""
        self.effect: EffectTable = effect
        self.time: float = 0.0
        self.readings: Readings = Readings(effect.inputs)
        self.motion: Motion = Motion(no_pose())
        self.in_whole_steps: bool = False
        """Whether to log each step as it begins, so that the frame rate changes no bit of the result.

        It is turned off once the game moves the effect, since that cannot be known ahead.
        """
        self.logs: list[Log] = []
        """One for each of the effect's emitters."""
        self.crowds: list[Crowd] = []
        for emitter in effect.emitters:
            self.logs.append(Log(emitter.slots, effect.most_slots, effect.layers[emitter.layer].rate))
            self.crowds.append(Crowd(emitter))
        self._is_placed: bool = False
        self._fired: int = 0
        self._events: int = len(effect.events)
        self._others: list[Playing] = []
        """The fired copies, and earlier plays whose particles still follow the effect."""
        self._own: Playing = self._start(0, 0.0, no_pose())
        self._own.reached = 0.0
        self._fade_out(self._own, -NEVER, 0.0, [])

    def hold(self, index: int, row: Vec) -> None:
        """Sets an input, which the timeline then leaves alone. `row` is as in `InputTable`."""
        self.readings.hold(index, row, self._is_placed)

    def play(self) -> None:
        """Starts from the beginning. Living particles stay."""
        # A game reuses an effect by moving it and playing it. Its first burst belongs at the new place.
        if not self.motion.moves:
            self.jump()
        self._fade_out(self._own, self.time, 0.0, [])
        self._others.append(self._own)
        self._own = self._start(0, self.time, self.motion.after)
        self._events = 0
        self.readings.epoch = self.time

    def stop(self, fade: float) -> None:
        self._stop(self.time, max(fade, 0.0), [])

    def fire(self, pose: Pose) -> None:
        self._fire(self.time, pose)

    def puff(self, late: float, at: Vec | None, strength: float, throw: Vec, readings: Readings) -> None:
        """A puff that was due `late` seconds ago. `readings` may be a copy that holds inputs of its own."""
        now = self.time - self._own.rig.start
        self._own.puff(now - late, now - INSTANT, at, clamp(strength, 0.0, STRONGEST_PUFF), throw, readings)

    def jump(self) -> None:
        """The next move leaves no trail."""
        self._is_placed = False
        self.readings.end_glides()

    def advance(self, seconds: float, pose: Pose) -> None:
        """Plays on, while the effect moves evenly to `pose`."""
        if seconds > 0:
            self.advance_to(self.time + seconds, pose)

    def advance_to(self, end: float, pose: Pose) -> None:
        motion = self.motion
        motion.before = motion.after if self._is_placed else pose
        motion.after = pose
        motion.moves = not pose.equals(motion.before)
        motion.start = self.time
        motion.length = max(end - self.time, SNAP)
        self.readings.frame_start = motion.start
        self.readings.frame_length = motion.length
        self._is_placed = True
        self.in_whole_steps = self.in_whole_steps and not self._own.rig.is_driven()
        while self._next_event() < end - SNAP:
            time = self._next_event()
            self._run(time, time)
            if self.readings.uses_timeline:
                self._happen(self.effect.events[self._events], time)
            self._events += 1
        self._run(end, max(end, self._next_event()) if self.in_whole_steps else end)
        self.readings.end_glides()
        self.time = end

    def is_emitting(self) -> bool:
        return self._own.is_emitting(self.time - self._own.rig.start)

    def is_busy(self) -> bool:
        for log in self.logs:
            if log.busy_until > self.time:
                return True
        for other in self._others:
            if other.is_emitting(self.time - other.rig.start):
                return True
        return self.is_emitting() or self._next_event() < NEVER

    def layer_pose(self, layer: int) -> Pose:
        """Where a layer of the effect itself is now, in the world."""
        rig = self._own.rig
        rig.go_to(self.time - rig.start, -SNAP)
        return rig.in_world(layer)

    def emitter_pose(self, index: int) -> Pose:
        """Once an emitter has ended in the effect itself, this is where any copy of it last emitted."""
        emitter = self.effect.emitters[index]
        rig = self._own.rig
        is_over = emitter.trigger is not None or rig.cycles[emitter.layer].is_over(self.time - rig.start)
        return self.crowds[index].latest if is_over else self.layer_pose(emitter.layer)

    def count(self) -> float:
        """Brings the crowds and inputs up to now. Returns the share of particles that the budget shows."""
        # Gradients and cast light read the inputs, also while no particle does.
        self.readings.go_to(self.time, -SNAP)
        shown = 0.0
        for index in range(len(self.crowds)):
            emitter = self.effect.emitters[index]
            if emitter.is_counted:
                self.crowds[index].count(self.time)
                if len(emitter.glows) > 0:
                    self.crowds[index].shine(self.time, self.emitter_pose(index), self.readings)
                shown += min(self.crowds[index].alive, emitter.cap)
        return min(self.effect.budget / max(shown, 1.0), 1.0)

    def shown_share(self, index: int, budget: float, eye: Vec) -> float:
        """The value of `u_share`. `budget` is what `count` returned."""
        emitter = self.effect.emitters[index]
        share = min(emitter.cap / max(self.crowds[index].alive, 1.0), 1.0) * budget
        if emitter.lod_distance <= 0:
            return share
        distance = self.emitter_pose(index).place().minus(eye).length()
        return min(share, max(1.5 - distance / emitter.lod_distance, emitter.lod_least))

    def log_numbers(self, index: int) -> Floats:
        """The value of `u_logs`. Call it before copying the log's rows."""
        self.logs[index].retire(self.time)
        return self.log_numbers_at(index, self.time)

    def log_numbers_at(self, index: int, time: float) -> Floats:
        """The same for an earlier time, so that a target can split a long jump into several passes."""
        numbers = self.logs[index].ring()
        while index >= 0:
            numbers.extend(self.logs[index].clock(time))
            trigger = self.effect.emitters[index].trigger
            index = -1 if trigger is None else trigger.source
        return numbers

    def _start(self, copy: int, time: float, pose: Pose) -> Playing:
        return Playing(Rig(self.effect, self.readings, self.motion, copy, time, pose), self.logs, self.crowds)

    def _next_event(self) -> float:
        events = self.effect.events
        return self._own.rig.start + events[self._events].time if self._events < len(events) else NEVER

    def _run(self, time: float, latest: float) -> None:
        """Plays all copies up to `time`, and on to the end of their steps, but no further than `latest`."""
        self._run_one(self._own, time, latest)
        playing: list[Playing] = []
        for other in self._others:
            self._run_one(other, time, latest)
            if not other.is_done():
                playing.append(other)
        self._others = playing

    def _run_one(self, copy: Playing, time: float, latest: float) -> None:
        until = time - copy.rig.start
        copy.run(min(copy.steps_end(until), latest - copy.rig.start) if latest > time else until)

    def _fire(self, time: float, pose: Pose) -> None:
        self._fired += 1
        self._others.append(self._start(self._fired, time, pose))
        for other in self._others:
            if other.rig.copy > 0 and other.rig.copy == self._fired - self.effect.copies:
                self._fade_out(other, time, 0.0, [])

    def _stop(self, time: float, fade: float, layers: list[int]) -> None:
        self._fade_out(self._own, time, fade, layers)
        for other in self._others:
            self._fade_out(other, time, fade, layers)

    def _fade_out(self, copy: Playing, time: float, fade: float, layers: list[int]) -> None:
        """Fades out these layers or, if there are none, all."""
        for layer in layers:
            copy.rig.cycles[layer].fade_out(time - copy.rig.start, fade, True)
        if len(layers) == 0:
            for cycle in copy.rig.cycles:
                cycle.fade_out(time - copy.rig.start, fade, False)

    def _happen(self, event: EventTable, time: float) -> None:
        pose = self.motion.at(time)
        if event.kind == "fire":
            self._fire(time, pose.carry(Pose(vector(event.position), from_up(vector(event.way)))))
        elif event.kind == "stop" or event.kind == "remove":
            self._stop(time, event.amount, event.layers)
        if event.kind == "remove":
            for layer in event.layers:
                self._own.rig.remove(layer, time - self._own.rig.start)
                for other in self._others:
                    other.rig.remove(layer, time - other.rig.start)
        if event.kind == "puff" and (self.motion.on_paths or not self.effect.travels):
            self.readings.go_to(time, SNAP)
            readings = self.readings.copy()
            for setting in event.inputs:
                readings.hold(setting.input, vector(setting.row), False)
            at = pose.apply(vector(event.position)) if len(event.position) > 0 else None
            throw = pose.rotation().turn(vector(event.way))
            self._own.puff(event.time, event.time, at, event.amount, throw, readings)
