"""The programs that draw. None depends on an emitter's values, so all effects share them."""

from functools import cache

from billow.glsl.source import Sources, assemble, full_pass


@cache
def sprite_program(kind: str, **switches: int) -> Sources:
    generated = {"generated/sprite.glsl": f'#include "sprites/{kind}.glsl"'}
    vertex = "draw/billboard.vert" if switches["BILLBOARD"] else "draw/quad.vert"
    return assemble(vertex, switches, generated), assemble("draw/sprite.frag", switches, generated)


@cache
def compose_program(divisors: tuple[int, ...], *, stage: bool) -> Sources:
    return full_pass(
        "draw/compose.frag", {"STAGE": stage, **{f"DIVISOR{n}": d for n, d in enumerate(divisors)}}
    )


@cache
def stage_program(*, ground: bool) -> Sources:
    return full_pass("stage/stage.frag", {"GROUND": ground})


@cache
def lines_program() -> Sources:
    return assemble("overlay/lines.vert"), assemble("overlay/lines.frag")
