"""Decides what a draw program's vertex stage hands to its pixel stage.

A target has only so many varyings, and a material may have any number of values. Where they do not fit, the
pixel stage is handed the step program's outputs, and works out the particle's values again.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from billow.engines.compiled.linker import Declaration

_SMOOTH = ("v_at", "v_corner", "v_normal", "v_own", "v_lamps", "v_uvs", "v_ray", "v_ripple", "v_vertex")
# On a ribbon, all others are interpolated.
_FLAT_ON_RIBBONS = ("v_a", "v_b", "v_c", "v_model", "v_recolor", "v_given")
_OF_A_FACE = ("v_outline", "v_material")
# Worked out again, these are the same all over a ribbon's segment. It shows least for the first.
_SPARED_ON_RIBBONS = ("v_toward_lamps", "v_toward", "v_gradients", "v_values")
# shaders/engines/draw.glsl always works out the axes again, and has this many rows in v_given.
_SHEET_AXES, _GIVEN_ROWS = "v_sheet_axes", 5


@dataclass(frozen=True)
class Varyings:
    handed: dict[str, bool]
    """Each global's name, and whether it is interpolated."""
    redone: list[str] = field(default_factory=list)


def varyings_of(code: Sequence[Declaration], is_ribbon: bool, most: int) -> Varyings:
    """`most` is the target's number of varyings, each of up to four floats."""
    rows = {each.name: _rows(each) for each in code if each.name[:2] == "v_" and each.name != _SHEET_AXES}
    smooth = set(rows).difference(_FLAT_ON_RIBBONS) if is_ribbon else set(_SMOOTH)
    if sum(rows.values()) <= most:
        return Varyings({name: name in smooth for name in rows})
    redone = [name for name in rows if name not in smooth and name not in _OF_A_FACE]
    for name in _SPARED_ON_RIBBONS if is_ribbon else ():
        if name in rows and _GIVEN_ROWS + sum(rows[each] for each in rows if each not in redone) > most:
            redone.append(name)
    return Varyings({name: name in smooth for name in [*rows, "v_given"] if name not in redone}, redone)


def redoing(code: Sequence[Declaration], varyings: Varyings) -> str:
    """The function `redo_particle`, which leaves the varyings that were handed over as they are."""
    kept, restored = "", ""
    for each in code:
        if each.name in varyings.handed:
            count = _length(each)
            for n, member in enumerate([f"{each.name}[{n}]" for n in range(count)] or [each.name]):
                kept += f"\t{each.text.split()[0]} kept_{each.name}{n} = {member};\n"
                restored += f"\t{member} = kept_{each.name}{n};\n"
    return f"void redo_particle() {{\n{kept}\tdraw_given_corner();\n{restored}}}\n"


def _length(own: Declaration) -> int:
    """It is 0 for what is not an array."""
    return int(count[1]) if (count := re.search(r"\[(\d+)\]", own.text)) else 0


def _rows(own: Declaration) -> int:
    return max(_length(own), 1) * (3 if own.text.startswith("mat3") else 1)
