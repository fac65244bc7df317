"""What moves and stops particles. Each kind has a file in shaders/forces or shaders/colliders."""

from typing import Annotated, Literal

from pydantic import Field

from billow.model.node import Node, field
from billow.model.value import Direction, Value


class Gravity(Node):
    """Pulls straight down."""

    kind: Literal["gravity"] = "gravity"
    strength: Value = field(
        9.81, "Below zero, particles rise.", unit="m/s²", soft=(-10, 20), limits=(-1e5, 1e5)
    )


class Wind(Node):
    """Pushes one way. With drag, particles reach the speed strength ÷ drag."""

    kind: Literal["wind"] = "wind"
    strength: Value = field(0.4, "How hard it pushes.", unit="m/s²", soft=(0, 5), limits=(-1e5, 1e5))
    direction: Direction = field((1.0, 0.0, 0.0), "Where it blows to.")


class Drag(Node):
    """Slows particles in proportion to their speed."""

    kind: Literal["drag"] = "drag"
    strength: Value = field(
        1.0, "At 1, speed falls to 37% in a second.", unit="/s", soft=(0, 10), limits=(0, 1e4)
    )


Force = Annotated[Gravity | Wind | Drag, Field(discriminator="kind")]


class Floor(Node):
    """A level plane that particles' centres come to rest on."""

    kind: Literal["floor"] = "floor"
    height: Value = field(0.0, "Above the ground.", unit="m", soft=(0, 2), limits=(-1e5, 1e5))


Collider = Floor
