"""Lists the features that an effect uses, and works out which of them a target leaves out.

A feature is a field that is in use, named like `Look.spin`, or one of the cases in `_special_cases`. A target
omits whatever it does not declare, so a new field is reported until someone has made it work.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from billow.editing.layers import layer_addresses
from billow.engines.compiled.prepared import PreparedEmitter
from billow.engines.compiled.sizes import longest_life
from billow.engines.fluids import NEEDS_BAKING, RIDES_A_FLUID, flow_forces
from billow.model.effect import Effect
from billow.model.errors import spell_path
from billow.model.modules import document_address, numbered
from billow.model.node import Address, Node
from billow.model.particles.emitter import Emitter
from billow.model.particles.shapes import MaskShape
from billow.model.values.bounds import span_of
from billow.model.values.driven_number import driven_numbers
from billow.particles.ribbon_uvs import shares_changing_uvs

EDITOR_ONLY = frozenset(
    f"Effect.{name}"
    for name in ("format_version", "description", "tags", "preview", "bake", "origin", "target")
) | {"Module.muted", "Launch.muted_fields", "Look.muted_fields", "Layer.dismissed_advice"}
"""These fields change nothing about how an effect plays, so they are not features."""
_GAPS_OF_ALL_TARGETS = {
    "fluid": NEEDS_BAKING,
    "flow": RIDES_A_FLUID,
    "unsurveyed": "OpenGL could not play it, so its shade, overlap and cast light are left out",
}
# A particle that lives no more seconds than this is cheap to simulate from its birth.
_BRIEF = 10


@dataclass(frozen=True)
class Feature:
    name: str
    emitter: str | None
    """The emitter that uses it, or None for the effect as a whole."""
    address: Address
    """Its field, within that emitter or the effect."""
    within: tuple[str, ...] = ()
    """The features that it is a part of. If one of those is left out, this one is not reported as well."""
    value: object = None
    """The number that a driven number is held at, or the name of a fluid."""


@dataclass(frozen=True)
class Omission:
    emitter: str | None
    """None for the effect as a whole."""
    field: str
    reason: str
    address: Address = ()
    """The same field as `field`, in steps."""

    def __str__(self) -> str:
        owner = "effect" if self.emitter is None else f"emitter {self.emitter!r}"
        return f"{owner}, {self.field}: {self.reason}"


@dataclass(frozen=True)
class Support:
    """What a target declares that it can play."""

    works: frozenset[str]
    gaps: Mapping[str, str]
    """What to tell the user of each feature that does not work in full. `{value}` is filled in."""

    def omissions(self, features: Collection[Feature]) -> list[Omission]:
        gaps = {**_GAPS_OF_ALL_TARGETS, **self.gaps}
        return [
            Omission(
                each.emitter,
                spell_path(each.address),
                gaps.get(each.name, "the export does not know this field").format(value=each.value),
                each.address,
            )
            for each in features
            if each.name not in self.works and self.works.issuperset(each.within)
        ]


@cache
def field_feature(owner: type[Node], field: str) -> str:
    """A field's name as a feature, by the class that first declares it, or by its own for `kind`."""
    if field == "kind":
        return f"{owner.__name__}.kind"
    first = next(each for each in reversed(owner.__mro__) if field in getattr(each, "model_fields", ()))
    return f"{first.__name__}.{field}"


def features_of(original: Effect, effect: Effect, emitters: Collection[PreparedEmitter]) -> list[Feature]:
    """`effect` is `original` without its fluids, and with its driven numbers held."""
    found = list(_fields_in_use(effect, None, (), ()))
    if any(lamp.follow for lamp in effect.stage.lamps):
        found.append(Feature("following_lamps", None, ("stage", "lamps")))
    for own in emitters:
        if own.emitter.enabled:
            found += [
                Feature(name, own.emitter.name, tuple(field.split(".")))
                for name, field, applies in _special_cases(own)
                if applies
            ]
    return _fluids(original.plain) + found + _driven_numbers(original.unmuted)


