"""An emitter, in the sections that the inspector shows."""

import math
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from billow.model import limits
from billow.model.forces import Collider, Force
from billow.model.node import Name, Node, Number, Vec3, Whole, field
from billow.model.shapes import DiscShape, Shape
from billow.model.sprites import PuffSprite, Sprite
from billow.model.value import Color, Direction, Gradient, Value

_COUNT: dict[str, Any] = {"soft": (0, 200), "limits": (0, limits.PARTICLES), "scope": "emitter"}


class Timing(Node):
    """When the emitter runs."""

    delay: Number = field(0.0, "Before the first cycle.", unit="s", soft=(0, 5), limits=(0, limits.TIME))
    duration: Number = field(
        5.0, "The length of a cycle, rounded to whole steps.", unit="s", soft=(0.1, 10), limits=(0.001, 3600)
    )
    loop: bool = field(True, "Start a new cycle when one ends.")
    prewarm: Number = field(
        0.0, "It has already run this long at time 0.", unit="s", soft=(0, 10), limits=(0, limits.LIFE)
    )
    step_rate: Whole = field(60, "Simulation steps in a second.", unit="/s", soft=(10, 240), limits=(1, 1000))


class Burst(Node):
    """Particles born all at once, in each cycle."""

    time: Number = field(0.0, "From the start of the cycle.", unit="s", soft=(0, 5), limits=(0, 3600))
    count: Value = field(20.0, "How many.", **_COUNT)


class Emission(Node):
    """How many particles are born. The ways add up."""

    rate: Value = field(
        12.0, "Births in a second.", unit="/s", soft=(0, 200), limits=(0, 1e8), scope="emitter"
    )
    per_metre: Value = field(
        0.0, "Births for each metre of its path.", unit="/m", soft=(0, 20), limits=(0, 1e6), scope="emitter"
    )
    bursts: tuple[Burst, ...] = field((), "Births all at once.", most=256)
    puff_count: Value = field(12.0, "Births when the effect is told to puff.", **_COUNT)


class Path(Node):
    """A route for the emitter to travel."""

    points: tuple[Vec3, ...] = field(
        ((0.0, 0.0, 0.0), (5.0, 0.0, 0.0)), "Relative to its position.", unit="m", soft=(-10, 10), most=1024
    )
    speed: Value = field(2.0, "Along the path.", unit="m/s", soft=(0, 50), limits=(0, 1e5), scope="emitter")
    end: Literal["stop", "continue", "restart", "circle"] = field(
        "restart", "At the last point: stop, continue straight on, jump back to restart, or circle round."
    )
    smooth: bool = field(True, "Curve through the points, rather than turn at them.")
    align: bool = field(False, "Turn the emitter so that its up points along the path.")

    @field_validator("points")
    @classmethod
    def _goes_somewhere(cls, points: tuple[Vec3, ...]) -> tuple[Vec3, ...]:
        if not any(math.dist(point, points[0]) > 1e-6 for point in points):
            raise ValueError("expected at least two different points")
        return points


