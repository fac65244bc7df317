"""The settings of pixel mode, which draws an effect as pixel art in the viewport and in bakes."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from billow.model import limits
from billow.model.errors import shorten
from billow.model.node import Node, Number, Vec3, Whole, color_field, field

HEX_COLOR = re.compile(r"#?([0-9a-fA-F]{6})")


def _from_hex(color: object) -> object:
    if not isinstance(color, str):
        return color
    if not (match := HEX_COLOR.fullmatch(color)):
        raise ValueError(f'expected a colour such as "#ffa040" or [1, 0.6, 0.25], got {shorten(color)}')
    return [level / 255 for level in bytes.fromhex(match[1])]


HexOrVec3 = Annotated[Vec3, BeforeValidator(_from_hex)]


def _side(description: str) -> Any:
    return field(64, description, unit="px", soft=(8, 256), limits=(1, limits.CANVAS_SIDE))


class FilePalette(Node):
    """A palette read from a file."""

    kind: Literal["file"] = "file"
    file: str = field(
        "billow:palette-meadow.hex",
        "A .gpl, .hex, .pal, .ase or .txt file, or a picture of the colours.",
        role="file",
        kinds=("palette",),
        most=4096,
    )


class ListedPalette(Node):
    """Colours kept in the effect. In a file, each may also be written as `"#ffa040"`."""

    kind: Literal["listed"] = "listed"
    colors: tuple[HexOrVec3, ...] = field(
        ((0.0, 0.0, 0.0), (1.0, 1.0, 1.0)),
        "The palette's colours. Each is rounded to 8 bits.",
        role="color",
        limits=(0, 1),
        most=limits.PALETTE_COLORS,
    )

    @field_validator("colors")
    @classmethod
    def _not_empty(cls, colors: tuple[Vec3, ...]) -> tuple[Vec3, ...]:
        if not colors:
            raise ValueError("expected at least one colour")
        return colors


Palette = Annotated[FilePalette | ListedPalette, Field(discriminator="kind")]


class Outline(Node):
    """A line, one pixel wide, around all that shows."""

    color: HexOrVec3 = color_field(
        (0.0, 0.0, 0.0), "The line's colour. With a palette, the nearest one is used."
    )
    neighbours: Literal["sides", "sides and corners"] = field(
        "sides", "Outline the 4 pixels beside each pixel, for a thin line, or all 8 around it."
    )


class PixelArt(Node):
    """Draws the effect on a small canvas, which is shown at a whole-number zoom and baked as it is."""

    width: Whole = _side("The canvas's width.")
    height: Whole = _side("The canvas's height.")
    x: Number = field(
        0.0, "The canvas's centre, right of the origin.", unit="m", soft=(-4, 4), limits=(-1e5, 1e5)
    )
    y: Number = field(
        1.75, "The canvas's centre, above the origin.", unit="m", soft=(-4, 4), limits=(-1e5, 1e5)
    )
    pixels_per_metre: Number | None = field(
        None,
        "The canvas's scale. If unset, the 2D effect's scale, or 16.",
        soft=(1, 128),
        limits=(0.001, 1e5),
    )
    zoom: Whole = field(
        0,
        "How large the canvas is shown. 0 is the largest that fits.",
        unit="×",
        soft=(0, 16),
        limits=(0, limits.ZOOM),
    )
    rate: Number = field(
        12.0,
        "Frames per second, each held until the next. 0 is smooth.",
        label="Frame rate",
        unit="/s",
        soft=(0, 30),
        limits=(0, 1000),
    )
    snap: bool = field(
        True, "Snap each particle's centre and size to whole pixels, so that it keeps its shape."
    )
    hard_alpha: bool = field(True, "Make each pixel either opaque or empty.")
    threshold: Number = field(0.5, "With hard alpha, the least opacity that shows.", limits=(0, 1))
    palette: Palette | None = field(None, "The only colours that may show.")
    color_dither: Number = field(
        0.0, "How much dithering mixes two palette colours to show one between them.", limits=(0, 1)
    )
    alpha_dither: Number = field(0.0, "How much partial opacity is dithered into holes.", limits=(0, 1))
    pattern: Literal["2x2", "4x4", "8x8"] = field("4x4", "The dither pattern. Larger has more shades.")
    outline: Outline | None = field(None, "A line around all that shows.")
