"""Draws a simulation. The viewport, thumbnails and the Python API all come through here."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from billow.gl.device import Device
from billow.gl.texture import Box, Surface, TargetCache
from billow.glsl.drawing import compose_program
from billow.model.effect import Effect
from billow.model.errors import spell_path
from billow.model.node import references
from billow.model.stage import Camera, Stage
from billow.render import detail
from billow.render.layer import Layer
from billow.render.pictures import Pictures
from billow.render.scenery import Scenery
from billow.render.view import View, eye_of
from billow.sim.simulation import Simulation
from billow.sim.stepper import Stepper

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
        self._sprites: defaultdict[Stepper, TargetCache] = defaultdict(TargetCache)
        self._sheets = [TargetCache() for _ in range(_MOST_SHEETS)]

    def load_pictures(self, effect: Effect) -> list[str]:
        """Reads the effect's pictures, and frees others. Returns why any must be drawn as a placeholder."""
        files = {address: file for address, file, _ in references(effect, "file")}
        self._pictures.keep_only(files.values())
        for file in files.values():
            self._pictures.picture(file)
        problems = self._pictures.problems
        return [
            f"{spell_path(address)}: {problems[file]}" for address, file in files.items() if file in problems
        ]

    def draw(
        self, simulation: Simulation, surface: Surface, camera: Camera, stage: Stage | None, quality: Quality
    ) -> None:
        """Without a stage, the particles are on black, in the effect's own light."""
        light = (stage or simulation.effect.stage).light
        view = View(camera, eye_of(camera, simulation), surface.width, surface.height, light)
        ground = stage.ground if stage and view.eye[1] > 0 else None
        layers = self._project(simulation, view, ground is not None)
        sheets = self._share_out(layers, quality)
        uniforms: dict[str, object] = {"u_pixels": (surface.width, surface.height)}
        if stage:
            scenery = self._scenery.picture(stage, view, ground)
            surface.copy_from(scenery)
            uniforms["u_stage"] = scenery.textures[0]
        else:
            surface.clear(alpha=1.0)
        if not sheets:
            return
        # Only the part of the picture that holds particles is cleared and composed.
        margin = 2 * max(sheet.divisor for sheet in sheets)
        for index, sheet in enumerate(sheets):
            width, height = (math.ceil(side / sheet.divisor) for side in (surface.width, surface.height))
            target = self._sheets[index].get(width, height, smooth=True)
            target.clear(_box(layers, target, margin + 2))
            for layer in sheet.layers:
                layer.draw(target, self._pictures.uniforms(layer.plan.emitter.sprite))
            uniforms[f"u_sheet{index}"] = target.textures[0]
        self._device.use(
            compose_program(tuple(sheet.divisor for sheet in sheets), stage=bool(stage)), uniforms
        )
        surface.select(_box(layers, surface, margin))
        self._device.fill()

    def close(self) -> None:
        self._pictures.close()
        self._scenery.close()
        for targets in (*self._sprites.values(), *self._sheets):
            targets.close()
        self._sprites.clear()

    def _project(self, simulation: Simulation, view: View, ground: bool) -> list[Layer]:
        steppers = [stepper for stepper in simulation.steppers if stepper.pool.count]
        for gone in self._sprites.keys() - simulation.steppers:
            self._sprites.pop(gone).close()
        layers = [Layer(self._device, stepper, self._sprites[stepper], view, ground) for stepper in steppers]
        return [layer for layer in layers if layer.measure()]

    def _share_out(self, layers: list[Layer], quality: Quality) -> list[_Sheet]:
        sheets: list[_Sheet] = []
        for layer in layers:
            divisor = 1
            if quality == "auto":
                divisor = detail.divisor(layer.radii, detail.finest_feature(layer.plan, self._pictures))
            if sheets and (divisor == sheets[-1].divisor or len(sheets) == _MOST_SHEETS):
                sheets[-1].divisor = min(divisor, sheets[-1].divisor)
                sheets[-1].layers.append(layer)
            else:
                sheets.append(_Sheet(divisor, [layer]))
        return sheets


def _box(layers: list[Layer], surface: Surface, margin: int) -> Box:
    lefts, bottoms, rights, tops = zip(*(layer.bounds for layer in layers), strict=True)

    def pixel(edge: float, side: int, outward: int) -> int:
        return min(max(round((float(edge) + 1) / 2 * side) + outward, 0), side)

    left, right = pixel(min(lefts), surface.width, -margin), pixel(max(rights), surface.width, margin)
    bottom, top = pixel(min(bottoms), surface.height, -margin), pixel(max(tops), surface.height, margin)
    return left, bottom, right - left, top - bottom
