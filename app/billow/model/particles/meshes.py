"""The meshes that particles can be drawn as. Built-in ones are as wide as the particle, with y as axis."""

import math
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from billow.model.modules import Module
from billow.model.node import Number, Vec3, Whole, field
from billow.model.stage.props import own_normals_field
from billow.model.values.curve import Curve
from billow.model.values.driven_number import driven_field
from billow.model.values.value import Value


def _scale(axis: str) -> Any:
    return field(1.0, f"Scales the mesh along its {axis} axis.", unit="×", soft=(0, 4), limits=(0, 1e4))


def _rotation(axis: str) -> Any:
    text = f"The mesh's rotation about {axis}. The order is z, then x, then y."
    return field(0.0, text, unit="°", soft=(-180, 180), limits=(-1e5, 1e5))


def _segments(default: int) -> Any:
    return driven_field(
        default, "The number of faces around the mesh.", "start", soft=(3, 48), limits=(3, 128)
    )


def _strip_width(default: float) -> Any:
    return driven_field(default, "The strip's width, as a share of the radius.", "start", limits=(0.001, 1))


def _taper(default: float) -> Any:
    return driven_field(default, "Narrows the strip's ends. At 1 they are points.", "start", limits=(0, 1))


def _tilt(default: float) -> Any:
    text = "At 0° the strip lies flat, and at 90° it stands upright."
    return driven_field(default, text, "start", unit="°", limits=(-90, 90))


class BaseMesh(Module):
    solid: ClassVar[bool] = False
    """Whether its near side hides its far side under alpha blending."""
    far_side_first: ClassVar[bool] = False
    """Whether alpha blending draws its far side, and then its near side over that."""
    align: Literal["emitter", "world", "velocity", "surface", "camera"] = field(
        "emitter",
        "Where the mesh's y axis points: along the emitter's y axis, straight up, along the velocity, "
        "away from the last surface that it hit, or at the camera.",
        also="orientation, render alignment",
    )
    tumble: bool = field(
        False, "Rotate about a random axis, instead of the mesh's y axis.", also="random rotation axis"
    )
    two_sided: bool = field(
        True,
        "Also draw the faces that point away from the camera. Turning it off halves the cost.",
        also="double sided, cull mode",
    )
    smooth_outline: bool = field(
        True,
        "Fade the outline over one pixel. Turn it off for meshes that are so thin that this dims them.",
        also="anti-aliasing",
        rare=True,
    )
    scale_x: Value = _scale("x")
    scale_y: Value = _scale("y")
    scale_z: Value = _scale("z")
    rotation_x: Value = _rotation("x")
    rotation_y: Value = _rotation("y")
    rotation_z: Value = _rotation("z")
    pivot: Vec3 = field(
        (0.0, 0.0, 0.0),
        "Where the mesh scales and rotates from. A y of -1 is its base.",
        soft=(-1, 1),
        limits=(-100, 100),
    )


class CrossedMesh(BaseMesh):
    """Upright quads that cross along their middles. Each shows the whole sprite."""

    label = "Crossed quads"
    kind: Literal["crossed"] = "crossed"
    quads: Whole = driven_field(2, "The number of crossed quads.", "start", limits=(1, 8))


class ConeMesh(BaseMesh):
    """An open cone or tube. The sprite wraps round it, with its top at the top."""

    kind: Literal["cone"] = "cone"
    bottom: Number = driven_field(0.0, "The bottom's width, as a share of the size.", "start", limits=(0, 1))
    top: Number = driven_field(1.0, "The top's width, as a share of the size.", "start", limits=(0, 1))
    segments: Whole = _segments(20)


class RingMesh(BaseMesh):
    """A flat ring. The sprite wraps round it, with its top at the outer edge."""

    kind: Literal["ring"] = "ring"
    hollow: Number = driven_field(0.6, "The hole's share of the ring's radius.", "start", limits=(0, 0.999))
    arc: Number = driven_field(
        360.0, "How far round the ring goes. Under 360° makes a slash.", "start", unit="°", limits=(1, 360)
    )
    segments: Whole = _segments(40)


class SphereMesh(BaseMesh):
    """A sphere. The sprite wraps round it, from pole to pole."""

    solid: ClassVar[bool] = True
    kind: Literal["sphere"] = "sphere"
    segments: Whole = _segments(16)


