"""The exported scripts, run in Godot: what a game calls, and how it moves the node."""

import json
from typing import get_args

import numpy as np
import pytest

import billow
from billow.model.flat import Flat
from billow.model.particles.colliders import Collider
from billow.model.particles.forces import Force
from tests.engines.godot import exported
from tests.hard_use.effects import FILES

pytestmark = pytest.mark.slow
HOSTILE = 'a"b\\\n[node name="x"]\r\t*/ $folder ${x} é😀\u2028'
SECONDS, STEP_RATE = 1.5, 60
FIELD = {"file": FILES["vector_field"][0]}


def effect_of(*emitters, **fields):
    named = [{"name": f"e{n}", "sprite": {"kind": "disc"}, **each} for n, each in enumerate(emitters)]
    return billow.Effect.model_validate({"name": "test", "emitters": named, **fields})


NAMED = effect_of(
    {"name": HOSTILE},
    {"name": "..", "placement": {"parent": HOSTILE}},
    name=HOSTILE,
    inputs=[
        {
            "kind": "choice",
            "name": HOSTILE,
            "help": HOSTILE,
            "value": HOSTILE,
            "options": [{"name": HOSTILE}],
        },
        *(
            {"kind": "number", "name": name, "value": 0.5}
            for name in ("scale", "func", "Play", "9", "!", "?")
        ),
    ],
)
STEADY = effect_of(
    {"emission": {"rate": 20, "puff_count": 5}, "launch": {"life": 0.3}, "timing": {"duration": 0.5}}
)
DUST = effect_of(
    {"emission": {"rate": 0, "per_metre": {"base": 2, "drivers": [{"input": "surface"}]}}},
    inputs=[
        {
            "kind": "choice",
            "name": "surface",
            "value": "sand",
            "options": [{"name": "sand"}, {"name": "rock", "value": 0.25}],
        }
    ],
)


def kinds(union):
    return [{"kind": each.model_fields["kind"].default} for each in get_args(get_args(union)[0])]


