"""A glTF's meshes, where its scene puts them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.formats.gltf.container import Container
from billow.formats.gltf.header import FAN, STRIP, TRIANGLES, Header, Node, Primitive, item
from billow.formats.surface import Indices, Surface, Use
from billow.model import limits
from billow.model.curve import Floats
from billow.model.errors import EffectError


@dataclass(frozen=True)
class Instance:
    primitive: Primitive
    corners: Indices
    """Rows of its attributes, anticlockwise once it is placed."""
    surface: Surface


def instances(file: Container, use: Use) -> list[Instance]:
    placed = list(_placed(file.header))
    # Before any is built: a small file can place one mesh very many times.
    use.check_triangle_count(file.path, sum(_triangle_count(file.header, each) for each, _ in placed))
    return [_instance(file, *each) for each in placed]


def joined(parts: list[Instance]) -> Surface:
    points, corners, count = [np.empty((0, 3))], [np.empty((0, 3), np.intp)], 0
    for each in parts:
        points.append(each.surface.points)
        corners.append(each.surface.corners + count)
        count += len(points[-1])
    return Surface(np.vstack(points), np.vstack(corners))


def fractions(stored: NDArray[Any]) -> NDArray[Any]:
    return stored if stored.dtype.kind == "f" else stored / np.iinfo(stored.dtype).max


def _placed(header: Header) -> Iterator[tuple[Primitive, Floats]]:
    roots = item(header.scenes, header.scene, "scene").nodes if header.scenes else []
    waiting, seen, count = [(index, np.eye(4)) for index in roots], set(), 0
    while waiting:
        index, above = waiting.pop()
        if index in seen:
            continue
        seen.add(index)
        node = item(header.nodes, index, "node")
        primitives = [] if node.mesh is None else item(header.meshes, node.mesh, "mesh").primitives
        if (count := count + max(len(primitives), 1)) > limits.GLTF_PARTS:
            raise EffectError(f"its scene has too many parts; expected at most {limits.GLTF_PARTS:,}")
        placing = above @ _placing(node)
        waiting += [(child, placing) for child in node.children]
        for each in primitives:
            if each.mode in (TRIANGLES, STRIP, FAN) and "POSITION" in each.attributes:
                yield each, placing


def _placing(node: Node) -> Floats:
    x, y, z, w = node.rotation
    cross, own = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)]), np.eye(4)
    turn = np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w or 1)
    own[:3, :3], own[:3, 3] = turn * node.scale, node.translation
    return np.reshape(node.matrix, (4, 4)).T @ own if node.matrix else own


def _triangle_count(header: Header, primitive: Primitive) -> int:
    listing = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    count = item(header.accessors, listing, "accessor").count
    return count // 3 if primitive.mode == TRIANGLES else max(count - 2, 0)


def _instance(file: Container, primitive: Primitive, placing: Floats) -> Instance:
    points = file.numbers(primitive.attributes["POSITION"], "VEC3")
    corners = _corners(file, primitive, len(points))
    corners = own = corners[:, ::-1] if np.linalg.det(placing[:3, :3]) < 0 else corners
    if len(points) > corners.size:
        # Many primitives may each use a few of the same points.
        used, own = np.unique(corners, return_inverse=True)
        points, own = points[used], own.reshape(-1, 3)
    if file.header.accessors[primitive.attributes["POSITION"]].normalized:
        points = fractions(points)
    points = np.einsum("px,yx->py", points.astype(np.float64), placing[:3, :3]) + placing[:3, 3]
    return Instance(primitive, corners, Surface(points, own))


def _corners(file: Container, primitive: Primitive, points: int) -> Indices:
    listed = (
        np.arange(points) if primitive.indices is None else file.numbers(primitive.indices, "SCALAR")[:, 0]
    )
    if listed.size and not 0 <= listed.min() <= listed.max() < points:
        raise EffectError("a face names a vertex that is not there")
    if primitive.mode == TRIANGLES:
        return listed[: len(listed) // 3 * 3].astype(np.intp).reshape(-1, 3)
    places = np.arange(len(listed) - 2)[:, None] + (0, 1, 2)
    if primitive.mode == FAN:
        places[:, 0] = 0
    else:
        places[1::2] = places[1::2, ::-1]
    return np.asarray(listed[places], np.intp)
