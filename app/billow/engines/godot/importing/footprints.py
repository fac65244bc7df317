"""Estimates where an imported emitter shows at any time, and how strongly, without drawing it."""

import math
from dataclasses import dataclass

import numpy as np

from billow.engines.godot.importing import ramps
from billow.engines.godot.importing.draft import Draft, chances
from billow.engines.godot.importing.flight import AGES, flights
from billow.engines.godot.importing.scene_file.transforms import unit
from billow.model.layer import Timing
from billow.model.particles.emitter import Emitter
from billow.model.values.curve import Floats
from billow.model.values.value import Value

_BIRTHS = 24
_MOST_CYCLES = 8
_FAINTEST = 0.02
# Of a long beam, only this many times its width is framed. All of it would be too thin to see.
_MOST_SLENDER = 10
# A mesh whose vertices are moved by code is taken to be this much larger.
_MOVED_VERTICES = 1.3
# A burst has opened out after this share of its life, or else after this long.
_OPENED, _OPENED_SECONDS = 0.3, 1.0


@dataclass(frozen=True)
class Cloud:
    """Boxes that stand for an emitter's particles at one time. Each array has a row for each box."""

    centres: Floats
    axes: Floats
    """The half-axes as columns: in the world, or in the picture if it faces the camera."""
    weights: Floats
    """How many opaque particles the box is worth."""
    distances: Floats
    """How far it is from its emitter."""
    opened: Floats
    """From 0 at its birth, to 1 when a burst of such particles has opened out."""


