"""Models on disk."""

import logging
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from billow.formats.obj import read_obj
from billow.formats.patches import Patches, pick_by_weight
from billow.model import limits
from billow.model.curve import Floats
from billow.model.errors import EffectError

SUFFIXES = (".obj", ".gltf", ".glb")


def mesh_patches(path: Path) -> Patches:
    """The surface of every mesh in the file, where its scene puts it. Raises EffectError."""
    if path.suffix.lower() not in SUFFIXES:
        raise EffectError(f"{path}: expected a model whose name ends in one of {', '.join(SUFFIXES)}")
    if path.stat().st_size > limits.MESH_BYTES:
        raise EffectError(f"{path}: too large; expected at most {limits.MESH_BYTES >> 20} MB")
    try:
        triangles = read_obj(path) if path.suffix.lower() == ".obj" else _read_gltf(path)
    except OSError as error:
        raise EffectError(f"{path}: cannot be read: {error.strerror}") from None
    triangles = triangles[(np.abs(triangles) < limits.NUMBER).all((1, 2))]
    corner, across, along = (
        triangles[:, 0],
        triangles[:, 1] - triangles[:, 0],
        triangles[:, 2] - triangles[:, 0],
    )
    normals = np.cross(across, along)
    areas = np.linalg.norm(normals, axis=1)
    if not areas.any():
        raise EffectError(f"{path}: the model has no faces to emit from, or only compressed ones")
    picked = pick_by_weight(areas)
    normals = normals[picked] / np.maximum(areas[picked, None], 1e-300)
    return Patches(corner[picked], across[picked], along[picked], normals, np.ones((1, 3)), triangles=True)


def _read_gltf(path: Path) -> Floats:
    import trimesh

    class Neighbours(trimesh.resolvers.FilePathResolver):
        def get(self, name: str) -> Any:
            # glTF names its buffers by URI.
            return super().get(unquote(name))

    logging.getLogger("trimesh").setLevel(logging.ERROR)
    try:
        scene: Any = trimesh.load_scene(
            path, resolver=Neighbours(str(path)), skip_materials=True, process=False
        )
        return np.asarray(scene.to_mesh().triangles, np.float64).reshape(-1, 3, 3)
    # trimesh raises whatever its parsers happen to meet.
    except Exception as error:
        raise EffectError(f"{path}: not a readable model: {error}") from None
