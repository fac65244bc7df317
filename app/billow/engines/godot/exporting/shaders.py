"""Wraps an emitter's compiled programs in Godot's particle, spatial and canvas shaders."""

import re
from collections.abc import Iterator

from billow.engines.compiled.draw_program import (
    culls_back_faces,
    is_projected,
    needs_uv_slopes,
    reads_depth,
    writes_depth,
)
from billow.engines.compiled.effect import CompiledEmitter
from billow.engines.compiled.programs import Program
from billow.engines.godot.exporting.dialect import translated
from billow.engines.godot.exporting.text import template


def particle_shader(emitter: CompiledEmitter) -> str:
    """Godot copies only the USERDATA that a shader names, so it names no more than it needs."""
    lanes = [f"VELOCITY.{lane}" for lane in "xyz"] + [
        f"USERDATA{n}.{lane}" for n in range(1, 7) for lane in "xyzw"
    ]
    del lanes[emitter.step.state :]
    return template(
        "particles.gdshader",
        code=translated(emitter.step),
        size=len(lanes),
        load=", ".join(lanes),
        store="\n".join(f"\t{lane} = state[{index}];" for index, lane in enumerate(lanes)),
    )


def draw_shader(emitter: CompiledEmitter) -> str:
    own = emitter.prepared
    blend, texturing = own.emitter.look.blend, own.model.texturing if own.model else None
    modes = [{"multiply": "blend_mul", "haze": "blend_mix"}.get(blend, "blend_premul_alpha")]
    if is_projected(own):
        modes += ["depth_draw_never", "depth_test_disabled", "cull_disabled"]
    elif not own.in_2d:
        modes.append("depth_draw_always" if writes_depth(own) else "depth_draw_never")
        modes.append("cull_back" if culls_back_faces(own) else "cull_disabled")
    modes += ["fog_disabled"] * (blend != "alpha" and not own.in_2d)
    switches = {
        "MULTIPLIES": blend == "multiply",
        "BENDS": blend == "haze",
        "SOLID": own.is_solid and not is_projected(own),
        "READS_DEPTH": reads_depth(own),
        "MODEL": bool(own.model) and not is_projected(own),
        "OUTLINED": "v_corner" in emitter.draw.varyings,
        "TEXTURED": bool(texturing),
        "UV_SLOPES": needs_uv_slopes(own),
    }
    varyings = list(_varyings(emitter.draw))
    return template(
        "canvas.gdshader" if own.in_2d else "spatial.gdshader",
        modes=", ".join(modes),
        defines="\n".join(f"#define {name} {int(value)}" for name, value in switches.items()),
        code="".join(f"varying {kind} {name};\n" for kind, name, _ in varyings) + translated(emitter.draw),
        send="\n".join(f"\t{name} = s.{member};" for _, name, member in varyings),
        receive="\n".join(f"\ts.{member} = {name};" for _, name, member in varyings),
    )


def _varyings(program: Program) -> Iterator[tuple[str, str, str]]:
    """Each varying's type and name, and the member of `Shared` that it carries. Arrays are taken apart."""
    for each in program.declarations:
        if each.name in program.varyings:
            kind = ("" if program.varyings[each.name] else "flat ") + each.text.split()[0]
            if count := re.search(r"\[(\d+)\]", each.text):
                yield from ((kind, f"{each.name}{n}", f"{each.name}[{n}]") for n in range(int(count[1])))
            else:
                yield kind, each.name, each.name
