"""Writes the GDScript that a game talks to, with a property for each input, and its helper scripts."""

import re

from billow.engines.compiled.text import identifiers, number, numbers, one_line
from billow.engines.godot.exporting.gdscript import runtime_script
from billow.engines.godot.exporting.support import LIMITS
from billow.engines.godot.exporting.text import script_quoted, template
from billow.model.effect import Effect
from billow.model.flat import Flat
from billow.model.stage.daylight import daylight
from billow.model.values.color_space import to_srgb
from billow.model.values.inputs import ChoiceInput, ColorInput, Input, NumberInput, SwitchInput
from billow.model.values.keys import value_at

_HELPERS = ("slots", "resources", "world_scale")
# An input's property may not take a name that controller.gd uses, nor one of Godot's in reserved.txt.
_OWN_NAMES = (
    "finished autoplay preview_in_editor demo_path use_timeline variation sun sky_light pixels_per_metre "
    "play stop is_playing puff fire_at teleported delta fade at on_surface tint throw where own waiting late "
    "was_busy"
)


def helper_scripts(in_2d: bool) -> dict[str, str]:
    """The text of each script that the controller loads, by file name."""
    names = _HELPERS if in_2d else (*_HELPERS, "lights")
    scripts = {f"{name}.gd": template(f"{name}.gd", most_lamps=LIMITS.lamps) for name in names}
    scripts["runtime.gd"] = runtime_script()
    return scripts | {"scene_adapter.gd": template(f"scene_adapter_{2 if in_2d else 3}d.gd")}


def controller_script(effect: Effect, folder: str, in_2d: bool) -> str:
    if in_2d:
        settings = f"@export var pixels_per_metre := {number((effect.flat or Flat()).pixels_per_metre)}\n"
    else:
        sky = numbers("Color", to_srgb(daylight(effect.stage, 0.0).sky))
        settings = (
            "## The sun for lit particles. By default it is the scene's first visible one, or Billow's.\n"
            "@export var sun: DirectionalLight3D\n"
            "## The light that lit particles get in the shade.\n"
            f"@export_color_no_alpha var sky_light := {sky}\n"
        )
    reserved = f"{template('reserved.txt')} {_OWN_NAMES}".split()
    names = identifiers(effect.inputs_by_name, "input", reserved)
    axes = 2 if in_2d else 3
    return template(
        "controller.gd",
        base=f"Node{axes}D",
        vector=f"Vector{axes}",
        transform=f"Transform{axes}D",
        folder=folder,
        settings=settings,
        inputs="".join(map(_property, range(len(names)), effect.inputs, names)),
    )


def _property(index: int, input_: Input, name: str) -> str:
    start = value_at(input_, 0.0)
    match input_:
        case NumberInput():
            step = "1.0" if input_.whole else "0.0001"
            hint = f'@export_range({", ".join(map(number, input_.slider))}, {step}, "or_less", "or_greater")'
            kind, default = "float", number(start)
        case ChoiceInput():
            # Godot's list of options is cut at commas and colons.
            listable = not any(re.search(r"[,:]", option) for option in input_.names)
            hint = f"@export_enum({', '.join(map(script_quoted, input_.names))})" if listable else "@export"
            kind, default = "String", script_quoted(start)
        case SwitchInput():
            hint, kind, default = "@export", "bool", str(start).lower()
        case ColorInput():
            hint, kind, default = "@export_color_no_alpha", "Color", numbers("Color", start)
        case _:
            hint, kind, default = "@export", "Vector3", numbers("Vector3", start)
    unit = getattr(input_, "unit", "")
    comment = one_line(f"{input_.help or input_.name} {f'({unit})' if unit else ''}")
    return (
        f"## {comment}\n{hint} var {name}: {kind} = {default}:\n"
        f"\tset(_value):\n\t\tif _hold({index}, _value):\n\t\t\t{name} = _value\n"
    )
