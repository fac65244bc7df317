"""Turns a shader's uniforms, with the values that its material gives them, into parameters of custom code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from billow.engines.godot.importing import ramps
from billow.engines.godot.importing.draft import Draft
from billow.engines.godot.importing.scene_file.properties import Properties, floats
from billow.engines.godot.importing.scene_file.text import Call, Numbers
from billow.engines.godot.importing.shaders.names import Names
from billow.model import limits
from billow.model.values.color_space import eight_bits, to_linear, to_srgb
from billow.model.values.curve import Floats

PREFIX = "shader_parameter/"
_UNSET_TEXTURES = {
    "hint_default_black": (0, 0, 0, 1),
    "hint_default_transparent": (0, 0, 0, 0),
    "hint_normal": (0.5, 0.5, 1, 1),
    "hint_normal_roughness_texture": (0.5, 0.5, 1, 1),
    "hint_anisotropy": (1, 0.5, 0, 1),
    "hint_screen_texture": (0, 0, 0, 1),
    "hint_depth_texture": (0, 0, 0, 1),
}
_CURVES = ("CurveTexture", "CurveXYZTexture")
_RAMP_TEXELS = 256


@dataclass(frozen=True)
class Uniform:
    name: str
    type: str
    hints: frozenset[str]
    default: list[float]
    scope: str = ""


@dataclass(frozen=True)
class Sampler:
    """How a texture is read. Its file holds 0 to 1, which stands for `low` to `low + span`."""

    unset: str | None = None
    """The GLSL of its one colour, if the material gives it no texture."""
    low: float = 0.0
    span: float = 1.0


def literal(value: float) -> str:
    return repr(float(f"{value:.7g}"))


def vector(values: Any) -> str:
    return f"vec{len(values)}({', '.join(map(literal, values))})"


class Uniforms:
    """The parameters of one material. Each is made only if the finished code reads it."""

    def __init__(self, draft: Draft, material: Properties, given: Properties, names: Names) -> None:
        """`given` holds the textures that a visual shader's own nodes have, by the name of their uniforms."""
        self._draft, self._material, self._given, self._names = draft, material, given, names
        self._is_light = draft.settings.draws_in_light(draft.is_2d)
        self.makers: dict[str, Callable[[], dict[str, Any]]] = {}
        self.steady: dict[str, float] = {}
        """The scalars that no animation changes, by their names in the code."""
        self.colors: set[str] = set()

    def parameter(self, wanted: str, kind: str, value: Any, is_named: bool = False) -> str:
        name = wanted if is_named else self._names.new(wanted)
        self.makers[name] = lambda: {"kind": kind, "value": value}
        return name

    def declare(self, uniform: Uniform, name: str) -> str:
        """The statement that makes the variable `name` from parameters, or nothing if it is one itself.

        It keeps to the constructors that Godot's language has, so that the effect can be exported again.
        """
        kind = uniform.type
        if kind.startswith("mat"):
            columns = np.reshape(self._matrix(uniform), (int(kind[-1]), -1))
            return f"{kind} {name} = {kind}({', '.join(map(vector, columns))});"
        over, rows, is_color = self.value_of(uniform)
        is_steady = not np.ptp(rows, axis=0).any()
        if kind[-1] not in "234":
            if is_steady:
                self.steady[name] = rows[0, 0] if kind == "float" else int(rows[0, 0])
            if kind == "float":
                self.parameter(name, "number", _value(over, rows[:, 0]), is_named=True)
                return ""
            own = self.parameter(f"{name}_value", "number", _value(over, rows[:, 0]))
            return f"{kind} {name} = {f'{own} >= 0.5' if kind == 'bool' else f'{kind}(round({own}))'};"
        if is_color:
            self.colors.add(name)
        if np.ptp(rows[:, :3], axis=0).any():
            rows = np.hstack([to_linear(rows[:, :3]), rows[:, 3:]]) if is_color and self._is_light else rows
            lanes = zip("rgb" if is_color else "xyz", rows.T, strict=False)
            parts = [self.parameter(f"{name}_{lane}", "number", _value(over, row)) for lane, row in lanes]
        elif is_color:
            parts = [self._color(name, rows[0, :3])]
        else:
            parts = [self.parameter(f"{name}_value", "vector", np.append(rows[0], 0)[:3])]
            parts[0] += ".xy" * (kind[-1] == "2")
        if rows.shape[1] == 4:
            last = f"{name}_{'alpha' if is_color else 'w'}"
            parts.append(self.parameter(last, "number", _value(over, rows[:, 3])))
        made = f"vec{kind[-1]}({', '.join(parts)})"
        return f"{kind} {name} = {made if kind.startswith('vec') else f'{kind}({made})'};"

    def value_of(self, uniform: Uniform) -> tuple[str, Floats, bool]:
        """What an animation runs over, a row for each of its moments or else one, and if it is a colour."""
        width = int(uniform.type[-1]) if uniform.type[-1] in "234" else 1
        saved = self._saved(uniform)
        is_color = "source_color" in uniform.hints or (isinstance(saved, Numbers) and saved.kind == "Color")
        is_color &= width > 2 and "color_conversion_disabled" not in uniform.hints
        default = uniform.default * width if len(uniform.default) == 1 else uniform.default
        # Godot starts a colour that has no default as opaque black.
        rows = np.array([(default or [0.0, 0.0, 0.0, float(is_color)]) + [0.0] * width])[:, :width]
        if (numbers := saved_numbers(saved)) is not None:
            rows[0, : len(numbers)] = numbers[:width]
        over, track = self._draft.shader_tracks.get(uniform.name, ("", rows))
        rows = rows.repeat(len(track), 0)
        rows[:, : track.shape[1]] = track[:, :width]
        return over, rows.clip(-limits.NUMBER, limits.NUMBER), is_color

    def sampler(self, uniform: Uniform, name: str, holder: tuple[Properties, str] | None = None) -> Sampler:
        """Adds the texture parameter `name`. `holder` is the property that has it, if not the material's."""
        hints, draft, key = uniform.hints, self._draft, uniform.name
        is_set = self._material.raw(PREFIX + key) is not None
        owner, key = holder or ((self._material, PREFIX + key) if is_set else (self._given, key))
        fields: dict[str, Any] = {"kind": "texture", "srgb": self._is_light and "source_color" in hints}
        # A canvas does not repeat textures unless it is told to, and a 3D material does.
        fields["repeat"] = "repeat_enable" in hints or not (draft.is_2d or "repeat_disable" in hints)
        fields["filter"] = "linear" if "filter_linear" in hints else "linear_mipmap"
        if any(hint.startswith("filter_nearest") for hint in hints):
            fields["filter"] = "nearest"
        if owner.raw(key) is None:
            color = next((each for hint, each in _UNSET_TEXTURES.items() if hint in hints), (1, 1, 1, 1))
            self.makers[name] = lambda: fields | {"file": self._kept(name, np.array([[color]], float))}
            return Sampler(vector(color))
        if (ramp := _ramp(owner, key)) is None:
            self.makers[name] = lambda: fields | {"file": self._picture(owner, key)}
            return Sampler()
        texels, is_float = ramp
        low = min(texels[:, :3].min(), 0)
        span = max(texels[:, :3].max(), 1) - low
        stored = np.hstack([(texels[:, :3] - low) / span, texels[:, 3:]])[None]
        # Godot takes the numbers in a texture of floats as they are, and gives a ramp no mipmaps.
        fields |= {
            "srgb": fields["srgb"] and not is_float,
            "filter": fields["filter"].removesuffix("_mipmap"),
        }
        self.makers[name] = lambda: fields | {"file": self._kept(name, stored)}
        return Sampler(None, low, span)

    def _saved(self, uniform: Uniform) -> Any:
        if uniform.scope == "instance":
            return self._draft.own.raw(f"instance_shader_parameters/{uniform.name}")
        if uniform.scope == "global":
            self._draft.note(f"the global uniform {uniform.name} becomes a parameter, which starts at 0")
        return self._material.raw(PREFIX + uniform.name)

    def _color(self, name: str, levels: Floats) -> str:
        light = to_linear(levels.clip(0, 1e3))
        peak = max(light.max(), 1)
        text = self.parameter(f"{name}_color", "tint", to_srgb(light / peak).clip(0, 1))
        if peak > 1:
            text += " * " + self.parameter(f"{name}_brightness", "number", float(peak))
        return text if self._is_light else f"gd_levels({text})"

    def _matrix(self, uniform: Uniform) -> Floats:
        """Its numbers, column by column. Godot saves a basis row by row."""
        side, saved = int(uniform.type[-1]), saved_numbers(self._saved(uniform))
        if saved is not None and len(saved) in (9, 12) and side > 2:
            whole = np.eye(4)
            whole[:3, :3], whole[: len(saved) - 9, 3] = saved[:9].reshape(3, 3), saved[9:]
            return whole[:side, :side].T.ravel()
        given = uniform.default if saved is None else saved
        return np.array(given) if len(given) == side**2 else np.eye(side).ravel()

    def _picture(self, owner: Properties, key: str) -> str:
        if picture := self._draft.textures.picture(owner, key):
            return picture.file
        self._draft.note(f"{key}: a soft disc stands in")
        radii = np.hypot(*np.mgrid[-1:1:64j, -1:1:64j])
        return self._kept("disc", np.dstack([1 - radii] * 4))

    def _kept(self, name: str, levels: Floats) -> str:
        return self._draft.textures.keep(name, eight_bits(levels.clip(0, 1)))


def saved_numbers(saved: Any) -> Floats | None:
    parts = saved.arguments if isinstance(saved, Call) else [saved]
    if parts and all(isinstance(each, float | bool) for each in parts):
        return np.asarray(np.nan_to_num(parts), float)
    return floats(saved)


def _value(over: str, samples: Floats) -> Any:
    return {"base": 1.0, over: ramps.fitted_curve(samples)} if np.ptp(samples) else float(samples[0])


def _ramp(owner: Properties, key: str) -> tuple[Floats, bool] | None:
    """The texels of a curve or a gradient, which may go beyond 0 to 1, and whether Godot keeps floats."""
    source = owner.raw(key)
    if not getattr(source, "path", ".tres").endswith((".tres", ".res")) or not (found := owner.child(key)):
        return None
    found.ignore("")
    places = np.linspace(0, 1, _RAMP_TEXELS)
    if found.kind in _CURVES and (curves := ramps.curves(owner, key)) is not None:
        channels = [np.interp(places, ramps.LIFE, each) for each in curves.T]
        return np.column_stack([*channels, np.ones_like(places)]), True
    if found.kind == "GradientTexture1D" and (colors := ramps.gradient(owner, key, places)) is not None:
        return colors, found.flag("use_hdr")
    return None
