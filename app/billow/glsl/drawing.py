"""The programs that draw. None depends on an emitter's values, so all effects share them."""

from functools import cache

from billow.glsl.source import Sources, assemble, full_pass


@cache
def sprite_program(kind: str, corners: int, outputs: int, *, round: bool, lit: bool, ground: bool) -> Sources:
    defines = {"CORNERS": corners, "OUTPUTS": outputs, "ROUND": round, "LIT": lit, "GROUND": ground}
    generated = {"generated/sprite.glsl": f'#include "sprites/{kind}.glsl"'}
    return assemble("draw/sprite.vert", defines, generated), assemble("draw/sprite.frag", defines, generated)


@cache
def compose_program(divisors: tuple[int, ...], *, stage: bool) -> Sources:
    return full_pass(
        "draw/compose.frag", {"STAGE": stage, **{f"DIVISOR{n}": d for n, d in enumerate(divisors)}}
    )


@cache
def stage_program(*, ground: bool) -> Sources:
    return full_pass("stage/stage.frag", {"GROUND": ground})
