"""Builds an emitter's draw program from the GLSL that the viewport runs."""

from typing import Any

import numpy as np

from billow.engines.compiled.linker import Declaration, linked
from billow.engines.compiled.prepared import PreparedEmitter
from billow.engines.compiled.programs import (
    Program,
    ancestors,
    ancestors_ids,
    program_of,
    program_source,
    stepping_defines,
)
from billow.engines.compiled.surroundings import is_shaded
from billow.engines.compiled.text import shader_value
from billow.engines.compiled.varyings import redoing, varyings_of
from billow.files.meshes.particle_mesh import ParticleMesh
from billow.model.particles.material import Material
from billow.model.particles.meshes import DecalMesh
from billow.model.particles.sprites import TextureSprite
from billow.model.values.curve import Floats
from billow.particles import heat
from billow.particles.glsl import material
from billow.particles.glsl.scrolling import stepped_speeds
from billow.particles.glsl.sheet_inputs import sheet_inputs
from billow.particles.material import ANY_ALPHA, code_numbers, material_numbers
from billow.particles.recolor import recolor_of
from billow.particles.ribbon_uvs import shares_uvs

_DRAW_ENTRIES = (
    "look_through",
    "draw_corner",
    "begin_pixel",
    "draw_pixel",
    "for_srgb_blending",
    "dithered",
    "encoded",
)
_SCENE_ENTRIES = ("is_near_solid", "meet_solid")
# Matches shaders/particles/drawing/varyings.glsl.
_ON_PROPS = 2
_VIEWPORT_SWITCHES = "PROPS STAGE GROUND CLIPPED COVERED SPLIT MAPS COUNTING TILED SOLID RIBBON"


def draw_program(own: PreparedEmitter) -> Program:
    """Its entry points are the functions of shaders/engines/draw.glsl, with the prefix `b_`."""
    emitter, look = own.emitter, own.emitter.look
    constants, sheet_switches = _draw_constants(own)
    defines = {
        **dict.fromkeys(_VIEWPORT_SWITCHES.split(), 0),
        **material.switches(emitter),
        "SIX_WAY": False,
        **sheet_switches,
        "TEXTURED": bool(own.model and own.model.texturing),
        "MULTIPLIES": look.blend == "multiply",
        "BENDS": look.blend == "haze",
        "ADDS": look.blend == "additive",
        "CLAMPED": look.clamp is not None,
        "SRGB": own.effect.stage.blend_space == "srgb",
        "MESH": own.model is not None and not is_projected(own),
        "SMOOTH_OUTLINE": bool(look.mesh and look.mesh.smooth_outline),
        "DECAL": _ON_PROPS * is_projected(own),
        "SCROLLS_LIVE": bool(stepped_speeds(emitter)),
        "BIRTH_DATA": bool(
            emitter.code and emitter.code.birth and "data" in emitter.code.pixel + emitter.code.vertex
        ),
        "FADES": _fades(own),
        "HEAT_FOLLOWS": own.heat_follows_inputs,
        **({} if _glows_at_contact(own) else {"CONTACT": 0}),
        # In 2D a mesh is drawn as a sprite, which has no vertices to move.
        **dict.fromkeys(() if own.model else ("MOVES_VERTICES", "RIPPLE_GLOW"), False),
        "CORNERS": 4,
        "OUTPUTS": 7,
        "BILLBOARD": look.billboard,
        "ROUND": emitter.sprite.round,
        "RECOLOR": recolor_of(look).value,
        "LIT": look.lit,
        "LAMPS": look.lit and not own.in_2d,
        "LAMP_SLOTS": own.limits.lamps,
        "CRISP": own.effect.pixel_art is not None,
        "MATERIAL_PAGES": max(material.page_count(emitter), 1),
        "PIVOT": shader_value(look.mesh.pivot if look.mesh else 0),
        "CLOSED": bool(own.model and own.model.closed),
        "SHADED": is_shaded(own),
        **(stepping_defines(own, 0) if own.ribbon else {}),
    }
    generated = {
        "generated/sprite.glsl": f'#include "particles/sprites/{emitter.sprite.kind}.glsl"\n',
        "generated/pixel.glsl": material.pixel_text(emitter),
        "generated/settings.glsl": "".join(map(_constant, constants.items())),
    }
    entries = _DRAW_ENTRIES + _SCENE_ENTRIES * reads_depth(own)

    def link(redo: str) -> list[Declaration]:
        switches, texts = defines | {"REDOES": bool(redo)}, generated | {"generated/redo.glsl": redo}
        return linked(program_source("engines/draw.glsl", own.lineage, 0, switches, texts), entries, "b_")

    code = link("")
    varyings = varyings_of(code, own.ribbon is not None, own.limits.varyings)
    if varyings.redone:
        code = link(redoing(code, varyings))
    before = ancestors(own) if own.ribbon and own.ribbon.needs_ancestors else ancestors_ids(own)
    return program_of(own, before + code, varyings.handed)


