"""A camera, placed and given a picture to fill."""

import math
from typing import Any

import numpy as np

from billow.model.color_space import to_linear
from billow.model.curve import Floats
from billow.model.stage import Camera, Light
from billow.sim.simulation import Simulation


def basis(camera: Camera) -> Floats:
    """Rows: the camera's right, up and forward."""
    x, y, z = forward = np.subtract(camera.target, camera.eye) / math.dist(camera.target, camera.eye)
    level = math.hypot(x, z)
    right_x, right_z = (-z / level, x / level) if level > 1e-9 else (1.0, 0.0)
    return np.array(
        [(right_x, 0.0, right_z), (-right_z * y, right_z * x - right_x * z, right_x * y), forward]
    )


def eye_of(camera: Camera, simulation: Simulation) -> Floats:
    return np.add(camera.eye, simulation.position_of(camera.follow) if camera.follow else 0.0)


class View:
    def __init__(self, camera: Camera, eye: Floats, width: int, height: int, light: Light) -> None:
        self.eye, self.width, self.height = eye, width, height
        right, up, forward = axes = basis(camera)
        self.axes = axes
        focal = 1 / math.tan(math.radians(camera.fov) / 2)
        around, above = math.radians(light.azimuth), math.radians(light.elevation)
        to_sun = math.sin(around) * math.cos(above), math.sin(above), math.cos(around) * math.cos(above)
        self.uniforms: dict[str, Any] = {
            "u_eye_height": eye[1],
            "u_right": right,
            "u_up": up,
            "u_forward": forward,
            "u_focal": (focal * height / width, focal),
            "u_pixels": (width, height),
            "u_to_sun": axes @ to_sun * (1, 1, -1),
            "u_sun": to_linear(light.sun_color) * light.sun_intensity,
            "u_sky": to_linear(light.sky_color),
        }
