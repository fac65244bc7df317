"""Meshes, sprites, lights and animations in an imported scene, and its first view."""

import base64
import json
import struct

import imagecodecs
import numpy as np
import pytest
from PIL import Image

import billow
from billow.engines.godot.importing.look import meshes, primitives
from billow.engines.godot.importing.tracks import Track
from billow.files.meshes.particle_mesh import particle_mesh
from billow.model import limits
from tests.engines.godot.scenes import Scene, between
from tests.engines.godot.test_import import STILL, alive, game, gpu, load  # noqa: F401
from tests.engines.godot.test_import_shaders import light

# ruff: noqa: F811

RED = "Color(1, 0, 0, 1)"


def glow(scene, kind="QuadMesh", **size):
    material = scene.resource(
        "StandardMaterial3D", shading_mode=0, transparency=1, billboard_mode=1, billboard_keep_scale=True
    )
    return scene.resource(kind, material=material, **size)


def filled(effect):
    with billow.Player(effect) as player:
        player.seek(player.default_moment())
        levels = player.image(160, 120).max(2).astype(int)
    return np.abs(levels - 255 * max(effect.stage.backdrop.color)) > 12


def test_a_part_moves_grows_fades_and_lives_only_while_it_is_shown(load):
    scene = Scene()
    scene.node("Ring", "MeshInstance3D", mesh=glow(scene), visible=False).player(
        blast={
            "Ring:visible": {1: "true", 3: "false"},
            "Ring:position": {1: "Vector3(0, 0, 0)", 3: "Vector3(4, 0, 2)"},
            "Ring:scale": {1: "Vector3(0, 0, 0)", 3: "Vector3(6, 6, 6)"},
            "Ring:transparency": {0: "0.0", 4: "1.0"},
        }
    )
    effect, report = load(scene)
    (ring,) = alive(effect, 2)
    assert [*ring["position"], ring["size"], ring["color"][3]] == pytest.approx([2, 0, 1, 3, 0.5], abs=0.04)
    assert not len(alive(effect, 0.9)) and not len(alive(effect, 3.1))
    assert report == {"Player": "it plays the animation blast"}


def test_a_part_stays_as_its_animation_leaves_it_beside_a_stream(load):
    scene = gpu(Scene())
    scene.node("Portal", "MeshInstance3D", mesh=glow(scene))
    effect, _ = load(scene.player(opens={"Portal:scale": {0: "Vector3(1, 1, 1)", 1: "Vector3(3, 3, 3)"}}))
    sizes = [
        found[found["emitter"] == "Portal"]["size"][0] for found in (alive(effect, t) for t in (0.5, 20))
    ]
    assert sizes == pytest.approx([2, 3], abs=0.02)


def test_a_looping_animation_restarts_moves_and_fades_particles(load):
    scene = gpu(Scene(), amount=5, lifetime=0.5, one_shot=True, explosiveness=1.0, emitting=False)
    restart = '{"args": [], "method": &"restart"}'
    tracks = {
        "P": {0.25: restart, 1: restart},
        "P:position:x": {0: "0.0", 2: "8.0"},
        "P:transparency": {0: "0.0", 2: "1.0"},
    }
    effect, _ = load(scene.player(loops=True, again=tracks))
    assert [len(alive(effect, moment)) for moment in (0.2, 0.9, 2.5)] == [0, 0, 5]
    found = alive(effect, 3.25)
    assert (found["position"][0, 0], found["color"][0, 3]) == pytest.approx((4, 0.375), abs=0.02)


@pytest.mark.parametrize(
    ("transition", "interpolation", "expected"),
    [(1, 1, 0.25), (2, 1, 0.0625), (0.5, 1, 0.4375), (-2, 1, 0.125), (0, 1, 0), (1, 0, 0)],
)
def test_keys_ease_as_in_godot(transition, interpolation, expected):
    track = Track(
        "a:b", np.array([0.0, 1.0]), np.array([[0.0], [1.0]]), np.full(2, transition), interpolation
    )
    assert track.at(np.array([0.25]), None)[0, 0] == pytest.approx(expected)


