"""Writes an effect's module, and gathers the files that it reads. runtime/data.js describes its data."""

import hashlib
import json
import zlib
from dataclasses import asdict
from math import pi, radians, sqrt

from billow.engines.compiled.draw_program import is_projected, reads_depth, writes_depth
from billow.engines.compiled.effect import CompiledEffect, CompiledEmitter
from billow.engines.compiled.prepared import PreparedEmitter
from billow.engines.compiled.textures import Sampling, Texture, sheet_texture
from billow.engines.three import shaders
from billow.engines.three.meshes import mesh_of
from billow.engines.three.text import template
from billow.files import assets
from billow.model.stage.lights import Lamp, SpotLamp
from billow.model.values.bounds import span_of
from billow.model.values.color_space import to_linear

Data = dict[str, object]


class Module:
    def __init__(self, compiled: CompiledEffect) -> None:
        self.files: dict[str, bytes] = {}
        """The contents of each file, by its name."""
        self._glsl: dict[str, int] = {}
        effect = compiled.effect
        self._ranks = sorted({each.prepared.draw_rank for each in compiled.emitters})
        by_node = {each.prepared.node: each for each in compiled.emitters}
        self._data = {
            "name": effect.name,
            "layers": list(effect.layers),
            "tables": asdict(compiled.tables),
            "inputKinds": [each.kind for each in effect.inputs],
            "emitters": [
                self._emitter(own := by_node[each.node], compiled.emitters.index(own) / len(by_node))
                for each in compiled.tables.emitters
            ],
            "lamps": [_lamp(each) for each in effect.stage.lamps if each.follow],
            "blendsLevels": effect.stage.blend_space == "srgb",
            "glsl": list(self._glsl),
        }

    def text(self, runtime: str, folder: str) -> str:
        """The names of the runtime's file and of the files' folder must need no escaping in a URL."""
        fields = [
            f"\t{name}: {json.dumps(value, separators=(',', ':'))}," for name, value in self._data.items()
        ]
        # Bundlers find the files by exactly this form.
        files = [f'\t\tnew URL("./{folder}/{name}", import.meta.url),' for name in self.files]
        return template("module.js", runtime=runtime, fields="\n".join(fields), files="\n".join(files))

    def _emitter(self, emitter: CompiledEmitter, place: float) -> Data:
        """`place` is below 1, and orders the emitters of one rank."""
        own, mesh = emitter.prepared, mesh_of(emitter.prepared)
        vertex, fragment = shaders.draw_shaders(emitter, mesh)
        samplers = emitter.step.samplers | emitter.draw.samplers
        textures = {
            name: self._texture(each, samplers[name])
            for name, each in emitter.textures().items()
            if name in samplers
        }
        if mesh.pages:
            textures["u_vertices"] = self._texture(mesh.texture(), Sampling("nearest"))
        return {
            "name": own.emitter.name,
            "step": self._pieces(shaders.step_shader(emitter)),
            "vertex": self._pieces(vertex),
            "fragment": self._pieces(fragment),
            "statePages": shaders.state_pages(emitter),
            "mesh": {"vertices": mesh.vertex_count, "file": self._file(mesh.indices.astype("<u4").tobytes())},
            "widestPoint": _widest_point(own),
            "textures": textures,
            "uniforms": {name: list(map(float, each)) for name, each in emitter.uniforms.items()},
            "blend": own.emitter.look.blend,
            # What writes depth comes first, so that it hides only the particles behind it.
            "rank": place - 1 if writes_depth(own) else self._ranks.index(own.draw_rank) + place,
            "sorts": shaders.is_sorted(emitter),
            "hides": writes_depth(own),
            "culls": mesh.culls,
            "projects": is_projected(own),
            "readsDepth": reads_depth(own),
            "picture": self._picture(emitter),
        }

    def _picture(self, emitter: CompiledEmitter) -> Data | None:
        if not (mask := emitter.prepared.shown_mask):
            return None
        sheet = assets.sheet_to_show(mask)
        half = 0.5 * sheet.frames.shape[1] / sheet.frames.shape[2]
        rank = self._ranks.index(emitter.prepared.draw_rank)
        return {
            "texture": self._texture(sheet_texture(sheet), Sampling("linear_mipmap")),
            "up": [0, half, 0] if mask.plane == "upright" else [0, 0, -half],
            "rank": rank + (mask.picture == "above") - 1e-6,
        }

    def _pieces(self, shader: list[str]) -> list[int]:
        return [self._glsl.setdefault(piece, len(self._glsl)) for piece in shader]

    def _texture(self, texture: Texture, sampling: Sampling) -> Data:
        is_flat = sampling.filter == "linear_mipmap" and not texture.mipmaps
        return {
            "file": self._file(texture.texels.tobytes()),
            "size": texture.texels.shape[-2::-1],
            "exact": texture.exact,
            "filter": "linear" if is_flat else sampling.filter,
            "repeats": sampling.repeats,
        }

    def _file(self, contents: bytes) -> int:
        # It is named by its contents, so that emitters share it, and no cache serves an old one.
        name = f"{hashlib.sha256(contents).hexdigest()[:10]}.bin"
        if name not in self.files:
            self.files[name] = zlib.compress(contents)
        return list(self.files).index(name)


def _widest_point(own: PreparedEmitter) -> float:
    """The most metres that a point must span to stand for a sprite, or 0 if none can."""
    emitter, look = own.emitter, own.emitter.look
    is_plain = look.billboard and not (own.model or own.ribbon or look.proportions)
    may_grow = emitter.code or emitter.material or look.growth or own.alive > own.limits.slots
    return 0 if may_grow or not is_plain else sqrt(2) * span_of(look, "size", own.slider_spans)[1]


def _lamp(lamp: Lamp) -> Data:
    cone = [min(radians(lamp.angle), pi / 2), lamp.soft_edge] if isinstance(lamp, SpotLamp) else None
    return {"color": to_linear(lamp.color).tolist(), "cone": cone}
