"""Reads the surfaces of Godot's stored meshes and of model files, and writes triangles as a GLB file.

Corners are laid out as in primitives.py. A mesh without normals has zeros in their place.
"""

import json
import struct
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.engines.godot.importing.look.primitives import corners_of
from billow.engines.godot.importing.scene_file.models import ModelSurface
from billow.engines.godot.importing.scene_file.project import Link, Project, UnusableError
from billow.engines.godot.importing.scene_file.properties import Properties, floats, packed_bytes
from billow.engines.godot.importing.scene_file.text import TooLargeError
from billow.engines.godot.importing.scene_file.transforms import unit
from billow.files.meshes.geometry import ReadOptions
from billow.files.meshes.gltf.primitives import Vertices, triangle_count
from billow.files.meshes.obj import read_obj_with_materials
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.values.curve import Floats

Surface = tuple[Floats, Any]
"""A mesh's triangles that share a material, and that material as the scene names it."""
KINDS = ("ArrayMesh", "ModelMesh")
_TRIANGLES, _OLD_TRIANGLES = 3, 4
# Flags in a surface's format. Before its second version, normals are interleaved with positions.
_NORMALS, _TANGENTS, _COLORS, _UVS, _UV2S, _COMPRESSED, _SECOND_VERSION = 2, 4, 8, 16, 32, 1 << 29, 1 << 35
# In Godot 3's format, a flag that is shifted this far says that its numbers are compressed.
_OLD_HALVED, _OLD_SKINNED, _OLD_OCTAHEDRAL = 9, 64, 1 << 21
_OBJ = ReadOptions("an import", limits.SCENE_MESH_TRIANGLES, (1, 1, 1), takes_sprite=True, own_normals=True)
_FINEST_GRID = 256
_FLOAT = 5126
# Billow lets a model's faces hide one another unless they are a little translucent.
_TRANSLUCENT = 0.98
_SPECK = 0.01


def surfaces_of(mesh: Properties) -> list[Surface]:
    """Raises UnusableError."""
    mesh.ignore("shadow_mesh", "blend_shape_mode", "custom_aabb", "lightmap_", "surfaces/")
    listed = mesh.raw("surfaces" if mesh.kind == "ModelMesh" else "_surfaces")
    older = [value for name, value in mesh.resource.values.items() if name.startswith("surfaces/")]
    try:
        with np.errstate(all="ignore"):
            surfaces = [
                _from_model(each, mesh.project)
                if isinstance(each, ModelSurface)
                else (_stored(each, mesh.project), each.get("material"))
                for each in listed or older
            ]
    except TooLargeError:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, EffectError):
        raise UnusableError("its mesh cannot be read") from None
    if not surfaces:
        raise UnusableError("its mesh is empty; if a script builds it, that is not run")
    if not all((np.abs(corners) <= limits.NUMBER).all() for corners, _ in surfaces):
        raise UnusableError("its mesh has corners that are not usable numbers")
    return surfaces


def obj_surface(link: Link, project: Project) -> Surface:
    """Raises UnusableError."""
    return _from_obj(project.data(project.find(link)), link.path), None


@lru_cache(maxsize=4)
def _from_obj(data: bytes, name: str) -> Floats:
    # Only vertices and faces are kept, so that the model names no other file.
    lines = [line for line in data.splitlines() if line.startswith((b"v", b"f"))]
    with TemporaryDirectory() as folder:
        (path := Path(folder, "model.obj")).write_bytes(b"\n".join([b"", *lines, b""]))
        try:
            geometry, appearance = read_obj_with_materials(path, _OBJ)
        except EffectError as error:
            raise UnusableError(str(error).replace(str(path), name)) from None
    normals = 0.0 if appearance.normals is None else appearance.normals
    uvs = 0.0 if appearance.uvs is None else appearance.uvs * [1, -1] + [0, 1]
    corners = corners_of(geometry.points[geometry.corners], normals, uvs)
    corners[..., 8:11] = appearance.colors
    return np.asarray(np.nan_to_num(corners).clip(-limits.NUMBER, limits.NUMBER))


def _from_model(surface: ModelSurface, project: Project) -> Surface:
    _count(triangle_count(surface.file.header, surface.primitive), project)
    vertices = Vertices(surface.file, surface.primitive, [])
    rows = corners_of(np.asarray(vertices.attribute("POSITION", "VEC3"), float), 0, 0)
    for name, start, kinds in (
        ("NORMAL", 3, ["VEC3"]),
        ("TEXCOORD_0", 6, ["VEC2"]),
        ("COLOR_0", 8, ["VEC3", "VEC4"]),
    ):
        if (numbers := vertices.attribute(name, *kinds)) is not None:
            rows[:, start : start + numbers.shape[1]] = numbers
    return rows[vertices.corners], surface.material