def test_scenery_and_what_is_not_supported_are_named_and_a_small_prop_is_kept(load):
    scene = gpu(Scene())
    scene.node("Floor", "MeshInstance3D", mesh=scene.resource("PlaneMesh"))
    scene.node("Hill", "MeshInstance3D", mesh=scene.resource("SphereMesh"), scale="Vector3(40, 9, 40)")
    scene.node("Handle", "MeshInstance3D", mesh=scene.resource("CylinderMesh", height=1.0))
    scene.node("Mist", "FogVolume").node("Menu", "VBoxContainer").node("Tint", "ColorRect", "Menu")
    effect, report = load(scene)
    assert list(effect.layers) == ["P", "Handle"]
    assert effect.layers["Handle"].look.layer < effect.layers["P"].look.layer
    assert report["Floor"] == report["Hill"] == "it is left out, as scenery"
    assert "FogVolume" in report["Mist"] and "user interface" in report["Menu/Tint"]


def test_a_constant_sub_emitter_spawns_along_its_parents_path(load):
    rocket = {"spread": 0.0, "sub_emitter_mode": 1, "sub_emitter_frequency": 20.0} | between(
        "initial_velocity", 4
    )
    scene = gpu(Scene(), process=rocket, amount=1, explosiveness=1.0, sub_emitter='NodePath("Smoke")')
    found = alive(load(gpu(scene, "Smoke", "P", amount=99))[0], 0.5)
    places = np.sort(found[found["emitter"] == "Smoke"]["position"][:, 0])
    assert np.diff(places) == pytest.approx([0.2] * 9, abs=0.01)


def test_a_second_draw_pass_stays_on_the_first(load):
    scene = Scene()
    passes = {"draw_passes": 2, "draw_pass_2": glow(scene, size="Vector2(3, 3)")}
    found = alive(load(gpu(scene, process=between("initial_velocity", 1, 4), **passes))[0], 0.7)
    first, second = (found[found["emitter"] == name] for name in ("P", "P 2"))
    assert len(first) > 4 and set(second["size"]) == {3}
    assert np.sort(second["position"], 0) == pytest.approx(np.sort(first["position"], 0), abs=1e-3)


def test_priority_and_then_the_sorting_offset_order_the_layers(load):
    scene = Scene()
    under = scene.resource("StandardMaterial3D", render_priority=-1)
    gpu(
        gpu(gpu(scene, "Fire"), "Smoke", sorting_offset=-1.0),
        "Mark",
        sorting_offset=9.0,
        material_override=under,
    )
    ordered = sorted(load(scene)[0].emitters, key=lambda each: each.look.layer)
    assert [each.name for each in ordered] == ["Mark", "Smoke", "Fire"]


def test_an_animated_light_is_a_lamp_that_follows_it(load):
    scene = gpu(Scene()).node(
        "Flash", "OmniLight3D", position="Vector3(0, 0, 1)", light_color="Color(1, 0, 0, 1)"
    )
    effect, _ = load(scene.player(flash={"Flash:light_energy": {0: "0.0", 1: "9.0", 2: "0.0"}}))
    reds = []
    with billow.Player(effect) as player:
        for moment in (1.0, 3.0):
            player.seek(moment)
            reds.append(player.image(32, 24)[12, 16] @ [1, -1, 0])
    assert reds[0] > reds[1] + 30


def test_a_models_nodes_take_the_scenes_overrides(load, game):
    corners = primitives.corners_of(np.array([[(0, 0, 0), (2, 0, 0), (0, 3, 0)]], float), (0, 0, 1), 0)
    (game / "shard.glb").write_bytes(meshes.as_glb(corners, is_translucent=False))
    scene = Scene()
    red = scene.resource("StandardMaterial3D", shading_mode=0, albedo_color="Color(1, 0, 0, 1)")
    scene.node("Shard", instance=scene.file("res://shard.glb", "PackedScene"), position="Vector3(0, 5, 0)")
    effect, _ = load(scene.node("Node0", parent="Shard", material_override=red))
    (shard,) = alive(effect, 1)
    assert [*shard["position"], *shard["color"]] == pytest.approx([0, 5, 0, 1, 0, 0, 1], abs=1e-3)
    assert particle_mesh(effect.emitters[0].look.mesh).triangles.max((0, 1)) / 2 == pytest.approx([2, 3, 0])


