"""Living particles as a numpy table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.gl.texture import Target
from billow.model.color_space import to_srgb
from billow.model.curve import Floats
from billow.sim.stepper import Stepper

_FIELDS = [
    ("id", np.uint32),
    ("age", np.float32),
    ("life", np.float32),
    ("position", np.float64, 3),
    ("velocity", np.float32, 3),
    ("size", np.float32),
    ("color", np.float32, 4),
]


def read_particles(steppers: Sequence[Stepper], eye: Floats | None = None) -> NDArray[Any]:
    """By emitter, then oldest first. With `eye`, those that a camera there hides are left out."""
    longest = max((len(stepper.plan.emitter.name) for stepper in steppers), default=1)
    dtype = np.dtype([("emitter", f"U{longest}"), *_FIELDS])
    tables = [_read(stepper, dtype, eye) for stepper in steppers if stepper.pool.count]
    return tables[0] if len(tables) == 1 else np.concatenate([np.empty(0, dtype), *tables])


def _read(stepper: Stepper, dtype: np.dtype[Any], eye: Floats | None) -> NDArray[Any]:
    plan, pool = stepper.plan, stepper.pool
    reach = 0.0 if eye is None else plan.emitter.look.cull_distance
    target = Target(pool.width, pool.height, 4)
    try:
        stepper.show(
            "sim/readout.frag", {}, target, {"eye": np.zeros(3) if eye is None else eye, "u_reach": reach}
        )
        place, motion, color, rest = (pool.in_order(target.read(output)) for output in range(4))
    finally:
        target.close()
    shown = np.flatnonzero(rest[:, 1])
    place, motion, color, births = place[shown], motion[shown], color[shown], stepper.births()[shown]
    table = np.empty(len(shown), dtype)
    table["emitter"], table["id"] = plan.emitter.name, births.id
    table["age"], table["life"], table["size"] = place[:, 3], motion[:, 3], rest[shown, 0]
    table["position"] = (stepper.anchor() if plan.local else plan.pose.at(births.time)[0]) + place[:, :3]
    table["velocity"] = motion[:, :3] + (plan.pose.velocity(stepper.time) if plan.local else 0.0)
    color[:, :3] = to_srgb(color[:, :3])
    table["color"] = color
    return table