class ArcMesh(BaseMesh):
    """A curved strip, for slashes. The sprite lies along it. Its top leads at a rotation speed over 0."""

    also = "slash"
    kind: Literal["arc"] = "arc"
    arc: Number = driven_field(160.0, "How far round the strip goes.", "start", unit="°", limits=(1, 360))
    width: Number = _strip_width(0.4)
    taper: Number = _taper(1.0)
    tilt: Number = _tilt(0.0)
    segments: Whole = driven_field(
        32, "The number of faces along the strip.", "start", soft=(3, 48), limits=(3, 128)
    )


class CylinderMesh(BaseMesh):
    """An open tube or funnel of any profile. The sprite wraps round it, with its top at the top."""

    also = "tube, funnel"
    far_side_first: ClassVar[bool] = True
    kind: Literal["cylinder"] = "cylinder"
    profile: Curve = field(
        [[0, 1], [1, 1]], "The width as a share of the size, from the bottom (0) to the top (1)."
    )
    twist: Number = driven_field(
        0.0,
        "Turns the top against the bottom, so that the picture spirals.",
        "start",
        unit="°",
        soft=(-360, 360),
        limits=(-3600, 3600),
    )
    rows: Whole = driven_field(
        12, "The number of faces from the bottom to the top.", "start", soft=(1, 48), limits=(1, 128)
    )
    segments: Whole = _segments(32)


class HemisphereMesh(BaseMesh):
    """An open dome: the top of a sphere whose centre is the particle."""

    also = "dome"
    far_side_first: ClassVar[bool] = True
    kind: Literal["hemisphere"] = "hemisphere"
    angle: Number = driven_field(
        90.0, "How far down from the pole it reaches. 90° is half.", "start", unit="°", limits=(1, 170)
    )
    uvs: Literal["around", "above"] = field(
        "around",
        "Around wraps the sprite round it, with its top at the pole. Above drapes it over the dome, with no "
        "seam or pinch.",
        label="UVs",
    )
    segments: Whole = _segments(32)


class HelixMesh(BaseMesh):
    """A strip that winds upward. The sprite lies along it as on a ribbon, with its top at the top."""

    also = "spiral"
    far_side_first: ClassVar[bool] = True
    kind: Literal["helix"] = "helix"
    turns: Number = driven_field(
        2.0, "The turns, anticlockwise from above.", "start", soft=(-5, 5), limits=(-32, 32)
    )
    bottom: Number = driven_field(1.0, "The bottom's width, as a share of the size.", "start", limits=(0, 1))
    top: Number = driven_field(1.0, "The top's width, as a share of the size.", "start", limits=(0, 1))
    width: Number = _strip_width(0.25)
    taper: Number = _taper(1.0)
    tilt: Number = _tilt(90.0)
    segments: Whole = driven_field(
        32, "The number of faces in each turn.", "start", soft=(3, 48), limits=(3, 128)
    )


class DecalMesh(BaseMesh):
    """A decal: a box that projects the sprite down its y axis, onto the ground and props inside it."""

    also = "decal renderer, projector, scorch mark"
    kind: Literal["decal"] = "decal"
    scale_y: Value = field(
        0.5, "The box's depth, as a share of the size.", unit="×", soft=(0, 4), limits=(0, 1e4)
    )
    steepest: Number = driven_field(
        80.0,
        "The decal fades out on surfaces that are tilted this far from it, where it would smear.",
        "frame",
        unit="°",
        limits=(1, 89),
        label="Fade angle",
    )

    @property
    def facing_range(self) -> tuple[float, float]:
        """The cosines of the tilt at which it is gone, and of the tilt up to which it is whole."""
        steepest = math.radians(self.steepest)
        return math.cos(steepest), math.cos(0.75 * steepest)


class CubeMesh(BaseMesh):
    """A cube. Each face shows the whole sprite."""

    solid: ClassVar[bool] = True
    kind: Literal["cube"] = "cube"


class FileMesh(BaseMesh):
    """A glTF or OBJ model in its own colours. At a size of 1, it is as large as in its file."""

    label = "Model file"
    also = "gltf, glb, obj, static mesh"
    solid: ClassVar[bool] = True
    kind: Literal["file"] = "file"
    file: str = field("billow:shard.obj", "The model file.", role="file", kinds=("mesh",), most=4096)
    own_normals: bool = own_normals_field()
    own_textures: bool = field(True, "Draw the model's own textures, multiplied by the sprite.", rare=True)


Mesh = Annotated[
    CrossedMesh
    | ConeMesh
    | CylinderMesh
    | RingMesh
    | ArcMesh
    | HelixMesh
    | SphereMesh
    | HemisphereMesh
    | CubeMesh
    | DecalMesh
    | FileMesh,
    Field(discriminator="kind"),
]
