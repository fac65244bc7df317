"""The GLSL that is particular to one emitter.

It is a function for each field, such as `look_size(p)`, and calls to the modules that the emitter uses.
A module (a shape, force, collider or sprite) is the function `FAMILY_KIND` in `shaders/FAMILYs/KIND.glsl`,
whose last parameters are its model's fields, in order.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from billow.glsl import expressions
from billow.glsl.source import Sources, full_pass
from billow.glsl.terms import OUTLET, POSITION, ROTATION, Source, Terms
from billow.model.emitter import Emitter
from billow.model.errors import EffectError
from billow.model.node import Node, spec_of
from billow.model.value import Color, Direction, Read, Value

# OpenGL 3.3 promises a uniform block of 16 KB.
_MOST_CONSTANTS = 1024


class EmitterCode:
    def __init__(self, emitter: Emitter, varying: Collection[Source]) -> None:
        """`varying` names the inputs, and the other sources in `terms`, that change with time."""
        self.terms = Terms(varying)
        self._includes: list[str] = []
        self._functions: list[str] = []
        local = emitter.placement.space == "local"
        self.moving_births = POSITION in varying and not local
        self._defines = {"LOCAL_SPACE": local, "MOVING_BIRTHS": self.moving_births}
        self._write_frame(emitter, "live" if local else "birth")
        self._write_fields(emitter)
        self._write_modules(emitter)
        if self.terms.constants.vectors > _MOST_CONSTANTS:
            raise EffectError(
                f"emitter {emitter.name!r} has too many keys and stops; expected fewer than 600"
            )
        self._generated = {"generated/layout.glsl": self._layout(), "generated/emitter.glsl": self._body()}
        self._programs: dict[object, Sources] = {}

    def program(self, name: str, defines: Mapping[str, int] = {}) -> Sources:
        """A pass over this emitter's particles."""
        key = name, *defines.items()
        if key not in self._programs:
            self._programs[key] = full_pass(name, {**self._defines, **defines}, self._generated)
        return self._programs[key]

    def _define(self, kind: str, name: str, expression: str) -> None:
        self._functions.append(f"{kind} {name}(Particle p) {{\n\treturn {expression};\n}}\n")

    def _write_frame(self, emitter: Emitter, read: Read) -> None:
        add = self.terms.add
        self._define("vec4", "frame_rotation", add(lambda moments: moments.rotation, [ROTATION], read, 4))
        self._define("vec3", "outlet", add(lambda moments: moments.outlet, [OUTLET], "birth", 3))
        if emitter.colliders:
            self._define("vec3", "frame_position", add(lambda moments: moments.position, [POSITION], read, 3))
        self._defines["COLLIDES"] = bool(emitter.colliders)

    def _write_fields(self, emitter: Emitter) -> None:
        for section, node in (("launch", emitter.launch), ("look", emitter.look)):
            for name, (kind, expression) in self._fields(node, section).items():
                self._define(kind, f"{section}_{name}", expression)
        self._defines["AIMED"] = emitter.launch.direction is not None
        places = {"color_over_life": "life_fraction(p)", "random_color": expressions.chance("random_color")}
        for name, place in places.items():
            self._define(
                "vec3", f"look_{name}", expressions.gradient(self.terms, getattr(emitter.look, name), place)
            )

    def _write_modules(self, emitter: Emitter) -> None:
        self._define("Outset", "outset", self._call("shape", emitter.shape, ["p"]))
        for family, modules, state in (
            ("force", emitter.forces, "Push"),
            ("collider", emitter.colliders, "Body"),
        ):
            calls = "".join(f"\t{call};\n" for call in self._calls(family, modules, ["state", "p"]))
            self._functions.append(f"void apply_{family}s(inout {state} state, Particle p) {{\n{calls}}}\n")
        settings = [expression for _, expression in self._fields(emitter.sprite, "sprite").values()]
        self._define(
            "vec4", "sprite_settings", f"vec4({', '.join(settings + ['0.0'] * (4 - len(settings)))})"
        )

    def _calls(self, family: str, modules: Sequence[Any], leading: list[str]) -> list[str]:
        # Counted by kind, so that adding one force leaves the random numbers of the others alone.
        seen: Counter[str] = Counter()
        calls = []
        for module in modules:
            calls.append(self._call(family, module, leading, seen[module.kind]))
            seen[module.kind] += 1
        return calls

    def _call(self, family: str, module: Any, leading: list[str], ordinal: int = 0) -> str:
        self._includes.append(f'#include "{family}s/{module.kind}.glsl"\n')
        fields = self._fields(module, f"{family}.{module.kind}.{ordinal}")
        arguments = leading + [expression for _, expression in fields.values()]
        return f"{family}_{module.kind}({', '.join(arguments)})"

    def _fields(self, node: Node, purpose: str) -> dict[str, tuple[str, str]]:
        """The GLSL type and expression of each value, direction and colour in `node`."""
        found = {}
        for name, item in node:
            spec = spec_of(type(node), name)
            if isinstance(item, Value):
                found[name] = "float", expressions.value(self.terms, item, spec, f"{purpose}.{name}")
            elif isinstance(item, Direction):
                found[name] = "vec3", expressions.direction(self.terms, item, spec)
            elif isinstance(item, Color):
                found[name] = "vec3", expressions.color(self.terms, item)
        return found

    def _layout(self) -> str:
        births, lives = range(self.terms.birth.vectors), range(self.terms.live.vectors)
        members = [f"vec4 birth{n};" for n in births] + [f"vec4 live{n};" for n in lives]
        return (
            f"#define VALUE_COUNT {self.terms.constants.vectors}\n"
            f"#define TERMS {' '.join(members)}\n"
            f"#define READ_BIRTH_TERMS {' '.join(f'p.birth{n} = birth_terms(slot, {n});' for n in births)}\n"
            f"#define READ_LIVE_TERMS {' '.join(f'p.live{n} = live_terms(row, {n});' for n in lives)}\n"
        )

    def _body(self) -> str:
        return "".join(self._includes) + "\n".join(self._functions)