# What no preset may use. Godot must take its shaders too.
RARE = effect_of(
    {
        "forces": [each | FIELD if each["kind"] == "vector_field" else each for each in kinds(Force)],
        "colliders": [each | {"scatter": 10} for each in kinds(Collider)],
        "jet": {"aim": [0, 1, 0]},
        "shape": {"kind": "mesh", "file": "billow:shard.obj"},
        "look": {
            "grade": {},
            "screen_limit": {},
            "hue": 10,
            "growth": {"law": "stepwise", "scale": 1},
            "blend": "haze",
        },
    },
    {
        "emission": {"trigger": {"emitter": "e0", "on": "collision", "collisions": 2, "inherit_color": True}},
        "shape": {"kind": "mask", "capture_colors": True, "picture": "above"},
        "look": {"blend": "multiply", "ribbon": {"through": "particles"}, "order": "height"},
        "material": {"toon": {}, "textures": [{"mode": "add"}, {"mode": "multiply"}]},
    },
    # It hands the most from its vertices to its pixels.
    {
        "look": {"lit": True, "heat": {}, "hue": 90, "mesh": {"kind": "cube"}},
        "material": {
            "distortion": {},
            "erosion": {"edge_width": 0.1},
            "textures": [{"mode": "add"}, {"mode": "multiply"}],
        },
    },
    stage={"lamps": [{"kind": "spot", "follow": "e0"}, {"kind": "point", "follow": "e1"}]},
)
CROWDED = effect_of({"emission": {"rate": 1000}, "launch": {"life": 600}})
TIMED = effect_of(
    {"emission": {"rate": {"base": 20, "drivers": [{"input": "k"}]}}},
    inputs=[{"kind": "number", "name": "k", "value": 1}],
    events=[{"kind": "set", "time": 0.5, "inputs": {"k": 0}}],
)
WALKING = effect_of(
    {"emission": {"rate": 0, "puff_count": 3}, "placement": {"path": {"points": [[0, 0, 0], [9, 0, 0]]}}},
    events=[{"kind": "puff", "time": 0.5}],
)
DELAYED = effect_of(
    *(
        {
            "emission": {"rate": 4},
            "timing": {"delay": 0.5, "duration": 0.5, "loop": False},
            "placement": {"path": {"points": [[0, 0, 0], [9, 0, 0]], "speed": 2, "wait": wait}},
        }
        for wait in (True, False)
    ),
    events=[{"kind": "fire", "time": 0.5}],
)
AIMED = effect_of(
    {"emission": {"rate": 4}, "placement": {"path": {"target": [0, 0, 9], "speed": 2, "smooth": False}}}
)
STEERED = effect_of(
    {"emission": {"rate": 0, "per_metre": 2}, "placement": {"position": {"input": "place"}}},
    inputs=[{"kind": "vector", "name": "place", "value": [0, 0, 0]}],
)
FLASH = effect_of({"emission": {"rate": 0, "bursts": [{"count": 1}]}, "timing": {"loop": False}})
IDLE = {"set": {"autoplay": False}}
GROWING = [[n, "set", ['"scale"', f"Vector3({n}, {n}, {n})"]] for n in (1, 2, 3)]
GAMES = {
    "trail": (STEADY, {"speed": 30, "fps": 8, "frames": 8}),
    "ticks slower": (STEADY, {"speed": 30, "fps": 24, "ticks": 10, "frames": 26}),
    "ticks faster": (STEADY, {"speed": 30, "fps": 7, "ticks": 10, "frames": 8}),
    "grown": (DUST, {"actions": [[0, "set", ['"position"', "Vector3(100, 0, 0)"]], *GROWING]}),
    "mirrored": (STEADY, {"actions": [[1, "set", ['"scale"', "Vector3(-1, 1, 1)"]]]}),
    "mirrored in 2d": (
        STEADY.model_copy(update={"flat": Flat()}),
        {"actions": [[1, "set", ['"scale"', "Vector2(-1, 1)"]]]},
    ),
    "shrunk away": (STEADY, {"actions": [[1, "set", ['"scale"', "Vector3(0, 0, 0)"]]]}),
    "crowded": (CROWDED, {"frames": 1}),
    "timed": (TIMED, {}),
    "timed again": (TIMED, {"actions": [[20, "play", []]]}),
    "timed and held": (TIMED, {"set": {"k": 1.0}}),
    "walking": (WALKING, {}),
    "walking the demo": (WALKING, {"set": {"demo_path": True}}),
    "delayed": (DELAYED, {"set": {"demo_path": True}}),
    "aimed": (AIMED, {}),
    "steered": (STEERED, {"actions": [[n, "set", ['"place"', f"Vector3({n}, 0, 0)"]] for n in range(30)]}),
    "sand": (DUST, {"speed": 10, "set": {"surface": "sand"}}),
    "rock": (DUST, {"speed": 10, "set": {"surface": "rock"}}),
    "parked": (DUST, {}),
    "on rock": (DUST, {"speed": 10, "actions": [[1, "set", ['"surface"', '"rock"']]]}),
    "stopped": (STEADY, {"actions": [[10, "stop", ["0.5"]]]}),
    "played": (STEADY, {**IDLE, "actions": [[20, "play", []]]}),
    "stopped at once": (STEADY, {"actions": [[0, "stop", []]]}),
    "reused": (FLASH, {"actions": [[5, "set", ['"position"', "Vector3(7, 0, 0)"]], [5, "play", []]]}),
    "carried": (FLASH, {**IDLE, "speed": 20, "actions": [[5, "play", []]]}),
    "puffed": (STEADY, {**IDLE, "actions": [[10, "puff", ["Vector3(1, 2, 3)", "2.0"]]]}),
    "fired": (
        STEADY,
        {**IDLE, "actions": [[n, "fire_at", [f"Transform3D(1,0,0,0,1,0,0,0,1,{n},0,0)"]] for n in (2, 4)]},
    ),
    "rare": (RARE, {}),
    "rare in 2d": (RARE.model_copy(update={"flat": Flat()}), {}),
    "named": (NAMED, {}),
}