def _fluids(effect: Effect) -> list[Feature]:
    """The fluids and volumes, and the forces that ride them."""
    fluids = [each.name for each in effect.gases if each.enabled]
    riders = [(each, index) for each in effect.emitters if each.enabled for index in flow_forces(each)]
    return [
        *(Feature("fluid", None, layer_addresses(effect)[name], value=name) for name in fluids),
        *(Feature("flow", emitter.name, ("forces", index)) for emitter, index in riders),
    ]


def _fields_in_use(
    node: Node, emitter: str | None, address: Address, within: tuple[str, ...]
) -> Iterator[Feature]:
    fields = type(node).model_fields
    for field, value in node:
        name = field_feature(type(node), field)
        # Which kind of module it is matters even if that is the default.
        is_used = field == "kind" or (isinstance(value, Node) and "kind" in type(value).model_fields)
        if name in EDITOR_ONLY or not (is_used or value != fields[field].default):
            continue
        yield Feature(name, emitter, (*address, field), within)
        if isinstance(value, Node):
            yield from _fields_in_use(value, emitter, (*address, field), (*within, name))
        for index, item in numbered(value if isinstance(value, tuple) else ()):
            if isinstance(item, Emitter):
                yield from _fields_in_use(item, item.name, (), (*within, name)) if item.enabled else ()
            elif isinstance(item, Node):
                yield from _fields_in_use(item, emitter, (*address, field, index), (*within, name))


def _special_cases(own: PreparedEmitter) -> list[tuple[str, str, object]]:
    """Features that one field alone does not show. Each is a name, a field, and whether it is used."""
    look, code, shape = own.emitter.look, own.emitter.code, own.emitter.shape
    material = own.emitter.material
    ribbon = own.ribbon
    shares_sort_layer = any(
        each.enabled and each is not own.emitter and int(each.look.layer) == int(look.layer)
        for each in own.effect.emitters
    )
    return [
        ("haze", "look.blend", look.blend == "haze"),
        ("shadow", "look.shadow", look.shades),
        ("replayed_trail", "look.ribbon", ribbon and ribbon.replays_trails and longest_life(own) > _BRIEF),
        ("unrounded_trail", "look.ribbon.points", ribbon and ribbon.lacks_round_joints),
        ("unordered_ribbon", "look.ribbon.through", ribbon and ribbon.joins_out_of_order),
        ("changing_ribbon_uvs", "material", shares_changing_uvs(own.emitter)),
        ("custom_code", "code", code),
        (
            "pixel_code_data",
            "code.pixel",
            code and "data" in code.pixel + code.vertex and "data" in code.step,
        ),
        ("more_than_slots", "emission", own.alive * own.pieces > own.limits.slots),
        ("mesh", "look.mesh", look.mesh),
        ("contact", "material.contact", material and material.contact),
        ("shared_sort_layer", "look.layer", shares_sort_layer and look.blend == "alpha" and not own.is_solid),
        ("lit", "look.lit", look.lit),
        ("emitter_light", "look.casts_light", look.casts_light),
        ("depth_fade", "look.depth_fade", own.fades_by_depth),
        ("depth_offset", "look.depth_offset", any(span_of(look, "depth_offset", own.slider_spans))),
        ("lying_flat", "look.facing", look.facing == "flat"),
        ("sorted", "look.order", look.blend == "alpha" and own.alive > 1),
        ("mask_picture", "shape.picture", isinstance(shape, MaskShape) and shape.picture != "hidden"),
    ]


def _driven_numbers(effect: Effect) -> list[Feature]:
    """The plain numbers that inputs or curves would change. Compiling holds them still."""
    owners: list[tuple[str | None, Address, Node]] = [
        (None, ("overall",), effect.overall),
        *((None, ("groups", n), each) for n, each in enumerate(effect.groups) if each.enabled),
        *((each.name, (), each) for each in effect.emitters if each.enabled),
        *((None, ("stage", "lamps", n), lamp) for n, lamp in enumerate(effect.stage.lamps) if lamp.follow),
    ]
    features = []
    for name, place, owner in owners:
        for address, node, _ in driven_numbers(owner):
            value, number = node.written[field := str(address[-1])], getattr(node, field)
            if value.drivers or value.over_cycle:
                features.append(
                    Feature("driven_number", name, place + document_address(owner, address), value=number)
                )
    return features
