"""Single features of exported effects, drawn by Godot, against Billow's pictures."""

import pytest

import billow
from billow.bake.as_sprite import emitter_showing
from billow.editing import edit
from billow.model.flat import Flat
from tests.engines.conformance.pictures import Show, in_billow, likeness
from tests.engines.godot import exported
from tests.engines.godot.exported import still
from tests.gltf_files import many_materials

pytestmark = pytest.mark.slow


def in_group(name, **fields):
    group = {
        "name": "all",
        "overall": {"scale": 2, "speed": 1.37, "recolor": {"input": "color"}},
        "placement": {"rotation": [0, 0, 20]},
    }
    return edit.replace_all(still(name, **fields), {("groups",): [group], ("emitters", 0, "group"): "all"})


GOLD = {"size": 3, "color": [0.9, 0.6, 0.2]}
SOLID = {"kind": "square"}
# Its parameters do not fit in a target's varyings, so the pixel stage works them out.
CROWDED = {
    "pixel": f"color.rgb *= screen_uv.x * vec3({' + '.join(f'n{n}' for n in range(15))}, n15, 0.3);",
    "parameters": [
        {"kind": "number", "name": f"n{n}", "value": {"base": n / 150, "over_life": [(0, 1), (1, 4)]}}
        for n in range(16)
    ],
}
FEATURES = {
    "crowded mesh": still(
        "crowded mesh", sprite=SOLID, look=GOLD | {"lit": True, "mesh": {"kind": "sphere"}}, code=CROWDED
    ),
    "crowded ribbon": still(
        "crowded ribbon",
        launch={"speed": 8, "direction": [-1, 0.3, 0], "spread": 0},
        sprite={"kind": "band"},
        look=GOLD | {"size": 1.5, "lit": True, "ribbon": {"length": 0.3}},
        code=CROWDED,
    ),
    "grouped": in_group(
        "grouped",
        placement={"position": {"input": "place"}},
        launch={"speed": 1},
        look=GOLD | {"size": 1.5},
        code={"step": "position.x += dt;"},
        inputs=[
            {"kind": "vector", "name": "place", "value": [0, 1, 0]},
            {"kind": "color", "name": "color", "value": [0.2, 0.4, 1]},
        ],
    ),
    "mesh": still(
        "mesh",
        sprite=SOLID,
        look=GOLD | {"size": 2, "lit": True, "mesh": {"kind": "cube", "rotation_x": 30, "rotation_y": 30}},
    ),
    "hard outline": still(
        "hard outline", sprite=SOLID, look=GOLD | {"mesh": {"kind": "sphere", "smooth_outline": False}}
    ),
    "material": still(
        "material",
        sprite={"kind": "texture", "file": "billow:emblem.png"},
        look={"size": 4, "depth_fade": 1},
        material={
            "distortion": {},
            "erosion": {"amount": 0.3, "edge_width": 0.1},
            "gradient_map": {"stops": [{"at": 0, "color": [0, 0, 1]}, {"at": 1, "color": [0.4, 1, 0.6]}]},
        },
    ),
    "uvs": still(
        "uvs",
        sprite={"kind": "texture", "file": "billow:emblem.png"},
        look=GOLD | {"size": 4},
        material={
            "uv": {"repeat": [3, 1], "polar": True, "twirl": 90},
            "textures": [{"scroll": [{"base": 0.3, "over_life": [[0, 1], [1, 0]]}, 0], "strength": 0.5}],
        },
    ),
    "shell": still(
        "shell",
        sprite=SOLID,
        look=GOLD | {"brightness": 0.3, "mesh": {"kind": "hemisphere", "two_sided": False}},
        material={
            "fresnel": {"brightness": 0.3},
            "ripple": {"origin": [0, 0, 1.5], "radius": 1, "width": 1},
            "sway": {},
        },
    ),
    "bumps": still(
        "bumps",
        sprite=SOLID,
        look=GOLD | {"size": 2, "mesh": {"kind": "cylinder"}},
        material={"displacement": {"strength": 0.8, "scatter": False}},
    ),
    "hue": still(
        "hue",
        look={"size": 3, "hue": 150, "brightness": 0.5, "heat": {"temperature": 1400}},
        material={"gradient_map": {"stops": [{"at": 0, "color": [1, 0, 0]}]}},
    ),
    "code": still(
        "code",
        look=GOLD,
        code={
            "birth": "position.x -= 1.0 + random(1); data.x = 0.5;",
            "step": "size = 0.7;",
            "pixel": "color.rgb *= uv.x * data.x;",
        },
    ),
    "textured code": still(
        "textured-code",
        sprite=SOLID,
        look=GOLD | {"size": 2, "mesh": {"kind": "sphere"}},
        code={
            "functions": "vec4 shifted(sampler2D own, vec2 place) { return texture(own, 2.0 * place); }",
            "vertex": "vertex.x *= 1.0 + swell * uv.y * shifted(emblem, vec2(0.25)).a + 0.2 * time;",
            "pixel": "color.rgb = tint.bgr * abs(normal.z) + shifted(emblem, uv).a * level * position;",
            "parameters": [
                {"kind": "texture", "name": "emblem", "file": "billow:emblem.png", "srgb": True},
                {"kind": "number", "name": "swell", "value": [0.5, 0.5]},
                {"kind": "number", "name": "level", "value": 0.3},
            ],
        },
    ),
    # Its input asks for far more particles than the node holds, all unseen. The first must outlive that.
    "flooded": still(
        "flooded",
        inputs=[{"kind": "number", "name": "flood", "value": 0}],
        emission={"rate": {"base": 900, "drivers": [{"input": "flood"}]}, "bursts": [{"count": 1}]},
        launch={"speed": 2},
        look=GOLD | {"size": {"base": 3, "drivers": [{"input": "flood", "op": "add", "amount": -3}]}},
    ),
    "shaded bumps": still(
        "shaded bumps",
        sprite=SOLID,
        look=GOLD | {"lit": True, "mesh": {"kind": "sphere"}},
        material={"displacement": {"strength": 0.4, "scatter": False}},
    ),
    # The keys change both colour and speed after the particle's birth.
    "live inputs": still(
        "live inputs",
        inputs=[
            {"kind": "number", "name": "pace", "keys": [(0, 3), (0.2, 3), (0.3, 0)]},
            {"kind": "color", "name": "hot", "keys": [(0, [1, 0, 0]), (0.2, [0, 0.6, 1])]},
        ],
        sprite={"kind": "texture", "file": "billow:emblem.png"},
        look={
            "size": 4,
            "blend": "additive",
            "heat": {"ramp": {"stops": [{"at": 0, "color": {"input": "hot"}}]}},
        },
        material={"uv": {"scroll": [{"base": 0.6, "drivers": [{"input": "pace", "read": "live"}]}, 0]}},
    ),
    "clamped": still(
        "clamped",
        sprite={"kind": "disc"},
        look=GOLD | {"brightness": 6, "opacity": 0.1, "clamp": {"opacity_gain": 2}},
    ),
    "2d": still("2d", look=GOLD | {"angle": 20}).model_copy(update={"flat": Flat()}),
}
# Each costs CI seconds of compiling, so only a native engine draws these.
NATIVE_FEATURES = {
    "jet": still(
        "jet",
        emission={"rate": 200},
        launch={"speed": 5, "direction": [-1, 0, 0]},
        jet={"aim": [0, -1, 0], "fan": 2},
        look=GOLD | {"size": 0.8},
    ),
    "ribbon": still(
        "ribbon",
        launch={"speed": 8, "direction": [-1, 0.3, 0], "spread": 0},
        forces=[{"kind": "gravity", "strength": 25}],
        sprite={"kind": "band"},
        look=GOLD | {"size": 0.8, "ribbon": {"length": 0.3}},
    ),
    "pixel sheet": still(
        "pixel sheet",
        sprite={"kind": "texture", "file": "billow:snowflakes.png", "columns": 3, "filter": "nearest"},
        look={"size": 3},
    ),
    "layers": billow.Effect(
        name="layers",
        emitters=(
            *still(
                "far, on top", sprite=SOLID, look=GOLD | {"size": 2, "layer": 1, "depth_offset": -1}
            ).emitters,
            *still("under", sprite=SOLID, look={"size": 3, "color": [0.2, 0.4, 1]}).emitters,
        ),
    ),
    "grown": still("grown", look=GOLD, launch={"speed": 1}),
    "2d sheet": still(
        "2d sheet",
        sprite={"kind": "texture", "file": "billow:emblem.png"},
        look={"size": 3},
        launch={"speed": 2},
    ).model_copy(update={"flat": Flat()}),
}
FAR = still("far", look=GOLD, visibility={"lod": {"distance": 1, "least": 0}})


