"""A mask's own picture, standing where its emitter is."""

from collections.abc import Iterator

import numpy as np

from billow.formats import assets
from billow.formats.mask import PLANES
from billow.gl.texture import TargetCache
from billow.model.curve import Floats
from billow.model.look import Look
from billow.model.shapes import MaskShape
from billow.model.sprites import TextureSprite
from billow.render.layer import RECORDS, Layer, Setting, Slots
from billow.sim import quaternion
from billow.sim.stepper import Stepper

_LOOK, _SPRITE = Look(facing="flat"), TextureSprite(play="still")
# As shaders/draw/project.frag cuts a particle at the ground.
_CUT, _LIFT = 1e3, 1.5


def mask_axes(stepper: Stepper, shape: MaskShape) -> tuple[Floats, Floats, float]:
    """The emitter's position and rotation now, and the mask's width."""
    plan, now = stepper.plan, np.array([stepper.time])
    width = plan.cycle.value(shape, "width", plan.clock.step_at(now), now, chance=np.array([0.5]))
    return *plan.pose.at(now), float(width[0])


class PictureLayer(Layer):
    def __init__(self, setting: Setting, stepper: Stepper, shape: MaskShape, targets: TargetCache) -> None:
        sheet, view = assets.sheet_to_show(shape), setting.view
        super().__init__(setting, _LOOK, _SPRITE, targets.get(1, 1, len(RECORDS)), sheet)
        position, rotation, width = mask_axes(stepper, shape)
        _, rows, columns, _ = sheet.frames.shape
        sides = quaternion.rotate(rotation, PLANES[shape.plane]) * width / 2
        quad = np.vstack([position - view.eye, sides * max(rows / columns, 1)])
        records = np.zeros((len(RECORDS), 1, 1, 4))
        records[1] = 1
        records[-3:, 0, 0] = np.column_stack([quad @ view.axes.T, quad[:, 1] * _CUT])
        records[-3, 0, 0, 3] = position[0, 1] * _CUT + _LIFT
        for texture, record in zip(self._records.textures, records, strict=True):
            texture.write(record)
        self._corners = (quad[0] + np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ quad[1:]) @ view.axes.T

    def measure(self) -> bool:
        depths = self._corners[:, 2:]
        self.bounds = -1, -1, 1, 1
        if (depths > 0).all():
            on_screen = self._corners[:, :2] / depths * self._setting.view.uniforms["u_focal"]
            (left, bottom), (right, top) = on_screen.min(0), on_screen.max(0)
            self.bounds = left, bottom, right, top
        return bool((depths > 0).any())

    def divisor(self) -> int:
        return 1

    def _batches(self, scale: float) -> Iterator[tuple[int, Slots]]:
        yield 4, range(1)
