"""Builds the triangles of Godot's primitive meshes, with their normals and Godot's layout of UVs.

A corner is 12 numbers: position, normal, UV with v down, and colour. Faces wind anticlockwise.
"""

import numpy as np
from numpy.typing import ArrayLike

from billow.engines.godot.importing import ramps
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.engines.godot.importing.scene_file.transforms import Reader, unit
from billow.model.values.curve import Floats

PLANES = ("QuadMesh", "PlaneMesh")
TRAILS = ("RibbonTrailMesh", "TubeTrailMesh")
KINDS = (*PLANES, *TRAILS, "BoxMesh", "SphereMesh", "CylinderMesh", "CapsuleMesh", "TorusMesh", "PrismMesh")
FACE_Z = 2
_X, _Y, _Z = np.eye(3)
# The ways in which u and v grow on a plane, by its orientation.
_PLANE_AXES = {0.0: (-_Z, -_Y), 1.0: (_X, _Z), 2.0: (_X, -_Y)}
# The same for a box's faces, in the order of the 3 × 2 cells of its texture.
_BOX_AXES = ((_X, -_Y), (-_Z, -_Y), (-_X, -_Y), (_Z, -_Y), (-_X, -_Z), (_X, -_Z))
_PRISM_FACES = [(0, 1, 2), (5, 4, 3), (0, 3, 4), (0, 4, 1), (1, 4, 5), (1, 5, 2), (2, 5, 3), (2, 3, 0)]


def orientation(mesh: Properties) -> float:
    return mesh.number("orientation", FACE_Z if mesh.kind == "QuadMesh" else 1)


def extents(mesh: Properties, read: Reader) -> Floats:
    """Rows of the mesh's width, height and depth, for the kinds whose size an animation can change."""

    def sides(width: Floats, height: Floats) -> Floats:
        return np.hstack(np.broadcast_arrays(width, height, width))

    match mesh.kind:
        case "QuadMesh" | "PlaneMesh":
            size = read(mesh, "size", *[1 if mesh.kind == "QuadMesh" else 2] * 2)
            return np.asarray(size @ np.abs(_PLANE_AXES.get(orientation(mesh), _PLANE_AXES[1])))
        case "BoxMesh" | "PrismMesh":
            return read(mesh, "size", 1, 1, 1)
        case "SphereMesh" | "CapsuleMesh":
            return sides(
                2 * read(mesh, "radius", 0.5), read(mesh, "height", 1 if mesh.kind == "SphereMesh" else 2)
            )
        case "CylinderMesh":
            return sides(
                2 * np.maximum(read(mesh, "top_radius", 0.5), read(mesh, "bottom_radius", 0.5)),
                read(mesh, "height", 2),
            )
        case "TorusMesh":
            return sides(2 * read(mesh, "outer_radius", 1), np.ones((1, 1)))
    return np.ones((1, 3))


