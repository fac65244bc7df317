"""The settings for baking an effect to a flipbook."""

from typing import Any, Literal, Self

from pydantic import model_validator

from billow.model import limits
from billow.model.bake_maps import STANDARD_MAPS, Channels, ColorSpace, Engine, PackedMap, Pass
from billow.model.node import Name, Node, Number, Whole, field
from billow.model.values.curve import Curve

Alpha = Literal["premultiplied", "straight"]
Blending = Literal["linear", "srgb"]


class Crop(Node):
    """The area to bake, measured from the effect's origin in the bake's view."""

    x: Number = field(
        0.0, "How far its centre is to the right.", unit="m", soft=(-10, 10), limits=(-1e5, 1e5)
    )
    y: Number = field(
        2.0, "How far its centre is above the origin.", unit="m", soft=(-10, 10), limits=(-1e5, 1e5)
    )
    height: Number = field(
        4.0, "Its height. The width follows the cell's shape.", unit="m", soft=(0.5, 20), limits=(1e-3, 1e5)
    )
    edge_fade: Number = field(
        0.1, "The share of its shorter side over which each edge fades.", limits=(0, 0.5)
    )


class Pivot(Node):
    """The point that an engine places the sheet by, measured from the effect's origin in the bake's view."""

    x: Number = field(0.0, "How far it is to the right.", unit="m", soft=(-10, 10), limits=(-1e5, 1e5))
    y: Number = field(0.0, "How far it is above the origin.", unit="m", soft=(-10, 10), limits=(-1e5, 1e5))


class BakedLayer(Node):
    """A layer that shows in the bake. Its name alone may stand for it."""

    layer: Name = field(..., "The layer's name.", role="emitter")

    @classmethod
    def expand(cls, data: Any) -> Any:
        return data if isinstance(data, dict | BakedLayer) else {"layer": data}