def baked(folder):
    """The sheet of a growing puff, with all its maps and with uneven frames, and an effect that shows it."""
    puff = still(
        "puff",
        sprite={"kind": "puff"},
        look={"size": {"base": 4, "over_life": [(0, 0.3), (1, 1)]}, "lit": True},
        launch={"speed": 0, "life": 1},
    )
    grid = {"columns": 4, "rows": 2, "cell_width": 48, "cell_height": 48}
    grid |= {"follow_growth": True, "pace": [(0, 4), (1, 1)]}
    billow.bake_sheet(puff, folder / "sheet.png", six_way=True, motion=True, **grid)
    atlas = folder / "sheet.json"
    return atlas, billow.Effect(name="shown", emitters=(emitter_showing(str(atlas), "sheet"),))


@pytest.fixture(scope="module")
def featured(renderer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("featured")
    atlas, flipbook = baked(tmp_path_factory.mktemp("baked"))
    scene = billow.export_flipbook(atlas, folder).scene
    effects = FEATURES | ({} if renderer == "web" else NATIVE_FEATURES) | {"flipbook": flipbook, "far": FAR}
    model = {"kind": "file", "file": str(many_materials(tmp_path_factory.mktemp("model") / "a.gltf"))}
    effects["textured"] = still("textured", sprite=SOLID, look={"size": 1, "mesh": model})
    options = {"flipbook": {"scene": f"res://{scene.name}"}, "grown": {"scale": 3}}
    shows = [Show(effect, (12,), options=options.get(name, {})) for name, effect in effects.items()]
    cells = exported.GodotPictures(renderer).pictures(shows, folder)
    return dict(zip(effects, zip(shows, cells, strict=True), strict=True))


@pytest.mark.parametrize("name", [*FEATURES, *NATIVE_FEATURES, "flipbook", "textured"])
def test_features_carry_over(featured, name):
    if name not in featured:
        pytest.skip("set BILLOW_RENDERERS=native")
    show, theirs = featured[name]
    found = likeness(in_billow(show), theirs)

    assert theirs.any()
    assert found.meets_goal, str(found)


def test_distance_hides_particles(featured):
    assert featured["far"][1].max() == 0
