"""The base of every particle draw batch. It draws sprites from the records that project.frag writes."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from billow.files.images.sheets.sheet import Sheet
from billow.gpu.device import MOST_POLYGONS, Mixing
from billow.gpu.shader_source import Sources
from billow.gpu.texture import Surface, Target, Texture
from billow.model.particles.look import Look
from billow.model.particles.sprites import Sprite
from billow.particles import heat
from billow.particles.drawing.sprite_textures import SpriteTextures
from billow.particles.glsl.drawing import sprite_program
from billow.particles.glsl.material import PLAIN
from billow.particles.recolor import recolor_of
from billow.render.drawable import Drawable, FrameContext, Shading

RECORDS = ("centres", "colors", "settings", "extras", "animations", "x_axes", "y_axes")
NO_LIMIT = 1e30
# Flushing lets a software renderer fill pixels on its other threads while it sets up more sprites.
_POINTS_IN_A_BATCH = 1 << 13


@dataclass(frozen=True)
class Part:
    """Pieces that are drawn with one program. See shaders/particles/drawing/order.glsl."""

    corners: int
    """1 for points, 4 or 8 for polygons, and 3 for meshes."""
    listed: Texture | None
    """The pieces in drawing order. Without a list, all are drawn, oldest first."""
    starts: list[int]
    """The place in that order at which each slice starts, and then the end of the last."""
    largest_point: float = NO_LIMIT
    """Larger points are left out. See shaders/particles/drawing/point_size.glsl."""


class SpriteBatch(Drawable):
    _drawn: list[Part]
    """What `draw` draws. A subclass sets it, at the latest in `prepare`."""

    def __init__(
        self,
        context: FrameContext,
        name: str,
        look: Look,
        sprite: Sprite,
        records: Target,
        textures: SpriteTextures,
        sheet: Sheet | None = None,
    ) -> None:
        super().__init__(name, look.blend, int(look.layer))
        self.look, self._textures = look, textures
        self._context, self._sprite, self._records, self._sheet = context, sprite, records, sheet
        self._pixel_code = ""

    def draw(self, slices: range | None) -> None:
        first, end = (slices.start, slices.stop) if slices else (0, -1)
        for part in self._drawn:
            if pieces := range(part.starts[first], part.starts[end]):
                own = {
                    "u_list": part.listed or self._records.textures[0],
                    "u_is_listed": part.listed is not None,
                    "u_largest_point": part.largest_point,
                    "u_first": 0,
                }
                self._draw(pieces, part.corners, self._uniforms | own)

    @abstractmethod
    def _addressing(self) -> dict[str, Any]:
        """The uniforms with which a shader finds a particle's records."""

    def records(self, prefix: str = "u_") -> dict[str, Texture]:
        """The record textures, as uniforms."""
        return {prefix + name: each for name, each in zip(RECORDS, self._records.textures, strict=False)}

    def prepare(self, surface: Surface, shading: Shading) -> None:
        context, look, records = self._context, self.look, self._records
        lit = {"color": look.lit, "count": False, "maps": look.blend == "alpha"}[shading.purpose]
        six_way = lit and look.lit and not look.mesh
        textures, switches = self._textures.for_sprite(self._sprite, self._sheet, six_way)
        self._purpose, self._scale = shading.purpose, surface.height / context.view.height
        self._programs: dict[int, Sources] = {}
        multiplies = look.blend == "multiply" and shading.purpose == "color"
        # Additive sprites have no alpha, and a plain sum costs software less than laying them over.
        plain: Mixing = "sum" if look.blend == "additive" else "over"
        self._mixing: Mixing = ("screen" if shading.tinting else "absorb") if multiplies else plain
        self._switches = {
            **PLAIN,
            **shading.switches,
            **switches,
            "OUTPUTS": len(records.textures),
            "BILLBOARD": look.billboard,
            "RIBBON": look.ribbon is not None,
            "MESH": look.mesh is not None,
            "SMOOTH_OUTLINE": bool(look.mesh and look.mesh.smooth_outline),
            "DECAL": False,
            "SOLID": False,
            "TEXTURED": False,
            "MULTIPLIES": look.blend == "multiply",
            "BENDS": look.blend == "haze",
            "TILED": bool(look.ribbon and look.ribbon.tile),
            "ROUND": self._sprite.round,
            "LIT": lit,
            "LAMPS": lit and shading.switches["LAMPS"],
            "PROPS": lit and shading.switches["PROPS"],
            "HOT": look.heat is not None,
            "RECOLOR": recolor_of(look).value,
            "CLAMPED": look.clamp is not None,
            "SPLIT": False,
            "CRISP": context.crisp,
            "COUNTING": shading.purpose == "count",
        }
        self._uniforms: dict[str, Any] = {
            **shading.uniforms,
            **textures,
            **self._addressing(),
            "u_pixels": (surface.width, surface.height),
            "u_blocking": look.blend != "additive",
            "u_near_fade": 0 if context.view.orthographic else look.near_fade,
        }
        if isinstance(shading.later, SpriteBatch):
            self._uniforms |= shading.later.records("u_next_")
        if self._sprite.kind == "puff" and not lit and look.blend != "haze":
            self._uniforms["u_noise"] = self._textures.noise(heights_only=True)
        if look.recolor:
            self._uniforms["u_recolor"] = context.now.color(look.recolor)[0]
        if look.clamp:
            self._uniforms["u_opacity_gain"] = look.clamp.opacity_gain
        if look.heat:
            stops = heat.stops_of(look.heat, context.now)
            self._uniforms["u_heat_ramp"] = self._textures.ramp(heat.ramp, stops)
            self._uniforms["u_heat_scale"] = heat.edge_and_rise(look.heat)

    def _draw(self, pieces: range, corners: int, uniforms: dict[str, Any]) -> None:
        """Draws a range of one part's pieces on the selected surface."""
        device, sources = self._context.device, self._program(corners)
        batch = device.capabilities.batch(_POINTS_IN_A_BATCH) if corners == 1 else MOST_POLYGONS
        if corners == 1:
            device.use(sources, uniforms)
        for first in range(0, len(pieces), batch):
            some = pieces[first : first + batch]
            if corners == 1:
                device.blend(some, 1, self._mixing)
            else:
                device.use(sources, uniforms | {"u_first": some.start})
                device.polygons(len(some), corners, self._mixing)
            if len(pieces) > batch:
                device.flush()

    def _program(self, corners: int) -> Sources:
        if corners not in self._programs:
            self._programs[corners] = sprite_program(
                self._sprite.kind, self._purpose, self._pixel_code, CORNERS=corners, **self._switches
            )
        return self._programs[corners]
