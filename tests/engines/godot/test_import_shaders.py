"""What the import makes of Godot's shaders. test_import_shader_pictures.py compares them with Godot."""

import numpy as np
import pytest

import billow
from billow.files import assets
from tests.engines.godot.scenes import Scene
from tests.engines.godot.shaded_scenes import (
    SPATIAL,
    graph,
    material,
    still_particle,
    text_shader,
    write_pictures,
)

CAMERA = billow.Camera(eye=(0, 0, 6), target=(0, 0, 0), fov=10)


@pytest.fixture
def load(tmp_path):
    """Imports a scene of a Forward+ project, and gives its effect and its report."""
    (game := tmp_path / "game").mkdir()
    (game / "project.godot").write_text("config_version=5\n")
    write_pictures(game)

    def load(scene, **files):
        for name, text in files.items():
            (game / name.replace("_", ".")).write_bytes(text.encode())
        (path,), imported = billow.import_effects(
            scene.write(game / "a.tscn"), tmp_path / "out", replace=True
        )
        effect = billow.load(path)
        assert not assets.problems(effect)
        return effect, imported.report_text()

    return load


def shaded(code, **uniforms):
    scene = Scene()
    uniforms = {
        name: scene.file(value) if str(value).startswith("res:") else value
        for name, value in uniforms.items()
    }
    return still_particle(scene, "P", text_shader(scene, code), uniforms)


def light(effect, stage="none", camera=CAMERA):
    with billow.Player(effect) as player:
        player.seek(1)
        return player.linear_image(33, 33, camera=camera, stage=stage, quality="full")


def test_uniforms_become_parameters_with_their_values_defaults_and_hints(load):
    code = """uniform vec4 Tint : source_color; uniform float size = 0.5; uniform float unused;
        instance uniform vec2 own = vec2(1.0); uniform bool is_on = true;
        uniform sampler2D mask : source_color, filter_nearest, repeat_disable;
        void fragment() { ALBEDO = is_on ? Tint.rgb * vec3(size, own) : vec3(0.0);
            ALPHA = texture(mask, UV).a; }"""
    scene = Scene()
    uniforms = {"Tint": "Color(2, 0.5, 1, 1)", "mask": scene.file("res://corner.png")}
    own = {"instance_shader_parameters/own": "Vector2(1, 0.25)"}
    effect, report = load(still_particle(scene, "P", text_shader(scene, SPATIAL + code), uniforms, **own))
    parameters = {each.name: each for each in effect.emitters[0].code.parameters}
    assert not report and parameters["size_2"].value.base == 0.5 and "unused" not in parameters
    assert (parameters["mask"].srgb, parameters["mask"].repeat, parameters["mask"].filter) == (
        True,
        False,
        "nearest",
    )
    image = light(effect)
    assert image[16, 16] == pytest.approx([4.954 / 2, 0.214, 0.25, 1], abs=0.005) and image[3, 29, 3] == 0


def test_includes_and_macros_are_expanded_in_a_file_as_windows_saves_it(load):
    scene = Scene()
    still_particle(scene, "P", scene.file("res://own.gdshader", "Shader"))
    own = SPATIAL + '#include "half.gdshaderinc"\n#include "res://half.gdshaderinc"\n// é\n'
    own += "void fragment() {\n#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS\n"
    own += "ALBEDO = vec3(HALF(1f));\n#endif\n}"
    included = (
        "struct Unused { float a[2]; };\nfloat half(float x) { return x / 2.; }\n#define HALF(x) half(x)"
    )
    effect, report = load(scene, own_gdshader="\ufeff" + own.replace("\n", "\r\n"), half_gdshaderinc=included)
    assert not report and light(effect)[16, 16, 0] == pytest.approx(0.5, abs=0.005)


def test_emission_shows_on_a_lit_particle_and_a_return_ends_the_stage(load):
    code = """shader_type spatial; void fragment() {
        ALBEDO = vec3(0.0); EMISSION = vec3(2.0); if (UV.x < 0.5) { return; } EMISSION *= 2.0; }"""
    effect, _ = load(shaded(code))
    assert effect.emitters[0].look.lit and light(effect)[16, [8, 24], 0] == pytest.approx([2, 4], abs=0.02)


