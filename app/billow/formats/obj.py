"""Wavefront OBJ. trimesh's reader misplaces relative indices, and fills the hollows of concave faces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from mapbox_earcut import triangulate_float64

from billow.formats import mtl
from billow.formats.surface import PLAIN_GREY, Finish, Indices, Surface, Use
from billow.model import limits
from billow.model.color_space import to_linear
from billow.model.curve import Floats
from billow.model.errors import EffectError


@dataclass(frozen=True)
class _Style:
    material: str = ""
    faceted: bool = False


@dataclass(frozen=True)
class _Contents:
    surface: Surface
    styles: list[_Style]
    style_numbers: Indices
    """For each triangle."""
    point_colors: dict[int, tuple[float, float, float]]
    uvs: Floats | None


class _Wrapping:
    """Numbers the corners of all faces, so that each keeps its texture coordinates when a face is cut up."""

    def __init__(self) -> None:
        self.points: list[int] = []
        self._uv_numbers: list[int] = []
        # The file counts from 1, so 0 stands for none.
        self._uvs = [(np.nan, np.nan)]

    def add_uv(self, words: list[str]) -> None:
        self._uvs.append((float(words[0]), float(words[1]) if len(words) > 1 else 0.0))

    def add_corners(self, points: list[int], words: list[str]) -> list[int]:
        numbers = (int(f"{word}/".split("/")[1] or 0) for word in words)
        self._uv_numbers += [n if n >= 0 else range(1, len(self._uvs))[n] for n in numbers]
        self.points += points
        return list(range(len(self.points) - len(points), len(self.points)))

    def resolved(self, path: Path, corners: Indices) -> tuple[Indices, Floats]:
        """The point and the texture coordinates of each of these corners."""
        if max(self._uv_numbers, default=0) >= len(self._uvs):
            raise EffectError(f"{path}: a face names a texture coordinate that is not there")
        return np.array(self.points, np.intp)[corners], np.array(self._uvs)[self._uv_numbers][corners]


def read_obj(path: Path, use: Use) -> Surface:
    """Raises EffectError."""
    text = mtl.read_text(path)
    use.check_triangle_count(path, _count_triangles(text))
    return _parse(path, text, colored=False, textured=False).surface


def read_finished_obj(path: Path, use: Use) -> tuple[Surface, Finish]:
    """Raises EffectError. A vertex's own colour replaces its material's."""
    text = mtl.read_text(path)
    use.check_triangle_count(path, _count_triangles(text))
    contents = _parse(path, text, colored=True, textured=use.textured)
    surface, numbers = contents.surface, contents.style_numbers
    known = mtl.read_materials(mtl.libraries(path, text))
    materials = [known.get(style.material, mtl.Material()) for style in contents.styles]
    paints = [use.plain if each.color is PLAIN_GREY else each.color for each in materials]
    colors = np.array(paints, np.float32)[numbers, None].repeat(3, 1)
    if contents.point_colors:
        levels = np.nan_to_num(list(contents.point_colors.values()))
        own = np.full(surface.points.shape, np.nan, np.float32)
        # Some scanners count to 255.
        own[list(contents.point_colors)] = to_linear((levels / (255 if levels.max() > 2 else 1)).clip(0, 1))
        colors = np.where(np.isnan(own)[surface.corners], colors, own[surface.corners])
    emitted = np.array([each.emitted for each in materials], np.float32)[numbers]
    # Smoothing groups count only in a file without normals.
    faceted = np.array([style.faceted for style in contents.styles])[numbers] & ("\nvn" not in text)
    return surface, Finish(colors, emitted, faceted, contents.uvs)


def _count_triangles(text: str) -> int:
    """Many times quicker than reading them."""
    return sum(max(len(face[1].split()) - 2, 0) for face in re.finditer(r"\n[ \t]*f[ \t]([^#\n]*)", text))


def _parse(path: Path, text: str, colored: bool, textured: bool) -> _Contents:
    points: list[tuple[float, float, float]] = []
    point_colors = {}
    wrapping = _Wrapping()
    # By their number of corners. Each row ends in the number of its style.
    faces: defaultdict[int, list[list[int]]] = defaultdict(list)
    style, style_number = _Style(), 0
    styles = {style: style_number}
    for number, line in enumerate(text.split("\n"), 1):
        kind, *words = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                if colored and len(words) > 5:
                    point_colors[len(points)] = (float(words[3]), float(words[4]), float(words[5]))
                points.append((float(words[0]), float(words[1]), float(words[2])))
            elif kind == "f" and len(words) > 2:
                corners = [int(word.partition("/")[0]) for word in words]
                row = [n - 1 if n > 0 else range(len(points))[n or len(points)] for n in corners]
                if textured:
                    row = wrapping.add_corners(row, words)
                row.append(style_number)
                faces[len(corners)].append(row)
            elif textured and kind == "vt":
                wrapping.add_uv(words)
            elif kind in ("usemtl", "s"):
                style = (
                    _Style(style.material, words in (["off"], ["0"]))
                    if kind == "s"
                    else _Style(mtl.material_name(line), style.faceted)
                )
                style_number = styles.setdefault(style, len(styles))
        except (ValueError, IndexError):
            expected = {"v": "three numbers", "vt": "two numbers"}.get(kind, "the numbers of vertices")
            raise EffectError(f"{path}: line {number}: expected {expected}") from None
    if (most := max(faces, default=0)) > limits.FACE_CORNERS:
        raise EffectError(f"{path}: a face has {most:,} corners; expected at most {limits.FACE_CORNERS:,}")
    places = np.array(points).reshape(-1, 3)
    # Faces with such a corner are left out later. Until then, NaN cannot overflow.
    places[np.abs(places) >= limits.NUMBER] = np.nan
    try:
        named = places[wrapping.points] if textured else places
        parts = [part for rows in faces.values() for part in _triangles(named, np.array(rows, np.intp))]
    except (IndexError, OverflowError):
        raise EffectError(f"{path}: a face names a vertex that is not there") from None
    table = np.vstack([np.empty((0, 4), np.intp), *parts])
    triangles, uvs = wrapping.resolved(path, table[:, :3]) if textured else (table[:, :3], None)
    return _Contents(Surface(places, triangles), list(styles), table[:, 3], point_colors, uvs)


def _triangles(points: Floats, faces: Indices) -> Iterator[Indices]:
    """Rows, in and out, are corners and then a style. A fan serves unless a triangle of it is turned over."""
    count = faces.shape[1] - 1
    fans = faces[:, [(0, n, n + 1, count) for n in range(1, count - 1)]]
    normals = _normals(points[fans[..., :3]])
    facings = normals.sum(1)
    concave = ((normals * facings[:, None]).sum(2) < 0).any(1)
    yield fans[~concave].reshape(-1, 4)
    for face, facing in zip(faces[concave], facings[concave], strict=True):
        flat = np.ascontiguousarray(np.delete(points[face[:-1]], np.abs(facing).argmax(), 1))
        ears = face[triangulate_float64(flat, np.array([count], np.uint32))].reshape(-1, 3)
        turned = _normals(points[ears]) @ facing < 0
        yield np.insert(np.where(turned[:, None], ears[:, ::-1], ears), 3, face[-1], 1)


def _normals(triangles: Floats) -> Floats:
    first, second, third = np.moveaxis(triangles, -2, 0)
    return np.cross(second - first, third - first)