def test_a_mesh_with_too_many_triangles_is_simplified():
    u, v = np.meshgrid(*[np.linspace(0, 1, 181)] * 2)
    grid = primitives.corners_of(np.dstack([u, v, 0 * u]), 0, np.dstack([u, v]))
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    fewer = meshes.simplified(np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 12))
    area = np.cross(fewer[:, 1, :3] - fewer[:, 0, :3], fewer[:, 2, :3] - fewer[:, 0, :3])[:, 2].sum() / 2
    assert len(fewer) <= limits.PARTICLE_MESH_TRIANGLES and area == pytest.approx(1, abs=0.02)


def binary_material(is_compressed):
    def text(words):
        return struct.pack("<I", len(words) + 1) + words.encode() + b"\0"

    kind = text("StandardMaterial3D")
    head = struct.pack("<5I", 0, 0, 4, 6, 6) + kind + struct.pack("<QIQ44x", 0, 3, 0)
    head += struct.pack("<I", 1) + text("albedo_color") + struct.pack("<2I", 0, 1) + text("res://a.res")
    body = head + struct.pack("<Q", len(head) + 8 + 4 * (not is_compressed)) + kind
    body += struct.pack("<3I4f", 1, 0, 20, 0, 1, 0, 1)
    packed = imagecodecs.zstd_encode(body)
    return (
        b"RSCC" + struct.pack("<4I", 2, 4096, len(body), len(packed)) + packed
        if is_compressed
        else b"RSRC" + body
    )


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_binary_resource_is_read_and_a_damaged_one_is_named(load, game, is_compressed):
    (game / "a.res").write_bytes(data := binary_material(is_compressed))
    (game / "cut.res").write_bytes(data[:-9])
    scene = Scene()
    for name in ("a", "cut"):
        gpu(scene, name, material_override=scene.file(f"res://{name}.res", "Material"))
    effect, report = load(scene)
    assert effect.layers["a"].look.color.value == (0, 1, 0) and "damaged" in report["cut"]


def test_a_texture_that_names_godots_cache_is_found_at_its_source(load, game):
    Image.new("RGB", (3, 2), "red").save(game / "mark.png")
    scene = Scene("Node2D")
    cached = scene.resource(
        "CompressedTexture2D", load_path=f'"res://.godot/imported/mark.png-{"a" * 32}.ctex"'
    )
    effect, report = load(scene.node("P", "CPUParticles2D", texture=cached))
    assert not report and Image.open(effect.emitters[0].sprite.file).size == (3, 2)


def test_the_first_view_closes_in_on_sparks_that_fall_far(load):
    scene = Scene()
    thrown = {"direction": "Vector3(0, 1, 0)", "spread": 20.0, "gravity": "Vector3(0, -20, 0)"}
    process, spark = (
        scene.process(**thrown | between("initial_velocity", 5, 6)),
        glow(scene, size="Vector2(0.1, 0.1)"),
    )
    scene.node("P", "GPUParticles3D", amount=60, lifetime=4.0, process_material=process, draw_pass_1=spark)
    assert filled(load(scene)[0]).mean() > 0.005


def test_the_first_view_finds_a_late_flat_ring_far_away_and_shows_it_whole(load):
    scene = Scene()
    flat = scene.resource("PlaneMesh", material=scene.resource("StandardMaterial3D", shading_mode=0))
    scene.node("Wave", "MeshInstance3D", mesh=flat, position="Vector3(90, 0, 0)")
    small, large = "Vector3(0, 0, 0)", "Vector3(20, 1, 20)"
    shown = filled(load(scene.player(wave={"Wave:scale": {2: small, 2.2: large, 2.4: small, 5: small}}))[0])
    assert shown.mean() > 0.1 and not shown[[0, -1]].any()


