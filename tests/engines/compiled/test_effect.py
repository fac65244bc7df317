"""A compiled effect, as a target other than Godot would use it."""

import json
import re
import shutil
import subprocess
from dataclasses import asdict

import pytest

import billow
from billow.engines.compiled.effect import CompiledEffect
from billow.engines.compiled.features import Support
from billow.engines.compiled.prepared import Limits
from billow.engines.compiled.surveys import Surveys
from billow.engines.compiled.text import WORD
from tests.engines.godot.test_export_pictures import CROWDED
from tests.helpers import effect, emitter, presets_with_particles

LIMITS = Limits(slots=1000, lamps=4, state=32)
WEBGL = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2DArray;\n"


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslangValidator")
@pytest.mark.parametrize("preset", ["campfire", "stylised-impact", "muzzle-flash"])
def test_programs_are_plain_glsl_for_webgl_2(preset, tmp_path):
    compiled = CompiledEffect(billow.load(preset), LIMITS)
    compiled.surveys = Surveys()
    for each in compiled.emitters:
        for name, program in (("step", each.step), ("draw", each.draw)):
            text = "\n".join(declaration.text for declaration in program.declarations)
            (tmp_path / f"{each.prepared.node}_{name}.frag").write_text(f"{WEBGL}{text}\nvoid main() {{}}\n")
            assert program.samplers.keys() - each.textures().keys() <= {
                "u_log_0",
                "u_log_1",
                "u_gradient",
                "u_heat_colors",
            }
    done = subprocess.run(["glslangValidator", *tmp_path.iterdir()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert len(json.loads(json.dumps(asdict(compiled.tables)))["emitters"]) == len(compiled.effect.emitters)


def test_omissions_follow_from_the_features_and_the_declared_support():
    own = emitter(count=1, name="a", look={"blend": "haze"}, forces=[{"kind": "vortex"}])
    features = CompiledEffect(effect(own), LIMITS).features
    used = frozenset(each.name for each in features)
    assert {"haze", "Look.blend", "Vortex.kind"} <= used and "Look.mesh" not in used

    def omitted(*names):
        return list(map(str, Support(used - set(names), {"haze": "no haze"}).omissions(features)))

    assert omitted() == []
    assert omitted("haze") == ["emitter 'a', look.blend: no haze"]
    assert omitted("Vortex.kind") == ["emitter 'a', forces[0].kind: the export does not know this field"]
    assert len(omitted("Emitter.forces", "Vortex.kind")) == 1


@pytest.mark.parametrize(("count", "is_listed"), [(10, False), (900, True)])
def test_trails_that_lose_their_round_joints_are_listed(count, is_listed):
    trails = effect(emitter(count=count, look={"ribbon": {"points": 8}}))
    assert ("unrounded_trail" in [each.name for each in CompiledEffect(trails, LIMITS).features]) == is_listed


def test_a_targets_limits_are_kept():
    crowd = effect(emitter(count=5000))
    compiled = CompiledEffect(crowd, LIMITS)
    assert compiled.emitters[0].slots == 1000
    assert "more_than_slots" in [each.name for each in compiled.features]
    (cramped,) = CompiledEffect(crowd, Limits(slots=1000, lamps=4, state=4)).emitters
    assert cramped.step.state <= 4 < compiled.emitters[0].step.state


def unset_for_pixels(program):
    """The globals that its pixel stage uses, but is neither handed nor sets."""
    needed = {"b_look_through", "b_begin_pixel", "b_draw_pixel", "b_is_near_solid", "b_meet_solid"}
    code = ""
    for each in reversed(program.declarations):
        if each.name in needed and each.kind == "function":
            needed.update(WORD.findall(each.text))
            code += each.text
    used = needed & {each.name for each in program.declarations if each.kind == "global"}
    unset = used - program.varyings.keys() - set(re.findall(r"(\w+)(?:\[\w+\])? = ", code))
    # A pixel that works out its particle again names these too, but only for a corner that it throws away.
    return {name for name in unset if not name.startswith("face_")}


@pytest.fixture(scope="module")
def draw_programs():
    """Those of the presets, and of each form of particle with six-way light and crowded code."""
    (smoke,) = [each for each in billow.load("explosion").emitters if each.name == "fireball"]
    forms = {}, {"mesh": {"kind": "sphere"}}, {"mesh": {"kind": "decal"}}, {"ribbon": {}}
    emitters = [
        emitter(
            name=f"{n} {sprite['kind']}", sprite=sprite, look={"lit": True, "heat": {}, **form}, code=CROWDED
        )
        for n, form in enumerate(forms)
        for sprite in (smoke.sprite.model_dump(), {"kind": "puff"})
    ]
    programs = {}
    for own in [effect(*emitters), *map(billow.load, presets_with_particles())]:
        compiled = CompiledEffect(own, LIMITS)
        compiled.surveys = Surveys()
        programs |= {(own.name, each.prepared.node): each.draw for each in compiled.emitters}
    return programs


@pytest.mark.slow
@pytest.mark.xdist_group("draw programs")
def test_pixels_read_nothing_that_only_a_vertex_knows(draw_programs):
    """WebGL would read zeros there, and Vulkan anything at all."""
    assert {name: unset for name, each in draw_programs.items() if (unset := unset_for_pixels(each))} == {}


@pytest.mark.slow
@pytest.mark.xdist_group("draw programs")
def test_varyings_fit_the_target(draw_programs):
    """Godot's web build has room for more than its other renderers, so it would not tell."""

    def rows(program):
        texts = [each.text for each in program.declarations if each.name in program.varyings]
        return sum(3 if "mat3" in text else int([1, *re.findall(r"\[(\d+)", text)][-1]) for text in texts)

    assert {name: rows(each) for name, each in draw_programs.items() if rows(each) > LIMITS.varyings} == {}