@pytest.fixture(scope="module")
def played(godot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    jobs = [
        {"scene": exported.placed(effect, folder, name)} | {"fps": 20, "frames": 20 * SECONDS, **job}
        for name, (effect, job) in GAMES.items()
    ]
    exported.project(folder, "drive.gd", jobs)
    run = godot(folder, "main.tscn", frames=1, size=(32, 32), image_loader=False, timeout=exported.PATIENCE)
    assert run.errors + run.warnings == []
    results = [json.loads(line.removeprefix("RESULT ")) for line in run.log if line.startswith("RESULT ")]
    return dict(zip(GAMES, results, strict=True))


def births(result, node="e0"):
    """The stream and number, time, x, y and z of each. shaders/engines/log.glsl has the layout of a row."""
    found = []
    for count, numbers in result["rows"].get(node, {}).values():
        names, times, cycle, _, copy, _, *snapshots = np.reshape(numbers, (-1, 4))
        before, after = (each[0] + each[2] for each in np.split(np.array(snapshots), 2))
        for order in range(int(count)):
            delay = times[2] + order * times[3]
            time = (times[0] + copy[0]) / STEP_RATE + times[1] + copy[1] + delay
            place = before + (after - before) * delay / cycle[0]
            found.append([names[2] * 2**29 + names[1] + order * names[3], time, *place[:3]])
    return np.reshape(found, (-1, 5))


@pytest.mark.parametrize("game", ["trail", "ticks slower", "ticks faster"])
def test_a_moved_node_leaves_an_even_trail(played, game):
    gaps = np.diff(births(played[game])[3:, 2])
    assert len(gaps) > 10
    assert gaps == pytest.approx(30 / 20, abs=1e-3)


def test_a_path_starts_after_the_delay_in_each_copy(played):
    assert births(played["delayed"], "e0")[:, 2] == pytest.approx([0.25, 0.75] * 2, abs=1e-3)
    assert births(played["delayed"], "e1")[:, 2] == pytest.approx([1.25, 1.75] * 2, abs=1e-3)


def test_a_path_with_a_target_is_no_demo(played):
    assert births(played["aimed"])[:, 4] == pytest.approx(0.25 + np.arange(6) / 2, abs=1e-3)


def test_an_input_that_places_an_emitter_leaves_an_even_trail(played):
    assert births(played["steered"])[:, 2] == pytest.approx(0.25 + np.arange(58) / 2, abs=1e-3)


def test_scaling_is_not_motion(played):
    assert len(births(played["grown"])) == 0


@pytest.mark.parametrize("game", ["mirrored", "mirrored in 2d"])
def test_a_mirrored_node_stays_upright(played, game):
    assert played[game]["axes"] == pytest.approx([-1, 1])


def test_a_node_without_size_plays_on(played):
    assert births(played["shrunk away"])[:, 2:].tolist() == [[0, 0, 0]] * 30


def test_more_than_a_node_holds_are_thinned_evenly(played):
    assert births(played["crowded"])[:, 0].tolist() == list(range(0, 50, 3))


def test_an_event_sets_an_input_until_the_next_play_unless_the_game_has(played):
    assert [len(births(played[game])) for game in ("timed", "timed again", "timed and held")] == [10, 20, 30]


def test_puffs_along_a_path_belong_to_the_demo(played):
    assert [len(births(played[game])) for game in ("walking", "walking the demo")] == [0, 3]


def test_dust_is_laid_by_distance_and_surface(played):
    # The node goes 14.5 m.
    counts = {name: len(births(played[name])) for name in ("sand", "rock", "on rock", "parked")}
    assert counts == {"sand": 29, "rock": 7, "on rock": 7, "parked": 0}
    assert np.diff(births(played["rock"])[:, 2]) == pytest.approx(2, abs=1e-3)


def test_stop_fades_and_then_finishes(played):
    times = births(played["stopped"])[:, 1]
    assert ((times < 0.5).sum(), (times > 0.5).sum()) == (10, 5)
    (finish,) = played["stopped"]["finishes"]
    assert times.max() + 0.3 < finish < SECONDS


def test_play_starts_an_idle_effect(played):
    assert births(played["played"])[:, 1] == pytest.approx(1.025 + np.arange(10) / 20)


def test_an_effect_that_is_stopped_before_its_first_frame_finishes(played):
    assert played["stopped at once"]["finishes"] == pytest.approx([0.05])


def test_play_starts_at_the_new_place_unless_the_node_was_already_moving(played):
    assert births(played["reused"])[:, 2] == pytest.approx([0, 7])
    assert births(played["carried"])[:, 2] == pytest.approx([4])


def test_puff_has_its_place_and_strength(played):
    assert births(played["puffed"])[:, 1:] == pytest.approx(np.tile([0.5, 1, 2, 3], (10, 1)))


def test_fired_copies_overlap_and_play_one_cycle(played):
    fired = births(played["fired"])
    assert len(set(fired[:, 0])) == 20
    for place in (2, 4):
        assert fired[fired[:, 2] == place, 1] == pytest.approx(place / 20 + 0.025 + np.arange(10) / 20)


@pytest.mark.parametrize("name", ["rare", "rare in 2d"])
def test_rare_features_load_and_emit(played, name):
    assert len(births(played[name])) == 18
    # Its own 18, and 8 for each of two collisions of each parent.
    assert len(births(played[name], "e1")) == 18 + 18 * 16


def test_names_stay_text(played):
    result = played["named"]
    assert result["name"] == HOSTILE
    assert list(result["values"].values()) == [HOSTILE, *[0.5] * 6]
    assert [len(births(result, node)) for node in result["rows"]] == [18, 18]
