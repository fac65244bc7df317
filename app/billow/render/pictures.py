"""The textures that sprites read."""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from billow import paths
from billow.formats.images import read_image
from billow.gl.texture import Texture
from billow.model.color_space import to_linear
from billow.model.errors import EffectError
from billow.model.sprites import PuffSprite, Sprite, TextureSprite

_ROWS_AT_ONCE = 256
_LINEAR = to_linear(np.arange(256) / 255).astype(np.float32)
_PLACEHOLDER = np.array([[(255, 0, 255, 255), (40, 40, 40, 255)]], np.uint8)[0, np.indices((4, 4)).sum(0) % 2]


@cache
def _noise() -> NDArray[np.float32]:
    with Image.open(paths.RESOURCES / "noise.png") as image:
        return np.asarray(image, np.float32) / np.float32(65535)


class Pictures:
    def __init__(self) -> None:
        self.problems: dict[str, str] = {}
        """Why each file that is drawn as a placeholder could not be read."""
        self._noise: Texture | None = None
        self._files: dict[str, Texture] = {}

    def uniforms(self, sprite: Sprite) -> dict[str, Any]:
        if isinstance(sprite, TextureSprite):
            picture = self.picture(sprite.file)
            side = max(picture.width, picture.height)
            return {"u_picture": picture, "u_fit": (side / picture.width, side / picture.height)}
        if isinstance(sprite, PuffSprite) and self._noise is None:
            self._noise = Texture(len(_noise()), len(_noise()), "scalar", smooth=True, repeat=True)
            self._noise.write(_noise())
        return {"u_noise": self._noise}

    def picture(self, file: str) -> Texture:
        if file not in self._files:
            try:
                pixels = read_image(file)
            except EffectError as error:
                self.problems[file] = str(error)
                pixels = _PLACEHOLDER.repeat(16, 0).repeat(16, 1)
            texture = self._files[file] = Texture(pixels.shape[1], pixels.shape[0], "short", smooth=True)
            for row in range(0, len(pixels), _ROWS_AT_ONCE):
                texture.write(_premultiplied(pixels[row : row + _ROWS_AT_ONCE]), row)
            texture.make_mipmaps()
        return self._files[file]

    def keep_only(self, files: Collection[str]) -> None:
        for file in self._files.keys() - files:
            self._files.pop(file).close()
            self.problems.pop(file, None)

    def close(self) -> None:
        self.keep_only(())
        if self._noise:
            self._noise.close()
        self._noise = None


def _premultiplied(pixels: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """In linear light, so that filtering neither darkens edges nor shows what transparent pixels hide."""
    light = _LINEAR[pixels]
    light[..., 3] = 1.0
    light *= pixels[..., 3:] * np.float32(257)
    return (light + 0.5).astype(np.uint16)
