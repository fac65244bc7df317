"""Small effects for the tests of the runtime. Each distinct shader costs a browser time, so there are few."""

import billow
from tests.engines.godot.exported import still

MARKUP = "</script><b id=x>*/ ${window.ran=1}`\"'\\ $name é"
INPUTS = [
    {"kind": "number", "name": "size", "value": 2, "slider": [0, 4], "limits": [0, 9]},
    {"kind": "color", "name": "tint", "value": [1, 1, 1]},
    {"kind": "vector", "name": "place", "value": [0, 0, 0]},
    {"kind": "choice", "name": "kind", "value": "plain", "options": [{"name": "plain"}, {"name": MARKUP}]},
    {"kind": "switch", "name": MARKUP, "help": MARKUP},
]


def card(name, **look):
    """One square that stands still at the origin for 100 s."""
    own = {"size": {"base": 1, "drivers": [{"input": "size"}]}, "color": {"input": "tint"}, "opacity": 1}
    return still(
        name,
        INPUTS,
        placement={"position": {"input": "place"}},
        launch={"speed": 0, "life": 100},
        sprite={"kind": "square", "soft_edge": 0},
        look=own | {"lit": False, "depth_fade": 0, "near_fade": 0, "shadow": 0} | look,
    )


WORDY = card("card").model_copy(update={"name": f"50% #1 {MARKUP}"})
EFFECTS = {
    "card": card("card", opacity=0.5, depth_fade=1),
    "mat": card("mat", facing="flat"),
    "lit": card("lit", lit=True),
    "glow": card("glow", blend="additive", casts_light=1),
    "stream": billow.Effect.model_validate(
        {
            "name": "stream",
            "inputs": INPUTS[:1],
            "emitters": [
                {
                    "name": "stream",
                    "emission": {"rate": {"base": 150, "drivers": [{"input": "size"}]}},
                    "launch": {"life": 5, "speed": [0.1, 0.3], "spread": 180},
                    "forces": [{"kind": "drag"}, {"kind": "gravity", "strength": 0.1}],
                    "sprite": {"kind": "disc"},
                    "look": {"size": 0.3, "lit": False, "depth_fade": 0, "hue": [0, 360], "color": [1, 0, 0]},
                }
            ],
        }
    ),
    "loose": still("loose", code={"step": "size = 1;"}),
}
