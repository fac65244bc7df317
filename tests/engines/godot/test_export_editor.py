"""Exported effects in Godot's editor, and in a game that it has packed. These need a native engine."""

import json

import numpy as np
import pytest
from PIL import Image

import billow
from tests.engines.conformance.pictures import Show
from tests.engines.godot import exported, runner
from tests.helpers import presets_with_particles

LEVEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="{}" id="1"]
[node name="Level" type="Node3D"]
[node name="Flash" parent="." instance=ExtResource("1")]
[connection signal="finished" from="Flash" to="Flash" method="queue_free"]
"""
SETTINGS = """config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/editing/plugin.cfg")
"""
PLUGIN = '[plugin]\nname="editing"\ndescription=""\nauthor=""\nversion=""\nscript="editing.gd"\n'
MAGENTA = exported.still(
    "magenta",
    shape={"kind": "mask", "picture": "below"},
    placement={"position": [0, 0.5, 0]},
    sprite={"kind": "puff"},
    look={"size": 2, "color": [1, 0, 1], "casts_light": 1, "depth_fade": 4},
    launch={"speed": 0, "life": 30},
)
FLASH = exported.still("flash", launch={"life": 0.05}, look={"lit": True})


@pytest.fixture(scope="module")
def edited(native, renderer, tmp_path_factory):
    """The project, and what its files held before the editor played and saved its scenes."""
    folder = tmp_path_factory.mktemp("edited") / "project"
    plugin = folder / "addons/editing"
    plugin.mkdir(parents=True)
    (plugin / "plugin.cfg").write_text(PLUGIN)
    (plugin / "editing.gd").write_text((exported.SCRIPTS / "editing.gd").read_text())
    (folder / "project.godot").write_text(SETTINGS)
    (folder / "level.tscn").write_text(LEVEL.format(exported.placed(FLASH, folder, "b")))
    (folder / "job.json").write_text(json.dumps([exported.placed(MAGENTA, folder, "a"), "res://level.tscn"]))
    before = {path: path.read_text() for path in folder.rglob("*") if path.is_file()}
    options = ["--rendering-method", renderer, "--audio-driver", "Dummy", "--fixed-fps", "10"]
    run = runner.engine(folder, "--editor", *options, timeout=exported.PATIENCE)
    assert "SAVED" in run.log
    assert run.errors + run.warnings == []
    return folder, before


def test_the_editor_shows_it_playing(edited):
    with Image.open(edited[0].parent / "0.png") as picture:
        red, green, blue = np.asarray(picture.convert("RGB"), int).transpose(2, 0, 1)
    assert ((red > green + 100) & (blue > green + 100)).mean() > 0.005


def test_saving_keeps_nothing_of_the_preview(edited):
    folder, before = edited
    changed = {path.name: path for path, text in before.items() if path.read_text() != text}
    assert changed.keys() - {"project.godot"} == {"magenta.tscn", "level.tscn"}
    saved, written = changed["magenta.tscn"].read_text(), before[changed["magenta.tscn"]]
    for section in ("[node ", "[sub_resource ", "visible = false"):
        assert saved.count(section) == written.count(section)
    # The flash has finished, and is neither freed nor changed.
    assert (folder / "level.tscn").read_text().count(" = ") == 0
    assert '[node name="Flash"' in (folder / "level.tscn").read_text()


def test_every_preset_draws_in_a_packed_game(native, renderer, tmp_path):
    effects = [exported.lighter(billow.load(name)) for name in presets_with_particles()]
    # Without its fluid, a preset may have nothing to show.
    effects = [each for each in effects if not each.gases]
    shows = [Show(each, (3, 6, 18, 36)) for each in effects]
    cells = exported.GodotPictures(renderer, prepare="pack").pictures(shows, tmp_path)
    unseen = [each.name for each, pictures in zip(effects, cells, strict=True) if not pictures.any()]
    # In so small a picture each ember is fainter than the lowest of Mobile's ten-bit levels.
    assert unseen == (["ember-storm"] if renderer == "mobile" else [])
