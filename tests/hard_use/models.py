"""Small files of every kind that an effect can name."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

OBJ = """mtllib paints.mtl
v 0 0 0
v 1 0 0 1 0 0
v 1 1 0
v 0.5 0.25 0.5
v 0 1 0
vt 0 0
vt 1 0.5
usemtl röd
s off
f 1/1 2/2 3/1 4/2 5/1
f -1//1 -2//1 -5//1
"""
MTL = "newmtl röd\nKd 1 0 0\nKe 0.5\nmap_Kd -s 1 1 1 skin.png\n"
GPL = "GIMP Palette\nName: Två\n# Made up\n  0   0   0 Black\n255 160  64 Ember\n"
HEX = "000000\n#ffa040\n; Två\n"
_FRAME = {
    "rotated": False,
    "spriteSourceSize": {"x": 0, "y": 0, "w": 4, "h": 8},
    "sourceSize": {"w": 4, "h": 8},
}
ATLAS = {
    "frames": {
        name: {"frame": {"x": x, "y": 0, "w": 4, "h": 8}, **_FRAME} for name, x in (("å", 0), ("b", 4))
    },
    "animations": {"run": ["å", "b"]},
    "meta": {
        "image": "skin.png",
        "frameTags": [{"name": "idle", "from": 0, "to": 1, "direction": "pingpong"}],
        "billow": {
            "grid": [2, 1],
            "frames": 2,
            "rate": 2,
            "start": 0,
            "loop": True,
            "pivot": [0, 0],
            "metres": [1, 1],
            "alpha": "straight",
            "blending": "linear",
            "color_space": "srgb",
            "maps": {"motion": {"image": "skin.png"}},
        },
    },
}


def png(color="orange"):
    Image.new("RGB", (8, 8), color).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def gltf_parts():
    """The JSON and the buffer of a textured square, with one corner moved by a sparse accessor."""
    arrays = [
        np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (9, 9, 9)], "<f4"),
        np.array([(0, 0), (1, 0), (0, 1), (1, 1)], "<f4"),
        np.full((4, 4), 255, "u1"),
        np.array([0, 1, 2, 3], "<u2"),
        np.array([3], "<u4"),
        np.array([1, 1, 0], "<f4"),
        np.frombuffer(png(), "u1"),
    ]
    starts = np.cumsum([0, *(each.nbytes for each in arrays)]).tolist()
    kinds = [(5126, "VEC3"), (5126, "VEC2"), (5121, "VEC4"), (5123, "SCALAR")]
    accessors = [
        {"bufferView": n, "componentType": component, "type": kind, "count": 4}
        for n, (component, kind) in enumerate(kinds)
    ]
    moved = {"count": 1, "indices": {"bufferView": 4, "componentType": 5125}, "values": {"bufferView": 5}}
    accessors[0]["sparse"] = moved
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}
    paint = {"baseColorFactor": [1, 1, 1, 1], "baseColorTexture": {"index": 0}}
    header = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1], "matrix": np.eye(4).ravel().tolist()},
            {"mesh": 0, "translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
        ],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3, "material": 0, "mode": 5}]}],
        "materials": [
            {"pbrMetallicRoughness": paint, "emissiveFactor": [0, 0, 0], "emissiveTexture": {"index": 0}}
        ],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 6}],
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": each.nbytes}
            for start, each in zip(starts, arrays, strict=False)
        ],
        "buffers": [{"byteLength": starts[-1]}],
    }
    header["bufferViews"][0]["byteStride"] = 12
    return header, b"".join(each.tobytes() for each in arrays)


def gltf():
    header, data = gltf_parts()
    header["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return header


def glb():
    header, data = gltf_parts()
    text = json.dumps(header).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write(path, contents):
    if not isinstance(contents, bytes):
        contents = (contents if isinstance(contents, str) else json.dumps(contents)).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
    return path


def document(name="fx", stage=None, **sections):
    return {"format_version": 2, "name": name, "emitters": [{"name": "a", **sections}], "stage": stage or {}}


def textured(file, **fields):
    return document(sprite={"kind": "texture", "file": str(file)}, **fields)


def with_model(file):
    """In each of the three ways that a model is read."""
    part = {"kind": "file", "file": str(file)}
    return document(stage={"props": [part]}, shape=part | {"kind": "mesh"}, look={"mesh": part})
