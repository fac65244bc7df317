"""Sprites of one kind, in one picture. Their records are texels, as shaders/draw/project.frag writes them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.formats.sheet import Sheet
from billow.gl.device import Device
from billow.gl.texture import Surface, Target
from billow.glsl.drawing import sprite_program
from billow.model.look import Look
from billow.model.sprites import Sprite
from billow.render.pictures import Pictures
from billow.render.view import View

Slots = NDArray[np.uint32] | range
Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top, from -1 to 1 across the picture."""

RECORDS = ("u_screen", "u_colors", "u_settings", "u_turns", "u_rests", "u_centres", "u_acrosses", "u_alongs")
# Flushing lets a software renderer fill pixels on its other threads while it sets up more sprites.
_SPRITES_IN_A_BATCH = 1 << 14


@dataclass(frozen=True)
class Setting:
    """What all layers of a picture share."""

    device: Device
    pictures: Pictures
    view: View
    ground: bool


class Layer(ABC):
    bounds: Bounds

    def __init__(
        self, setting: Setting, look: Look, sprite: Sprite, records: Target, sheet: Sheet | None = None
    ) -> None:
        self._setting, self._look, self._sprite, self._records, self._sheet = (
            setting,
            look,
            sprite,
            records,
            sheet,
        )

    @abstractmethod
    def measure(self) -> bool:
        """Sets the bounds, and returns whether anything is in view. It may wait for the GPU."""

    @abstractmethod
    def divisor(self) -> int:
        """How many times smaller it could be drawn."""

    @abstractmethod
    def _batches(self, scale: float) -> Iterator[tuple[int, Slots]]:
        """Slots in drawing order, and how many corners to give them."""

    def draw(self, surface: Surface) -> None:
        setting, look, records = self._setting, self._look, self._records
        textures, switches = setting.pictures.for_sprite(self._sprite, self._sheet)
        switches |= {
            "OUTPUTS": len(records.textures),
            "BILLBOARD": look.billboard,
            "ROUND": self._sprite.round,
        }
        uniforms: dict[str, Any] = {
            **setting.view.uniforms,
            **textures,
            **dict(zip(RECORDS, records.textures, strict=False)),
            "u_pixels": (surface.width, surface.height),
            "u_row_bits": records.width.bit_length() - 1,
            "u_blocking": look.blend == "alpha",
        }
        for corners, slots in self._batches(surface.height / setting.view.height):
            program = sprite_program(
                self._sprite.kind, CORNERS=corners, LIT=look.lit, GROUND=setting.ground, **switches
            )
            setting.device.use(program, uniforms)
            for first in range(0, len(slots), _SPRITES_IN_A_BATCH):
                setting.device.blend(
                    _vertices(slots[first : first + _SPRITES_IN_A_BATCH], corners), min(corners, 3)
                )
                setting.device.flush()


def _vertices(slots: Slots, corners: int) -> Slots:
    if corners == 1:
        return slots
    fan = np.array([(0, n, n + 1) for n in range(1, corners - 1)], np.uint32).ravel()
    return (np.asarray(slots, np.uint32)[:, None] * np.uint32(corners) + fan).ravel()
