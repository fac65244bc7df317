"""The stretch of time that a bake will show, as far as that is known without simulating."""

from contextlib import suppress

from billow.bake.on_canvas import settled
from billow.bake.spans import birth_time
from billow.bake.timing import timing_of
from billow.model.effect import Effect
from billow.model.errors import EffectError


def describe(effect: Effect) -> str:
    """Raises EffectError if the effect cannot be baked so."""
    bake = settled(effect, {})
    if _ends_by_itself(effect):
        start = "its first birth" if bake.start is None else f"{bake.start:g} s"
        return f"From {start}, " + (f"at {bake.rate:g} frames a second" if bake.rate else "until it dies out")
    timing = timing_of(effect, bake)
    length = timing.frames / timing.rate
    start, end, seconds, rate = (
        f"{round(float(number), 2):g}"
        for number in (timing.start, timing.start + length, length, timing.rate)
    )
    span = f"A loop of {seconds} s" if timing.loop else f"From {start} s to {end} s"
    return f"{span}: {timing.frames} frames, {rate} a second"


def automatic(effect: Effect) -> dict[str, float]:
    """What the rate, the start and the end begin as, when they come to be set by hand."""
    start = effect.bake.start or float(birth_time(effect))
    numbers = {"rate": 30.0, "start": start, "end": max(effect.preview.length, start + 1)}
    with suppress(EffectError):
        if not _ends_by_itself(effect):
            timing = timing_of(effect, settled(effect, {}))
            end = timing.start + timing.frames / timing.rate
            numbers = {"rate": float(timing.rate), "start": float(timing.start), "end": float(end)}
    return {name: round(number, 4) for name, number in numbers.items()}


def _ends_by_itself(effect: Effect) -> bool:
    return effect.is_one_shot and effect.bake.end is None
