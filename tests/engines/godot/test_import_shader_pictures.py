"""Translated shaders beside Godot's own picture of them. Each cell of a grid has one still particle."""

import numpy as np
import pytest
from PIL import Image

import billow
from tests.engines.conformance.pictures import Show, in_billow, likeness
from tests.engines.godot.exported import GodotPictures
from tests.engines.godot.scenes import Scene, between
from tests.engines.godot.shaded_scenes import SPATIAL, graph, still_particle, text_shader, write_pictures

pytestmark = pytest.mark.slow

CELL, COLUMNS, ROWS = 48, 4, 3
SIZE, FPS, FRAME = (CELL * COLUMNS, CELL * ROWS), 10, 10
SETTINGS = """config_version=5
[rendering]
environment/defaults/default_clear_color=Color(0, 0, 0, 1)
renderer/rendering_method="gl_compatibility"
"""
# The mean difference in a cell that is allowed, in levels of 255.
CLOSE = 5
EYE, FOV = (3, 2, 12), 20

FRAGMENTS = {
    "texture": """uniform sampler2D picture : source_color; uniform vec4 tint : source_color;
        void fragment() { vec4 c = texture(picture, UV) * tint * COLOR; ALBEDO = c.rgb; ALPHA = c.a; }""",
    "sheet": """uniform sampler2D picture : repeat_disable; uniform int frames = 2; varying float late;
        void vertex() {
            mat4 world = mat4(normalize(INV_VIEW_MATRIX[0]) * length(MODEL_MATRIX[0]),
                normalize(INV_VIEW_MATRIX[1]) * length(MODEL_MATRIX[1]), INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
            float a = INSTANCE_CUSTOM.x;
            MODELVIEW_MATRIX = VIEW_MATRIX * world * mat4(vec4(cos(a), -sin(a), 0, 0),
                vec4(sin(a), cos(a), 0, 0),
                vec4(0, 0, 1, 0), vec4(0, 0, 0, 1));
            UV = UV / float(frames) + vec2(INSTANCE_CUSTOM.z, 0.0);
            late = INSTANCE_CUSTOM.y;
        }
        void fragment() { ALBEDO = vec3(texture(picture, UV).rg, late + 0.5); }""",
    "functions": """#define WAVE(x) (0.5 + 0.5 * sin(x))
        const int OCTAVES = 3; uniform float pace = 0.5;
        float noise(vec2 p, out float last) {
            float sum = 0.0;
            for (int i = OCTAVES; i > 0; i--) {
                if (i == 2) continue;
                last = WAVE(p.x * float(i) + TIME * pace); sum += last;
            }
            return sum / 2.0;
        }
        void fragment() {
            float last; float input = noise(UV * TAU, last);
            if (UV.y > 0.8) discard;
            int n = 0; while (float(n) < UV.y * 4.0) { n++; }
            ALBEDO = vec3(input, last, float(n) / 4.0);
        }""",
    "ramps": """uniform sampler2D ramp : repeat_disable; uniform sampler2D curve : repeat_disable;
        uniform sampler2D unset : hint_default_black;
        void fragment() {
            ALBEDO = texture(ramp, UV).rgb * 0.3 * texture(curve, UV.yx).r + texture(unset, UV).rgb;
            ALPHA = UV.x; ALPHA_SCISSOR_THRESHOLD = 0.3;
        }""",
    "fresnel": "void fragment() { ALBEDO = vec3(1.0 - dot(NORMAL, VIEW), UV.y, 0.5 + 0.5 * NORMAL.x); }",
    "bulge": """varying vec3 world;
        void vertex() { VERTEX.x *= 1.0 - UV.y; VERTEX.y += 0.1;
            world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; }
        void fragment() { ALBEDO = vec3(0.5 + world.y, UV.y, 0.6); }""",
    "shrunk billboard": """void vertex() {
            VERTEX.xy *= vec2(0.5, 0.9);
            MODELVIEW_MATRIX = VIEW_MATRIX
                * mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
        }
        void fragment() { ALBEDO = vec3(UV, 1.0); }""",
    "own billboard": """void vertex() {
            MODELVIEW_MATRIX[0] = vec4(0.7, 0.3, 0.0, 0.0); MODELVIEW_MATRIX[1] = vec4(0.0, 0.6, 0.0, 0.0);
        }
        void fragment() { ALBEDO = vec3(SCREEN_UV, UV.y); }""",
}