class Bake(Node):
    """The flipbook that the effect bakes to."""

    from_canvas: bool = field(
        True, "In pixel mode, take the cell size, padding, crop and rate from the canvas."
    )
    columns: Whole = field(8, "Cells across the sheet.", soft=(1, 16), limits=(1, 256))
    rows: Whole = field(8, "Cells down the sheet.", soft=(1, 16), limits=(1, 256))
    cell_width: Whole = field(
        256,
        "A cell's width, with padding.",
        unit="px",
        soft=(16, 1024),
        limits=(1, limits.PICTURE_SIDE),
        also="resolution, texture size",
    )
    cell_height: Whole = field(
        256,
        "A cell's height, with padding.",
        unit="px",
        soft=(16, 1024),
        limits=(1, limits.PICTURE_SIDE),
        also="resolution, texture size",
    )
    padding: Whole = field(
        2, "The empty border inside each cell.", unit="px", soft=(0, 16), limits=(0, 1024), rare=True
    )
    supersampling: Whole = field(2, "Samples along each side of a pixel.", limits=(1, 8), rare=True)
    detail: Number = field(
        2.0,
        "Multiplies each fluid's detail in bakes, and at final quality. It keeps the large motion.",
        unit="×",
        soft=(1, 4),
        limits=(1, 16),
    )
    frames: Whole = field(
        0, "How many cells are used. 0 is all.", soft=(0, 64), limits=(0, limits.SHEET_FRAMES), rare=True
    )
    rate: Number | None = field(
        None,
        "Frames per second. If unset, the frames spread from start to end, or it is 30 with no end.",
        unit="/s",
        soft=(5, 60),
        limits=(0.01, 1e4),
        label="Frame rate",
        also="fps",
    )
    start: Number | None = field(
        None,
        "The first frame's time. If unset, a one-shot's beginning, or a time when the effect shows.",
        unit="s",
        soft=(0, 10),
        limits=(0, limits.TIME),
    )
    end: Number | None = field(
        None,
        "When the last frame ends. If unset, it follows from the rate, or from when a one-shot dies out.",
        unit="s",
        soft=(0, 10),
        limits=(0, limits.TIME),
    )
    loop: bool = field(False, "Make the effect repeat exactly, so that the first frame follows the last.")
    pace: Curve | None = field(
        None,
        "Spends more frames where the curve is higher, from the first frame to the last. If unset, they "
        "are evenly spaced.",
    )
    layers: tuple[BakedLayer, ...] = field(
        (),
        "The layers to show. Those that feed them still run, hidden. If empty, all show.",
        most=limits.EMITTERS + 2 * limits.FLUIDS,
    )
    azimuth: Number = field(
        0.0, "The side to view from: 0 is +z, 90 is +x.", unit="°", soft=(-180, 180), limits=(-360, 360)
    )
    elevation: Number | None = field(
        None,
        "The view's height: 90 looks straight down. If unset, 0, or higher if layers lie flat.",
        unit="°",
        limits=(-90, 90),
    )
    crop: Crop | None = field(None, "The area to bake. If unset, it is fitted to the effect.")
    strays: Number = field(
        0.02,
        "How much of the effect, such as stray sparks, automatic cropping and timing may cut off. 0 keeps "
        "everything.",
        soft=(0, 0.1),
        limits=(0, 0.5),
    )
    follow_growth: bool = field(
        False, "Fit each cell to its own moment. The atlas then gives each frame's place and size."
    )
    pivot: Pivot = field(Pivot(), "The point that an engine places the sheet by.")
    alpha: Alpha = field(
        "premultiplied", "How alpha is stored. Premultiplied suits both smoke and additive fire."
    )
    blending: Blending = field(
        "linear", "How the engine blends: linear in most 3D ones, and sRGB in most 2D ones."
    )
    exposure: Number = field(
        0.0, "Each stop doubles the light.", unit="stops", soft=(-3, 3), limits=(-16, 16)
    )
    tone_mapping: bool = field(False, "Highlights roll off toward white, rather than clip.")
    bloom: Number = field(0.0, "Glow around anything brighter than white.", soft=(0, 1), limits=(0, 10))
    stage: bool = field(
        False, "Bake the stage too, with its own fog, bloom and tone mapping. Cells are opaque."
    )
    six_way: bool = field(False, "Also write two maps of the effect lit from six sides.")
    motion: bool = field(False, "Also write a map of motion vectors.")
    normal: bool = field(False, "Also write a normal map.")
    depth: bool = field(False, "Also write a map of how far away each pixel is.")
    temperature: bool = field(False, "Also write a map of how hot each pixel is.")
    emission: bool = field(False, "Also write a map of the light that the effect gives off, in colour.")
    packed: tuple[PackedMap, ...] = field(
        (), "Maps of your own, with any pass in each channel.", most=limits.PACKED_MAPS
    )
    flip_green: bool = field(False, "Green points down, not up, in motion vectors and normals.", rare=True)
    light_encoding: ColorSpace = field(
        "srgb", "How 8-bit maps store light. sRGB keeps far more detail in shadows.", rare=True
    )
    engine: Engine | None = field(
        None, "Sets alpha, blending, green and colour space for an engine, and writes its import settings."
    )

    @property
    def maps(self) -> dict[str, Channels]:
        """The passes in each map that is written, by the map's name."""
        wanted = {
            name: getattr(self, "six_way" if name.startswith("six-way") else name) for name in STANDARD_MAPS
        }
        # Unity multiplies six-way emission by the opacity, so thin fire needs a map of its own there.
        wanted["emission"] |= self.six_way and self.engine == "unity"
        standard = {name: channels for name, channels in STANDARD_MAPS.items() if wanted[name]}
        return standard | {each.name: each.channels for each in self.packed}

    @property
    def passes(self) -> set[Pass]:
        return {name for channels in self.maps.values() for name in channels}

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.cell_width, self.rows * self.cell_height

    @property
    def layer_names(self) -> frozenset[str]:
        return frozenset(each.layer for each in self.layers)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        cells, side = self.columns * self.rows, limits.PICTURE_SIDE
        if max(self.size) > side:
            raise ValueError(
                "the sheet would be {:,} × {:,}; expected at most {} pixels a side".format(*self.size, side)
            )
        if cells > limits.SHEET_FRAMES:
            raise ValueError(f"the grid has {cells:,} cells; expected at most {limits.SHEET_FRAMES}")
        if max(self.cell_width, self.cell_height) * self.supersampling > limits.SAMPLED_CELL_SIDE:
            raise ValueError(
                f"expected a cell's side times the supersampling to be at most {limits.SAMPLED_CELL_SIDE}"
            )
        if 2 * self.padding >= min(self.cell_width, self.cell_height):
            raise ValueError(f"a padding of {self.padding} leaves nothing of the cell")
        taken = set(STANDARD_MAPS)
        for each in self.packed:
            if each.name.casefold() in taken:
                raise ValueError(f"there is already a map named {each.name!r}; choose another name")
            taken.add(each.name.casefold())
        if self.frames > cells:
            raise ValueError(f"{self.frames} frames do not fit in {self.columns} × {self.rows} cells")
        if self.end is not None and self.end <= (self.start or 0):
            raise ValueError("expected the end after the start")
        if self.pace and self.pace.span()[1] <= 0:
            raise ValueError("expected the pace to be above 0 somewhere from 0 to 1")
        return self
