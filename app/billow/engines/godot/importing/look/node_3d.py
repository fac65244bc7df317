"""Converts a Godot 3D node's mesh and billboard mode to an emitter's look."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from billow.engines.godot.importing import ramps
from billow.engines.godot.importing.draft import Draft
from billow.engines.godot.importing.look import meshes, primitives, sprites
from billow.engines.godot.importing.look.material_3d import (
    PARTICLE_BILLBOARD,
    add_material,
    add_uvs,
    material_of,
)
from billow.engines.godot.importing.look.passes import Pass
from billow.engines.godot.importing.look.pictures import Picture, picture_of
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.engines.godot.importing.scene_file.transforms import saved, unit
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.values.curve import Floats

_UPRIGHT = 2
_CULL_FRONT, _CULL_NOTHING = 1, 2
_ALPHA = 1
_TO_CAMERA, _TO_VELOCITY, _TO_BOTH = 1, 2, 3
_PLACEHOLDER_METRES = 0.25
_METRES_IN_A_POINT = 0.01
_QUAD = {"kind": "crossed", "quads": 1}
# A primitive gets fewer segments if all of its particles would have more triangles than this.
_TRIANGLES = 200_000
_TILE_SLACK = 0.01


@dataclass
class _Form:
    """A Billow mesh's fields, with the size and centre in metres that Godot gives the mesh."""

    mesh: dict[str, Any]
    extent: Floats
    centre: Floats = field(default_factory=lambda: np.zeros(3))
    faces_camera: bool = False


def add_look(draft: Draft, drawn: Pass) -> None:
    mesh, material = drawn.mesh, material_of(draft, drawn)
    picture = picture_of(draft) if draft.own.kind.endswith("Sprite3D") else None
    frame = add_material(draft, material, picture)
    is_inherited = draft.is_local or draft.process.flag("particle_flag_inherit_emitter_scale")
    scales = draft.pose.scales if is_inherited else np.ones(3)
    if mesh and mesh.kind in primitives.TRAILS and sprites.add_trail(draft, ramps.curve(mesh, "curve")):
        sprites.sizes(draft, primitives.trail_width(mesh) * scales[:1])
        sprites.add_rotation(draft, 0)
        mesh.ignore("")
        material.ignore("billboard_", "cull_mode")
        draft.own.ignore("transform_align")
        draft.process.ignore("particle_flag_")
    else:
        if draft.own.flag("trail_enabled"):
            draft.note("trail_enabled: only a RibbonTrailMesh or a TubeTrailMesh is drawn as a trail")
        draft.own.ignore("trail_")
        form = _sprite_form(draft, picture) if picture else _form(draft, drawn, material)
        if draft.is_part and mesh and len(extents := primitives.extents(mesh, draft.read)) > 1:
            whole = np.abs(primitives.extents(mesh, saved))
            draft.stretches = draft.stretches * np.where(
                whole > 0, np.abs(extents) / np.maximum(whole, 1e-9), 1
            )
        _add_form(draft, form, material, frame, scales)
    add_uvs(draft, material)


def _form(draft: Draft, drawn: Pass, material: Properties) -> _Form:
    mesh = drawn.mesh
    if drawn.corners is not None:
        return _model(draft, drawn.corners, material)
    if draft.own.kind == "Decal":
        draft.stretches = draft.stretches * draft.read(draft.own, "size", 2, 2, 2).clip(0)
        return _Form({"kind": "decal"}, np.ones(3))
    if not mesh:
        draft.note("small squares stand in for its mesh")
        return _Form(_QUAD, np.full(3, _PLACEHOLDER_METRES), faces_camera=True)
    if mesh.kind == "PointMesh":
        draft.note("its points are squares that shrink with distance")
        material.ignore("use_point_size")
        return _Form(
            _QUAD, np.full(3, _METRES_IN_A_POINT * material.number("point_size", 1)), faces_camera=True
        )
    extent, has_shader = primitives.extents(mesh, saved)[0], bool(draft.after_look)
    is_altered = mesh.flag("flip_faces") or material.number("cull_mode") == _CULL_FRONT
    is_altered |= material.flag("grow") or material.flag("use_point_size")
    # Billow's own cube and sphere lay a texture out differently.
    is_plain = not has_shader and draft.fields["sprite"]["kind"] == "square" and not is_altered
    if mesh.kind in primitives.PLANES and primitives.orientation(mesh) == primitives.FACE_Z:
        is_divided = mesh.number("subdivide_width") + mesh.number("subdivide_depth") > 0
        if min(extent[:2]) > 0 and not (has_shader and is_divided) and not is_altered:
            return _Form(_QUAD, extent, mesh.vector("center_offset", 0, 0, 0))
    elif is_plain and mesh.kind == "BoxMesh":
        mesh.ignore("subdivide_")
        return _Form({"kind": "cube"}, extent)
    elif (
        is_plain
        and mesh.kind == "SphereMesh"
        and not mesh.flag("is_hemisphere")
        and mesh.number("radial_segments", 64) >= 12
        and mesh.number("rings", 32) >= 4
    ):
        return _Form({"kind": "sphere", "segments": 32 if draft.is_part else 16}, extent)
    count = 1 if draft.is_part else max(draft.own.number("amount", 8), 1)
    return _model(
        draft, primitives.triangles(mesh, int(np.clip(np.sqrt(_TRIANGLES / count), 12, 48))), material
    )


