"""Converts a Godot 3D node's material to an emitter's colour, lighting and sprite."""

from dataclasses import replace

import numpy as np

from billow.engines.godot.importing.draft import Draft
from billow.engines.godot.importing.look import sprites
from billow.engines.godot.importing.look.colors import Colors, add_colors, opacity, particle_colors
from billow.engines.godot.importing.look.passes import Pass
from billow.engines.godot.importing.look.pictures import Picture
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.model.values.color_space import to_linear, to_srgb
from billow.model.values.curve import Floats

PARTICLE_BILLBOARD = 3
_SCISSOR, _SHADOWS_ONLY = 2, 3
_NEAREST_FILTERS = (0, 2, 4)
_ONLY_FOR_GODOT = (
    *("depth_draw_mode", "disable_", "use_particle_trails", "texture_repeat", "particles_anim", "alpha_"),
    *("proximity_fade", "distance_fade", "emission", "vertex_color_", "no_depth_test", "specular_mode"),
)
# Billow's particles are either lit or glowing, so a glowing material's albedo gets this fixed light.
_USUAL_LIGHT = 0.5
_LAYERS_IN_A_PRIORITY = 5
# Godot decodes such a texture from sRGB a second time.
_DECODE_AGAIN = """vec3 decoded = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
color.rgb = mix(decoded, color.rgb / 12.92, step(color.rgb, vec3(0.04045)));"""
_CUT_OUT = "color.a = step(cut_below, color.a * cut_opacity);"


def material_of(draft: Draft, drawn: Pass) -> Properties:
    if drawn.material:
        return sprites.built_in(draft, drawn.material, drawn.name)
    return draft.own.stand_in(
        "StandardMaterial3D", shading_mode=0.0, vertex_color_use_as_albedo=True, transparency=1.0
    )


def add_material(draft: Draft, material: Properties, picture: Picture | None) -> Floats | None:
    """Applies the material, and returns the size of its texture's frames, if it has a texture."""
    look, own = draft.fields["look"], draft.own
    look["lit"] = bool(material.number("shading_mode", 1))
    colors = _colors(draft, material)
    tint = draft.read(material, "albedo_color", 1, 1, 1, 1).clip(0) * draft.read(
        own, "modulate", 1, 1, 1, 1
    ).clip(0)
    if own.kind == "Decal" and not look["lit"]:
        tint = _with_rgb(
            tint, to_srgb(to_linear(tint[:, :3]) * draft.read(own, "emission_energy", 1).clip(0))
        )
    texture = (
        picture.texture if picture and not material.has("albedo_texture") else material.raw("albedo_texture")
    )
    if look["lit"] and material.flag("emission_enabled"):
        colors, tint = _with_emission(draft, material, colors, tint)
        texture = material.raw("emission_texture") if texture is None and not look["lit"] else texture
    if is_faded := material.flag("proximity_fade_enabled"):
        look["depth_fade"] = 1 / max(material.number("proximity_fade_distance", 1), 0.01)
    if fade_mode := material.number("distance_fade_mode"):
        near, far = (
            material.number("distance_fade_min_distance"),
            material.number("distance_fade_max_distance", 10),
        )
        look["near_fade"] = min(max(near, 0) * 2, far) if near < far else 0
        draft.note("distance_fade_mode: it fades only near the camera, and more briefly")
    transparency, catches_shadows = material.number("transparency"), material.flag("shadow_to_opacity")
    is_opaque = not (transparency or is_faded or fade_mode == 1 or catches_shadows)
    shown = 1 - draft.read(own, "transparency", 0)[:, 0].clip(0, 1)
    if catches_shadows and material.number("shading_mode", 1):
        draft.note("shadow_to_opacity: it is clear here, where Godot shows the shadows that fall on it")
        shown = 0 * shown
    sprites.add_blend(draft, material)
    add_colors(draft, colors, tint)
    if material.flag("albedo_texture_force_srgb") and texture is not None:
        draft.run("pixel", _DECODE_AGAIN)
    if transparency == _SCISSOR:
        threshold = draft.read(material, "alpha_scissor_threshold", 0.5)[:, 0].clip(1e-3)
        draft.run("pixel", _CUT_OUT, cut_below=draft.animated(1.0, threshold), cut_opacity=look["opacity"])
    is_whole = is_opaque or transparency == _SCISSOR
    look["opacity"] = (
        opacity(draft, Colors(), shown) if is_whole else opacity(draft, colors, tint[:, 3] * shown)
    )
    look["layer"] = _sort_layer(material.number("render_priority"), own.number("sorting_offset"))
    look["shadow"] = float(is_opaque and not draft.is_part and own.flag("cast_shadow", True))
    if own.number("cast_shadow", 1) == _SHADOWS_ONLY:
        draft.note("cast_shadow: it is drawn, where Godot draws only its shadow")
    if material.flag("refraction_enabled"):
        look["blend"], look["opacity"] = "haze", opacity(draft, Colors(), shown)
        material.ignore("refraction_", "normal_")
        draft.note("refraction_enabled: it is Billow's haze, which has no colour of its own")
    is_crisp = material.number("texture_filter", 3) in _NEAREST_FILTERS
    sheet = (
        material if material.number("billboard_mode") == PARTICLE_BILLBOARD and not draft.is_part else None
    )
    material.ignore(*_ONLY_FOR_GODOT)
    return sprites.add_sprite(draft, texture, picture.sheet if picture else sheet, is_crisp, is_opaque)