class Placement(Node):
    """Where the emitter is."""

    position: Vec3 = field(
        (0.0, 0.0, 0.0), "Relative to its parent, if it has one.", unit="m", soft=(-10, 10)
    )
    rotation: Vec3 = field((0.0, 0.0, 0.0), "About z, then x, then y.", unit="°", soft=(-180, 180))
    space: Literal["world", "local"] = field(
        "world", "World: particles stay where they were left. Local: they move with the emitter."
    )
    parent: Name | None = field(None, "The emitter that it rides on.", role="emitter")
    path: Path | None = field(None, "A route to travel.")
    outlets: tuple[Vec3, ...] = field(
        ((0.0, 0.0, 0.0),),
        "Places on the emitter, such as wheels, that each emit in full.",
        unit="m",
        most=64,
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.parent and self.path:
            raise ValueError("expected a parent or a path, not both")
        if not self.outlets:
            raise ValueError("expected at least one outlet")
        return self


class Launch(Node):
    """How a particle starts."""

    life: Value = field(
        3.0, "How long it lives.", unit="s", soft=(0.1, 10), limits=(0, limits.LIFE), scope="birth"
    )
    speed: Value = field(
        1.0, "How fast it leaves.", unit="m/s", soft=(0, 10), limits=(-1e5, 1e5), scope="birth"
    )
    direction: Direction | None = field(
        None, "Where it heads, instead of where the shape sends it.", scope="birth"
    )
    spread: Value = field(8.0, "How far it may stray from that.", unit="°", limits=(0, 180), scope="birth")


class Look(Node):
    """How particles are drawn."""

    size: Value = field(1.0, "Full width.", unit="m", soft=(0, 5), limits=(0, 1e5))
    opacity: Value = field(1.0, "0 is invisible.", limits=(0, 1))
    color: Color = field((1.0, 1.0, 1.0), "Multiplied by the gradients and the brightness.")
    color_over_life: Gradient | None = field(None, "From birth to death.")
    random_color: Gradient | None = field(None, "Each particle picks one colour from it.")
    brightness: Value = field(1.0, "Scales the colour, in linear light.", soft=(0, 4), limits=(0, 1e4))
    angle: Value = field(
        0.0, "At birth, anticlockwise.", unit="°", soft=(-180, 180), limits=(-1e5, 1e5), scope="birth"
    )
    spin: Value = field(0.0, "How fast it turns.", unit="°/s", soft=(-180, 180), limits=(-1e5, 1e5))
    flip_x: Value = field(0.0, "The chance of being mirrored left to right.", limits=(0, 1), scope="birth")
    flip_y: Value = field(0.0, "The chance of being mirrored top to bottom.", limits=(0, 1), scope="birth")
    blend: Literal["alpha", "additive"] = field(
        "alpha", "Alpha hides what is behind; additive adds light to it."
    )
    order: Literal["depth", "age"] = field(
        "depth", "What alpha blending draws on top: the nearest or the newest."
    )
    lit: bool = field(False, "Shaded by the stage's sun and sky.")
    depth_fade: Value = field(
        1.0,
        "Fades out near the ground: over 1 m at 1, over 25 cm at 4. 0 cuts.",
        unit="/m",
        soft=(0, 4),
        limits=(0, 1e4),
    )
    cull_distance: Number = field(
        0.0,
        "Nothing is drawn farther from the camera. 0 is no limit.",
        unit="m",
        soft=(0, 200),
        limits=(0, 1e6),
    )


class Emitter(Node):
    """One layer of an effect. Later emitters are drawn over earlier ones."""

    name: Name = field(..., "Its name, which also seeds its random numbers.")
    enabled: bool = field(True, "Off, it emits nothing, but still carries the emitters that ride on it.")
    emission: Emission = field(Emission(), "How many particles are born.")
    shape: Shape = field(DiscShape(), "Where they are born.")
    launch: Launch = field(Launch(), "How they start.")
    forces: tuple[Force, ...] = field((), "What pushes them.", most=32)
    colliders: tuple[Collider, ...] = field((), "What stops them.", most=32)
    look: Look = field(Look(), "How they are drawn.")
    sprite: Sprite = field(PuffSprite(), "What each one looks like.")
    placement: Placement = field(Placement(), "Where the emitter is.")
    timing: Timing = field(Timing(), "When it runs.")

    @property
    def cycle_steps(self) -> int:
        return max(1, round(self.timing.duration * self.timing.step_rate))

    @model_validator(mode="after")
    def _bursts_fall_in_the_cycle(self) -> Self:
        for index, burst in enumerate(self.emission.bursts):
            if burst.time > self.timing.duration:
                raise ValueError(
                    f"emission.bursts[{index}].time is {burst.time:g} s; "
                    f"expected at most timing.duration, {self.timing.duration:g} s"
                )
        return self