def test_a_sky_dome_is_scenery_and_a_small_sphere_seen_from_inside_is_not(load):
    scene = gpu(Scene())
    for name, radius in ("Haze", 10.0), ("Core", 1.0):
        inward = glow(scene, "SphereMesh", radius=radius, height=2 * radius, flip_faces=True)
        scene.node(name, "MeshInstance3D", mesh=inward)
    effect, report = load(scene)
    assert list(effect.layers) == ["P", "Core"] and report == {"Haze": "it is left out, as scenery"}


def test_the_first_view_shows_one_of_two_effects_that_are_far_apart(load):
    scene = gpu(gpu(gpu(Scene()), "Beside"), "Far", position="Vector3(0, -200, 0)")
    assert filled(load(scene)[0]).mean() > 0.05


def test_a_grown_next_pass_without_its_front_is_an_outline(load):
    scene = Scene()
    outline = scene.resource(
        "StandardMaterial3D", shading_mode=0, cull_mode=1, grow=True, grow_amount=0.2, albedo_color=RED
    )
    ball = scene.resource(
        "SphereMesh", material=scene.resource("StandardMaterial3D", shading_mode=0, next_pass=outline)
    )
    effect, _ = load(scene.node("Ball", "MeshInstance3D", mesh=ball))
    row = light(effect, camera=billow.Camera(eye=(0, 0, 10), target=(0, 0, 0), fov=10))[16]
    assert row[[16, 5, 1]] == pytest.approx(np.array([[1, 1, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0]]), abs=0.02)


def test_a_multimesh_becomes_one_mesh_with_its_instances_places_and_colours(load):
    scene = Scene()
    rows = "1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1,  0,-4,0,5, 2,0,0,0, 0,0,1,3, 0,0,1,1"
    material = scene.resource("StandardMaterial3D", shading_mode=0, vertex_color_use_as_albedo=True)
    many = scene.resource(
        "MultiMesh",
        transform_format=1,
        use_colors=True,
        mesh=scene.resource("QuadMesh", material=material),
        buffer=f"PackedFloat32Array({rows})",
    )
    effect, _ = load(scene.node("Shards", "MultiMeshInstance3D", multimesh=many))
    model = particle_mesh(effect.emitters[0].look.mesh)
    assert model.triangles.max((0, 1)) / 2 == pytest.approx([7, 1, 3])
    assert np.unique(model.colors.reshape(-1, 3), axis=0).tolist() == [[0, 0, 255], [255, 0, 0]]


def test_csg_shapes_are_meshes_unless_they_cut_or_are_walked_on(load):
    scene = gpu(Scene())
    red = scene.resource("StandardMaterial3D", shading_mode=0, albedo_color=RED)
    scene.node("Spike", "CSGCylinder3D", radius=0.25, height=3.0, cone=True, material=red)
    scene.node("Hole", "CSGSphere3D", "Spike", operation=2).node("Step", "CSGBox3D", use_collision=True)
    effect, report = load(scene)
    look = effect.layers["Spike"].look
    assert np.ptp(particle_mesh(look.mesh).triangles, axis=(0, 1)) / 2 == pytest.approx([0.5, 3, 0.5])
    assert (
        look.color.value == (1, 0, 0)
        and "not subtracted" in report["Spike/Hole"]
        and "scenery" in report["Step"]
    )


def write_model(path, **node):
    """A triangle with a material named Ice."""
    corners = primitives.corners_of(np.array([[(0, 0, 0), (2, 0, 0), (0, 3, 0)]], float), (0, 0, 1), 0)
    data = meshes.as_glb(corners, is_translucent=False)
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    header = json.loads(data[20:end])
    header["nodes"][0] |= node
    header["materials"][0]["name"] = "Ice"
    header["buffers"][0]["uri"] = (
        "data:application/octet-stream;base64," + base64.b64encode(data[end + 8 :]).decode()
    )
    path.write_text(json.dumps(header))


