"""Wavefront OBJ. trimesh's reader misplaces relative indices, and fills the hollows of concave faces."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from mapbox_earcut import triangulate_float64

from billow.model.curve import Floats
from billow.model.errors import EffectError


def read_obj(path: Path) -> Floats:
    """Its faces as triangles, of the shape (triangles, 3, 3). Raises EffectError."""
    points: list[tuple[float, float, float]] = []
    faces: defaultdict[int, list[list[int]]] = defaultdict(list)
    # Only names and comments can hold anything but ASCII.
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace("\\\n", " ")
    for number, line in enumerate(text.split("\n"), 1):
        kind, *words = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                points.append((float(words[0]), float(words[1]), float(words[2])))
            elif kind == "f" and len(words) > 2:
                corners = [int(word.partition("/")[0]) for word in words]
                faces[len(corners)].append(
                    [n - 1 if n > 0 else range(len(points))[n or len(points)] for n in corners]
                )
        except (ValueError, IndexError):
            expected = "three numbers" if kind == "v" else "the numbers of vertices"
            raise EffectError(f"{path}: line {number}: expected {expected}") from None
    if max((max(map(max, group)) for group in faces.values()), default=-1) >= len(points):
        raise EffectError(f"{path}: a face names a vertex that is not there")
    places = np.array(points)
    return np.vstack(
        [np.empty((0, 3, 3)), *(part for group in faces.values() for part in _triangles(places[group]))]
    )


def _triangles(faces: Floats) -> Iterator[Floats]:
    """`faces` all have the same number of corners. A fan serves unless a triangle of it is turned over."""
    count = faces.shape[1]
    fans = faces[:, [(0, n, n + 1) for n in range(1, count - 1)]]
    normals = np.cross(fans[:, :, 1] - fans[:, :, 0], fans[:, :, 2] - fans[:, :, 0])
    facings = normals.sum(1)
    concave = ((normals * facings[:, None]).sum(2) < 0).any(1)
    yield fans[~concave].reshape(-1, 3, 3)
    for face, facing in zip(faces[concave], facings[concave], strict=True):
        flat = np.ascontiguousarray(np.delete(face, np.abs(facing).argmax(), 1))
        ears = face[triangulate_float64(flat, np.array([count], np.uint32))].reshape(-1, 3, 3)
        turned = np.cross(ears[:, 1] - ears[:, 0], ears[:, 2] - ears[:, 0]) @ facing < 0
        yield np.where(turned[:, None, None], ears[:, ::-1], ears)