def triangles(mesh: Properties, most_segments: int) -> Floats:
    """The corners as (triangles, 3, 12). No way round or across has more than `most_segments` faces."""

    def steps(name: str, default: int, more: int = 0, most: int = most_segments) -> Floats:
        return np.linspace(0, 1, int(min(max(mesh.number(name, default) + more, 1), most)) + 1)

    match mesh.kind:
        case "QuadMesh" | "PlaneMesh":
            size = mesh.vector("size", *[1 if mesh.kind == "QuadMesh" else 2] * 2)
            across, down = _PLANE_AXES.get(orientation(mesh), _PLANE_AXES[1])
            grid = steps("subdivide_width", 0, 1), steps("subdivide_depth", 0, 1)
            corners = _face(across * size[0], down * size[1], mesh.vector("center_offset", 0, 0, 0), *grid)
        case "BoxMesh":
            size, faces = mesh.vector("size", 1, 1, 1), []
            cuts = [
                steps(f"subdivide_{way}", 0, 1, most_segments // 2) for way in ("width", "height", "depth")
            ]
            for cell, (across, down) in enumerate(_BOX_AXES):
                grid = cuts[np.abs(across).argmax()], cuts[np.abs(down).argmax()]
                faces.append(_face(across * size, down * size, np.cross(down, across) * size / 2, *grid))
                faces[-1][..., 6:8] = (faces[-1][..., 6:8] + divmod(cell, 3)[::-1]) / (3, 2)
            corners = np.concatenate(faces)
        case "SphereMesh":
            v, is_half = steps("rings", 32, 1, most_segments // 2 + 1), mesh.flag("is_hemisphere")
            heights = mesh.number("height", 1) * (
                np.cos(np.pi * v).clip(0) if is_half else np.cos(np.pi * v) / 2
            )
            corners = _revolved(
                mesh.number("radius", 0.5) * np.sin(np.pi * v), heights, v, steps("radial_segments", 64)
            )
        case "CylinderMesh":
            v = steps("rings", 4, 1)
            radii = np.interp(v, [0, 1], [mesh.number("top_radius", 0.5), mesh.number("bottom_radius", 0.5)])
            corners = _tube(mesh, radii, mesh.number("height", 2), steps("radial_segments", 64))
        case "CapsuleMesh":
            radius, v = mesh.number("radius", 0.5), steps("rings", 8, 1, most_segments // 4 + 1)
            rise = max(mesh.number("height", 2) / 2 - radius, 0)
            radii, heights = radius * np.sin(v * np.pi / 2), rise + radius * np.cos(v * np.pi / 2)
            profile = np.r_[radii, radii[::-1]], np.r_[heights, -heights[::-1]], np.r_[v, v + 2] / 3
            corners = _revolved(*profile, steps("radial_segments", 64), np.pi)
        case "TorusMesh":
            inner, outer = sorted([mesh.number("inner_radius", 0.5), mesh.number("outer_radius", 1)])
            v, tube = steps("ring_segments", 32, most=most_segments // 2 + 1), (outer - inner) / 2
            profile = inner + tube - tube * np.cos(2 * np.pi * v), tube * np.sin(2 * np.pi * v), v
            corners = _revolved(*profile, steps("rings", 64), np.pi)
        case "PrismMesh":
            outline = (-0.5, -0.5), (0.5, -0.5), (mesh.number("left_to_right", 0.5) - 0.5, 0.5)
            ends = np.array([(x, y, z) for z in (0.5, -0.5) for x, y in outline])[np.array(_PRISM_FACES)]
            points = ends * mesh.vector("size", 1, 1, 1)
            normals = unit(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))[:, None]
            corners = corners_of(points, normals, ends[..., :2] * (1 / 3, -1 / 2) + (1 / 6, 1 / 4))
        case _:
            corners = _trail(mesh, steps("radial_steps", 8))
    mesh.ignore("subdivide_", "radial_s", "rings", "ring_segments", "section_")
    return turned_over(corners) if mesh.flag("flip_faces") else corners


def turned_over(corners: Floats) -> Floats:
    """The same triangles and normals, facing the other way."""
    return np.asarray(corners[:, ::-1] * np.r_[1, 1, 1, -1, -1, -1, np.ones(6)])


def trail_width(mesh: Properties) -> float:
    return mesh.number("size", 1) if mesh.kind == "RibbonTrailMesh" else 2 * mesh.number("radius", 0.5)


def corners_of(points: Floats, normals: ArrayLike, uvs: ArrayLike, colors: ArrayLike = 1.0) -> Floats:
    corners = np.empty((*points.shape[:-1], 12))
    corners[..., :3], corners[..., 3:6], corners[..., 6:8], corners[..., 8:] = points, normals, uvs, colors
    return corners


def _trail(mesh: Properties, around: Floats) -> Floats:
    """A trail mesh as it is drawn without trails: straight along y."""
    v, curve = ramps.LIFE[::20], ramps.curve(mesh, "curve")
    radii = trail_width(mesh) / 2 * (np.ones_like(v) if curve is None else curve[::20])
    length = mesh.number("sections", 5) * mesh.number("section_length", 0.2)
    if mesh.kind == "TubeTrailMesh":
        return _tube(mesh, radii, length, around)
    strips = []
    for across in (_X, _Z)[: 1 + mesh.flag("shape", True)]:
        points = across * (radii[:, None] * [-1, 1])[..., None] + _Y * ((0.5 - v) * length)[:, None, None]
        strips.append(_grid(points, np.cross(across, _Y), np.array([0.0, 1.0]), v))
    return np.concatenate(strips)


def _tube(mesh: Properties, radii: Floats, height: float, around: Floats) -> Floats:
    """The side takes the top half of the texture, and each cap a disc in the bottom half."""
    v = np.linspace(0, 1, len(radii))
    pieces = [_revolved(radii, (0.5 - v) * height, v / 2, around)]
    for name, radius, side in ("cap_top", radii[0], 1), ("cap_bottom", radii[-1], -1):
        if mesh.flag(name, True) and radius > 0:
            cap = _revolved(np.array([0, radius])[::side], np.full(2, side * height / 2), np.zeros(2), around)
            cap[..., 6:8] = cap[..., [0, 2]] / radius * (0.25, 0.25 * side) + (0.5 - 0.25 * side, 0.75)
            pieces.append(cap)
    return np.concatenate(pieces)


def _revolved(radii: Floats, heights: Floats, v: Floats, u: Floats, start: float = 0.0) -> Floats:
    """Revolves a profile, which runs down its outside, about y. u starts `start` radians round from +z."""
    angles = start + 2 * np.pi * u
    outward = np.stack([np.sin(angles), 0 * u, np.cos(angles)], 1).round(12)
    points = radii.round(12)[:, None, None] * outward + heights[:, None, None] * _Y
    normals = -np.gradient(heights)[:, None, None] * outward + np.gradient(radii)[:, None, None] * _Y
    return _grid(points, unit(normals), u, v)


def _face(across: Floats, down: Floats, centre: Floats, u: Floats, v: Floats) -> Floats:
    points = centre + across * (u - 0.5)[:, None] + down * (v - 0.5)[:, None, None]
    return _grid(points, unit(np.cross(down, across)), u, v)


def _grid(points: Floats, normals: Floats, u: Floats, v: Floats) -> Floats:
    grid = corners_of(points, normals, np.dstack(np.meshgrid(u, v)))
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 12)