def _sprite_form(draft: Draft, picture: Picture) -> _Form:
    metres, axis = draft.own.number("pixel_size", 0.01), draft.own.number("axis", 2)
    size, centre = np.r_[picture.size, 0] * metres, np.r_[picture.centre, 0] * metres
    draft.fields["look"] |= {
        "flip_x": float(draft.own.flag("flip_h")),
        "flip_y": float(draft.own.flag("flip_v")),
    }
    if axis == primitives.FACE_Z:
        return _Form(_QUAD, size, centre)
    offset = [0, centre[1], -centre[0]] if axis == 0 else [centre[0], 0, -centre[1]]
    plane = draft.own.stand_in("PlaneMesh", size=size[:2], orientation=axis, center_offset=np.array(offset))
    return _model(draft, primitives.triangles(plane, 1), draft.own.stand_in("", transparency=1.0))


def _model(draft: Draft, corners: Floats, material: Properties) -> _Form:
    """Writes the triangles as a model file, mirrored if the node is."""
    if len(corners) > limits.PARTICLE_MESH_TRIANGLES:
        draft.note(f"its mesh is simplified to at most {limits.PARTICLE_MESH_TRIANGLES:,} triangles")
        corners = meshes.simplified(corners)
    if not np.cross(corners[:, 1, :3] - corners[:, 0, :3], corners[:, 2, :3] - corners[:, 0, :3]).any():
        raise EffectError("its mesh has no faces")
    corners = corners.copy()
    corners[..., :3] += corners[..., 3:6] * material.number("grow_amount") * material.flag("grow")
    if material.flag("use_point_size"):
        draft.note("use_point_size: its vertices are specks that shrink with distance")
        edges = unit(corners[..., :3] - corners[:, :1, :3])
        corners[..., :3] = corners[:, :1, :3] + edges * _METRES_IN_A_POINT * max(
            material.number("point_size", 1), 1
        )
    if _is_mirrored(draft):
        corners[..., [0, 3]] *= -1
        corners = corners[:, ::-1]
    if (cull := material.number("cull_mode")) == _CULL_FRONT:
        corners = primitives.turned_over(corners)
    has_holes = cull == _CULL_NOTHING and material.number("transparency") > _ALPHA
    is_inward = meshes.faces_inward(corners)
    if has_holes or is_inward:
        corners = meshes.unsealed(corners)
    if is_inward and cull != _CULL_NOTHING and material.number("transparency") != _ALPHA:
        # Only its far side is drawn, as of an outline, and that is behind whatever it holds.
        draft.fields["look"]["layer"] = max(draft.fields["look"]["layer"] - 1, -1000)
    if not material.flag("vertex_color_use_as_albedo"):
        corners[..., 8:] = 1
    # Billow's v points up, and it keeps UVs within one tile.
    uvs = corners[..., 6:8] * [1, -1] + [0, 1]
    uvs -= np.floor(uvs.min((0, 1)) + _TILE_SLACK)
    draft.uv_span = np.where(uvs.max((0, 1)) > 1 + _TILE_SLACK, uvs.max((0, 1)), 1)
    corners[..., 6:8] = (uvs / draft.uv_span).clip(0, 1) * [1, -1] + [0, 1]
    is_blended = material.number("transparency") == _ALPHA and material.number("depth_draw_mode") != 1
    is_translucent = is_blended and (draft.fields["look"]["blend"] == "alpha" or corners[..., 11].min() < 1)
    data = meshes.as_glb(corners, bool(is_translucent))
    draft.own.project.spend(len(data) // 4)
    draft.bounds = np.array([corners[..., :3].min((0, 1)), corners[..., :3].max((0, 1))])
    draft.cover *= 0.7
    file = draft.imported.keep("mesh", ".glb", data)
    return _Form(
        {"kind": "file", "file": file, "own_normals": bool(corners[..., 3:6].any(2).all())}, np.ones(3)
    )


def _is_mirrored(draft: Draft) -> bool:
    return bool(draft.is_local and draft.pose.to_emitter[0, 0] < 0)


def _add_form(draft: Draft, form: _Form, material: Properties, frame: Floats | None, scales: Floats) -> None:
    look, process = draft.fields["look"], draft.process
    billboard, align = material.number("billboard_mode"), draft.own.number("transform_align")
    is_scaled = material.flag("billboard_keep_scale") or not billboard
    spins_about_y, cull = process.flag("particle_flag_rotate_y"), material.number("cull_mode")
    # On the GPU, a spin about y replaces the process material's alignment, but not the node's.
    is_aligned = process.flag("particle_flag_align_y") and (draft.is_cpu or not spins_about_y)
    follows = is_aligned or align in (_TO_VELOCITY, _TO_BOTH)
    extent, is_file = form.extent * (scales if is_scaled else 1), form.mesh["kind"] == "file"
    draft.mesh_extent = np.ptp(draft.bounds, axis=0) if is_file else form.extent
    faces_camera = billboard or align in (_TO_CAMERA, _TO_BOTH) or form.faces_camera
    pivot = -2 * form.centre / np.maximum(np.abs(form.extent), 1e-9) * [1, 1, 0]
    if form.mesh is _QUAD and faces_camera:
        is_streak = not billboard and follows and align != _TO_CAMERA
        look["facing"] = "upright" if billboard == _UPRIGHT else "velocity" if is_streak else "camera"
        sprites.add_quad(draft, extent[:2], pivot[:2], frame, is_scaled)
        sprites.add_rotation(draft, -1 if billboard == PARTICLE_BILLBOARD else 0)
        return
    if form.mesh is _QUAD and _is_mirrored(draft):
        look["flip_x"], pivot[0] = 1 - look.get("flip_x", 0), -pivot[0]
    if not is_file:
        draft.bounds = (
            (np.array([[-1], [1]]) - pivot)
            / 2
            * {"crossed": [1, 1, 0], "decal": [1, 0, 1]}.get(form.mesh["kind"], 1)
        )
    axes = zip(("scale_x", "scale_y", "scale_z"), sprites.sizes(draft, extent, is_scaled), strict=True)
    mesh = look["mesh"] = form.mesh | dict(axes) | {"pivot": pivot, "two_sided": cull == _CULL_NOTHING}
    # Godot does not smooth outlines, and doing so would fade out rain, streaks and other thin meshes.
    mesh["smooth_outline"] = draft.own.kind != "MultiMeshInstance3D" and (draft.is_part or "segments" in mesh)
    if faces_camera:
        # Billow turns a mesh's y axis to the camera, where Godot turns its z axis.
        mesh |= {"align": "camera", "rotation_x": -90}
        sprites.add_rotation(draft, -1 if billboard == PARTICLE_BILLBOARD else 0)
        if billboard == _UPRIGHT or (follows and not billboard):
            draft.note("its mesh faces the camera squarely, without staying upright or along its velocity")
        return
    is_reset = (spins_about_y or draft.is_planar) and not draft.is_local
    mesh["align"] = "velocity" if follows else "world" if is_reset else "emitter"
    if draft.is_part:
        mesh |= {
            f"rotation_{axis}": ramps.value(1.0, rows)
            for axis, rows in zip("xyz", draft.turns.T, strict=True)
        }
    elif draft.is_planar and not follows:
        mesh["rotation_z"] = _angle_about_z(draft)
    if follows and form.mesh is _QUAD:
        mesh["two_sided"] = True
        draft.note("its quads point along their velocity, but are rolled otherwise, and show from both sides")
    sprites.add_rotation(draft, spins_about_y and not draft.is_planar)


def _angle_about_z(draft: Draft) -> Any:
    """One value for both the angle and the spin, since Billow's own spin is about a mesh's y axis."""
    angles, turned = (
        -draft.process.span("angle"),
        -draft.process.span("angular_velocity") * draft.pace * draft.life,
    )
    if not turned.any():
        return ramps.value(angles)
    ends = angles + turned
    first = min(np.abs(angles).max() / max(np.abs(ends).max(), 1e-9), 1e3)
    return ramps.value(ends, first + (1 - first) * ramps.LIFE)
