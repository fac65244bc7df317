"""A compiled effect, as a target other than Godot would use it."""

import json
import shutil
import subprocess
from dataclasses import asdict

import pytest

import billow
from billow.engines.compiled.effect import CompiledEffect
from billow.engines.compiled.features import Support
from billow.engines.compiled.prepared import Limits
from billow.engines.compiled.surveys import Surveys
from tests.helpers import effect, emitter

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
