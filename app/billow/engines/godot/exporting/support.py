"""Declares which of an effect's features Godot plays, and what to tell the user of the rest."""

from billow.engines.compiled import support
from billow.engines.compiled.features import Support
from billow.engines.compiled.prepared import Limits

# The state is six USERDATA vectors and VELOCITY: see shaders.py.
# Forward+ and Mobile keep 15 varyings for themselves, and Metal has 31.
LIMITS = Limits(slots=1 << 18, lamps=8, state=27, varyings=16)

_GAPS = {
    "haze": "haze bends the scene behind it, but not particles",
}
_GAPS_IN_2D = {
    **dict.fromkeys(("following_lamps", "emitter_light"), "2D scenes get no lights"),
    **dict.fromkeys(("depth_fade", "depth_offset", "contact"), "2D scenes have no depth"),
    "mesh": "2D particles are sprites, not models",
    "lit": "Billow's sun and sky light it, and the scene's lights do not",
    "lying_flat": "lying flat, it is seen edge on",
    "sorted": "2D particles are not sorted",
    "mask_picture": "add it as a Sprite2D",
}


def declared_support(in_2d: bool) -> Support:
    gaps = support.shared_gaps("Godot", LIMITS) | _GAPS
    if in_2d:
        # Nothing in a 2D scene is sorted, which has a note of its own.
        return Support(support.carried() | {"shared_sort_layer"}, gaps | _GAPS_IN_2D)
    return Support(support.carried() | (_GAPS_IN_2D.keys() - gaps.keys()), gaps)
