"""The emitter, with its emission and launch settings. Each of its fields is a section of the inspector."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from billow.model import limits, smokescreen
from billow.model.layer import Blend, Layer, Placement, Timing
from billow.model.modules import Module, muted_fields_field, numbered, still_set, without_muted
from billow.model.node import Name, Node, Number, Whole, children, field, memoized
from billow.model.particles.code import Code
from billow.model.particles.colliders import Collider
from billow.model.particles.forces import Flow, Force, VectorField
from billow.model.particles.look import Look, Visibility
from billow.model.particles.material import Material
from billow.model.particles.shapes import DiscShape, GridShape, Shape, is_ordered
from billow.model.particles.sprites import PuffSprite, Sprite
from billow.model.values.driven_number import driven_field, is_constant
from billow.model.values.value import Direction, Value

_COUNT: dict[str, Any] = {"soft": (0, 200), "limits": (0, limits.PARTICLES), "scope": "emitter"}


class Burst(Module):
    """Spawns many particles at once, in each of the emitter's cycles."""

    also = "spawn burst instantaneous, one shot"
    time: Number = driven_field(
        0.0,
        "When the burst happens, from the start of the cycle.",
        "start",
        unit="s",
        soft=(0, 5),
        limits=(0, 3600),
    )
    count: Value = field(20.0, "How many particles the burst spawns.", **_COUNT, also="spawn count, amount")
    repeats: Whole = driven_field(
        1,
        "How many times the burst happens in a cycle.",
        "start",
        soft=(1, 20),
        limits=(1, 10_000),
        also="cycles",
    )
    interval: Number = driven_field(
        0.2, "The time between repeats of the burst.", "start", unit="s", soft=(0.02, 2), limits=(0.001, 3600)
    )


class Trigger(Module):
    """Makes this a sub-emitter, which spawns where another emitter's particles spawn, fly, hit or die."""

    emitter: Name = field(
        ...,
        "The emitter whose particles spawn this one's.",
        role="emitter",
        label="Source emitter",
        also="parent emitter",
    )
    on: Literal["birth", "life", "death", "collision"] = field(
        "death",
        "When a source particle spawns others: at its birth, all through its life, at its death, or when "
        "it collides. At a collision, up is away from the surface.",
        label="Spawn on",
        also="event, at end, at collision",
    )
    count: Value = field(
        8.0, "How many particles each event spawns.", soft=(0, 100), limits=(0, 10_000), scope="emitter"
    )
    rate: Value = field(
        20.0,
        "Particles that each living source particle spawns per second. Curves follow the source "
        "particle's life.",
        unit="/s",
        soft=(0, 100),
        limits=(0, 1e5),
        label="Spawn rate",
    )
    per_metre: Value = field(
        0.0,
        "Particles spawned for each metre that a source particle flies. Curves follow the source "
        "particle's life.",
        unit="/m",
        soft=(0, 20),
        limits=(0, 1e5),
        label="Spawn per metre",
        also="rate over distance",
    )
    collisions: Whole = driven_field(
        1,
        "How many of each particle's collisions spawn particles.",
        "start",
        limits=(1, 8),
        label="Max collisions",
    )
    inherit_color: bool = field(False, "Tint new particles by the colour of the source particle.")
    align: bool = field(
        False,
        "Turn the emitter so that its up axis points the way that the source particle is moving.",
        label="Align to source",
    )
    attached: bool = field(
        False, "New particles move with the source particle, and die with it.", also="follow parent"
    )

    @property
    def amounts(self) -> tuple[str, ...]:
        """The names of the fields that say how many particles it spawns."""
        return ("rate", "per_metre") if self.on == "life" else ("count",)

    @property
    def turns(self) -> bool:
        """Whether each event gives the emitter an up direction of its own."""
        return self.align or self.on == "collision"

    @property
    def keeps_families(self) -> bool:
        """Whether each particle remembers its parent. A ribbon then joins only the children of one."""
        return self.attached or self.on == "life"

    @model_validator(mode="after")
    def _has_a_living_parent(self) -> Self:
        if self.attached and self.on == "death":
            raise ValueError(
                "attached particles need a living parent; first set on to birth, life or collision"
            )
        return self