def is_projected(own: PreparedEmitter) -> bool:
    """Whether it is a decal that lies on the scene. A target draws it with no depth test and no culling."""
    return bool(own.model and not own.effect.flat) and isinstance(own.emitter.look.mesh, DecalMesh)


def reads_depth(own: PreparedEmitter) -> bool:
    """Whether its program has the entry points of shaders/engines/scene.glsl, which a target must call."""
    return is_projected(own) or _fades(own) or _glows_at_contact(own)


def writes_depth(own: PreparedEmitter) -> bool:
    """A target draws a model in one pass, so either all of its faces hide what is behind them, or none do."""
    texturing = own.model and own.model.texturing
    return own.is_solid and not is_projected(own) and not (texturing and texturing.is_mostly_translucent)


def culls_back_faces(own: PreparedEmitter) -> bool:
    return (_is_one_sided(own) and not is_projected(own)) or draws_far_side_first(own)


def draws_far_side_first(own: PreparedEmitter) -> bool:
    """Whether a target draws its model turned inside out first, of which culling leaves only the far side."""
    look = own.emitter.look
    is_layered = own.model and look.mesh and look.mesh.far_side_first and look.blend == "alpha"
    return bool(is_layered) and not (_is_one_sided(own) or is_projected(own))


def _is_one_sided(own: PreparedEmitter) -> bool:
    mesh, is_closed = own.emitter.look.mesh, own.is_solid and own.model and own.model.closed
    return bool(is_closed or (mesh and not mesh.two_sided))


def needs_uv_slopes(own: PreparedEmitter) -> bool:
    """Whether a target must set `face_u_slope` and `face_v_slope` for each vertex, from `uv_slopes`."""
    return bool(own.model and material.switches(own.emitter)["DISPLACEMENT"])


def uv_slopes(model: ParticleMesh) -> Floats:
    """The gradients of u and of v over each triangle, shaped (triangles, 2, 3)."""
    corners = model.triangles.astype(float)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
    opposite_edges = np.roll(corners, -2, 1) - np.roll(corners, -1, 1)
    slopes = np.cross(faces, model.uvs.transpose(0, 2, 1) @ opposite_edges)
    return np.asarray(slopes / np.square(faces).sum(2, keepdims=True).clip(min=1e-30))


def _fades(own: PreparedEmitter) -> bool:
    return own.fades_by_depth and not own.in_2d and not is_projected(own)


def _glows_at_contact(own: PreparedEmitter) -> bool:
    return bool(own.emitter.material and own.emitter.material.contact) and not own.in_2d


def _draw_constants(own: PreparedEmitter) -> tuple[dict[str, Any], dict[str, int]]:
    """The viewport's uniforms that are constants in an export, and a sprite sheet's switches."""
    emitter, look = own.emitter, own.emitter.look
    constants: dict[str, Any] = {
        "u_blocking": float(look.blend != "additive"),
        "u_own_near_fade": 0.0 if own.effect.flat else look.near_fade,
        "u_drawn_alphas": ANY_ALPHA,
        "u_steps": 1.0,
        "u_pace": emitter.code.factors.speed if emitter.code else 1.0,
        **material_numbers(emitter.material or Material()),
        **code_numbers(emitter.code),
    }
    if shares_uvs(emitter):
        # Its particles do not each start at a random place in a pattern.
        constants["u_pattern_starts"][:, 2] = 0
    if look.mesh and own.model:
        constants |= {"u_mesh_pivot": look.mesh.pivot, "u_uv_spacing": own.model.uv_spacing}
    if isinstance(look.mesh, DecalMesh):
        constants["u_facing_range"] = look.mesh.facing_range
    if look.clamp:
        constants["u_opacity_gain"] = float(look.clamp.opacity_gain)
    if look.heat:
        constants["u_heat_scale"] = heat.edge_and_rise(look.heat)
        constants["u_heat_range"] = heat.COLDEST, heat.WHITE
    if not isinstance(emitter.sprite, TextureSprite):
        return constants, {}
    sheet = sheet_inputs(emitter.sprite, look.lit and not look.mesh)
    return constants | sheet.uniforms, sheet.switches


def _constant(item: tuple[str, Any]) -> str:
    name, value = item
    if isinstance(value, int):
        return f"const {type(value).__name__} {name} = {str(value).lower()};\n"
    shape = np.shape(value)
    if len(shape) == 2:
        kind, rows = f"vec{shape[1]}", ", ".join(map(shader_value, value))
        return f"const {kind} {name}[{shape[0]}] = {kind}[{shape[0]}]({rows});\n"
    return f"const {f'vec{shape[0]}' if shape else 'float'} {name} = {shader_value(value)};\n"