@pytest.mark.parametrize("is_graph", [False, True])
def test_a_depth_texture_gives_the_distance_to_the_ground(load, is_graph):
    code = """uniform sampler2D depth : hint_depth_texture;
        void fragment() {
            vec4 solid = INV_PROJECTION_MATRIX
                * vec4(SCREEN_UV * 2.0 - 1.0, texture(depth, SCREEN_UV).r, 1.0);
            ALBEDO = vec3(smoothstep(0.0, 10.0, VERTEX.z - solid.z / solid.w));
        }"""
    scene, fade = Scene(), {2: ("ProximityFade", {"default_input_values": "[0, 10.0]"})}
    shader = graph(scene, fade, "2.0>0.0") if is_graph else text_shader(scene, SPATIAL + code)
    effect, _ = load(still_particle(scene, "P", shader, position="Vector3(0, 3, 0)"))
    stage = effect.stage.model_copy(update={"ground": billow.Stage().ground})
    # The ground is 5 m behind the particle.
    image = light(effect, stage, billow.Camera(eye=(0, 6, 4), target=(0, 3, 0), fov=10))
    assert image[16, 16, 0] == pytest.approx(0.5, abs=0.01)


def test_a_shader_that_bends_the_screen_becomes_haze(load, tmp_path):
    code = """uniform sampler2D screen : hint_screen_texture;
        void fragment() { ALBEDO = texture(screen, SCREEN_UV + vec2(0.0, 3.0 / 33.0)).rgb; }"""
    effect, report = load(shaded(SPATIAL + code))
    backdrop = {"kind": "picture", "file": str(tmp_path / "game/corner.png")}
    stage = billow.Stage(backdrop=backdrop, ground=None, fog=0, tone_mapping=False, bloom=0)
    bent, plain = light(effect, stage), light(effect.model_copy(update={"emitters": ()}), stage)
    assert "haze" in report and bent[16, 16, 1] == pytest.approx(plain[19, 16, 1], abs=0.01)
    assert plain[19, 16, 1] > plain[16, 16, 1] + 0.05


def test_constant_arrays_structured_loops_and_switches_are_translated(load):
    code = """const float[] WEIGHTS = float[](0.1, 0.2, 0.4); const int LAST = 2;
        float weight(int i) { return WEIGHTS[i]; }
        void fragment() {
            vec2 pairs[2] = {vec2(0.0), UV};
            ALBEDO = vec3(0.0, pairs[1].x, 0.0);
            for (int i = 0; i < WEIGHTS.length(); i++) {
                ALBEDO.r += weight(i);
                switch (i) { case LAST: ALBEDO.b += 0.25; break; default: ALBEDO.b += 0.01; }
            }
        }"""
    effect, report = load(shaded(SPATIAL + code))
    assert not report and light(effect)[16, 16, :3] == pytest.approx([0.7, 0.5, 0.27], abs=0.005)


def test_a_loop_without_an_end_is_cut_off_and_named(load):
    effect, report = load(
        shaded(SPATIAL + "void fragment() { ALBEDO.r = 0.0; while (true) { ALBEDO.r += 0.01; } }")
    )
    assert "stops after 32 rounds" in report and light(effect)[16, 16, 0] == pytest.approx(0.32, abs=0.005)


