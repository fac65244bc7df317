"""The materials of a Wavefront OBJ, as far as their colour and their glow."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath

import numpy as np

from billow.formats.surface import PLAIN_GREY
from billow.model import limits
from billow.model.color_space import to_linear


@dataclass
class Material:
    """In linear light."""

    color: tuple[float, ...] = PLAIN_GREY
    emitted: tuple[float, ...] = (0.0, 0.0, 0.0)


def read_text(path: Path) -> str:
    # Only names and comments can hold anything but ASCII.
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    return path.read_text(encoding=encoding, errors="replace").replace("\\\n", " ")


def libraries(obj: Path, text: str) -> list[Path]:
    """The files that the OBJ's text names. Their folders are dropped, being often another computer's."""
    # With its first letter fixed, the search skips through a large file.
    lines = islice(re.finditer(r"\n[^\S\n]*mtllib[ \t]+(.{1,1024})", "\n" + text), limits.MATERIAL_FILES)
    names = dict.fromkeys(
        name
        for found in lines
        # A space may part two names, or be part of one.
        for name in re.findall(r'[^\s"].*?\.mtl(?=[\s"]|$)', found[1], re.IGNORECASE) or [found[1].strip()]
    )
    return [obj.parent / PureWindowsPath(name).name for name in islice(names, limits.MATERIAL_FILES)]


def material_name(line: str) -> str:
    """From `newmtl` or `usemtl`. A # starts no comment here: 3ds Max writes "Material #25"."""
    return " ".join(line.split()[1:])


def read_materials(paths: Iterable[Path]) -> dict[str, Material]:
    """Whatever cannot be read is left out, since a model is still of use in grey."""
    materials: dict[str, Material] = {}
    for path in paths:
        with suppress(OSError, ValueError):
            if path.is_file() and path.stat().st_size <= limits.FILE_BYTES:
                materials = _parse(read_text(path)) | materials
    return materials


def _parse(text: str) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    current = Material()
    for line in text.split("\n"):
        kind, *words = line.partition("#")[0].lower().split() or [""]
        if kind == "newmtl":
            current = materials[material_name(line)] = Material()
        elif kind in ("kd", "ke"):
            with suppress(ValueError):
                # One number stands for all three.
                levels = np.nan_to_num(np.broadcast_to(np.array(words[:3], float), 3))
                if kind == "kd":
                    current.color = tuple(to_linear(levels.clip(0, 1)))
                else:
                    current.emitted = tuple(levels.clip(0, limits.NUMBER))
    return materials
