"""Declares which features reach every live target, and what to tell the user of the rest."""

from functools import cache
from pathlib import Path

from billow.engines.compiled.features import field_feature
from billow.engines.compiled.prepared import Limits
from billow.model.annotations import members
from billow.model.particles.forces import Flow, Force
from billow.particles.glsl.ribbon import FEW_SEGMENTS

FIELDS_LEFT_OUT = {
    "Effect.pixel_art": "its canvas, palette, dither and outline are left out; bake a sheet for them",
    "Effect.stage": "the ground, props, sky, fog, bloom, camera and fixed lamps are the game's to supply",
}


@cache
def carried() -> frozenset[str]:
    """The fields that work. carried.txt has a class and its fields on each line. Forces work, except flow."""
    lines = Path(__file__).with_name("carried.txt").read_text(encoding="utf-8").splitlines()
    listed = {f"{owner}.{name}" for owner, *names in map(str.split, lines) for name in names}
    forces = set(members(Force)) - {Flow}
    return frozenset(listed | {field_feature(force, name) for force in forces for name in force.model_fields})


def shared_gaps(engine: str, limits: Limits) -> dict[str, str]:
    """What falls short in every target's 3D scenes."""
    return FIELDS_LEFT_OUT | {
        "shadow": "it casts no shadow on the scene, and shades smoke as it did when it was exported",
        "replayed_trail": "its particles have too much state to hand on, so each trail costs more as it ages",
        "unrounded_trail": f"past {FEW_SEGMENTS:,} points turns are not rounded, which shows on wide trails",
        "unordered_ribbon": "it joins the particles in the order of their parents' births, not of their own",
        "changing_ribbon_uvs": (
            "along a ribbon through particles, only a constant tiling, scroll and offset work"
        ),
        "custom_code": f"it is passed on as it is, and {engine} is stricter: write 1.0, not 1, for a float",
        "pixel_code_data": "`data` is as the birth code left it, whatever the step code does",
        "more_than_slots": (
            f"{engine} gets at most {limits.slots:,} particles or segments of beams: "
            "fewer are born, and larger"
        ),
        "driven_number": "it stays at {value:g}, which it comes to at the start",
        "shared_sort_layer": (
            "it is drawn as a whole, in the order of the emitters, not mixed with the others by depth"
        ),
        "lit": f"the sun, the sky and {limits.lamps} lamps light it, but no shadow falls on it",
        "emitter_light": "it follows the number of particles and their colour, but not other inputs",
    }
