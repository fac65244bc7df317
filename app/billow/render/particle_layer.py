"""One emitter's particles in one picture.

The GPU projects them. Their places are then read back, since numpy sorts faster than OpenGL 3.3 can, and
since knowing their sizes lets each be drawn the cheapest way.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from billow.gl.texture import TargetCache
from billow.render import detail
from billow.render.layer import RECORDS, Layer, Setting, Slots
from billow.sim.stepper import Sight, Stepper

# A radius, in pixels.
_LARGEST_POINT = 24
# Above this many, 16-bit keys, which numpy sorts in linear time.
_MOST_SORTED_EXACTLY = 20_000


class ParticleLayer(Layer):
    def __init__(self, setting: Setting, stepper: Stepper, targets: TargetCache, sight: Sight) -> None:
        self._plan, self._pool = stepper.plan, stepper.pool
        look, sprite = stepper.plan.emitter.look, stepper.plan.emitter.sprite
        outputs = len(RECORDS) if not look.billboard else 3 if sprite.plain and not setting.ground else 5
        super().__init__(setting, look, sprite, targets.get(self._pool.width, self._pool.height, outputs))
        uniforms = {**setting.view.uniforms, "u_by_height": look.order == "height"}
        stepper.show("draw/project.frag", self._records, sight, uniforms, {"OUTPUTS": outputs})

    def measure(self) -> bool:
        view = self._setting.view
        x, y, radius, self._keys = np.ascontiguousarray(self._pool.read(self._records).T)
        self._radii = radius * np.float32(view.height / 2)
        self._largest = float(self._radii.max())
        if self._largest == 0:
            return False
        reach = radius * np.float32(math.sqrt(2) if self._look.billboard and not self._sprite.round else 1)
        wide = reach * np.float32(view.height / view.width)
        self.bounds = (x - wide).min(), (y - reach).min(), (x + wide).max(), (y + reach).max()
        return True

    def divisor(self) -> int:
        return detail.divisor(self._radii, self._largest, detail.finest_feature(self._plan))

    def _batches(self, scale: float) -> Iterator[tuple[int, Slots]]:
        look = self._look
        largest_point = min(_LARGEST_POINT, self._setting.device.largest_point / 3) / scale * look.billboard
        octagons = self._sprite.round and look.billboard
        polygon, all_points = 8 if octagons else 4, self._largest <= largest_point
        if look.blend == "alpha":
            shown = np.flatnonzero(self._radii)
            if look.order != "age":
                shown = shown[_descending(self._keys[shown])]
            yield 1 if all_points else polygon, self._slots(shown)
        elif all_points:
            yield from ((1, slots) for slots in self._pool.used)
        else:
            large = self._radii > largest_point
            yield polygon, self._slots(np.flatnonzero(large))
            if look.billboard:
                yield 1, self._slots(np.flatnonzero(~large & (self._radii > 0)))

    def _slots(self, places: NDArray[np.intp]) -> NDArray[np.uint32]:
        slots = (places + self._pool.tail).astype(np.uint32)
        # Below the capacity, the difference wraps round to a huge number.
        return np.asarray(np.minimum(slots, slots - np.uint32(self._pool.capacity)))


def _descending(keys: NDArray[np.float32]) -> NDArray[np.intp]:
    """Stable: of two with one key, the newer is drawn later."""
    if len(keys) <= _MOST_SORTED_EXACTLY:
        return np.argsort(-keys, kind="stable")
    below = keys.max() - keys
    return np.argsort(
        (below * np.float32(65535 / max(float(below.max()), 1e-9))).astype(np.uint16), kind="stable"
    )