def _stored(surface: dict[str, Any], project: Project) -> Floats:
    is_old = "array_data" in surface
    if surface["primitive"] != (_OLD_TRIANGLES if is_old else _TRIANGLES):
        raise UnusableError("its ArrayMesh is not made of triangles")
    flags, count = int(surface["format"]), int(surface["vertex_count"])
    indices = packed_bytes(surface.get("array_index_data" if is_old else "index_data"))
    order = np.frombuffer(indices, "<u2" if count <= 2**16 else "<u4")
    _count((len(order) or count) // 3, project)
    rows = (_old_vertices if is_old else _vertices)(surface, flags, count)
    # Godot winds its faces clockwise.
    return np.asarray(rows[(order if indices else np.arange(count)).reshape(-1, 3)[:, ::-1]])


def _vertices(surface: dict[str, Any], flags: int, count: int) -> Floats:
    places, extras = (packed_bytes(surface.get(f"{name}_data")) for name in ("vertex", "attribute"))
    if flags & _COMPRESSED:
        low, size = np.reshape(np.asarray(floats(surface["aabb"]), float), (2, 3))
        points = low + size * _column(places, "<u2", count, 3, stride=8) / 65535
    else:
        points = _column(places, "<f4", count, 3, 12 if flags & _SECOND_VERSION else len(places) // count)
    rows = corners_of(points, _normals(places, flags, count) if flags & _NORMALS else 0, 0)
    if flags & _COLORS:
        rows[:, 8:] = _column(extras, "u1", count, 4, len(extras) // count) / 255
    if flags & _UVS:
        kind = "<u2" if flags & _COMPRESSED else "<f4"
        uvs = _column(extras[4 * bool(flags & _COLORS) :], kind, count, 2, stride=len(extras) // count)
        if flags & _COMPRESSED:
            scale = floats(surface.get("uv_scale"))
            uvs = uvs / 65535 if scale is None or not scale.any() else (uvs / 65535 - 0.5) * scale[:2]
        rows[:, 6:8] = uvs
    return rows


def _normals(data: bytes, flags: int, count: int) -> Floats:
    start, stride = 12, len(data) // count
    if flags & _SECOND_VERSION:
        size = 8 if flags & _COMPRESSED else 12
        start, stride = size * count, stride - size
    axes = _from_octahedron(_column(data[start:], "<u2", count, 2, stride) / 65535 * 2 - 1)
    if not flags & _COMPRESSED:
        return axes
    # A compressed mesh keeps the rotation of its normal from z: this axis, and an angle after its position.
    angles = np.abs(_column(data[6:], "<u2", count, 1, 8) / 65535 * 2 - 1) * np.pi
    x, y, z = axes.T[..., None]
    return np.asarray(
        (1 - np.cos(angles)) * z * axes + np.hstack([-np.sin(angles) * y, np.sin(angles) * x, np.cos(angles)])
    )


def _from_octahedron(pairs: Floats) -> Floats:
    z = 1 - np.abs(pairs).sum(1, keepdims=True)
    return unit(np.hstack([pairs - np.copysign((-z).clip(0), pairs), z]))


def _old_vertices(surface: dict[str, Any], flags: int, count: int) -> Floats:
    """Godot 4 still loads Godot 3's meshes, whose vertices start with the position and end with the UVs."""
    data = packed_bytes(surface["array_data"])
    stride, halved = len(data) // count, flags >> _OLD_HALVED
    rows = corners_of(_column(data, "<f2" if halved & 1 else "<f4", count, 3, stride), 0, 0)
    after = data[8 if halved & 1 else 12 :]
    if flags & _NORMALS and flags & _OLD_OCTAHEDRAL:
        kind, most = ("i1", 127) if halved & _NORMALS and halved & flags & _TANGENTS else ("<i2", 32767)
        rows[:, 3:6] = _from_octahedron(_column(after, kind, count, 2, stride) / most)
    elif flags & _NORMALS:
        rows[:, 3:6] = unit(_column(after, "i1" if halved & _NORMALS else "<f4", count, 3, stride))
    end = stride - sum(4 if halved & each else 8 for each in (_UVS, _UV2S) if flags & each)
    if flags & _UVS and not flags & _OLD_SKINNED:
        rows[:, 6:8] = _column(data[end:], "<f2" if halved & _UVS else "<f4", count, 2, stride)
    if flags & _COLORS and not flags & _OLD_SKINNED:
        kind, size, most = ("u1", 4, 255) if halved & _COLORS else ("<f4", 16, 1)
        rows[:, 8:] = _column(data[end - size :], kind, count, 4, stride) / most
    return rows


def faces_inward(corners: Floats) -> bool:
    """Whether its faces mostly look toward its middle, as those of a dome that is seen from inside do."""
    points = corners[..., :3] - corners[..., :3].mean((0, 1))
    volumes = np.linalg.det(points)
    return bool(volumes.sum() < -0.5 * np.abs(volumes).sum() - 1e-9 * np.abs(points).max() ** 3)


def unsealed(corners: Floats) -> Floats:
    """Adds a speck, so that the mesh is not watertight. Billow draws only the outside of one that is."""
    sides = corners[:, 1:, :3] - corners[:, :1, :3]
    largest = corners[np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).argmax()]
    speck = largest.mean(0) + _SPECK * (largest - largest.mean(0))
    return np.concatenate([corners[: limits.PARTICLE_MESH_TRIANGLES - 1], speck[None]])


def simplified(corners: Floats) -> Floats:
    """Merges corners that are close together, until a particle can have that many triangles."""
    rows = corners.reshape(-1, 12)
    places, cells = rows[:, :3] - rows[:, :3].min(0), _FINEST_GRID
    while True:
        grid = np.rint(places / max(places.max(), 1e-30) * cells).astype(np.int64) @ (1 << 20, 1 << 10, 1)
        _, first, merged = np.unique(grid, return_index=True, return_inverse=True)
        a, b, c = merged.reshape(-1, 3).T
        if np.count_nonzero(kept := (a != b) & (b != c) & (c != a)) <= limits.PARTICLE_MESH_TRIANGLES:
            break
        cells = cells * 2 // 3
    # Corners on the two sides of a seam share their place, but keep their own UVs.
    is_near = np.abs(rows[first[merged], 6:8] - rows[:, 6:8]).max(1, keepdims=True) < 8 / max(cells, 1)
    moved = np.where(is_near | (np.arange(12) < 3), rows[first[merged]], rows)
    return np.asarray(moved.reshape(-1, 3, 12)[kept])


def instanced(corners: Floats, multimesh: Properties) -> Floats:
    """A copy of the triangles for each instance of a MultiMesh, in its colour. Raises UnusableError."""
    has_colors = multimesh.flag("use_colors")
    rows = multimesh.rows("buffer", 12 + 4 * has_colors + 4 * multimesh.flag("use_custom_data"))
    if (shown := multimesh.number("visible_instance_count", -1)) >= 0:
        rows = rows[: int(shown)]
    if not (len(rows) and multimesh.number("transform_format")):
        raise UnusableError("it has no saved instances in 3D; if a script places them, that is not run")
    multimesh.ignore("instance_count", "custom_aabb")
    _count(len(rows) * len(corners), multimesh.project)
    matrices, copies = rows[:, :12].reshape(-1, 3, 4), np.tile(corners.reshape(-1, 12), (len(rows), 1, 1))
    copies[..., :3] = copies[..., :3] @ matrices[..., :3].swapaxes(1, 2) + matrices[:, None, :, 3]
    copies[..., 3:6] = unit(copies[..., 3:6] @ np.linalg.pinv(matrices[..., :3]))
    if has_colors:
        copies[..., 8:] *= rows[:, None, 12:16].clip(0, 1)
    return np.asarray(copies.reshape(-1, 3, 12).clip(-limits.NUMBER, limits.NUMBER))


def _count(triangles: int, project: Project) -> None:
    if triangles > limits.SCENE_MESH_TRIANGLES:
        raise UnusableError(f"expected a mesh of at most {limits.SCENE_MESH_TRIANGLES:,} triangles")
    project.spend(36 * triangles)


def _column(data: bytes, kind: str, count: int, width: int, stride: int) -> Floats:
    if not 0 < count <= len(data):
        raise ValueError
    rows: NDArray[Any] = np.ndarray((count, width), kind, data, strides=(stride, np.dtype(kind).itemsize))
    return np.asarray(np.nan_to_num(rows), float)


def as_glb(corners: Floats, is_translucent: bool) -> bytes:
    """A model of these triangles. The faces of a translucent one do not hide each other."""
    rows, order = np.unique(
        corners.reshape(-1, 12).astype("<f4") + np.float32(0), axis=0, return_inverse=True
    )
    indices, count = order.astype("<u4").tobytes(), len(rows)
    columns = {"POSITION": (0, 3), "NORMAL": (3, 3), "TEXCOORD_0": (6, 2), "COLOR_0": (8, 4)}
    if not np.linalg.norm(rows[:, 3:6], axis=1).all():
        del columns["NORMAL"]
    accessors: list[dict[str, Any]] = [
        {
            "bufferView": 0,
            "byteOffset": 4 * start,
            "componentType": _FLOAT,
            "count": count,
            "type": f"VEC{width}",
        }
        for start, width in columns.values()
    ]
    accessors[0] |= {"min": rows[:, :3].min(0).tolist(), "max": rows[:, :3].max(0).tolist()}
    accessors.append({"bufferView": 1, "componentType": 5125, "count": order.size, "type": "SCALAR"})
    material: dict[str, Any] = {"doubleSided": True}
    if is_translucent:
        material |= {
            "alphaMode": "BLEND",
            "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, _TRANSLUCENT]},
        }
    primitive = {
        "attributes": {name: index for index, name in enumerate(columns)},
        "indices": len(columns),
        "material": 0,
    }
    header = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteLength": rows.nbytes, "byteStride": 48},
            {"buffer": 0, "byteOffset": rows.nbytes, "byteLength": len(indices)},
        ],
        "buffers": [{"byteLength": rows.nbytes + len(indices)}],
    }
    text, data = json.dumps(header).encode(), rows.tobytes() + indices
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
