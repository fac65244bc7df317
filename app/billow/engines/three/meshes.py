"""Lays out what is drawn for each slot, as a texture of vertices and a list of triangles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from billow.engines.compiled.draw_program import (
    culls_back_faces,
    draws_far_side_first,
    is_projected,
    needs_uv_slopes,
    uv_slopes,
)
from billow.engines.compiled.prepared import PreparedEmitter
from billow.engines.compiled.textures import Texture
from billow.files.meshes.particle_mesh import ParticleMesh

VERTEX_ROW = 2048
"""The texels in a row of the texture, which is as many as WebGL promises."""
# More puffs than this are small, and cost by their vertices more than by their pixels.
_MOST_OCTAGONS = 2000


@dataclass(frozen=True)
class Mesh:
    vertices: NDArray[np.float32]
    """Shaped (vertices, pages, 4). The pages are the place and u, the normal and v, the paint, the normals of
    the face and its neighbours, a textured model's UVs and material, and the slopes of u and v."""
    indices: NDArray[np.integer]
    culls: bool = False
    """Whether triangles that face away are left out."""

    @property
    def vertex_count(self) -> int:
        return len(self.vertices)

    @property
    def pages(self) -> int:
        return int(self.vertices.shape[1])

    def texture(self) -> Texture:
        texels = self.vertices.reshape(-1, 4)
        width = min(len(texels), VERTEX_ROW)
        return Texture(np.resize(texels, (-(-len(texels) // width), width, 4)), exact=True)


_QUAD = Mesh(np.zeros((4, 0, 4), np.float32), np.array([0, 1, 2, 2, 1, 3]))


def mesh_of(own: PreparedEmitter) -> Mesh:
    if own.model and not is_projected(own):
        return _model(own, own.model)
    if own.ribbon:
        strip = own.ribbon.strip()
        vertices = np.zeros((len(strip.uvs), 2, 4), np.float32)
        vertices[..., 3] = strip.uvs
        return Mesh(vertices, strip.indices)
    emitter = own.emitter
    if emitter.sprite.round and emitter.sprite.cloudy and not emitter.material and not emitter.code:
        return _octagon() if own.alive <= _MOST_OCTAGONS and not own.model else _QUAD
    return _QUAD


def _octagon() -> Mesh:
    """It has a sixth fewer pixels than a quad, and still covers a round sprite."""
    angles = (np.arange(8) + 0.5) * np.pi / 4
    vertices = np.zeros((8, 1, 4), np.float32)
    vertices[:, 0, :2] = np.column_stack([np.cos(angles), np.sin(angles)]) / np.cos(np.pi / 8)
    return Mesh(vertices, np.ravel([(0, n, n + 1) for n in range(1, 7)]))


def _model(own: PreparedEmitter, model: ParticleMesh) -> Mesh:
    has_slopes = needs_uv_slopes(own)
    pages = 11 if has_slopes else 9 if model.texturing else 7
    corners = np.zeros((len(model.triangles), 3, pages, 4), np.float32)
    first, second, third = model.triangles.transpose(1, 0, 2)
    corners[..., 0, :3], corners[..., 1, :3], corners[..., :2, 3] = model.triangles, model.normals, model.uvs
    corners[..., 2, :3], corners[..., 2, 3] = model.colors / 255, model.glows[:, None]
    corners[..., 3, :3] = np.cross(second - first, third - first)[:, None]
    corners[..., 4:7, :3] = model.neighbours[:, None]
    if texturing := model.texturing:
        corners[..., 2, 3] = texturing.alphas
        corners[..., 7, :], corners[..., 8, :] = texturing.uvs, texturing.materials[:, None]
    if has_slopes:
        corners[..., 9:, :3] = uv_slopes(model)[:, None]
    vertices, indices = corners.reshape(-1, pages, 4), np.arange(3 * len(corners))
    if draws_far_side_first(own):
        indices = np.concatenate([indices.reshape(-1, 3)[:, ::-1].ravel(), indices])
    return Mesh(vertices, indices, culls_back_faces(own))
