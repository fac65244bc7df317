"""The parts of shaders that follow from an emitter's material and its pixel code."""

from typing import get_args

from billow.glsl import custom, expressions
from billow.glsl.terms import Terms
from billow.model.dial import ever
from billow.model.emitter import Emitter
from billow.model.material import Material, Overlay
from billow.model.node import Node, Spec, spec_of

_MODES = get_args(Overlay.model_fields["mode"].annotation)
_NONE = Material()


def page_count(emitter: Emitter) -> int:
    """How many fours of numbers each particle needs for them, or 0 if it has neither."""
    code = emitter.code if emitter.code and emitter.code.has_pixel else None
    if emitter.material is None and code is None:
        return 0
    return 1 + _has_edge(emitter) + (1 + len(code.pixel_parameters) if code else 0)


def page_function(terms: Terms, emitter: Emitter) -> str:
    """For shaders/draw/material_values.frag."""

    def read(node: Node | None, name: str, purpose: str) -> str:
        found = node and expressions.of(
            terms, getattr(node, name), spec_of(type(node), name), f"{purpose}.{name}"
        )
        return found[1] if found else "0.0"

    material, code = emitter.material or _NONE, emitter.code
    first, second, *_ = *material.textures, None, None
    numbers = [
        read(material.distortion, "strength", "distortion"),
        read(first, "strength", "texture.0"),
        read(second, "strength", "texture.1"),
        read(material.erosion, "amount", "erosion"),
    ]
    pages = [f"vec4({', '.join(numbers)})"]
    if _has_edge(emitter):
        color, brightness = (
            read(material.erosion, name, "erosion") for name in ("edge_color", "edge_brightness")
        )
        pages.append(f"vec4({color} * {brightness}, 0.0)")
    if code and code.has_pixel:
        values = [
            expressions.of(terms, each.value, Spec(), f"code.{each.name}") for each in code.pixel_parameters
        ]
        pages += ["p.data", *(f"vec4(vec3({value[1]}), 0.0)" for value in values if value)]
    choices = "".join(f"page == {index} ? {page} :\n\t\t" for index, page in enumerate(pages[:-1]))
    return f"vec4 material_page(Particle p, int page) {{\n\treturn {choices}{pages[-1]};\n}}\n"


def pixel_text(emitter: Emitter) -> str:
    """What shaders/draw/pixel.glsl includes, or nothing."""
    if not (emitter.code and emitter.code.has_pixel):
        return ""
    return custom.pixel_function(emitter.code, 1 + _has_edge(emitter))


def switches(emitter: Emitter) -> dict[str, int]:
    """For shaders/draw/material.glsl."""
    material = emitter.material or _NONE
    first, second, *_ = *(_MODES.index(each.mode) + 1 for each in material.textures), 0, 0
    return {
        "MATERIAL": page_count(emitter),
        "DISTORTS": material.distortion is not None,
        "TEXTURE1": first,
        "TEXTURE2": second,
        "ERODES": 1 + (material.erosion.pattern is not None) if material.erosion else 0,
        "GLOWING_EDGE": _has_edge(emitter),
        "TOON": material.toon is not None,
        "HARD_EDGE": bool(material.toon and material.toon.hard_edge),
        "GRADIENT_MAP": material.gradient_map is not None,
        "PIXEL_CODE": bool(emitter.code and emitter.code.has_pixel),
    }


def _has_edge(emitter: Emitter) -> bool:
    return bool(emitter.material and emitter.material.erosion and ever(emitter.material.erosion.edge_width))


PLAIN = switches(Emitter(name="plain"))
