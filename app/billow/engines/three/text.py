"""Fills in the templates. Whatever a user's text holds, it stays text."""

import html
import json
from pathlib import Path
from string import Template
from urllib.parse import quote

from billow.engines.compiled.text import one_line
from billow.model.effect import Effect
from billow.model.flattening import own_camera
from billow.model.values.inputs import ChoiceInput, Input

# What each kind of input gives, and what else it takes.
_TYPES = {
    "number": ("number", ""),
    "switch": ("boolean", ""),
    "vector": ("Vector3", "VectorLike"),
    "color": ("Color", "ColorLike"),
}


def template(file: str, /, **values: str) -> str:
    """A template, with a value in place of each `$name`."""
    text = (Path(__file__).with_name("templates") / file).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def declarations(effect: Effect) -> str:
    return template("module.d.ts", inputs="".join(map(_member, effect.inputs)))


def demo_page(effect: Effect, module: str) -> str:
    """`module` is the name of the module's file."""
    camera = own_camera(effect)
    shown = {"name", "help", "kind", "unit", "slider", "whole"}
    settings = {
        "camera": camera.model_dump(),
        "hasGround": not effect.flat,
        "inputs": [
            each.model_dump(include=shown) | {"options": getattr(each, "names", [])} for each in effect.inputs
        ],
    }
    return template(
        "demo.html",
        title=html.escape(one_line(effect.name)),
        module=quote(module),
        # Within a script element, only "<" can end it or start a comment.
        settings=json.dumps(settings).replace("<", "\\u003c"),
    )


def _member(input_: Input) -> str:
    is_choice = isinstance(input_, ChoiceInput)
    options = " | ".join(map(json.dumps, getattr(input_, "names", [])))
    gives, takes = (options, "") if is_choice else _TYPES[input_.kind]
    name, unit = json.dumps(input_.name), getattr(input_, "unit", "")
    words = one_line(f"{input_.help} {f'({unit})' * bool(unit)}").replace("*/", "*\\/").replace("@", "\\@")
    comment = f"\t/** {words} */\n" if words else ""
    if takes:
        return f"{comment}\tget {name}(): {gives};\n\tset {name}(value: {takes});\n"
    return f"{comment}\t{name}: {gives};\n"
