"""What an export measures of an effect: overlap, shade and cast light."""

import numpy as np
import pytest

import billow
from billow.engines.compiled.effect import CompiledEffect
from billow.engines.compiled.runtime.maths import no_pose
from billow.engines.compiled.runtime.player import Player
from billow.engines.compiled.runtime.vectors import Vec
from billow.engines.godot.exporting.support import LIMITS
from billow.model.errors import GraphicsError
from tests.engines.godot.exported import still

GLOW = {"size": 1, "opacity": 0.05, "blend": "additive"}


def burst(count, **fields):
    own = {"emission": {"rate": 0, "bursts": [{"count": count}]}, "sprite": {"kind": "disc"}, "look": GLOW}
    return still("e", **(own | fields))


def pages(effect):
    texels = CompiledEffect(effect, LIMITS).emitters[0].textures()["u_surroundings"].texels
    return texels.reshape(4, -1, texels.shape[1], 4).astype(float)


def light_at(compiled, seconds, color=None):
    player = Player(compiled.tables)
    if color:
        player.hold(0, Vec(*color))
    player.play()
    player.advance(seconds, no_pose())
    player.count()
    glow, place = player.crowds[-1].glow, player.crowds[-1].glow_place
    return np.array([glow.x, glow.y, glow.z]), np.array([place.x, place.y, place.z])


@pytest.mark.parametrize("count", [1, 6, 18])
def test_sprites_in_one_place_overlap_by_their_number(count):
    assert pages(burst(count))[0, ..., 0] ** -2 == pytest.approx(count, rel=0.15)


def test_an_emitter_that_only_puffs_is_measured_in_a_puff():
    puffing = burst(0, emission={"rate": 0, "puff_count": 6})
    assert pages(puffing)[0, ..., 0] ** -2 == pytest.approx(6, rel=0.15)


def test_particles_out_of_the_cameras_view_are_measured():
    away = burst(6, placement={"position": [500, 0, 0]})
    assert pages(away)[0, ..., 0] ** -2 == pytest.approx(6, rel=0.15)


def test_thicker_smoke_is_darker_and_its_sunny_side_is_brighter():
    smoke = {"sprite": {"kind": "puff"}, "shape": {"kind": "sphere", "radius": 1}}
    thin, thick = (pages(burst(n, look={"size": 1, "lit": True}, **smoke))[2] for n in (5, 100))
    assert thick[..., 0].max() < thin[..., 0].min()
    assert thick[..., 1].min() > 0


def test_the_same_effect_gives_the_same_files(tmp_path):
    effect = burst(20, launch={"speed": 2}, look=GLOW | {"casts_light": 1})
    first, second = (billow.export_godot(effect, tmp_path / name).files for name in "ab")
    assert [each.read_bytes() for each in first] == [each.read_bytes() for each in second]


def test_cast_light_comes_from_the_middle_of_a_pivoted_sprite():
    flame = burst(1, look=GLOW | {"size": 2, "casts_light": 1, "proportions": {"pivot_y": -1}})
    assert light_at(CompiledEffect(flame, LIMITS), 0.5)[1] == pytest.approx([0.5, 3.5, 0], abs=0.1)


def test_cast_light_follows_the_particles_and_an_inputs_colour():
    rising = burst(
        10,
        inputs=[{"kind": "color", "name": "tint", "value": [1, 0, 0]}],
        launch={"speed": 2, "spread": 0, "life": 1},
        look=GLOW | {"casts_light": 3, "color": {"input": "tint"}},
    )
    compiled = CompiledEffect(rising, LIMITS)
    # Each casts its colour times its opacity, its squared radius, and half of casts_light.
    strength = 10 * 0.05 * 0.5**2 * 1.5
    light, place = light_at(compiled, 0.5)

    assert light == pytest.approx([strength, 0, 0], rel=0.02)
    assert place == pytest.approx([0.5, 3.5, 0], abs=0.1)
    assert light_at(compiled, 0.5, (0, 0, 1))[0] == pytest.approx([0, 0, strength], rel=0.02, abs=1e-5)
    assert not light_at(compiled, 1.2)[0].any()


def test_a_sub_emitter_casts_light_where_and_when_it_is_triggered():
    rocket = burst(1, launch={"speed": 2, "spread": 0, "life": 1}).emitters[0]
    trigger = {"emitter": "e", "on": "death", "count": 10}
    stars = burst(0, placement={}, launch={"speed": 0, "life": 1}, look=GLOW | {"casts_light": 3})
    stars = stars.emitters[0].model_dump() | {"name": "stars", "emission": {"rate": 0, "trigger": trigger}}
    compiled = CompiledEffect(
        billow.Effect.model_validate({"name": "e", "emitters": [rocket, stars]}), LIMITS
    )
    light, place = light_at(compiled, 1.5)

    assert not light_at(compiled, 0.5)[0].any()
    assert light == pytest.approx([10 * 0.05 * 0.5**2 * 1.5] * 3, rel=0.02)
    assert place == pytest.approx([0.5, 4.5, 0], abs=0.05)


def test_without_opengl_it_exports_and_says_what_is_missing(tmp_path, monkeypatch):
    def refuse():
        raise GraphicsError("no driver")

    monkeypatch.setattr("billow.bake.survey.surveyor.offscreen", refuse)
    done = billow.export_godot(burst(6, look=GLOW | {"casts_light": 1}), tmp_path)
    assert done.scene.is_file()
    assert any("OpenGL could not" in each.reason for each in done.omissions)
