"""Reads the living particles back from the GPU, as a numpy table."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.gpu.device import Device
from billow.gpu.texture import Target
from billow.model.values.color_space import to_srgb
from billow.model.values.curve import Floats
from billow.particles.stepping.budget import shares
from billow.particles.stepping.stepper import CullParams, Stepper
from billow.runtime import quaternion
from billow.runtime.clock import Ints
from billow.runtime.copies import ONLY_ROW
from billow.runtime.pose import combine

_FIELDS = [
    ("id", np.uint32),
    ("age", np.float32),
    ("life", np.float32),
    ("position", np.float64, 3),
    ("velocity", np.float32, 3),
    ("size", np.float32),
    ("color", np.float32, 4),
]


def particle_table(
    device: Device,
    steppers: Sequence[Stepper],
    names: Iterable[str],
    budget: int = 0,
    eye: Floats | None = None,
) -> NDArray[Any]:
    """The table of shown particles. `names` are all the names that its emitter column must have room for."""
    dtype = np.dtype([("emitter", f"U{max(map(len, names), default=1)}"), *_FIELDS])
    living = shares(device, [stepper for stepper in steppers if stepper.pool.count], budget)
    tables = [_read(stepper, dtype, CullParams(eye, share)) for stepper, share in living.items()]
    return tables[0] if len(tables) == 1 else np.concatenate([np.empty(0, dtype), *tables])


def birthplaces(stepper: Stepper, slots: Ints) -> Floats:
    """Where the particles in these slots of its pool have their anchors now, in the world."""
    plan, anchors = stepper.plan, stepper.pool.anchors()
    rows = stepper.pool.copies()[slots] if plan.is_batch else ONLY_ROW
    frame = plan.copies.at(plan.frame, rows, np.full(len(rows), stepper.time))
    return combine(frame, (anchors[slots] if len(anchors) > 1 else anchors, quaternion.NONE))[0]


def _read(stepper: Stepper, dtype: np.dtype[Any], cull: CullParams) -> NDArray[Any]:
    plan, pool = stepper.plan, stepper.pool
    with closing(Target(pool.width, pool.height, 4)) as target:
        stepper.run_pass("particles/stepping/readout.frag", target, cull)
        place, motion, color, rest = (pool.read(target, output) for output in range(4))
    if not len(shown := np.flatnonzero(rest[:, 1])):
        return np.empty(0, dtype)
    rows = ONLY_ROW
    if plan.is_batch:
        rows = pool.copies()
        shown = shown[np.argsort(rows[shown], kind="stable")]
        rows = rows[shown]
    now = np.full(len(rows), stepper.time)
    place, motion, color = place[shown], motion[shown], color[shown]
    table = np.empty(len(shown), dtype)
    table["emitter"], table["id"] = plan.emitter.name, pool.ids()[shown]
    table["age"], table["life"], table["size"] = place[:, 3], motion[:, 3], rest[shown, 0]
    table["position"] = birthplaces(stepper, shown) + place[:, :3]
    in_frame = None
    if plan.frame.rotates:
        position, rotation = plan.copies.at(plan.frame, rows, now)
        in_frame = quaternion.rotate(quaternion.inverse(rotation), table["position"] - position)
    table["velocity"] = motion[:, :3] + plan.copies.velocity(plan.frame, rows, now, in_frame)
    color[:, :3] = to_srgb(color[:, :3])
    table["color"] = color
    return table
