"""The effects whose pictures every target must match: the presets of particles, and random effects."""

import math
import random
from dataclasses import replace
from functools import cache

import numpy as np

import billow
from billow.editing import edit
from billow.engines.fluids import without_fluids
from billow.model.flattening import own_camera
from billow.model.values.driven_number import made_constant
from tests.engines.conformance.pictures import FPS, Show, in_billow
from tests.engines.godot.exported import lighter
from tests.hard_use.effects import random_effect
from tests.helpers import presets_with_particles

USUAL = (
    *("campfire", "chimney-smoke", "chimney-smoke-unlit", "explosion", "ground-dust", "ground-dust-unlit"),
    *("moon-dust", "six-way-column", "ember-storm", "sparks", "rain", "shield-hit", "spike-pit"),
    *("bounce-burst", "sword-slash", "tornado", "random-0", "random-1", "random-2"),
)
"""The cases of every run of the tests: smoke, fire, crowds, weather, models, decals and ribbons."""
_UNLIT, _RANDOM = "-unlit", "random-"
_LONGEST_SECONDS = 4
# Bursts change fastest at their start.
_SHARES_OF_THE_LENGTH = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_RANDOM_SEEDS = range(6)
_RANDOM_FRAMES = (8, 20, 45)


@cache
def names():
    """Every case. A preset with lit emitters has an unlit twin."""
    found = []
    for name in presets_with_particles():
        if not (effect := billow.load(name)).gases:
            found += [name, *[name + _UNLIT] * any(each.look.lit for each in effect.emitters)]
    return [*found, *(f"{_RANDOM}{seed}" for seed in _RANDOM_SEEDS)]


@cache
def show(name):
    if name.startswith(_RANDOM):
        return _random(int(name.removeprefix(_RANDOM)))
    if name.endswith(_UNLIT):
        return _unlit_twin(show(name.removesuffix(_UNLIT)))
    return _preset(as_exported(lighter(billow.load(name))))


def as_exported(effect):
    """Without what an export leaves to the game: fluids, lamps that stand still, and pixel art's palette."""
    lamps = tuple(lamp for lamp in effect.stage.lamps if lamp.follow)
    return edit.replace_all(without_fluids(effect), {("stage", "lamps"): lamps, ("pixel_art",): None})


def _preset(effect):
    length, moment = min(effect.preview.length, _LONGEST_SECONDS), effect.preview.moment
    times = [*(length * share for share in _SHARES_OF_THE_LENGTH), min(moment, length)]
    frames = tuple(sorted({math.ceil(time * FPS - 1e-6) for time in times}))
    return Show(effect, frames, ground=_needs_ground(effect))


def _needs_ground(effect):
    return not effect.flat and any(
        (each.look.mesh and each.look.mesh.kind == "decal") or (each.material and each.material.contact)
        for each in effect.emitters
    )


def _unlit_twin(lit):
    """The lit emitters alone, unlit, from another side. The others would only be the same again."""
    effect = lit.effect
    shown = {each.name for each in effect.emitters if each.look.lit}
    for _ in effect.emitters:
        shown |= {each.source for each in effect.emitters if each.name in shown}
    changes = {}
    for index, each in enumerate(effect.emitters):
        changes["emitters", index, "look", "lit"] = False
        changes["emitters", index, "enabled"] = each.enabled and each.name in shown
    unlit = edit.replace_all(effect, changes)
    whole = replace(lit, effect=unlit, camera=_from_the_side(unlit))
    # The last frames take longest to reach, so they are left out if others show something.
    early = replace(whole, frames=whole.frames[:-2])
    return early if in_billow(early).any() else whole


def _from_the_side(effect):
    """Its camera, a sixth of the way round."""
    camera = own_camera(effect)
    if effect.flat:
        return camera
    x, y, z = np.subtract(camera.eye, camera.target)
    cos, sin = math.cos(math.tau / 6), math.sin(math.tau / 6)
    eye = np.add(camera.target, (x * cos + z * sin, y, z * cos - x * sin))
    return camera.model_copy(update={"eye": tuple(eye.tolist())})


def _random(seed):
    """The first random effect from this seed that shows enough, with a camera that frames it."""
    chance = random.Random(seed)
    while True:
        effect = as_exported(random_effect(chance))
        # An export holds driven numbers and the sun still, and says so.
        effect = edit.replace(made_constant(effect), ("stage", "day_length"), 0)
        with billow.Player(effect) as player:
            player.seek(_RANDOM_FRAMES[1] / FPS)
            particles = player.particles()
        seen = particles[(particles["size"] > 0) & (particles["color"][:, 3] > 0.05)]
        if len(seen) >= 10 and in_billow(framed := _framed(effect, seen)).any():
            return framed


def _framed(effect, seen):
    middle = np.median(seen["position"], 0) * (1, 1, not effect.flat)
    reach = np.median(np.linalg.norm(seen["position"] - middle, axis=1) + seen["size"])
    eye = middle + np.multiply((0, 0, 4) if effect.flat else (1, 1, 4), reach)
    projection = "orthographic" if effect.flat else "perspective"
    camera = billow.Camera(eye=tuple(eye.tolist()), target=tuple(middle.tolist()), projection=projection)
    return Show(effect, _RANDOM_FRAMES, camera, ground=_needs_ground(effect))
