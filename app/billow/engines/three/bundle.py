"""Joins the runtime into the one file that effects share.

The files of runtime/ are written as modules, but share one scope in that file. Two that they import are made
here: core.js, the translated runtime, and glsl.js, the shaders that are the same for all effects.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from billow.engines.compiled.preprocessor import preprocessed
from billow.engines.three.javascript import translated_runtime
from billow.engines.three.shaders import glsl
from billow.engines.three.support import LIMITS

_FILES = "primitives data gpu kit slots inputs playback lights instance view painter anchor effect"
_SHADERS = {
    "FILL": ["fill.vert"],
    "SORT_VERTEX": ["sort.vert"],
    "SORT_FRAGMENT": ["sort.frag"],
    "COMPOSITE": ["composite.frag"],
    "BEND": ["bend.frag"],
    "PICTURE_VERTEX": ["camera.glsl", "picture.vert"],
    "PICTURE_FRAGMENT": ["camera.glsl", "picture.frag"],
}
_HEAD = "// Billow's runtime for three.js, under the MIT licence. The effects in this folder share it.\n"


def runtime_source() -> str:
    """The runtime with its comments and types, which the tests lint and type-check."""
    shaders = [f"const {name} = `{''.join(map(glsl, files))}`;\n" for name, files in _SHADERS.items()]
    shaders.append(f"const DISPLAY = `{preprocessed('gpu/srgb.glsl', {})}{glsl('display.glsl')}`;\n")
    files = [Path(__file__).with_name("runtime") / f"{name}.js" for name in _FILES.split()]
    own = [re.sub(r"(?m)^import .*\n|^export ", "", file.read_text(encoding="utf-8")) for file in files]
    parts = [translated_runtime(), f"const MOST_LAMPS = {LIMITS.lamps};", *shaders, *own]
    return "\n".join(['import * as THREE from "three";', *parts, "export { loadEffect };\n"])


@cache
def runtime_text() -> str:
    """The runtime as it is exported. Its comments would be a quarter of a game's download."""
    bare = re.sub(r"(?s)/\*\*.*?\*/ ?|(?:^|(?<=\s))// [^\n]*", "", runtime_source())
    return _HEAD + re.sub(r"\s*\n", "\n", bare)


def runtime_name() -> str:
    """It is named by its contents, so a newer Billow leaves earlier exports the runtime that they need."""
    return f"billow-runtime-{hashlib.sha256(runtime_text().encode()).hexdigest()[:8]}.js"