def add_uvs(draft: Draft, material: Properties) -> None:
    """Tiles and moves the texture as the material does, and as a mesh whose UVs leave one tile does."""
    scale, offset = (
        draft.read(material, "uv1_scale", 1, 1, 1)[:, :2],
        draft.read(material, "uv1_offset", 0, 0, 0)[:, :2],
    )
    repeat = (scale * draft.uv_span).clip(-1000, 1000)
    if (
        draft.fields["sprite"]["kind"] != "texture"
        or draft.after_look
        or ((repeat == 1).all() and not offset.any())
    ):
        return
    # Godot's v points down, and it moves the UVs where Billow moves the picture.
    moved = (offset * [-1, 1] + (scale - 1) * [0, 1]).clip(-1000, 1000)
    draft.fields.setdefault("material", {})["uv"] = {
        "repeat": [draft.animated(1.0, rows) for rows in repeat.T],
        "offset": [draft.animated(1.0, rows) for rows in moved.T],
    }


def _sort_layer(priority: float, offset: float) -> int:
    """Godot draws whole nodes in order of priority, and then of their distance less their sorting offset."""
    nudge = np.sign(offset) * (1 + (abs(offset) > 1))
    return int(np.clip(_LAYERS_IN_A_PRIORITY * priority + nudge, -1000, 1000))


def _colors(draft: Draft, material: Properties) -> Colors:
    are_light = not material.flag("vertex_color_is_srgb") and draft.settings.draws_in_light(is_2d=False)
    colors = particle_colors(draft, are_light)
    if material.flag("vertex_color_use_as_albedo"):
        return colors
    if any(not np.allclose(each, 1) for each in colors.factors):
        draft.note("its colours are left out, as in Godot: the material does not use vertex colours")
    return Colors()


def _with_emission(draft: Draft, material: Properties, colors: Colors, tint: Floats) -> tuple[Colors, Floats]:
    """Makes the look unlit, in one colour for the albedo and the emission, unless the emission is faint."""
    color = to_linear(draft.read(material, "emission", 0, 0, 0, 1)[:, :3].clip(0))
    has_picture, multiplies = material.has("emission_texture"), material.flag("emission_operator")
    light = color * has_picture if multiplies else color + has_picture
    light = light * draft.read(material, "emission_energy_multiplier", 1).clip(0)
    reflected = _USUAL_LIGHT * to_linear(tint[:, :3])
    if light.max() < _USUAL_LIGHT * reflected.max() or not light.any():
        if light.any():
            draft.note("its material's faint emission is left out")
        return colors, tint
    draft.note("its material's emission and albedo become one unlit colour")
    draft.fields["look"]["lit"] = False
    plain = colors.alpha_alone()
    if len(light) > 1 or len(tint) > 1 or colors.over_life is None:
        return plain, _with_rgb(tint, to_srgb(light + reflected * to_linear(colors.own[:3])))
    over_life = to_srgb(light + reflected * to_linear((colors.own * colors.over_life)[:, :3]))
    return replace(plain, over_life=_with_rgb(colors.over_life, over_life)), _with_rgb(tint, np.ones((1, 3)))


def _with_rgb(colors: Floats, rgb: Floats) -> Floats:
    return np.where([1, 1, 1, 0], np.pad(rgb, ((0, 0), (0, 1))), colors)
