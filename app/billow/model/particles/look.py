"""An emitter's Look and Visibility sections: how its particles are drawn, and which of them are shown."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from billow.model import limits, smokescreen
from billow.model.layer import Blend
from billow.model.modules import Module, muted_fields_field, still_set
from billow.model.node import Node, Number, Vec3, Whole, field
from billow.model.particles.meshes import Mesh
from billow.model.particles.ribbon import Ribbon
from billow.model.values.driven_number import driven_field
from billow.model.values.recolor import keeps_color_field, recolor_field
from billow.model.values.value import Color, Gradient, Value


class Proportions(Module):
    """Gives particles a separate width and height, and a pivot."""

    width: Value = field(1.0, "Scales a particle's width.", soft=(0, 4), limits=(0, 1e4))
    height: Value = field(1.0, "Scales a particle's height.", soft=(0, 4), limits=(0, 1e4))
    pivot_x: Value = field(
        0.0,
        "Where a particle scales and rotates from: -1 is its left edge, and 1 its right.",
        soft=(-1, 1),
        limits=(-100, 100),
        rare=True,
    )
    pivot_y: Value = field(
        0.0,
        "Where a particle scales and rotates from: -1 is its base, and 1 its top.",
        soft=(-1, 1),
        limits=(-100, 100),
    )


class Growth(Module):
    """Makes particles grow as they age, on top of their size."""

    exponential: Value = field(
        0.0,
        "Growth that speeds up. At 1, the size doubles each second.",
        unit="/s",
        soft=(-1, 3),
        limits=(-100, 100),
    )
    linear: Value = field(0.5, "The width added each second.", unit="m/s", soft=(-2, 5), limits=(-1e5, 1e5))
    logarithmic: Value = field(
        0.0,
        "Growth that starts fast and slows down. It adds this × ln(1 + onset × age) to the size.",
        unit="m",
        soft=(0, 3),
        limits=(-1e5, 1e5),
    )
    onset: Value = field(
        10.0,
        "Higher values bring the logarithmic growth earlier in life.",
        unit="/s",
        soft=(0, 50),
        limits=(-1e4, 1e4),
        rare=True,
    )
    limit: Value = field(
        50.0,
        "The largest width that a particle grows to.",
        unit="m",
        soft=(0, 20),
        limits=(0, 1e5),
        label="Max size",
    )
    law: Literal["exact", "stepwise"] = smokescreen.GROWTH_LAW
    scale: Value | None = smokescreen.GROWTH_SCALE


class Heat(Module):
    """Makes particles glow by temperature. Blended particles add the glow, and additive ones tint it."""

    temperature: Value = field(
        1800.0,
        "How hot a particle is. Glow starts at 700 K, wood burns at about 1,500 K, and 3,000 K is white.",
        unit="K",
        soft=(500, 3000),
        limits=(0, 10_000),
    )
    contrast: Number = driven_field(
        0.5, "How much cooler a particle's edges are than its core.", "frame", limits=(0, 1)
    )
    intensity: Value = field(
        1.0, "The brightness of the glow.", soft=(0, 4), limits=(0, 1e4), also="emissive"
    )
    ramp: Gradient | None = field(
        None, "Your own glow colours from 700 K to 3,000 K, instead of a flame's.", label="Color ramp"
    )


class Look(Node):
    """How particles are drawn."""

    size: Value = field(
        1.0,
        "A particle's full width.",
        unit="m",
        soft=(0, 5),
        limits=(0, 1e5),
        also="start size, sprite size, scale, size over lifetime",
    )
    growth: Growth | None = field(
        None, "Makes particles grow as they age, on top of their size.", also="expand"
    )
    proportions: Proportions | None = field(
        None,
        "A separate width and height, and a pivot.",
        also="non-uniform size, 3d start size, aspect, pivot offset",
    )
    opacity: Value = field(
        1.0, "How opaque a particle is. 0 is invisible.", limits=(0, 1), also="alpha, transparency, fade"
    )
    color: Color = field(
        (1.0, 1.0, 1.0),
        "The base colour. The gradients and brightness multiply it.",
        also="start color, albedo, tint",
    )
    color_over_life: Gradient | None = field(
        None,
        "Tints each particle from its birth to its death.",
        also="color over lifetime, color ramp, color curve, scale color, gradient",
    )
    random_color: Gradient | None = field(
        None, "Each particle picks one tint from this gradient.", also="color initial ramp, color variation"
    )
    hue: Value | None = field(
        None,
        "Shifts the hue around the colour wheel. A range gives each particle its own shift.",
        unit="°",
        soft=(-180, 180),
        limits=(-1e4, 1e4),
        label="Hue shift",
        also="hue variation",
    )
    hue_scope: Literal["all", "color"] = field(
        "all",
        "All shifts every colour. Color shifts only the particle's own, and leaves heat, materials, "
        "textures and models alone.",
        rare=True,
        label="Hue shift affects",
    )
    recolor: Color | None = recolor_field("the whole layer")
    keeps_color: bool = keeps_color_field()
    brightness: Value = field(
        1.0,
        "Multiplies the colour. Above 1, particles glow and bloom.",
        soft=(0, 4),
        limits=(0, 1e4),
        also="emissive, emission energy, hdr intensity, glow",
    )
    grade: smokescreen.Grade | None = smokescreen.GRADE
    clamp: smokescreen.Clamp | None = smokescreen.CLAMP
    screen_limit: smokescreen.ScreenLimit | None = smokescreen.SCREEN_LIMIT
    heat: Heat | None = field(
        None,
        "Makes particles glow as fire does, by their temperature.",
        also="blackbody, temperature, emissive",
    )
    angle: Value = field(
        0.0,
        "The starting rotation, anticlockwise.",
        unit="°",
        soft=(-180, 180),
        limits=(-1e5, 1e5),
        scope="birth",
        label="Rotation",
        also="start rotation, sprite rotation, initial angle",
    )
    spin: Value = field(
        0.0,
        "How fast a particle rotates.",
        unit="°/s",
        soft=(-180, 180),
        limits=(-1e5, 1e5),
        label="Rotation speed",
        also="angular velocity, rotation over lifetime, rotation rate",
    )
    flip_x: Value = field(
        0.0, "The chance that a particle is flipped left to right.", limits=(0, 1), scope="birth", rare=True
    )
    flip_y: Value = field(
        0.0, "The chance that a particle is flipped top to bottom.", limits=(0, 1), scope="birth", rare=True
    )
    facing: Literal["camera", "upright", "flat", "velocity"] = field(
        "camera",
        "Whether particles face the camera, stand upright, lie flat, or point along their velocity.",
        also="billboard, alignment, render mode, orientation",
    )
    stretch: Value = field(
        0.0,
        "Stretches particles that face their velocity. Each grows by the distance that it travels in this "
        "time.",
        unit="s",
        soft=(0, 0.2),
        limits=(0, 100),
        also="stretched billboard, speed scale, motion blur, streak",
    )
    ribbon: Ribbon | None = field(
        None,
        "Draws trails behind the particles, or one band through them all.",
        also="trails, ribbon renderer, track, strip",
    )
    mesh: Mesh | None = field(
        None,
        "Draws each particle as a model, with the sprite on its faces.",
        also="mesh renderer, model, draw pass",
    )
    blend: Blend = field(
        "alpha",
        "The blend mode. Alpha hides what is behind, additive adds light to it, multiply tints it, and haze "
        "distorts it.",
        label="Blend mode",
        also="translucent, refraction, heat distortion",
    )
    order: Literal["depth", "age", "height"] = field(
        "depth",
        "Which particles alpha blending draws on top: the nearest, newest or lowest.",
        rare=True,
        label="Sort order",
        also="sort mode, draw order",
    )
    layer: Whole = driven_field(
        0,
        "The sort layer. Higher layers draw over lower ones, and emitters in one layer sort by depth.",
        "frame",
        soft=(-5, 5),
        limits=(-1000, 1000),
        rare=True,
        label="Sort layer",
        also="sorting order, order in layer, render priority, sorting fudge",
    )
    lit: bool = field(
        False,
        "Whether the sun, the sky and lamps light the particles.",
        also="shaded, unlit, unshaded, lighting",
    )
    shadow: Number = driven_field(
        1.0,
        "How strongly lit, alpha-blended particles shadow each other and the stage.",
        "frame",
        soft=(0, 3),
        limits=(0, 100),
        also="cast shadows, self shadow",
    )
    casts_light: Number = driven_field(
        0.0,
        "How much the particles' glow lights smoke and the stage. 1 matches their brightness.",
        "frame",
        soft=(0, 10),
        limits=(0, 1e4),
        label="Cast light",
        also="light renderer, lights, point light",
    )
    depth_fade: Value = field(
        0.0,
        "Particles fade out over this distance from the ground and props, which hides the hard line where "
        "they meet. 0 is off. Files store 1 ÷ the distance, so a curve or an input that doubles the "
        "value halves the distance.",
        unit="/m",
        soft=(0, 4),
        limits=(0, 1e4),
        reciprocal=True,
        label="Soft particles",
        also="proximity fade",
    )
    near_fade: Number = driven_field(
        0.5,
        "Particles fade when nearer the camera than this, and are gone at half this distance.",
        "frame",
        unit="m",
        soft=(0, 5),
        limits=(0, 1e5),
        rare=True,
        label="Camera fade",
        also="distance fade",
    )
    depth_offset: Value = field(
        0.0,
        "Particles sort, and intersect the stage, as if they were this much nearer the camera.",
        unit="m",
        soft=(-2, 2),
        limits=(-1e5, 1e5),
        rare=True,
        also="camera offset, depth bias",
    )
    muted_fields: Annotated[tuple[Literal["hue", "recolor"], ...], AfterValidator(still_set)] = (
        muted_fields_field()
    )

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.ribbon and self.mesh and not (self.ribbon.muted or self.mesh.muted):
            raise ValueError("expected a ribbon or a mesh, not both")
        return self

    @property
    def billboard(self) -> bool:
        """Whether each particle is a square that faces the camera, which is the fastest to draw."""
        return self.facing == "camera" and self.proportions is None and not (self.ribbon or self.mesh)

    @property
    def shades(self) -> bool:
        return self.lit and self.blend == "alpha" and self.shadow > 0


class Lod(Module):
    """Level of detail. The share shown is 1.5 − camera distance ÷ `distance`, from `least` up to 1."""

    distance: Number = driven_field(
        40.0,
        "At this distance from the camera, half of the particles show. All show at half of it.",
        "frame",
        unit="m",
        soft=(5, 200),
        limits=(0.001, 1e6),
    )
    least: Number = driven_field(
        0.1,
        "The share of particles that still shows when the camera is far away.",
        "frame",
        limits=(0, 1),
        label="Minimum share",
    )


class Visibility(Node):
    """Which particles are shown, and where. None of this changes the simulation."""

    cap: Whole = driven_field(
        0,
        "The most particles shown at once. 0 is no limit.",
        "frame",
        soft=(0, 2000),
        limits=(0, limits.PARTICLES),
        label="Max particles",
    )
    cull_distance: Number = driven_field(
        0.0,
        "Nothing is drawn beyond this distance from the camera. 0 is no limit.",
        "frame",
        unit="m",
        soft=(0, 200),
        limits=(0, 1e6),
        also="draw distance, visibility range",
    )
    lod: Lod | None = field(
        None, "Level of detail: shows fewer particles from far away.", label="Level of detail"
    )
    follow_camera: Vec3 = field(
        (0.0, 0.0, 0.0),
        "For weather: keeps particles in a box of this size around the camera. A size of 0 turns that off "
        "along its axis.",
        unit="m",
        soft=(0, 50),
        limits=(0, 1e4),
        also="wrap, weather box",
    )
