"""Draws a simulation. The viewport, thumbnails and the Python API all come through here."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from billow.gl.device import Device
from billow.gl.texture import Box, Surface, TargetCache
from billow.glsl.drawing import compose_program
from billow.model.shapes import MaskShape
from billow.model.stage import Camera, Stage
from billow.render.layer import Layer, Setting
from billow.render.particle_layer import ParticleLayer
from billow.render.picture_layer import PictureLayer
from billow.render.pictures import Pictures
from billow.render.scenery import Scenery
from billow.render.view import View, eye_of
from billow.sim.census import shares
from billow.sim.simulation import Simulation
from billow.sim.stepper import Sight, Stepper

Quality = Literal["auto", "full"]
_MOST_SHEETS = 4


@dataclass
class _Sheet:
    """Layers that follow one another, and are drawn at the same fraction of the picture's size."""

    divisor: int
    layers: list[Layer]


class Renderer:
    """All methods need the device's context to be current."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._pictures = Pictures()
        self._scenery = Scenery(device)
        self._sprites: defaultdict[tuple[Stepper, str], TargetCache] = defaultdict(TargetCache)
        self._sheets = [TargetCache() for _ in range(_MOST_SHEETS)]

    def draw(
        self,
        simulation: Simulation,
        surface: Surface,
        camera: Camera,
        stage: Stage | None,
        quality: Quality,
        unseen: float = 0.0,
    ) -> View:
        """Without a stage, particles are on black, in the effect's light. `unseen` is as in `Sight`."""
        light = (stage or simulation.effect.stage).light
        view = View(camera, eye_of(camera, simulation), surface.width, surface.height, light)
        ground = stage.ground if stage and view.eye[1] > 0 else None
        layers = self._project(simulation, view, ground is not None, unseen)
        sheets = self._share_out(layers, quality)
        uniforms: dict[str, object] = {"u_pixels": (surface.width, surface.height)}
        if stage:
            scenery = self._scenery.picture(stage, view, ground)
            surface.copy_from(scenery)
            uniforms["u_stage"] = scenery.textures[0]
        else:
            surface.clear(alpha=1.0)
        if sheets:
            self._compose(sheets, surface, uniforms, stage is not None)
        self._pictures.free_unused(simulation.effect)
        return view

    def _compose(
        self, sheets: list[_Sheet], surface: Surface, uniforms: dict[str, object], stage: bool
    ) -> None:
        layers = [layer for sheet in sheets for layer in sheet.layers]
        # Only the part of the picture that holds particles is cleared and composed.
        margin = 2 * max(sheet.divisor for sheet in sheets)
        for index, sheet in enumerate(sheets):
            width, height = (math.ceil(side / sheet.divisor) for side in (surface.width, surface.height))
            target = self._sheets[index].get(width, height, smooth=True)
            target.clear(_box(layers, target, margin + 2))
            for layer in sheet.layers:
                layer.draw(target)
            uniforms[f"u_sheet{index}"] = target.textures[0]
        self._device.use(compose_program(tuple(sheet.divisor for sheet in sheets), stage=stage), uniforms)
        surface.select(_box(layers, surface, margin))
        self._device.fill()

    def close(self) -> None:
        self._pictures.close()
        self._scenery.close()
        for targets in (*self._sprites.values(), *self._sheets):
            targets.close()
        self._sprites.clear()

    def _project(self, simulation: Simulation, view: View, ground: bool, unseen: float) -> list[Layer]:
        """All that is in view, in drawing order."""
        steppers = set(simulation.steppers)
        for gone in [key for key in self._sprites if key[0] not in steppers]:
            self._sprites.pop(gone).close()
        living = shares(
            [stepper for stepper in simulation.steppers if stepper.pool.count], simulation.effect.budget
        )
        setting = Setting(self._device, self._pictures, view, ground)
        layers: list[Layer] = []
        for _, family in groupby(simulation.steppers, lambda stepper: stepper.plan.emitter.name):
            copies = list(family)
            own: list[Layer] = [
                ParticleLayer(
                    setting,
                    stepper,
                    self._sprites[stepper, "particles"],
                    Sight(view.eye, living[stepper], unseen),
                )
                for stepper in _far_to_near([copy for copy in copies if copy in living], view)
            ]
            shape = copies[0].plan.emitter.shape
            if isinstance(shape, MaskShape) and shape.picture != "hidden":
                picture: list[Layer] = [
                    PictureLayer(setting, copies[0], shape, self._sprites[copies[0], "picture"])
                ]
                layers += picture + own if shape.picture == "below" else own + picture
            else:
                layers += own
        return [layer for layer in layers if layer.measure()]

    def _share_out(self, layers: list[Layer], quality: Quality) -> list[_Sheet]:
        sheets: list[_Sheet] = []
        for layer in layers:
            divisor = layer.divisor() if quality == "auto" else 1
            if sheets and (divisor == sheets[-1].divisor or len(sheets) == _MOST_SHEETS):
                sheets[-1].divisor = min(divisor, sheets[-1].divisor)
                sheets[-1].layers.append(layer)
            else:
                sheets.append(_Sheet(divisor, [layer]))
        return sheets


def _far_to_near(copies: list[Stepper], view: View) -> list[Stepper]:
    return sorted(copies, key=lambda stepper: -math.dist(stepper.plan.cycle.copy.position, view.eye))


def _box(layers: list[Layer], surface: Surface, margin: int) -> Box:
    lefts, bottoms, rights, tops = zip(*(layer.bounds for layer in layers), strict=True)

    def pixel(edge: float, side: int, outward: int) -> int:
        return min(max(round((float(edge) + 1) / 2 * side) + outward, 0), side)

    left, right = pixel(min(lefts), surface.width, -margin), pixel(max(rights), surface.width, margin)
    bottom, top = pixel(min(bottoms), surface.height, -margin), pixel(max(tops), surface.height, margin)
    return left, bottom, right - left, top - bottom
