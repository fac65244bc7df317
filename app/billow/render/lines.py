"""Thin lines over a finished picture."""

from contextlib import closing

import numpy as np

from billow.gl.device import Device
from billow.gl.texture import Surface, Texture
from billow.glsl.drawing import lines_program
from billow.model.curve import Floats
from billow.render.view import View

# Matches shaders/overlay/lines.vert.
_ENDS_IN_A_ROW = 1024


def draw_lines(device: Device, surface: Surface, view: View, lines: Floats, color: tuple[float, ...]) -> None:
    """`lines` has the shape (lines, 2, 3), in the world. `color` is premultiplied sRGB and alpha."""
    ends = lines.reshape(-1, 3) - view.eye
    texels = np.zeros((len(ends) // _ENDS_IN_A_ROW + 1, _ENDS_IN_A_ROW, 4), np.float32)
    texels.reshape(-1, 4)[: len(ends), :3] = ends
    with closing(Texture(_ENDS_IN_A_ROW, len(texels))) as texture:
        texture.write(texels)
        device.use(lines_program(), {**view.uniforms, "u_ends": texture, "u_color": color})
        surface.select()
        device.blend(range(len(ends)), 2)
