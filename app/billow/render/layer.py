"""One emitter's sprites in one picture.

The GPU projects them. Their places are then read back, since numpy sorts faster than OpenGL 3.3 can, and
since knowing their sizes lets each be drawn the cheapest way.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.gl.device import Device
from billow.gl.texture import Surface, TargetCache
from billow.glsl.drawing import sprite_program
from billow.render.view import View
from billow.sim.stepper import Stepper

Slots = NDArray[np.uint32] | range
Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top, from -1 to 1 across the picture."""

_TEXTURES = ("u_screen", "u_colors", "u_settings", "u_turns", "u_rests")
_LARGEST_POINT = 24
# Above this many, 16-bit depths, which numpy sorts in linear time.
_MOST_SORTED_EXACTLY = 20_000
# Flushing lets a software renderer fill pixels on its other threads while it sets up more sprites.
_SPRITES_IN_A_BATCH = 1 << 14


class Layer:
    def __init__(
        self, device: Device, stepper: Stepper, targets: TargetCache, view: View, ground: bool
    ) -> None:
        self.plan = stepper.plan
        self._device, self._view, self._ground, self._pool = device, view, ground, stepper.pool
        emitter, pool = stepper.plan.emitter, stepper.pool
        self._outputs = 3 if emitter.sprite.plain and not ground else 5
        self._target = targets.get(pool.width, pool.height, self._outputs)
        uniforms = {**view.uniforms, "u_reach": emitter.look.cull_distance}
        stepper.show("draw/project.frag", {"OUTPUTS": self._outputs}, self._target, uniforms)

    def measure(self) -> bool:
        """Waits for the GPU. Returns whether anything is in view."""
        x, y, radius, self._depths = np.ascontiguousarray(self._pool.in_order(self._target.read()).T)
        self._largest = float(radius.max())
        self.radii = radius * np.float32(self._view.height / 2)
        if self._largest == 0:
            return False
        reach = radius * np.float32(1.0 if self.plan.emitter.sprite.round else math.sqrt(2))
        wide = reach * np.float32(self._view.height / self._view.width)
        self.bounds: Bounds = (x - wide).min(), (y - reach).min(), (x + wide).max(), (y + reach).max()
        return True

    def draw(self, sheet: Surface, pictures: dict[str, Any]) -> None:
        look, sprite = self.plan.emitter.look, self.plan.emitter.sprite
        uniforms = {
            **self._view.uniforms,
            **pictures,
            **dict(zip(_TEXTURES, self._target.textures, strict=False)),
            "u_pixels": (sheet.width, sheet.height),
            "u_row_bits": self._pool.width.bit_length() - 1,
            "u_blocking": look.blend == "alpha",
        }
        for corners, slots in self._batches(sheet.height / self._view.height):
            program = sprite_program(
                sprite.kind, corners, self._outputs, round=sprite.round, lit=look.lit, ground=self._ground
            )
            self._device.use(program, uniforms)
            for first in range(0, len(slots), _SPRITES_IN_A_BATCH):
                self._device.blend(
                    _vertices(slots[first : first + _SPRITES_IN_A_BATCH], corners), points=corners == 1
                )
                self._device.flush()

    def _batches(self, scale: float) -> Iterator[tuple[int, Slots]]:
        """Slots in drawing order, and how many corners to give them."""
        look = self.plan.emitter.look
        polygon = 8 if self.plan.emitter.sprite.round else 4
        largest_point = min(_LARGEST_POINT, self._device.largest_point / 3) / scale
        all_points = self._largest * self._view.height / 2 <= largest_point
        if look.blend == "alpha":
            shown = np.flatnonzero(self.radii)
            if look.order == "depth":
                shown = shown[_far_to_near(self._depths[shown])]
            yield 1 if all_points else polygon, self._slots(shown)
        elif all_points:
            yield from ((1, slots) for slots in self._pool.used)
        else:
            large = self.radii > largest_point
            yield polygon, self._slots(np.flatnonzero(large))
            yield 1, self._slots(np.flatnonzero(~large & (self.radii > 0)))

    def _slots(self, places: NDArray[np.intp]) -> NDArray[np.uint32]:
        slots = (places + self._pool.tail).astype(np.uint32)
        # Below the capacity, the difference wraps round to a huge number.
        return np.asarray(np.minimum(slots, slots - np.uint32(self._pool.capacity)))


def _far_to_near(depths: NDArray[np.float32]) -> NDArray[np.intp]:
    """Stable: of two at one depth, the newer is drawn later."""
    if len(depths) <= _MOST_SORTED_EXACTLY:
        return np.argsort(-depths, kind="stable")
    # The bits of positive floats rise with them, roughly as their logarithm does.
    bits = depths.view(np.int32)
    behind = bits.max() - bits
    return np.argsort(
        (behind >> max(0, int(behind.max()).bit_length() - 16)).astype(np.uint16), kind="stable"
    )


def _vertices(slots: Slots, corners: int) -> Slots:
    if corners == 1:
        return slots
    fan = np.array([(0, n, n + 1) for n in range(1, corners - 1)], np.uint32).ravel()
    return (np.asarray(slots, np.uint32)[:, None] * np.uint32(corners) + fan).ravel()
