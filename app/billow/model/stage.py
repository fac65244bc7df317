"""What surrounds an effect: camera, ground, backdrop and light."""

import math
from typing import Self

from pydantic import model_validator

from billow.model.node import Name, Node, Number, Vec3, color_field, field


class Camera(Node):
    """A perspective camera, relative to the effect's origin."""

    eye: Vec3 = field((0.0, 2.0, 6.0), "Where it is.", unit="m", soft=(-20, 20))
    target: Vec3 = field((0.0, 2.0, 0.0), "What it looks at.", unit="m", soft=(-20, 20))
    fov: Number = field(50.0, "The vertical field of view.", unit="°", soft=(10, 100), limits=(0.1, 179))
    follow: Name | None = field(
        None, "Eye and target are relative to this emitter's position.", role="emitter"
    )

    @model_validator(mode="after")
    def _looks_somewhere(self) -> Self:
        if math.dist(self.eye, self.target) < 1e-6:
            raise ValueError("expected the camera's eye and target in different places")
        return self


class Ground(Node):
    """An endless plane at height 0."""

    color: Vec3 = color_field((0.27, 0.28, 0.29), "Its colour.")
    grid: Number = field(0.3, "How clearly lines a metre apart show.", limits=(0, 1))


class Backdrop(Node):
    """The sky."""

    top: Vec3 = color_field((0.13, 0.17, 0.24), "Its colour overhead.")
    horizon: Vec3 = color_field((0.33, 0.37, 0.43), "Its colour at the horizon.")


class Light(Node):
    """What shades lit particles."""

    azimuth: Number = field(
        -60.0, "Where the sun stands: 0 is toward +z, 90 toward +x.", unit="°", limits=(-360, 360)
    )
    elevation: Number = field(40.0, "The sun's height.", unit="°", limits=(-90, 90))
    sun_color: Vec3 = color_field((1.0, 0.96, 0.9), "The colour of sunlight.")
    sun_intensity: Number = field(0.9, "The strength of sunlight.", soft=(0, 3), limits=(0, 1000))
    sky_color: Vec3 = color_field((0.55, 0.59, 0.66), "The light in the shade.")


class Stage(Node):
    """What surrounds the effect."""

    camera: Camera = field(Camera(), "The view that it opens and renders with.")
    ground: Ground | None = field(Ground(), "Particles fade into it.")
    backdrop: Backdrop = field(Backdrop(), "The sky.")
    light: Light = field(Light(), "What shades lit particles.")