class Footprint:
    """An emitter's particles as (ages, particles, ...) arrays, and the times of their births."""

    def __init__(self, draft: Draft, emitter: Emitter, parent: "Footprint | None") -> None:
        self.emitter, self.is_part, self._draft, self._parent = emitter, draft.is_part, draft, parent
        look = emitter.look
        self.life = max(sum(emitter.launch.life.range) / 2, 1e-3)
        # A part that outlives its animation is sampled over the animation, and then holds still.
        self._changing = min(draft.life, self.life)
        self._ages, self._count = (ramps.LIFE, 1) if self.is_part else (AGES, len(chances(0)))
        self._shares = self._ages * self._changing / self.life
        self.faces_camera = not look.mesh or look.mesh.align == "camera"
        self.is_one_sided = bool(
            look.mesh and not look.mesh.two_sided and not np.ptp(draft.bounds, axis=0).all()
        )
        still = np.zeros((len(self._ages), 1, 3))
        self._offsets, velocities = (still, still) if self.is_part else flights(draft)
        self._axes = self._axes_of(velocities)
        self._middles = self._axes @ (
            draft.bounds.mean(0) / np.maximum(np.ptp(draft.bounds, axis=0) / 2, 1e-9)
        )
        opacities = self._sampled(look.opacity).mean(1)
        if draft.after_look and not draft.is_part and _rises_throughout(opacities):
            # Particles are not made to vanish at their strongest, so the shader reads this as a dissolve.
            opacities = 1 - opacities
        self._strengths = opacities * draft.cover * self._lightness()
        if draft.is_part and draft.shader_tracks:
            self._strengths = self._strengths * _while_changing(
                [rows for _, rows in draft.shader_tracks.values()]
            )
        self._births, self._counts = self._schedule()
        self.timing: Timing = parent.timing if parent else emitter.timing
        if parent:
            self._follow(parent)
        for collider in emitter.colliders:
            if collider.kind == "box" and not any(collider.rotation.value):
                top = collider.position.value[1] + collider.size.value[1] / 2 - draft.pose.position[1]
                self._offsets[..., 1] = self._offsets[..., 1].clip(top if top <= 0.01 else -np.inf)

    @property
    def end(self) -> float:
        """When its last particle dies or, if it loops, when it has gone through all that it does."""
        lasting = self.timing.duration if self.timing.loop else self._births.max(initial=0)
        own = self.timing.delay + lasting + (0 if self.is_part and self.timing.loop else self._changing)
        period = self._draft.period
        if self.is_part:
            return (
                own
                if self._draft.animations.period(self._draft.node)
                or self._draft.node.kind.startswith("Animated")
                else 0.0
            )
        return max(own, period.length if period and self.timing.loop else 0)

    def at(self, time: float) -> Cloud:
        draft, timing = self._draft, self.timing
        played = time - timing.delay + timing.prewarm
        latest = math.floor(played / timing.duration) if timing.loop else 0
        cycles = np.arange(max(latest - _MOST_CYCLES, 0), max(latest, 0) + 1)
        ages = played - cycles[:, None] * timing.duration - self._births
        is_alive = (ages > 0) & (ages <= self.life)
        rows = (
            np.rint(ages[is_alive] / self._changing * (len(self._ages) - 1))
            .clip(0, len(self._ages) - 1)
            .astype(int)
        )
        counts = np.bincount(rows, np.broadcast_to(self._counts, ages.shape)[is_alive], len(self._ages))
        # Those that are only just born count as a little older, or a long life would start unseen.
        counts[:2] = 0, counts[:2].sum()
        weights = counts * self._strengths * self._animated(draft.shown(), np.array([time]))
        kept = np.flatnonzero((weights > 0) & (self._strengths > _FAINTEST * draft.cover))
        born = time - self._ages[kept] * self._changing * (not draft.is_local)
        origins = np.stack(
            [self._origin()._animated(each, born) for each in self._origin()._draft.positions.T], 1
        )
        middles, particles = self._middles[kept] * [1, 1, not self.faces_camera], self._count
        offsets = self._offsets[kept] + middles
        return Cloud(
            (offsets + origins[:, None]).reshape(-1, 3),
            self._axes[kept].reshape(-1, 3, 3),
            np.repeat(weights[kept] / particles, particles),
            np.linalg.norm(self._offsets[kept], axis=2).ravel(),
            np.repeat(
                np.minimum(self._ages[kept] / min(_OPENED, _OPENED_SECONDS / self._changing), 1), particles
            ),
        )

    def _origin(self) -> "Footprint":
        return self._parent._origin() if self._parent else self

    def _animated(self, rows: Floats, times: Floats) -> Floats:
        period, own = self._draft.period, self._draft.times
        within = times % period.length if period and period.loops else times
        return np.interp(within, own[: len(rows)], rows)

    def _sampled(self, value: Value, seed: int = 10) -> Floats:
        over_life = value.over_life(self._shares) if value.over_life else np.ones_like(self._ages)
        return np.outer(over_life, np.interp(chances(seed)[: self._count, 0], [0, 1], value.range))

    def _lightness(self) -> Floats | float:
        """Black adds nothing, so an additive particle counts by its colour."""
        look = self.emitter.look
        if look.blend != "additive":
            return 1.0
        levels = max(look.color.value) * self._sampled(look.brightness).mean(1).clip(0) ** 0.45
        if stops := look.color_over_life and look.color_over_life.stops:
            levels *= np.interp(
                self._shares, [each.at for each in stops], [max(each.color.value) for each in stops]
            )
        return np.asarray(np.minimum(levels, 1))

    def _axes_of(self, velocities: Floats) -> Floats:
        look, draft = self.emitter.look, self._draft
        sides = [Value(base=1)] * 3
        if look.mesh:
            sides = [look.mesh.scale_x, look.mesh.scale_y, look.mesh.scale_z]
        elif look.proportions:
            sides[:2] = look.proportions.width, look.proportions.height
        halves = np.stack([self._sampled(each) for each in sides], 2) * np.ptp(draft.bounds, axis=0) / 2
        halves = np.maximum(halves * self._sampled(look.size)[..., None], 1e-9)
        halves *= _MOVED_VERTICES if draft.code.get("vertex") else 1
        halves = np.minimum(halves, _MOST_SLENDER * np.median(halves, axis=2, keepdims=True))
        frames = np.broadcast_to(np.eye(3), (*halves.shape, 3))
        if look.ribbon:
            halves[..., 1] = np.maximum(
                halves[..., 1], np.linalg.norm(velocities, axis=2) * look.ribbon.length / 4
            )
        elif look.mesh and look.mesh.align == "velocity" and velocities.any():
            up = unit(velocities + 1e-9 * draft.pose.rotation[:, 1])
            front = unit(np.cross(draft.pose.rotation[:, 0] + 1e-3, up))
            frames, self.is_one_sided = np.stack([np.cross(up, front), up, front], 3), False
        elif (look.mesh and look.mesh.align != "camera") or (draft.is_2d and draft.is_part):
            rows = np.rint(self._ages * (len(ramps.LIFE) - 1)).astype(int).clip(0, len(draft.rotations) - 1)
            turned = draft.rotations[rows, None] if draft.is_part else draft.pose.rotation
            frames = frames if look.mesh and look.mesh.align == "world" else turned @ frames
        return np.asarray(frames * halves[..., None, :])

    def _schedule(self) -> tuple[Floats, Floats]:
        """Times within a cycle, and how many particles are born at each."""
        emission, duration = self.emitter.emission, self.emitter.timing.duration
        shares = (np.arange(_BIRTHS) + 0.5) / _BIRTHS
        if emission.rate.over_cycle:
            shares = (np.arange(10 * _BIRTHS) + 0.5) / (10 * _BIRTHS)
        levels = emission.rate.over_cycle(shares) if emission.rate.over_cycle else np.ones_like(shares)
        times, counts = (
            [shares * duration * (1 - emission.explosiveness)],
            [levels * emission.rate.range[1] * duration / len(shares)],
        )
        for burst in emission.bursts:
            repeats = min(burst.repeats, _BIRTHS)
            times.append(burst.time + np.linspace(0, (burst.repeats - 1) * burst.interval, repeats))
            counts.append(np.full(repeats, burst.count.range[1] * burst.repeats / repeats))
        is_used = np.concatenate(counts) > 0
        return np.concatenate(times)[is_used], np.concatenate(counts)[is_used]

    def _follow(self, parent: "Footprint") -> None:
        trigger = self.emitter.emission.trigger
        assert trigger
        particles = np.arange(self._count)
        shares = {"birth": np.zeros(1), "death": np.ones(1)}.get(trigger.on, np.linspace(0.1, 0.9, 5))
        count = trigger.rate.range[1] * parent.life if trigger.on == "life" else trigger.count.range[1]
        stride = len(parent._births) // _BIRTHS + 1
        self._births = (parent._births[::stride, None] + shares * parent.life).ravel()
        self._counts = np.repeat(parent._counts[::stride] * stride * count / len(shares), len(shares))
        rows = np.rint(shares * (len(self._ages) - 1)).astype(int)[particles % len(shares)]
        self._offsets = (
            parent._offsets if trigger.attached else self._offsets + parent._offsets[rows, particles]
        )


def _rises_throughout(opacities: Floats) -> bool:
    """Whether they go on rising through the second half of life, which a fade-in does not."""
    return bool(np.diff(opacities).min() > -1e-3 and opacities[-1] - opacities[len(opacities) // 2] > 0.05)


def _while_changing(tracks: list[Floats]) -> Floats:
    """For each of `ramps.LIFE`, whether it is between the first and the last change of these uniforms.

    Animated uniforms mostly reveal a part and then dissolve it, which its size and opacity do not tell.
    """
    changes = np.flatnonzero(np.abs(np.diff(np.hstack(tracks), axis=0)).max(1) > 1e-6)
    during = np.full(len(ramps.LIFE), float(not len(changes)))
    if len(changes):
        during[changes[0] : changes[-1] + 2] = 1
    return during
