"""The stage behind the particles, drawn again only when it or the camera changes."""

from billow.gl.device import Device
from billow.gl.texture import Target, TargetCache
from billow.glsl.drawing import stage_program
from billow.model.color_space import to_linear
from billow.model.stage import Ground, Stage
from billow.render.view import View

_GRID_REPEAT = 10.0


class Scenery:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._targets = TargetCache()
        self._drawn: object = None

    def picture(self, stage: Stage, view: View, ground: Ground | None) -> Target:
        """In sRGB. `ground` is the stage's, if the camera is above it."""
        target = self._targets.get(view.width, view.height, format="byte")
        x, y, z = view.eye
        place = x % _GRID_REPEAT, y, z % _GRID_REPEAT
        wanted = (
            target,
            stage.backdrop,
            ground,
            place,
            *(tuple(view.uniforms[n]) for n in ("u_forward", "u_focal")),
        )
        if wanted != self._drawn:
            uniforms: dict[str, object] = {
                "u_top": to_linear(stage.backdrop.top),
                "u_horizon": to_linear(stage.backdrop.horizon),
            }
            if ground:
                uniforms |= {"u_ground": to_linear(ground.color), "u_grid": ground.grid, "u_place": place}
            self._device.use(stage_program(ground=ground is not None), view.uniforms | uniforms)
            target.select()
            self._device.fill()
            self._drawn = wanted
        return target

    def close(self) -> None:
        self._targets.close()