def graphs(scene):
    uv, picture = ("Input", {"input_name": '"uv"'}), scene.file("res://corner.png")
    expanded = {"expanded_output_ports": "[0]"}
    return {
        "graph of textures": graph(
            scene,
            {
                2: (
                    "UVFunc",
                    {"function": 1, "default_input_values": "[1, Vector2(0.8, 0.8), 2, Vector2(1, 0)]"},
                ),
                3: ("Texture", {"texture": picture, **expanded}),
                4: ("ColorParameter", {"parameter_name": '"tint"'}),
                5: ("VectorOp", {"operator": 2}),
                -2: ("Billboard", {"billboard_type": 2, "keep_scale": True}),
            },
            "2.0>3.0 3.0>5.0 4.0>5.1 5.0>0.0 3.4>0.1 -2.0>0.10",
            **{"modes/blend": 1},
        ),
        "graph of numbers": graph(
            scene,
            {
                2: ("UVPolarCoord", {}),
                3: ("VectorDecompose", {"op_type": 0, "default_input_values": "[0, Vector2(0, 0)]"}),
                4: ("SmoothStep", {"default_input_values": "[0, 0.2, 1, 1.2, 2, 0.5]"}),
                5: ("FloatFunc", {"function": 31}),
                6: ("Remap", {"default_input_values": "[1, -0.5, 2, 0.5, 3, 0.0, 4, 1.0]"}),
                7: ("VectorCompose", {"default_input_values": "[0, 0.0, 1, 0.8, 2, 0.0]"}),
                8: ("ColorFunc", {"function": 1}),
            },
            "2.0>3.0 3.0>4.2 4.0>5.0 3.1>6.0 6.0>7.0 5.0>7.2 7.0>8.0 8.0>0.0",
        ),
        "graph with code": graph(
            scene,
            {
                -2: (uv[0], uv[1] | expanded),
                -3: ("VaryingSetter", {"varying_name": '"down"'}),
                2: ("VaryingGetter", {"varying_name": '"down"'}),
                3: (
                    "Expression",
                    {
                        "input_ports": '"0,0,x;"',
                        "output_ports": '"0,3,y;"',
                        "expression": '"y = vec2(x, 1.0 - x).yx;"',
                    },
                ),
                4: ("Compare", {"function": 2, "default_input_values": "[0, 0.0, 1, 0.3, 2, 0.0]"}),
                5: (
                    "Switch",
                    {
                        "op_type": 4,
                        "default_input_values": "[0, false, 1, Vector3(1, 1, 1), 2, Vector3(0, 0, 1)]",
                    },
                ),
            },
            "-2.2>-3.0 2.0>3.0 2.0>4.0 4.0>5.0 3.0>5.1 5.0>0.0",
            **{"varyings/down": '"0,0"'},
        ),
        "graph of vectors": graph(
            scene,
            {
                2: uv,
                3: (
                    "RotationByAxis",
                    {"default_input_values": "[0, Vector3(0, 0, 0), 1, 0.7, 2, Vector3(1, 0, 2)]"},
                ),
                4: ("ColorFunc", {"function": 2}),
                5: (
                    "Mix",
                    {
                        "op_type": 4,
                        "default_input_values": "[0, Vector3(0, 0, 0), 1, Vector3(1, 1, 1), 2, 0.3]",
                    },
                ),
                6: ("Fresnel", {"default_input_values": "[2, true, 3, 2.0]"}),
                7: ("VectorFunc", {"function": 4}),
            },
            "2.0>3.0 3.0>7.0 7.0>4.0 7.0>5.0 4.0>5.1 5.0>0.0 6.0>0.1",
        ),
    }


def middle(index):
    row, column = divmod(index, COLUMNS)
    return np.array([column - (COLUMNS - 1) / 2, (ROWS - 1) / 2 - row])


def scene_3d():
    scene = Scene()
    cells = {name: text_shader(scene, SPATIAL + code) for name, code in FRAGMENTS.items()} | graphs(scene)
    uniforms = {"picture": scene.file("res://corner.png"), "tint": "Color(1, 0.7, 0.9, 0.8)"}
    uniforms |= {"ramp": scene.ramp((1, 0.5, 0, 1), (0, 1, 1, 1)), "curve": scene.curve((0, 1), (1, 3))}
    process = {"color": "Color(0.8, 1, 1, 0.9)"} | between("anim_offset", 0.2) | between("anim_speed", 0.4)
    # The grid faces the camera, and each particle keeps the world's axes.
    ahead = np.array(EYE) / np.linalg.norm(EYE)
    right = np.cross([0, 1, 0], ahead) / np.hypot(ahead[0], ahead[2])
    axes, side = (
        np.array([right, np.cross(ahead, right), ahead]),
        2 * np.linalg.norm(EYE) * np.tan(np.radians(FOV / 2)) / ROWS,
    )
    for index, (name, shader) in enumerate(cells.items()):
        mesh = scene.resource("SphereMesh") if name in ("fresnel", "bulge") else None
        own = process | between("angle", 30 * (name == "sheet"))
        place = "Vector3({}, {}, {})".format(*middle(index) * side @ axes[:2])
        still_particle(scene, name, shader, uniforms, mesh, own, position=place)
    scene.node(
        "Eye",
        "Camera3D",
        transform=f"Transform3D({', '.join(map(str, [*axes.T.ravel(), *EYE]))})",
        fov=float(FOV),
    )
    return scene, list(cells), billow.Camera(eye=EYE, target=(0, 0, 0), fov=FOV)


