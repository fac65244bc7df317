"""The textures that sprites read."""

from functools import cache
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from billow import paths
from billow.formats import assets
from billow.formats.sheet import Sheet
from billow.gl.texture import Frames, Texture
from billow.model.color_space import to_linear
from billow.model.effect import Effect
from billow.model.shapes import MaskShape
from billow.model.sprites import PuffSprite, Sprite, TextureSprite

_PLAYS = get_args(TextureSprite.model_fields["play"].annotation)


@cache
def _noise() -> NDArray[np.float32]:
    with Image.open(paths.RESOURCES / "noise.png") as image:
        return np.asarray(image, np.float32) / np.float32(65535)


@cache
def _premultiplied() -> NDArray[np.uint16]:
    """Linear light times alpha, by alpha and level. Filtered so, edges show no hidden colour."""
    return np.rint(np.arange(256)[:, None] * 257 * to_linear(np.arange(256) / 255)).astype(np.uint16)


class _Upload:
    def __init__(self, sheet: Sheet, smooth: bool) -> None:
        count, height, width, _ = sheet.frames.shape
        self.frames = Frames(map(_in_light, sheet.frames), count, width, height, smooth)
        ends = np.cumsum(sheet.durations or [0.1] * count)
        self.ends = Texture(count, 1, "scalar")
        self.ends.write(ends[None] / ends[-1])
        self.uniforms = {
            "u_frames": self.frames,
            "u_frame_ends": self.ends,
            "u_frame_count": count,
            "u_duration": ends[-1],
            "u_fit": (max(width, height) / width, max(width, height) / height),
        }

    def close(self) -> None:
        self.frames.close()
        self.ends.close()


def _in_light(frame: NDArray[np.uint8]) -> NDArray[np.uint16]:
    light = _premultiplied()[frame[..., 3:], frame]
    light[..., 3] = frame[..., 3] * np.uint16(257)
    return np.ascontiguousarray(light)


class Pictures:
    def __init__(self) -> None:
        self._noise: Texture | None = None
        self._uploads: dict[tuple[Sheet, bool], _Upload] = {}
        self._checked: tuple[Effect, int] | None = None

    def for_sprite(self, sprite: Sprite, sheet: Sheet | None = None) -> tuple[dict[str, Any], dict[str, int]]:
        """The uniforms and the switches of a sprite's shader. `sheet` replaces a textured sprite's own."""
        if isinstance(sprite, TextureSprite):
            sheet = sheet or assets.sheet_to_show(sprite)
            if (key := (sheet, sprite.filter == "linear")) not in self._uploads:
                self._uploads[key] = _Upload(*key)
            uneven = len(set(sheet.durations)) > 1 and sprite.play != "random"
            switches: dict[str, int] = {"BLEND_FRAMES": sprite.blend_frames, "UNEVEN_FRAMES": uneven}
            return {**self._uploads[key].uniforms, "u_play": _PLAYS.index(sprite.play)}, switches
        if isinstance(sprite, PuffSprite) and self._noise is None:
            self._noise = Texture(len(_noise()), len(_noise()), "scalar", smooth=True, repeat=True)
            self._noise.write(_noise())
        return {"u_noise": self._noise}, {}

    def free_unused(self, effect: Effect) -> None:
        if not self._uploads or (
            self._checked and self._checked[0] is effect and self._checked[1] == len(self._uploads)
        ):
            return
        parts = [part for emitter in effect.emitters for part in (emitter.sprite, emitter.shape)]
        shown = [
            p
            for p in parts
            if isinstance(p, TextureSprite) or (isinstance(p, MaskShape) and p.picture != "hidden")
        ]
        used = {assets.sheet_to_show(part) for part in shown}
        for key in [key for key in self._uploads if key[0] not in used]:
            self._uploads.pop(key).close()
        self._checked = effect, len(self._uploads)

    def close(self) -> None:
        while self._uploads:
            self._uploads.popitem()[1].close()
        if self._noise:
            self._noise.close()
        self._noise = None
