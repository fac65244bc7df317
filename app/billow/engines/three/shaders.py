"""Wraps an emitter's compiled programs in WebGL's stages. A shader is a list of pieces, which many share."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Template

from billow.engines.compiled.draw_program import is_projected, needs_uv_slopes, reads_depth
from billow.engines.compiled.effect import CompiledEmitter
from billow.engines.compiled.programs import Program
from billow.engines.compiled.text import WORD
from billow.engines.three.meshes import VERTEX_ROW, Mesh

# draw.vert and sort.vert read these.
_OUTPUTS = (
    "transform[0].xyz, transform[2].x",
    "transform[1].xyz, transform[2].y",
    "color",
    "motion",
    "transform[2].z, transform[3].xyz",
)


@cache
def glsl(file: str) -> str:
    return (Path(__file__).with_name("glsl") / file).read_text(encoding="utf-8")


def state_pages(emitter: CompiledEmitter) -> int:
    return -(-emitter.step.state // 4)


def step_shader(emitter: CompiledEmitter) -> list[str]:
    size, pages = emitter.step.state, range(state_pages(emitter))
    load = [f"vec4 page{n} = texelFetch(u_state, ivec3(texel, {n}), 0);" for n in pages]
    lanes = ", ".join(f"page{n // 4}.{'xyzw'[n % 4]}" for n in range(size))
    load.append(f"float state[{size}] = float[]({lanes});")
    kept = [", ".join(f"state[{n}]" if n < size else "0.0" for n in range(4 * p, 4 * p + 4)) for p in pages]
    store = [
        f"#ifdef PAGE{n}\n\to_page{n} = vec4({each});\n#endif" for n, each in enumerate([*kept, *_OUTPUTS])
    ]
    main = Template(glsl("step.frag")).substitute(load="\t" + "\n\t".join(load), store="\n".join(store))
    return _stage(emitter.step, {}, [main])


def draw_shaders(emitter: CompiledEmitter, mesh: Mesh) -> tuple[list[str], list[str]]:
    """The vertex stage and the fragment stage."""
    own, blend = emitter.prepared, emitter.prepared.emitter.look.blend
    switches = {
        "VERTICES": mesh.vertex_count,
        "VERTEX_PAGES": mesh.pages,
        "VERTEX_ROW": VERTEX_ROW,
        "SORTS": is_sorted(emitter),
        "ROUND": own.emitter.sprite.round and not own.emitter.material and not own.emitter.code,
        "IS_MODEL": bool(own.model) and not is_projected(own),
        "OUTLINED": "v_corner" in emitter.draw.varyings,
        "TEXTURED": bool(own.model and own.model.texturing),
        "UV_SLOPES": needs_uv_slopes(own),
        "PROJECTS": is_projected(own),
        "READS_DEPTH": reads_depth(own),
        "SOLID": own.is_solid and not is_projected(own),
        "MULTIPLIES": blend == "multiply",
        "BENDS": blend == "haze",
    }
    varyings = list(_varyings(emitter.draw))
    send = "\n".join(f"\t\t{name} = {member};" for _, _, name, member in varyings)
    receive = "\n".join(f"\t{member} = {name};" for _, _, name, member in varyings)

    def stage(file: str, way: str) -> list[str]:
        passed = "".join(f"{flat}{way} {kind} {name};\n" for flat, kind, name, _ in varyings)
        main = Template(glsl(file)).substitute(send=send, receive=receive)
        return _stage(emitter.draw, switches, [glsl("camera.glsl"), glsl("look.glsl"), passed, main])

    return stage("draw.vert", "out"), stage("draw.frag", "in")


def is_sorted(emitter: CompiledEmitter) -> bool:
    """Other blends give the same picture in any order."""
    return emitter.prepared.emitter.look.blend == "alpha"


def _stage(program: Program, switches: Mapping[str, int], wrapper: list[str]) -> list[str]:
    """The wrapper, after the declarations that it reaches. Those for another stage would not compile."""
    needed, kept = set(WORD.findall("".join(wrapper))), list[str]()
    for each in reversed(program.declarations):
        if each.name in needed:
            needed.update(WORD.findall(each.text))
            kept.append(each.text)
    defines = "".join(f"#define {name} {int(value)}\n" for name, value in switches.items())
    return [defines, *reversed(kept), *wrapper]


def _varyings(program: Program) -> Iterator[tuple[str, str, str, str]]:
    """Each one's interpolation, type and name, and the global that it carries. Arrays are taken apart."""
    for each in program.declarations:
        if each.name in program.varyings:
            flat, kind = "" if program.varyings[each.name] else "flat ", each.text.split()[0]
            if count := re.search(r"\[(\d+)\]", each.text):
                members = range(int(count[1]))
                yield from ((flat, kind, f"x_{each.name}{n}", f"{each.name}[{n}]") for n in members)
            else:
                yield flat, kind, f"x_{each.name}", each.name
