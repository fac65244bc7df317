"""Turns a glTF model into the nodes and resources that Godot's editor makes of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from billow.engines.godot.importing.scene_file.text import Numbers, Section
from billow.engines.godot.importing.scene_file.values import Link, Resource, UnusableError
from billow.files.meshes.gltf.container import Container
from billow.files.meshes.gltf.header import Material, Primitive, TextureInfo, item
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.values.color_space import to_srgb

SUFFIXES = (".glb", ".gltf")
_TRANSPARENCY = {"BLEND": 1.0, "MASK": 2.0}


@dataclass(frozen=True)
class ModelSurface:
    """One primitive of a model. Its triangles are read only if the import uses them."""

    file: Container
    primitive: Primitive
    material: Resource | Link | None


def model_nodes(data: bytes, path: Path, options: dict[str, Any]) -> list[Section]:
    """The model's nodes, as a scene file would list them. `options` are Godot's for importing it.

    Raises UnusableError.
    """
    try:
        file = Container(path, data)
        header = file.header
        materials = [
            _external(options, saved.get("name"), path) or _material(file, each)
            for each, saved in zip(header.materials, file.json.get("materials", []), strict=True)
        ]
        meshes = [_mesh(file, each.primitives, materials) for each in header.meshes]
        roots = item(header.scenes, header.scene, "scene").nodes if header.scenes else []
        nodes = [Section("node", {"name": path.stem, "type": "Node3D", "instance": None})]
        nodes += _nodes(file, roots, ".", meshes, set())
    except EffectError as error:
        raise UnusableError(f"not a readable model: {str(error).splitlines()[0]}") from None
    if file.json.get("animations"):
        nodes[0].attributes["note"] = "the model's own animations are not played"
    return nodes


def _nodes(
    file: Container, indices: list[int], parent: str, meshes: list[Resource], seen: set[int]
) -> Iterator[Section]:
    for index in indices:
        if index in seen or parent.count("/") > limits.SCENE_NESTING:
            continue
        seen.add(index)
        node = item(file.header.nodes, index, "node")
        name = re.sub(r'[.:@/"%]', "_", str(file.json["nodes"][index].get("name") or f"Node{index}"))
        values: dict[str, Any] = {
            "position": _numbers("Vector3", node.translation),
            "quaternion": _numbers("Quaternion", node.rotation),
            "scale": _numbers("Vector3", node.scale),
        }
        if node.matrix:
            matrix = np.reshape(node.matrix, (4, 4)).T
            values = {"transform": _numbers("Transform3D", [*matrix[:3, :3].flat, *matrix[:3, 3]])}
        if node.mesh is not None:
            values["mesh"] = item(meshes, node.mesh, "mesh")
        kind = "Node3D" if node.mesh is None else "MeshInstance3D"
        holder = parent
        if node.mesh is not None and "skin" in file.json["nodes"][index]:
            # Godot puts a skinned mesh in a skeleton, and scenes name it by that path.
            holder += "/Skeleton3D"
            yield Section(
                "node", {"name": "Skeleton3D", "type": "Skeleton3D", "parent": parent, "instance": None}
            )
        yield Section("node", {"name": name, "type": kind, "parent": holder, "instance": None}, values)
        yield from _nodes(file, node.children, f"{holder}/{name}", meshes, seen)


def _mesh(file: Container, primitives: list[Primitive], materials: list[Resource | Link]) -> Resource:
    surfaces = [
        ModelSurface(
            file, each, None if each.material is None else item(materials, each.material, "material")
        )
        for each in primitives
    ]
    return Resource("ModelMesh", {"surfaces": surfaces})


def _external(options: dict[str, Any], name: object, model: Path) -> Link | None:
    """The material file that Godot is set to use in place of the model's material of this name."""
    own: Any = options
    for key in "_subresources", "materials", str(name):
        own = own.get(key) if isinstance(own, dict) else None
    if not (isinstance(own, dict) and own.get("use_external/enabled") and own.get("use_external/path")):
        return None
    # Newer versions save a uid as the path, and the path as a fallback.
    saved = str(own["use_external/path"])
    return Link(str(own.get("use_external/fallback_path") or saved), saved, model)


def _material(file: Container, material: Material) -> Resource:
    *color, alpha = [*material.color, 1][:4]
    values = {
        "albedo_color": _numbers("Color", [*to_srgb(color), alpha]),
        "albedo_texture": _texture(file, material.texture),
        "transparency": _TRANSPARENCY.get(material.alpha_mode, 0.0),
        "alpha_scissor_threshold": material.alpha_cutoff,
        "cull_mode": 2.0 * material.double_sided,
        "shading_mode": float(material.unlit is None),
        "emission_enabled": any(material.emissive_factor),
        "emission": _numbers("Color", [*to_srgb(material.emissive_factor), 1]),
        "emission_energy_multiplier": material.emissive_strength,
        "emission_texture": _texture(file, material.emissive_texture),
        "emission_operator": float(material.emissive_texture is not None),
        "vertex_color_use_as_albedo": True,
    }
    return Resource("StandardMaterial3D", values)


def _texture(file: Container, info: TextureInfo | None) -> Resource | None:
    if not info or (source := item(file.header.textures, info.index, "texture").source) is None:
        return None
    return Resource("ModelTexture", {"file": file, "image": item(file.header.images, source, "image")})


def _numbers(kind: str, numbers: ArrayLike) -> Numbers:
    return Numbers(kind, ", ".join(map(str, np.ravel(numbers))))
