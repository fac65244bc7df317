"""Where particles are born, and which way they leave. Each kind has a file in shaders/shapes."""

from typing import Annotated, Any, Literal

from pydantic import Field

from billow.model.node import Node, field
from billow.model.value import Value


def _length(default: float, description: str) -> Any:
    return field(default, description, unit="m", soft=(0, 5), limits=(0, 1e5), scope="birth")


def _hollow() -> Any:
    return field(0.0, "The empty share of the radius: 1 is the rim alone.", limits=(0, 1), scope="birth")


class PointShape(Node):
    """One point. Particles leave upward."""

    kind: Literal["point"] = "point"


class DiscShape(Node):
    """A level disc, evenly covered. Particles leave upward."""

    kind: Literal["disc"] = "disc"
    radius: Value = _length(0.3, "The disc's radius.")
    hollow: Value = _hollow()


class SphereShape(Node):
    """A ball, evenly filled. Particles leave outward."""

    kind: Literal["sphere"] = "sphere"
    radius: Value = _length(0.5, "The ball's radius.")
    hollow: Value = _hollow()


class ConeShape(Node):
    """A nozzle that opens upward. Particles fan out: straight up at its centre, at its angle at the rim."""

    kind: Literal["cone"] = "cone"
    radius: Value = _length(0.2, "The radius of its base.")
    angle: Value = field(25.0, "Between its axis and its side.", unit="°", limits=(0, 89), scope="birth")
    height: Value = _length(0.0, "Particles are born up to this far above the base.")


class BoxShape(Node):
    """A box around the emitter, evenly filled. Particles leave upward."""

    kind: Literal["box"] = "box"
    width: Value = _length(1.0, "Its full size along x.")
    height: Value = _length(1.0, "Its full size along y.")
    depth: Value = _length(1.0, "Its full size along z.")


Shape = Annotated[PointShape | DiscShape | SphereShape | ConeShape | BoxShape, Field(discriminator="kind")]
