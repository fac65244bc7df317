"""What a new effect or emitter starts as."""

from billow.model.effect import Effect
from billow.model.emitter import Emitter


def new_emitter(name: str) -> Emitter:
    """Plain smoke, which shows what each curve does."""
    look = {
        "size": {"base": [0.9, 1.3], "over_life": [[0, 0.5], [1, 2]]},
        "opacity": {
            "base": 0.6,
            "over_life": {"keys": [[0, 0], [0.15, 1], [0.6, 1], [1, 0]], "interpolation": "ease"},
        },
        "color_over_life": {"stops": [{"at": 0, "color": [0.85] * 3}, {"at": 1, "color": [0.6] * 3}]},
        "angle": [-180, 180],
        "spin": [-25, 25],
        "lit": True,
        "depth_fade": 1,
    }
    return Emitter.model_validate({"name": name, "launch": {"speed": [0.8, 1.3]}, "look": look})


def new_effect() -> Effect:
    return Effect(name="untitled", emitters=(new_emitter("smoke"),))