def scene_2d():
    scene = Scene("Node2D")
    cells = {
        "tinted": "render_mode blend_add; void fragment() { COLOR.rg *= UV; }",
        "shifted": """varying vec4 own; void vertex() { own = COLOR; UV.x += INSTANCE_CUSTOM.y; }
            void fragment() {
                COLOR = texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE * vec2(0.0, 4.0)).bgra * own; }""",
    }
    own = {"is_2d": True, "texture": scene.file("res://wide.png"), "scale": "Vector2(1.25, 1.25)"}
    for index, (name, code) in enumerate(cells.items()):
        place = "Vector2({}, {})".format(*middle(index) * CELL * [1, -1])
        shader = text_shader(scene, "shader_type canvas_item;\n" + code)
        process = {"color": "Color(1, 0.8, 0.6, 0.9)", "particle_flag_disable_z": True}
        still_particle(scene, name, shader, process=process, position=place, local_coords=True, **own)
    scene.node("Eye", "Camera2D")
    camera = billow.Camera(eye=(0, 0, SIZE[1] / 200), target=(0, 0, 0), fov=90, projection="orthographic")
    return scene, list(cells), camera


@pytest.mark.parametrize("make", [scene_3d, scene_2d])
def test_each_shader_draws_what_it_does_in_godot(godot, renderer, tmp_path, make):
    if renderer != "web":
        pytest.skip("the scenes are set to the Compatibility renderer")
    scene, names, camera = make()
    write_pictures(tmp_path)
    (tmp_path / "project.godot").write_text(SETTINGS)
    (path,), imported = billow.import_effects(scene.write(tmp_path / "grid.tscn"), tmp_path / ".imported")
    assert "not translated" not in imported.report_text()
    run = godot(tmp_path, frames=FRAME, fps=FPS, size=SIZE, shots=[FRAME])
    assert not run.errors
    effect = billow.load(path)
    stage = effect.stage.model_copy(
        update={"backdrop": effect.stage.backdrop.model_copy(update={"color": (0, 0, 0)})}
    )
    with billow.Player(effect) as player:
        player.seek(FRAME / FPS)
        pictures = [
            np.array(run.pictures[FRAME])[..., :3],
            player.image(*SIZE, camera=camera, stage=stage, quality="full"),
        ]
    Image.fromarray(np.vstack(pictures)).save(tmp_path / "godot-above-billow.png")
    theirs, ours = (
        each.reshape(ROWS, CELL, COLUMNS, CELL, 3).swapaxes(1, 2).reshape(-1, CELL, CELL, 3).astype(float)
        for each in pictures
    )
    misses = {name: np.abs(theirs[index] - ours[index]).mean().round(1) for index, name in enumerate(names)}
    print(misses)
    assert not {name: miss for name, miss in misses.items() if miss > CLOSE}
    # The same comparison fails for each cell upside down.
    assert all(
        np.abs(theirs[index] - ours[index, ::-1]).mean() > miss for index, miss in enumerate(misses.values())
    )


def test_an_imported_shader_with_every_shape_of_uniform_exports_again(renderer, tmp_path):
    code = """uniform vec2 shift = vec2(0.3, 0.1); uniform ivec4 steps = ivec4(2, 3, 4, 5);
        uniform mat2 turn = mat2(vec2(0.0, 1.0), vec2(0.5, 0.0)); uniform mat4 same;
        void fragment() {
            ALBEDO = (same * vec4(turn * UV + shift, float(steps.y) / float(steps.w), 1.0)).rgb;
        }"""
    scene = Scene()
    still_particle(scene, "uniforms", text_shader(scene, SPATIAL + code))
    (path,), imported = billow.import_effects(scene.write(tmp_path / "one.tscn"), tmp_path / "imported")
    assert "not translated" not in imported.report_text()
    show = Show(billow.load(path), (12,))
    (tmp_path / "game").mkdir()

    (theirs,) = GodotPictures(renderer).pictures([show], tmp_path / "game")

    assert theirs.any()
    assert likeness(in_billow(show), theirs).meets_goal
