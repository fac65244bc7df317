"""Exported effects in a game's scene. scripts/game.js plays every scenario in one run of the browser."""

import re
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest
from pytest import approx

import billow
from tests.engines.browser import needed
from tests.engines.three import pages
from tests.engines.three.effects import EFFECTS, MARKUP, WORDY
from tests.manual import ROOT, snippets

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("three runtime")]

(TRUCK,) = (text for language, text in snippets(ROOT / "docs" / "guides" / "three.md") if language == "js")
BUNDLED = """<link rel="icon" href="data:,"><script type="module">
import * as THREE from "three";
import { load } from "./effects/card.js";
const renderer = new THREE.WebGLRenderer();
load(renderer).then((effect) => {
    const [gl, levels] = [renderer.getContext(), new Uint8Array(4)];
    effect.update(0.5);
    renderer.render(new THREE.Scene().add(effect), new THREE.PerspectiveCamera().translateZ(5));
    gl.readPixels(150, 75, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, levels);
    window.seen = levels[0];
}).catch((error) => (window.seen = error.message));
</script>"""
# Half of white light, as an sRGB level and as a linear one.
HALF, LINEAR_HALF = 188, 128
PIXEL = 0.13


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    if reason := pages.missing():
        needed(reason)
    folder = tmp_path_factory.mktemp("game")
    modules = {name: pages.placed(each, folder, "all", name == "glow") for name, each in EFFECTS.items()}
    modules["bare"] = pages.placed(EFFECTS["card"], folder, "bare")
    for file in (folder / "some where" / "bare").rglob("*.bin"):
        file.unlink()

    modules["demo"] = pages.placed(WORDY, folder, "demo").removesuffix(".js") + ".html"
    demo = folder / unquote(modules["demo"][1:])
    demo.write_text(re.sub(r"https://[^\"]*/three@[\d.]+/", "/npm/three/", demo.read_text("utf-8")), "utf-8")

    billow.export_three(billow.load("ground-dust"), folder / "effects")
    (folder / "truck.js").write_text(f"{TRUCK}\nexport {{ renderer, scene, camera, truck, dust }};")

    project = tmp_path_factory.mktemp("vite")
    (project / "node_modules").symlink_to(pages.NODE_MODULES)
    (project / "index.html").write_text(BUNDLED)
    billow.export_three(EFFECTS["card"], project / "effects")
    build = ["build", "--logLevel", "error", "--base", "./", "--outDir", folder / "vite" / "dist"]
    subprocess.run([pages.NODE_MODULES / ".bin" / "vite", *build], cwd=project, check=True)
    found, _ = pages.visit(folder, pages.SCRIPTS / "game.js", modules)

    def result(name):
        assert not (isinstance(found[name], dict) and "error" in found[name]), found[name]["error"]
        return found[name]

    return result


def test_it_moves_turns_and_scales_with_its_parent(seen):
    found = seen("placing")
    assert found["carried"] == approx([0.5, 1.5, 1.5, 2.5], abs=PIXEL)
    assert found["orthographic"] == approx([0.5, 1.5, 1.5, 2.5], abs=PIXEL)
    assert found["place"] == approx([1, 2, 0])
    assert found["otherLayer"] is None


def test_it_leaves_a_trail_unless_it_is_teleported(seen):
    moved, teleported = seen("trails").values()
    assert moved["extent"][:2] == approx([-3.2, 3.2], abs=0.3)
    assert teleported["extent"][:2] == approx([-3.2, 3.2], abs=0.3)
    assert max(moved["middle"][:3]) > 40
    assert max(teleported["middle"][:3]) == 0


@pytest.mark.parametrize("way", ["plain", "antialias", "logarithmic", "given", "multisampled", "ownTarget"])
def test_a_wall_hides_it_and_softens_it(seen, way):
    """The wall is in front of it, then half of its depth fade behind, and then far behind."""
    is_linear = way in ("multisampled", "ownTarget")
    assert seen("depth")[way] == approx([0, 64, LINEAR_HALF] if is_linear else [0, 137, HALF], abs=3)


