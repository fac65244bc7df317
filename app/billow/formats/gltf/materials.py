"""The colours, glows and texture coordinates of a glTF's triangles."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.formats.gltf.container import Container
from billow.formats.gltf.header import Material, Source, item
from billow.formats.gltf.scene import Instance, fractions
from billow.formats.images import decode_image
from billow.formats.surface import Finish, Light, Use
from billow.model import limits
from billow.model.color_space import to_linear
from billow.model.curve import Floats
from billow.model.errors import EffectError

# Where a texture is read in each triangle, as the weights of its corners: the middles of its four quarters.
_SAMPLES = np.array([(4, 1, 1), (1, 4, 1), (1, 1, 4), (2, 2, 2)]) / 6
_LIGHT = to_linear(np.arange(256) / 255).astype(np.float32)
# A larger texture is kept with fewer rows and columns, since a model may have very many.
_KEPT_SIDE = 2048


def finish(file: Container, parts: list[Instance], use: Use) -> Finish:
    painter = _Painter(file)
    colors = np.vstack([np.empty((0, 3, 3)), *(painter.colors(each, use) for each in parts)], dtype="f")
    emitted = np.vstack([np.empty((0, 3)), *map(painter.emitted, parts)], dtype="f")
    uvs = np.vstack([np.empty((0, 3, 2)), *map(painter.uvs, parts)]) if use.textured else None
    return Finish(colors, emitted, np.zeros(len(colors), bool), uvs)


class _Painter:
    def __init__(self, file: Container) -> None:
        self._file, self._header = file, file.header
        self._pictures: dict[object, NDArray[np.uint8] | None] = {}

    def colors(self, part: Instance, use: Use) -> Light:
        own, colors = (
            self._at_corners(part, "COLOR_0", "VEC3", "VEC4"),
            np.ones((len(part.corners), 3, 3), "f"),
        )
        if own is not None:
            colors *= own[..., :3]
        if material := self._material(part):
            colors *= np.clip(material.color[:3], 0, 1) * self._averaged(material.texture, part)[:, None]
        elif own is None:
            colors[:] = use.plain
        return colors

    def emitted(self, part: Instance) -> Light:
        material = self._material(part)
        if not material or not any(material.emissive_factor):
            return np.zeros((len(part.corners), 3), np.float32)
        light = np.clip(material.emissive_factor, 0, limits.NUMBER)
        return np.asarray(self._averaged(material.emissive_texture, part) * light, np.float32)

    def uvs(self, part: Instance) -> Floats:
        if (own := self._at_corners(part, "TEXCOORD_0", "VEC2")) is None:
            return np.full((len(part.corners), 3, 2), np.nan)
        # glTF's v points down.
        return np.asarray(own * (1, -1) + (0, 1))

    def _material(self, part: Instance) -> Material | None:
        index = part.primitive.material
        return None if index is None else item(self._header.materials, index, "material")

    def _at_corners(self, part: Instance, name: str, *types: str) -> NDArray[Any] | None:
        if name not in part.primitive.attributes:
            return None
        rows = self._file.numbers(part.primitive.attributes[name], *types)
        return fractions(rows[part.corners]) if part.corners.max(initial=0) < len(rows) else None

    def _averaged(self, texture: int | None, part: Instance) -> Light:
        """For each triangle. Corners would not serve, as they lie on the seams between a texture's parts."""
        source = None if texture is None else item(self._header.textures, texture, "texture").source
        pixels = None if source is None else self._picture(item(self._header.images, source, "image"))
        if pixels is None or (places := self._at_corners(part, "TEXCOORD_0", "VEC2")) is None:
            return np.ones((len(part.corners), 3), np.float32)
        height, width = pixels.shape[:2]
        places, total = np.nan_to_num(places, posinf=0, neginf=0), np.zeros((len(places), 3), np.float32)
        for weights in _SAMPLES:
            across, down = (weights @ places).T
            rows, columns = (down % 1 * height).astype(int), (across % 1 * width).astype(int)
            total += _LIGHT[pixels[rows % height, columns % width]] / len(_SAMPLES)
        return total

    def _picture(self, image: Source) -> NDArray[np.uint8] | None:
        """None if it cannot be read, since a model is still of use without it."""
        if (key := (image.uri, image.buffer_view)) not in self._pictures:
            try:
                pixels = decode_image(BytesIO(self._file.picture(image)))
                step = -(-max(pixels.shape[:2]) // _KEPT_SIDE)
                self._pictures[key] = pixels[::step, ::step, :3].copy()
            except EffectError:
                self._pictures[key] = None
        return self._pictures[key]
