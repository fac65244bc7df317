"""Lists what a 3D node draws: each of its meshes, with each material that is drawn on it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from billow.engines.godot.importing.look import csg, meshes, primitives
from billow.engines.godot.importing.scene_file.project import Link, UnusableError
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.engines.godot.importing.scene_file.tree import SceneNode
from billow.model.values.curve import Floats

_MATERIALS = "StandardMaterial3D", "ORMMaterial3D", "ShaderMaterial"
_MOST_PASSES = 8
_INSTANCE_SEGMENTS = 12
# Godot draws a mesh that has no material lit, and in this level of sRGB.
_DEFAULT_GREY = 0.8
_SCISSORS = {1.0: 2.0, 2.0: 4.0, 3.0: 3.0}


@dataclass(frozen=True)
class Pass:
    """With neither a mesh nor corners, it is a sprite, a decal, or stands in for a missing mesh."""

    material: Properties | None
    """None if it cannot be read."""
    name: str = "material_override"
    """The property that holds the material."""
    mesh: Properties | None = None
    corners: Floats | None = None
    """The triangles of a mesh that is not a primitive."""

    def triangles(self, most_segments: int) -> Floats:
        """The corners of its mesh, of whatever kind. Raises UnusableError if it has no faces."""
        if self.corners is not None:
            return self.corners
        if not (self.mesh and self.mesh.kind in primitives.KINDS):
            raise UnusableError("its mesh has no faces")
        return primitives.triangles(self.mesh, most_segments)


def passes_of(node: SceneNode) -> list[Pass]:
    """A 2D node has none. Raises UnusableError for a part without a usable mesh."""
    own, passes = node.own, list[Pass]()
    if node.is_2d:
        return []
    if node.kind in ("Sprite3D", "AnimatedSprite3D", "Decal"):
        override = own.child("material_override", *_MATERIALS)
        return [Pass(override or (_decal_material(own) if node.kind == "Decal" else _sprite_material(own)))]
    if node.kind == "MultiMeshInstance3D":
        passes = _instanced_passes(own)
    elif node.kind in csg.KINDS:
        passes = _passes_on(own, csg.mesh_of(own), own.raw("material"))
    elif not node.is_particles:
        passes = _passes_on(own, own.raw("mesh"))
    else:
        count = int(min(max(own.number("draw_passes", 1), 1), 4))
        names = ["mesh"] if node.kind.startswith("CPU") else [f"draw_pass_{n + 1}" for n in range(count)]
        for name in [name for name in names if own.raw(name) is not None] or names[:1]:
            with own.reporting(name):
                passes += _passes_on(own, own.raw(name))
    if len(passes) > _MOST_PASSES:
        own.note(f"only the first {_MOST_PASSES} of its surfaces and passes are drawn")
    return passes[:_MOST_PASSES] or [Pass(own.child("material_override", *_MATERIALS))]


def _instanced_passes(own: Properties) -> list[Pass]:
    if not (multimesh := own.child("multimesh", "MultiMesh")):
        raise UnusableError("it has no MultiMesh, so Godot draws nothing")
    passes = []
    for each in _passes_on(own, multimesh.raw("mesh"))[:_MOST_PASSES]:
        corners = meshes.instanced(each.triangles(_INSTANCE_SEGMENTS), multimesh)
        passes.append(replace(each, mesh=None, corners=corners))
    own.note("its instances become one mesh, so a shader cannot tell them apart")
    return passes


def _passes_on(own: Properties, source: Any, own_material: Any = None) -> list[Pass]:
    """`source` is the mesh, and `own_material` takes the place of that mesh's materials."""
    if source is None:
        raise UnusableError("it has no mesh, so Godot draws nothing")
    mesh, surfaces = None, list[tuple[Floats | None, Any]]()
    if isinstance(source, Link) and source.path.lower().endswith(".obj"):
        surfaces += [meshes.obj_surface(source, own.project)]
    elif (mesh := own.open(source)).kind in meshes.KINDS:
        surfaces += meshes.surfaces_of(mesh)
    elif mesh.kind in (*primitives.KINDS, "PointMesh"):
        surfaces += [(None, mesh.raw("material"))]
        mesh.ignore("custom_aabb", "lightmap_", "add_uv2", "uv2_padding")
    else:
        mesh.ignore("")
        raise UnusableError(f"{mesh.kind} is not supported")
    # Surfaces that end up with the same material are drawn as one.
    groups: dict[Any, tuple[str, list[Any]]] = {}
    for index, (corners, material) in enumerate(surfaces):
        choices = {
            each: own.raw(each) for each in ("material_override", f"surface_material_override/{index}")
        }
        holder, chosen = next(
            (pair for pair in choices.items() if pair[1] is not None), ("material", own_material or material)
        )
        key = chosen if isinstance(chosen, Link) else id(chosen)
        groups.setdefault(key, (holder, [chosen]))[1].append(corners)
    passes = []
    for holder, (chosen, *pieces) in groups.values():
        joined = None if pieces[0] is None else np.concatenate(pieces)
        material = own.stand_in("", **{holder: chosen}).child(holder, *_MATERIALS)
        if chosen is None:
            grey = np.array([_DEFAULT_GREY] * 3 + [1])
            material = own.stand_in("StandardMaterial3D", albedo_color=grey)
        passes.append(Pass(material, holder, mesh, joined))
        while (
            material
            and len(passes) <= _MOST_PASSES
            and (material := material.child("next_pass", *_MATERIALS))
        ):
            passes.append(Pass(material, "next_pass", mesh, joined))
        if overlay := own.child("material_overlay", *_MATERIALS):
            passes.append(Pass(overlay, "material_overlay", mesh, joined))
    return passes


def _sprite_material(own: Properties) -> Properties:
    return own.stand_in(
        "StandardMaterial3D",
        shading_mode=own.flag("shaded"),
        transparency=_SCISSORS.get(own.number("alpha_cut"), own.flag("transparent", True)),
        cull_mode=2.0 * own.flag("double_sided", True),
        billboard_mode=own.number("billboard"),
        billboard_keep_scale=True,
        **{name: own.raw(name) for name in ("texture_filter", "render_priority", "alpha_scissor_threshold")},
    )


def _decal_material(own: Properties) -> Properties:
    has_albedo = own.has("texture_albedo") and own.number("albedo_mix", 1) > 0
    own.ignore("texture_", "albedo_mix", "upper_fade", "lower_fade", "normal_fade")
    return own.stand_in(
        "StandardMaterial3D",
        transparency=1.0,
        blend_mode=not has_albedo,
        shading_mode=not own.has("texture_emission"),
        albedo_texture=own.raw("texture_emission" if own.has("texture_emission") else "texture_albedo"),
    )