class Emission(Node):
    """How many particles spawn. The rate, bursts and other sources add up."""

    rate: Value = field(
        12.0,
        "Particles spawned per second.",
        unit="/s",
        soft=(0, 200),
        limits=(0, 1e8),
        scope="emitter",
        label="Spawn rate",
        also="rate over time, amount, spawn count, generation",
    )
    per_metre: Value = field(
        0.0,
        "Particles spawned for each metre that the emitter moves.",
        unit="/m",
        soft=(0, 20),
        limits=(0, 1e6),
        scope="emitter",
        rare=True,
        label="Spawn per metre",
        also="rate over distance, spawn per unit",
    )
    explosiveness: Number = driven_field(
        0.0,
        "Spawns each cycle's particles nearer to its start. At 1, they all spawn at once.",
        "start",
        limits=(0, 1),
        rare=True,
    )
    clumped: bool = smokescreen.CLUMPED
    rounding: Literal["none", "down", "batches"] = smokescreen.ROUNDING
    trigger: Trigger | None = field(
        None,
        "Spawns particles where another emitter's particles are born, fly, collide or die.",
        label="Sub-emitter",
        also="subemitter, event handler, death event, collision event, child node",
    )
    bursts: tuple[Burst, ...] = field((), "Groups of particles that spawn at once, at set times.", most=256)
    puff_count: Value = field(
        12.0,
        "How many particles an Extra burst event spawns.",
        **_COUNT,
        rare=True,
        label="Extra burst count",
        also="emit",
    )
    wrap_count: Whole = driven_field(
        12,
        "Evenly spaced shapes and curves over the burst treat this many particles of a steady stream as "
        "one burst.",
        "start",
        soft=(1, 100),
        limits=(1, limits.PARTICLES),
        label="Stream as burst",
    )


class Launch(Node):
    """A particle's lifetime and starting velocity."""

    life: Value = field(
        3.0,
        "How long each particle lives.",
        unit="s",
        soft=(0.1, 10),
        limits=(0, limits.LIFE),
        scope="birth",
        label="Lifetime",
        also="start lifetime, life time, time to live",
    )
    speed: Value = field(
        1.0,
        "How fast a particle is moving when it spawns.",
        unit="m/s",
        soft=(0, 10),
        limits=(-1e5, 1e5),
        scope="birth",
        label="Velocity",
        also="start speed, initial velocity, add velocity",
    )
    direction: Direction | None = field(
        None,
        "The direction that particles start in, instead of the one that the shape gives.",
        scope="birth",
        also="velocity direction, aim",
    )
    spread: Value = field(
        8.0,
        "The largest random angle away from the starting direction.",
        unit="°",
        limits=(0, 180),
        scope="birth",
        also="cone angle, randomize direction",
    )
    inherit: Value | None = field(
        None,
        "How much of the emitter's velocity a new particle takes. A sub-emitter's particles take their "
        "source particle's.",
        soft=(-1, 1),
        limits=(-100, 100),
        scope="birth",
        label="Inherit velocity",
    )
    muted_fields: Annotated[tuple[Literal["direction", "inherit"], ...], AfterValidator(still_set)] = (
        muted_fields_field()
    )