def test_its_colours_are_those_of_a_material_of_threes_own(seen):
    found = seen("colours")
    for way, (ours, theirs) in found.items():
        assert ours == approx(theirs, abs=2), way
    # Only the two ways that should show the same do.
    assert len({tuple(np.array(theirs) // 4) for _, theirs in found.values()}) == len(found) - 1


def test_it_takes_the_scenes_lights_and_casts_its_own(seen):
    channels = {name: [level > 30 for level in levels[:3]] for name, levels in seen("lights").items()}
    red, green, blue = np.eye(3, dtype=bool).tolist()
    dark = [False] * 3
    assert seen("lights")["ambient"][0] > 245
    assert channels == {
        "none": [True] * 3,
        "ambient": red,
        "sun": green,
        "point": blue,
        "spot": blue,
        "spotTurnedAway": dark,
        "cast": red,
        "notCast": dark,
    }


def test_seeking_is_exact_and_replays_the_games_calls(seen):
    found = seen("seeking")
    assert found.pop("sought") == found["played"]
    assert len(set(found.values())) == len(found)


def test_particles_are_sorted_far_to_near(seen):
    counts = [len(each["order"]) for each in seen("sorting")]
    assert counts[0] < 256 < 1000 < counts[2]
    for each in seen("sorting"):
        assert sorted(each["order"]) == list(range(len(each["order"])))
        assert np.diff(each["depths"]).max() < 1e-6 < np.ptp(each["depths"])


def test_the_renderer_is_left_as_it_was_and_no_frame_waits_for_the_gpu(seen):
    found = seen("state")
    assert found["drawn"][0] != found["before"][0]
    assert found["drawn"][1:] == found["before"][1:]
    assert found["after"] == found["before"]
    assert found["draws"] == 3 * 4
    assert found["waits"] == {}


def test_it_survives_a_lost_context(seen):
    found = seen("losing")
    assert found["extent"]
    assert found["after"] == found["before"]


def test_instances_share_programs_and_dispose_frees_everything(seen):
    found = seen("freeing")
    made, freed = (
        {name[6:]: count for name, count in found["counts"].items() if name.startswith(verb)}
        for verb in ("create", "delete")
    )
    assert found["programs"][0] == found["programs"][1]
    assert (found["one"][0], found["three"][0]) == approx((HALF, 240), abs=2)
    assert made == freed
    assert len(made) == 5
    assert found["children"] == 0
    assert "disposed" in found["used"]


def test_it_waits_plays_and_says_when_it_has_finished(seen):
    found = seen("ending")
    assert (found["waiting"], found["playing"]) == ([False, None], [True, True])
    assert found["finished"] == approx([7.25], abs=0.3)


def test_moved_and_played_it_bursts_at_its_new_place(seen):
    assert seen("reusing") == {"isEmitting": True, "extent": approx([1, 3, -1, 1], abs=PIXEL)}


def test_a_negative_step_is_none_and_a_step_past_its_whole_life_finishes_it_once(seen):
    assert seen("pacing") == {"early": 0, "isAlive": False, "finished": [200]}


def test_an_orthographic_camera_may_stand_among_the_particles(seen):
    outside, among = seen("orthographic")
    assert outside > 10_000
    assert among == approx(outside, rel=0.01)


def test_on_an_antialiased_canvas_the_ground_hides_only_what_is_under_it(seen):
    assert seen("lyingFlat") == [[255] * 4, [0] * 4]


def test_a_refusal_names_its_cause_and_does_no_harm(seen):
    found = seen("refusals")
    for words, message in found["found"].items():
        assert words in str(message)
    assert found["size"] == 9
    assert found["extent"] == approx([-1, 1, -1, 1], abs=PIXEL)


def test_the_manuals_truck_leaves_dust_behind_it(seen):
    found = seen("manual")
    assert len(TRUCK.strip().splitlines()) <= 20
    assert found["metres"] > 15
    assert found["behind"] > 1000
    assert found["ahead"] == 0


def test_the_demo_has_a_control_for_each_input_and_names_stay_text(seen):
    assert seen("demo") == {
        "status": None,
        "title": WORDY.name,
        "labels": [["size", "", 1], ["tint", "", 0], ["place", "", 3], ["kind", "", 0], [MARKUP, MARKUP, 0]],
        "ran": False,
        "shown": "3",
    }


def test_it_works_through_vite(seen):
    assert seen("bundled") == approx(HALF, abs=2)