def test_a_skinned_mesh_takes_the_overrides_under_its_skeleton(load, game):
    write_model(game / "shard.gltf", skin=0)
    scene = Scene()
    red = scene.resource("StandardMaterial3D", shading_mode=0, albedo_color=RED)
    scene.node("Shard", instance=scene.file("res://shard.gltf", "PackedScene"))
    effect, _ = load(scene.node("Node0", parent="Shard/Skeleton3D", material_override=red))
    assert effect.emitters[0].look.color.value == (1, 0, 0)


def test_a_model_takes_the_external_material_that_godot_imports_it_with(load, game):
    write_model(game / "shard.gltf")
    (game / "red.tres").write_text(
        f'[gd_resource type="StandardMaterial3D" format=3]\n[resource]\n'
        f"shading_mode = 0\nalbedo_color = {RED}\n"
    )
    ice = '{"use_external/enabled": true, "use_external/path": "res://red.tres"}'
    (game / "shard.gltf.import").write_text(
        f'[remap]\nimporter="scene"\n[params]\n_subresources={{"materials": {{"Ice": {ice}}}}}\n'
    )
    scene = Scene()
    effect, _ = load(scene.node("Shard", instance=scene.file("res://shard.gltf", "PackedScene")))
    assert effect.emitters[0].look.color.value == (1, 0, 0)


def test_a_texture_that_is_forced_to_srgb_is_decoded_twice(load, game):
    Image.new("RGB", (4, 4), (188, 188, 188)).save(game / "grey.png")
    scene = Scene()
    grey = scene.file("res://grey.png")
    material = scene.resource(
        "StandardMaterial3D", shading_mode=0, albedo_texture=grey, albedo_texture_force_srgb=True
    )
    effect, report = load(
        scene.node("Card", "MeshInstance3D", mesh=scene.resource("QuadMesh", material=material))
    )
    assert not report and light(effect)[16, 16, 0] == pytest.approx(0.216, abs=0.01)


def test_the_first_view_finds_particles_whose_texture_is_nearly_all_clear(load, game):
    line = np.zeros((128, 128, 4), np.uint8)
    line[:, 64] = 255
    Image.fromarray(line).save(game / "line.png")
    scene = Scene()
    material = scene.resource(
        "StandardMaterial3D", transparency=1, albedo_texture=scene.file("res://line.png")
    )
    effect, _ = load(gpu(scene, material_override=material, position="Vector3(30, 0, 0)"))
    assert effect.stage.camera.target == pytest.approx((30, 0, 0), abs=0.1)


@pytest.mark.parametrize(
    ("settings", "least", "most"),
    [
        ({"shadow_to_opacity": True, "shading_mode": 0}, 0.49, 0.51),
        ({"shadow_to_opacity": True}, 0, 0),
        ({"use_point_size": True, "point_size": 10.0}, 0.002, 0.4),
    ],
)
def test_a_shadow_catcher_and_a_mesh_of_points_are_not_solid(load, settings, least, most):
    scene = Scene()
    material = scene.resource("StandardMaterial3D", albedo_color="Color(1, 1, 1, 0.5)", **settings)
    ball = scene.resource("SphereMesh", material=material, radial_segments=16, rings=8)
    effect, _ = load(scene.node("Ball", "CPUParticles3D", mesh=ball, amount=1, lifetime=4.0, **STILL))
    assert least <= light(effect)[10:23, 10:23, 3].mean() <= most


def test_streaks_that_are_a_pixel_wide_keep_their_light(load):
    scene = Scene()
    streak = scene.resource(
        "QuadMesh", size="Vector2(0.035, 2)", material=scene.resource("StandardMaterial3D")
    )
    effect, _ = load(scene.node("Rain", "CPUParticles3D", mesh=streak, amount=1, lifetime=4.0, **STILL))
    assert light(effect)[16, :, 3].sum() == pytest.approx(1, abs=0.1)
