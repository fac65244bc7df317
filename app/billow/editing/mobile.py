"""The mobile profile: half as many particles, and smoke that is thinner and lives less long.

It first chooses the share of each birth count, life and opacity to keep. An input that stands for nothing but
one of those quantities is scaled, so that its slider stays true. Each field is then scaled by what remains.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from billow.editing import edit
from billow.editing.advice import FLICKER_SECONDS, is_smoke, is_steady
from billow.editing.scaling import birth_fields, scaled, trigger_fields
from billow.model.effect import Effect
from billow.model.modules import without_muted
from billow.model.node import Address, references
from billow.model.particles.counts import most_alive
from billow.model.particles.emitter import Emitter
from billow.model.values.bounds import Spans, input_spans, span_of
from billow.model.values.inputs import NumberInput
from billow.model.values.value import Driver, Value

TAG = "mobile"
COUNT = 0.5
"""The share of particles that is kept. On a phone, the cost is mostly in the pixels that particles cover."""
LIFE = 0.625
"""The share of smoke's life that is kept. Half the puffs, over a shorter trail, still overlap."""
OPACITY = 0.636
"""The share of smoke's opacity that is kept. Fainter puffs are harder to tell apart when there are few."""

# A single particle, such as a flash or a shock wave, cannot be halved.
_FEWEST_HALVED = 2
# A field this close to its target, after an input was rounded, is left as the author wrote it.
_TOLERANCE = 0.005


class _Target(NamedTuple):
    quantity: float
    """COUNT, LIFE or OPACITY."""
    share: float
    """The share of this field to keep."""


def for_mobile(effect: Effect) -> Effect:
    """The effect with the profile applied and the tag `mobile`. An effect with that tag is left as it is."""
    if TAG in effect.tags:
        return effect
    spans = input_spans(effect.inputs)
    targets = {
        ("emitters", index, *address): target
        for index, emitter in enumerate(effect.emitters)
        for address, target in _targets(effect, emitter, spans)
    }
    changes: dict[Address, object] = {("tags",): (*effect.tags, TAG)}
    ratios = {}
    for index, each in enumerate(effect.inputs):
        if isinstance(each, NumberInput) and (share := _quantity_of(each, effect, targets)):
            changes["inputs", index, "value"] = number = _scaled_input(each, share)
            ratios[each.name] = number / each.value
    for address, target in targets.items():
        value: Value = edit.get(effect, address)
        done = math.prod(ratios.get(each.input, 1) ** (-1 if each.inverse else 1) for each in value.drivers)
        if abs(target.share / done - 1) > _TOLERANCE:
            changes[address] = scaled(value, target.share / done)
    return edit.replace_all(effect, changes)


def _targets(effect: Effect, emitter: Emitter, spans: Spans) -> Iterator[tuple[Address, _Target]]:
    """The fields of an emitter that the profile scales."""
    life, played = 1.0, without_muted(emitter)
    # Only smoke is thinned: a fireball would go dull, and rain would not reach the ground.
    is_fireball = played.look.heat and not is_steady(played)
    if is_smoke(played) and emitter.look.blend == "alpha" and not is_fireball:
        life, seconds = LIFE, span_of(emitter.launch, "life", spans)[1]
        if is_steady(played) and 0 < seconds * LIFE < FLICKER_SECONDS:
            life = min(FLICKER_SECONDS * (1 + 2 * _TOLERANCE) / seconds, 1.0)
        yield ("launch", "life"), _Target(LIFE, life)
        yield ("look", "opacity"), _Target(OPACITY, OPACITY)
    if _is_single(effect, emitter, spans):
        return
    fields = [*birth_fields(emitter), ("emission", "puff_count")]
    # A sub-emitter's births are halved along with its source's particles, unless that has only one.
    if emitter.source and _is_single(effect, effect.emitters_by_name[emitter.source], spans):
        fields += trigger_fields(emitter)
    for address in fields:
        if address[-1] in ("rate", "per_metre"):
            # The number alive in a steady stream is its rate times its life.
            yield address, _Target(COUNT, COUNT / life if emitter.timing.loop else COUNT)
        elif not 0 < span_of(edit.owner(emitter, address), str(address[-1]), spans)[1] < _FEWEST_HALVED:
            yield address, _Target(COUNT, COUNT)


def _is_single(effect: Effect, emitter: Emitter, spans: Spans) -> bool:
    played = without_muted(emitter).model_copy(update={"enabled": True})
    return 0 < most_alive(effect.unmuted.layers, played, spans) < _FEWEST_HALVED


def _quantity_of(number: NumberInput, effect: Effect, targets: dict[Address, _Target]) -> float | None:
    """COUNT, LIFE or OPACITY, if the input stands for that quantity and does nothing else.

    A multiplier such as an intensity or a speed does not, because a game that set it would undo the profile.
    """
    if (
        number.value <= 0
        or number.keys
        or any(number.name in getattr(e, "inputs", ()) for e in effect.events)
    ):
        return None
    quantities, is_stated = set(), False
    for address, name, _ in references(effect, "input"):
        if name != number.name:
            continue
        field, driver = address[:-3], edit.owner(effect, address)
        if address[-3] != "drivers" or driver != _proportional(driver):
            return None
        if driver.inverse and field[2:] in (("emission", "rate"), ("launch", "speed")):
            # These are a count or a distance, divided by the life.
            if (*field[:2], "launch", "life") not in targets:
                return None
            quantities.add(LIFE)
        elif driver.inverse or field not in targets:
            return None
        else:
            quantities.add(quantity := targets[field].quantity)
            is_equal = driver.amount == 1 and edit.get(effect, field).range[1] == 1
            is_stated |= is_equal or (number.whole and quantity == COUNT)
    return quantities.pop() if is_stated and len(quantities) == 1 else None


def _proportional(driver: Driver) -> Driver:
    """The driver without any setting that would keep it from simply multiplying or dividing."""
    return Driver(input=driver.input, amount=driver.amount, inverse=driver.inverse, read=driver.read)


def _scaled_input(number: NumberInput, share: float) -> float:
    value = math.ceil(number.value * share) if number.whole else round(number.value * share, 3)
    lowest = number.limits[0] if number.limits else 0
    return min(max(value, lowest), number.value) or number.value