class Emitter(Layer):
    """One kind of particle in an effect."""

    emission: Emission = field(Emission(), "How many particles spawn, and when.", also="spawn")
    shape: Shape = field(
        DiscShape(), "Where particles spawn.", also="shape location, emission shape, spawn method"
    )
    launch: Launch = field(
        Launch(), "A particle's lifetime and starting velocity.", label="Lifetime and velocity"
    )
    jet: smokescreen.Jet | None = smokescreen.JET
    forces: tuple[Force, ...] = field((), "What pushes and slows particles.", most=32)
    colliders: tuple[Collider, ...] = field((), "The surfaces that particles hit.", most=32, also="collision")
    look: Look = field(Look(), "Particles' size, colour, rotation and blending.", also="renderer, appearance")
    sprite: Sprite = field(PuffSprite(), "The shape or picture that each particle shows.")
    material: Material | None = field(None, "Textures and stylised shading.", also="shader")
    placement: Placement = field(Placement(), "Where the emitter is.", also="transform")
    visibility: Visibility = field(Visibility(), "Which particles are shown.", also="culling, scalability")
    code: Code | None = field(
        None,
        "Custom GLSL that runs on each particle.",
        label="Custom code",
        also="scratch pad, custom hlsl, shader, script, expression",
    )
    timing: Timing = field(Timing(), "When the emitter runs.", also="emitter state")

    @property
    def source(self) -> str | None:
        return self.emission.trigger.emitter if self.emission.trigger else None

    @property
    def is_attached(self) -> bool:
        """Whether the particles that its trigger spawns move with their parents."""
        return bool(self.emission.trigger and self.emission.trigger.attached)

    @property
    def is_numbered(self) -> bool:
        """Whether anything in it reads a particle's place in its burst."""
        return _is_numbered(self)

    @property
    def wrap_count(self) -> int:
        """How many particles of a steady stream count as one burst."""
        shape = self.shape
        if isinstance(shape, GridShape) and is_ordered(shape):
            return math.prod(shape.counts)
        return self.emission.wrap_count

    @property
    def has_flow(self) -> bool:
        return any(isinstance(force, Flow) for force in self.forces)

    @property
    def ridden(self) -> str | None:
        """The name of the fluid whose flow it rides."""
        return next((force.fluid for force in self.forces if isinstance(force, Flow)), None)

    @property
    def vector_field(self) -> VectorField | None:
        return next((force for force in self.forces if isinstance(force, VectorField)), None)

    @property
    def feeds(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.source, self.ridden)))

    @property
    def blend(self) -> Blend:
        return self.look.blend

    @property
    def trail_steps(self) -> int:
        """How many steps back each particle's ribbon reaches."""
        ribbon = self.look.ribbon
        return max(1, round(ribbon.length * self.timing.step_rate)) if ribbon and ribbon.is_trail else 0

    @property
    def trail_points(self) -> int:
        return min(self.look.ribbon.points, self.trail_steps + 1) if self.look.ribbon else 1

    @property
    def ribbon_points(self) -> int:
        """How many points are drawn for each particle, with smoothing and a beam's forks."""
        if not (ribbon := self.look.ribbon):
            return 1
        return (
            ribbon.points * ribbon.beam.strands
            if ribbon.beam
            else self.trail_points * (ribbon.smoothing or 1)
        )

    @property
    def leaves_trail_behind(self) -> bool:
        """Whether its trails stay in the world while its particles' space moves on."""
        ribbon = self.look.ribbon
        return bool(ribbon and ribbon.is_trail and ribbon.world_space) and self.placement.space != "world"

    def check_ribbon(self) -> None:
        """Raises ValueError if the ribbon is too long."""
        if self.trail_steps > limits.RIBBON_STEPS:
            raise ValueError(
                f"look.ribbon.length: expected at most {limits.RIBBON_STEPS:,} steps, "
                f"which is {limits.RIBBON_STEPS / self.timing.step_rate:.3g} s at this timing.step_rate"
            )

    @model_validator(mode="after")
    def _unmuted_sections_agree(self) -> Self:
        without_muted(self)._check_sections()
        return self

    def _check_sections(self) -> None:
        """Driven numbers are skipped here. The effect checks those, since only it knows their values."""
        if (
            self.look.ribbon
            and is_constant(self.look.ribbon, "length")
            and is_constant(self.timing, "step_rate")
        ):
            self.check_ribbon()
        if sum(isinstance(force, Flow) for force in self.forces) > 1:
            raise ValueError("forces: expected at most one flow, since particles can ride only one fluid")
        if sum(isinstance(force, VectorField) for force in self.forces) > 1:
            raise ValueError("forces: expected at most one vector_field")
        if self.emission.trigger and self.placement.space != "world":
            raise ValueError("placement.space: expected world, since emission.trigger is set")
        if self.is_attached and self.colliders:
            raise ValueError("colliders: expected none, since attached particles go where their parents go")
        if self.is_attached and self.look.ribbon and self.look.ribbon.is_trail:
            raise ValueError(
                "look.ribbon.through: expected particles, since attached particles leave no trail"
            )
        for index, burst in numbered(self.emission.bursts):
            if (
                is_constant(burst, "time")
                and is_constant(self.timing, "duration")
                and burst.time > self.timing.duration
            ):
                raise ValueError(
                    f"emission.bursts[{index}].time is {burst.time:g} s; "
                    f"expected at most timing.duration, {self.timing.duration:g} s"
                )


@memoized
def _is_numbered(emitter: Emitter) -> bool:
    is_in_code = bool(emitter.code and emitter.code.burst_variables)
    return is_ordered(emitter.shape) or is_in_code or has_burst_curve(emitter)


@memoized
def has_burst_curve(part: Node) -> bool:
    """Whether any value inside `part` has a curve over the burst."""
    is_own = isinstance(part, Value) and part.over_burst is not None
    return is_own or any(has_burst_curve(child) for _, child in children(part))