BOMB = "#define M0 1.0\n" + "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(40))


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("uniform float a[2]; void fragment() { ALPHA = a[0]; }", "arrays"),
        ("uniform samplerCube sky; void fragment() { ALPHA = texture(sky, NORMAL).r; }", "samplerCube"),
        ("void fragment() { ALPHA = CUSTOM0.x; }", "CUSTOM0"),
        ("void fragment() { ALPHA = ; }", "cannot read"),
        ("float f(float x) { return f(x); } void fragment() { ALPHA = f(1.0); }", "only the functions above"),
        ('#include "../outside.gdshaderinc"', "missing from the project"),
        (BOMB + "void fragment() { ALPHA = M40; }", "with macros expanded"),
        ("void fragment() { ALPHA = " + "(" * 2000 + "1.0" + ")" * 2000 + "; }", "nested too deeply"),
        (
            "void fragment() { for (int i = 0; i < 99; i++) for (int j = 0; j < 99; j++) ALPHA *= 0.9; }",
            "too much work",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_translated_keeps_its_texture_blend_mode_and_colour(load, tmp_path, code, reason):
    (tmp_path / "outside.gdshaderinc").write_text("void fragment() {}")
    head = "shader_type spatial;\nrender_mode blend_add, unshaded;\n"
    scene = shaded(head + code, noise="res://wide.png", main="res://corner.png", color="Color(1, 0, 0, 1)")
    effect, report = load(scene)
    look, sprite = effect.emitters[0].look, effect.emitters[0].sprite
    assert "is not translated" in report and reason in report
    assert look.blend == "additive" and "corner" in sprite.file and look.color.value == (1, 0, 0)


@pytest.mark.parametrize("cause", ["no shader", "no texture", "unknown node", "circle"])
def test_a_shader_that_lacks_a_part_is_never_a_square(load, cause):
    scene = Scene()
    code = "uniform sampler2D gone; void fragment() { ALPHA = texture(gone, UV).r; }"
    shader = {
        "no shader": lambda: scene.file("res://gone.gdshader", "Shader"),
        "no texture": lambda: text_shader(scene, SPATIAL + code),
        "unknown node": lambda: graph(scene, {2: ("Custom", {})}, "2.0>0.1"),
        "circle": lambda: graph(scene, {2: ("FloatOp", {})}, "2.0>0.1 2.0>2.0"),
    }[cause]()
    effect, report = load(still_particle(scene, "P", shader, {"gone": scene.file("res://gone.png")}))
    opacity = light(effect)[..., 3]
    assert report and opacity[16, 16] > 0.8 and opacity[2, 2] < 0.01


def test_a_process_shader_keeps_the_uniforms_of_a_process_material(load):
    scene = Scene()
    uniforms = {
        "initial_linear_velocity_min": 2.0,
        "initial_linear_velocity_max": 2.0,
        "spread": 0.0,
        "odd": 1.0,
    }
    uniforms |= {"direction": "Vector3(0, 1, 0)", "gravity": "Vector3(0, 0, 0)"}
    process = material(scene, text_shader(scene, "shader_type particles;"), **uniforms)
    scene.node("P", "GPUParticles3D", process_material=process, draw_pass_1=scene.resource("QuadMesh"))
    effect, report = load(scene)
    with billow.Player(effect) as player:
        player.seek(0.5)
        assert np.allclose(player.particles()["velocity"], [0, 2, 0], atol=1e-4)
    assert "is not translated" in report and "spread" in report


def test_a_shader_may_read_no_opacity_as_the_start_of_a_dissolve(load):
    scene = Scene()
    fade = scene.resource("Gradient", colors="PackedColorArray(1, 1, 1, 0, 1, 1, 1, 0)")
    ramp = {"color_ramp": scene.resource("GradientTexture1D", gradient=fade)}
    shader = text_shader(scene, SPATIAL + "void fragment() { ALPHA = 1.0 - COLOR.a; }")
    effect, _ = load(still_particle(scene, "P", shader, process=ramp))
    assert light(effect)[16, 16, 3] == pytest.approx(1, abs=0.01)


def sphere(code, **mesh):
    scene = Scene()
    return still_particle(scene, "P", text_shader(scene, code), mesh=scene.resource("SphereMesh", **mesh))


@pytest.mark.parametrize(
    ("mode", "flip_faces", "expected"),
    [("cull_back", False, [1, 1, 1]), ("cull_front", False, [0, 0, 1]), ("cull_back", True, [0, 1, 1])],
)
def test_a_closed_mesh_shows_the_side_that_godot_draws(load, mode, flip_faces, expected):
    code = f"""shader_type spatial; render_mode unshaded, {mode};
        void fragment() {{ ALBEDO = vec3(step(-6.0, VERTEX.z), float(FRONT_FACING), NORMAL.z); }}"""
    effect, report = load(sphere(code, flip_faces=flip_faces))
    assert not report and light(effect)[16, 16, :3] == pytest.approx(expected, abs=0.02)


def test_an_outline_grows_along_its_normals_although_only_its_back_is_drawn(load):
    code = "shader_type spatial; render_mode unshaded, cull_front; void vertex() { VERTEX += NORMAL * 0.2; }"
    image = light(load(sphere(code, radius=0.25, height=0.5))[0])
    assert image[16, :, 3].sum() / 33 == pytest.approx(0.9 / 1.05, abs=0.06)


def test_a_two_sided_mesh_shows_its_inside_through_its_holes(load):
    code = """shader_type spatial; render_mode unshaded, cull_disabled;
        void fragment() { ALBEDO = vec3(1.0, float(FRONT_FACING), 0.0);
            ALPHA = step(VERTEX.z, -6.0); ALPHA_SCISSOR_THRESHOLD = 0.5; }"""
    assert light(load(sphere(code))[0])[16, 16] == pytest.approx([1, 0, 0, 1], abs=0.02)


def test_the_first_moment_is_early_where_a_shader_reads_rising_alpha_as_a_dissolve(load):
    scene = Scene()
    shader = text_shader(scene, SPATIAL + "void fragment() { ALPHA = step(COLOR.a, UV.x); }")
    effect, _ = load(still_particle(scene, "P", shader, process={"alpha_curve": scene.curve((0, 0), (1, 1))}))
    assert effect.preview.moment < 1.5
