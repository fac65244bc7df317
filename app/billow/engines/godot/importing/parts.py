"""Makes a mesh or a sprite node an emitter of one particle, whose life is the node's animation."""

from typing import Any

import numpy as np

from billow.engines.godot.importing import ramps
from billow.engines.godot.importing.animations import Period
from billow.engines.godot.importing.draft import STEP_RATE, Context, Draft, visibility
from billow.engines.godot.importing.emitter import fields_of, values_with
from billow.engines.godot.importing.look import csg
from billow.engines.godot.importing.look.pictures import sprite_period
from billow.engines.godot.importing.scene_file.tree import SceneNode

KINDS = (
    *("MeshInstance3D", "MultiMeshInstance3D", "Sprite3D", "AnimatedSprite3D", "Decal", *csg.KINDS),
    *("Sprite2D", "AnimatedSprite2D", "ColorRect", "TextureRect", "PointLight2D"),
)
# A part that never changes is spawned again after this many seconds.
_STILL = Period(60.0, loops=True)
_MOVE = "vec3 move = vec3(move_x, move_y, move_z);\nposition += move - data.xyz;\ndata.xyz = move;"


def period_of(node: SceneNode, context: Context) -> Period | None:
    return context.animations.period(node) or sprite_period(node)


def part_draft(node: SceneNode, context: Context) -> Draft:
    """The draft with all but its look. A part that is shown for a while lives only for that while."""
    period = period_of(node, context) or _STILL
    start, end = 0.0, max(round(period.length * STEP_RATE), 1) / STEP_RATE
    shown = np.flatnonzero(visibility(node, context.animations, ramps.LIFE * end) * np.ones_like(ramps.LIFE))
    if len(shown) and not period.loops:
        start, end = (
            ramps.LIFE[[min(shown[0], len(ramps.LIFE) - 2), min(shown[-1] + 1, len(ramps.LIFE) - 1)]] * end
        )
    draft = Draft(node, context, period, start + ramps.LIFE * (end - start))
    draft.fields |= {
        "placement": {"position": draft.pose.position, "rotation": draft.pose.angles, "space": "local"},
        "shape": {"kind": "point"},
        "launch": {"life": draft.life, "speed": 0},
        "emission": {"rate": 0, "puff_count": 0, "bursts": [{"count": 1}]},
        # A particle shows only after its birth, so one that is always there is born a step early.
        "timing": {
            "delay": start,
            "duration": draft.life,
            "loop": period.loops,
            "prewarm": (period is _STILL) / STEP_RATE,
        },
    }
    if np.ptp(moves := draft.positions - draft.pose.position, axis=0).max() > 1e-6:
        parameters = {
            f"move_{axis}": ramps.value(1.0, rows) for axis, rows in zip("xyz", moves.T, strict=True)
        }
        for part in ("birth", "step"):
            draft.run(part, _MOVE, **parameters)
    return draft


def part_fields(draft: Draft, until: float) -> dict[str, Any]:
    """The emitter's fields. A part that its animation leaves showing stays, up to `until` seconds."""
    fields = fields_of(draft)
    life = until - draft.times[0]
    if fields["timing"]["loop"] or life <= draft.life or not draft.shown()[-1]:
        return fields
    share = draft.life / life
    for value in values_with("over_life", fields):
        value["over_life"]["keys"] = [[x * share, y] for x, y in value["over_life"]["keys"]]
    for stop in fields["look"].get("color_over_life", {}).get("stops", []):
        stop["at"] *= share
    fields["launch"]["life"] = life
    return fields
