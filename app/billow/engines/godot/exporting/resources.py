"""Writes textures and models as the Godot resources that runtime/resources.gd reads.

They are not PNG files, which load only after the editor has imported them, and which it may compress.
"""

import numpy as np
from numpy.typing import NDArray

from billow.engines.compiled.draw_program import uv_slopes
from billow.engines.compiled.ribbons import Strip
from billow.engines.compiled.textures import Texture
from billow.files.meshes.particle_mesh import ParticleMesh

# A corner's vec4s beyond the first three go into Godot's CUSTOM0 to CUSTOM3.
_PLAIN_PAGES, _CUSTOM_CHANNELS = 3, 4


def resource(**metadata: str) -> str:
    """A resource that holds only metadata. The values are in the syntax of a scene file."""
    lines = "".join(f"metadata/{name} = {value}\n" for name, value in metadata.items())
    return f'[gd_resource type="Resource" format=3]\n\n[resource]\n{lines}'


def texture_resource(texture: Texture, **more: str) -> str:
    layers, height, width, _ = (1, *texture.texels.shape)[-4:]
    return resource(
        size=f"Vector3i({width}, {height}, {layers})",
        exact=str(texture.exact).lower(),
        mipmaps=str(texture.mipmaps).lower(),
        layered=str(texture.texels.ndim == 4).lower(),
        deflated=f'"{texture.deflated}"',
        **more,
    )


def mesh_resource(model: ParticleMesh, with_uv_slopes: bool, far_side_first: bool) -> str:
    """A model is stored like a texture, with a row for each triangle."""
    corners = np.zeros((len(model.triangles), 3, 5 if model.texturing else 3, 4), np.float32)
    corners[..., 0, :3], corners[..., 1, :3], corners[..., :2, 3] = model.triangles, model.normals, model.uvs
    corners[..., 2, 0], corners[..., 2, 1] = model.colors @ (65536, 256, 1), model.glows[:, None]
    if own := model.texturing:
        corners[..., 2, 1] = own.alphas
        corners[..., 3, :], corners[..., 4, :] = own.uvs, own.materials[:, None]
    if with_uv_slopes:
        slopes = np.pad(uv_slopes(model), ((0, 0), (0, 0), (0, 1)))[:, None].repeat(3, 1)
        corners = np.concatenate([corners, slopes.astype(np.float32)], 2)
    if corners.shape[2] - _PLAIN_PAGES < _CUSTOM_CHANNELS:
        corners = np.concatenate([corners, _faces(model)[:, None, None].repeat(3, 1)], 2)
    # Godot's front faces are clockwise.
    rows = Texture(corners[:, ::-1].reshape(len(corners), -1, 4), exact=True)
    return texture_resource(rows, far_side_first=str(far_side_first).lower())


def _faces(model: ParticleMesh) -> NDArray[np.float32]:
    """The normal of each triangle and of its neighbours, for anti-aliasing. Each is packed into one float."""
    first, second, third = model.triangles.transpose(1, 0, 2)
    normals = np.concatenate([np.cross(second - first, third - first)[:, None], model.neighbours], 1)
    levels = np.rint(127 * normals / np.abs(normals).max(2, keepdims=True).clip(min=1e-30)) + 128
    return np.asarray(levels @ (65536, 256, 1), np.float32)


def strip_resource(strip: Strip) -> str:
    uvs, indices = (", ".join(map(str, each.astype(int).ravel())) for each in (strip.uvs, strip.indices))
    return resource(uvs=f"PackedVector2Array({uvs})", indices=f"PackedInt32Array({indices})")
