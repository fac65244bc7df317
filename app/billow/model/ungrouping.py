"""Turns groups, and an effect's own scale, speed and colour, into changes to plain layers.

The runtime and the exports see only the result. A group becomes an emitter that is off, which its layers are
attached to, so it moves them as any parent does.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from billow.model.events import Event, Remove, Stop
from billow.model.factors import Factors
from billow.model.group import Group, Overall, groups_around
from billow.model.layer import Layer, Placement, Timing, parent_chain
from billow.model.modules import with_field_set, without_muted
from billow.model.node import Address, Node, Vec3, memoized, walk, with_part
from billow.model.particles.emitter import Emitter
from billow.model.rescaling import rescaled
from billow.model.values.inputs import Input
from billow.model.values.place import Place, places_in
from billow.model.values.value import Color, Point

_AT_REST = Placement()


@dataclass(frozen=True)
class Inherited:
    """What a layer takes from the effect and from the groups that it is in."""

    factors: Factors
    world_scale: float
    """The scale of the effect alone."""
    recolor: Color | None
    delay: float = 0.0
    """In seconds on the timeline."""
    waits_as: Timing | None = None
    """The timing of a group that waits for a layer, if this one must wait with it."""
    enabled: bool = True
    carrier: str | None = None
    """The innermost group, if it or one around it is moved or turned."""
    fixed: tuple[tuple[Vec3, Vec3], ...] | None = ()
    """The position and rotation of each such group, innermost first. It is None if any can move."""

    def inside(self, group: Group) -> "Inherited":
        overall, placement = group.overall, group.placement
        factors = Factors(self.factors.scale * overall.scale, self.factors.speed * overall.speed)
        inner = replace(
            self,
            factors=factors,
            recolor=overall.recolor or self.recolor,
            enabled=self.enabled and group.enabled,
            carrier=group.name if self.carrier or placement != _AT_REST else None,
        )
        if placement == _AT_REST:
            return inner
        is_steered = placement.position.input or placement.rotation.input
        moves = placement.parent or placement.path or placement.swing or is_steered
        x, y, z = (each * self.factors.scale for each in placement.position.value)
        own = (x, y, z), placement.rotation.value
        return replace(inner, fixed=None if moves or self.fixed is None else (own, *self.fixed))


def inherited_by(layers: Mapping[str, Layer], overall: Overall, layer: Layer) -> Inherited:
    outside = Inherited(Factors(overall.scale, overall.speed), overall.scale, overall.recolor)
    return inherited_through(groups_around(layers, layer), outside, layers, layer)


def inherited_through(
    groups: Sequence[Group], outside: Inherited, layers: Mapping[str, Layer], layer: Layer
) -> Inherited:
    """What a layer takes from these groups, which are innermost first."""
    inherited, delays = outside, {}
    for group in reversed(groups):
        delays[group.name] = group.timing.delay / inherited.factors.speed
        inherited = inherited.inside(group)
    delay, waits_as, awaited = 0.0, None, _awaited(layers, layer) if groups else None
    for group in groups:
        # What it waits for is late already, by the delays of the groups that they are both in.
        if awaited and group.name in (
            awaited,
            *(each.name for each in groups_around(layers, layers[awaited])),
        ):
            break
        delay += delays[group.name]
        if group.timing.after and not (layer.timing.after or waits_as):
            waits_as, awaited = group.timing, group.timing.after
    return replace(inherited, delay=delay, waits_as=waits_as)


def _awaited(layers: Mapping[str, Layer], layer: Layer) -> str | None:
    """The other layer that decides when this one starts: one that it waits for, or whose path it travels."""
    if layer.timing.after or not layer.timing.while_travelling or layer.placement.path:
        return layer.timing.after
    chain = parent_chain(layers, layer)
    carriers = (*chain, *groups_around(layers, chain[-1]))
    return next((each.name for each in carriers if each.placement.path), None)


def plain_layers(layer: Layer, inherited: Inherited) -> tuple[Layer, ...]:
    """The layer as it plays, and then any emitters that mark its places in a moving group."""
    # Only the last result is kept, since a drag would otherwise keep one for each of its steps.
    last = _last_result(layer)
    if not last or last[0] != inherited:
        last[:] = inherited, _plain_layers(layer, inherited)
    result: tuple[Layer, ...] = last[1]
    return result


def plain_inputs(inputs: Iterable[Input], overall: Overall) -> tuple[Input, ...]:
    return tuple(
        each.model_copy(update={"keys": tuple((time / overall.speed, value) for time, value in each.keys)})
        for each in inputs
    )


def plain_events(events: Iterable[Event], overall: Overall) -> Iterator[Event]:
    factors = Factors(overall.scale, overall.speed)
    return (rescaled(event, factors, overall.scale) for event in events)


def for_members(event: Event, members: Mapping[str, tuple[str, ...]]) -> list[Event]:
    """The event and, if it stops or removes a group, the same for each layer in that."""
    names = members.get(event.emitter or "", ()) if isinstance(event, Stop | Remove) else ()
    return [event, *(event.model_copy(update={"emitter": name}) for name in names)]


@memoized
def _last_result(layer: Layer) -> list[Any]:
    return []


def _plain_layers(layer: Layer, inherited: Inherited) -> tuple[Layer, ...]:
    factors = inherited.factors
    if isinstance(layer, Group):
        # A group's own speed applies to its path but not to its delay, and its own scale to neither.
        factors = Factors(factors.scale, factors.speed * layer.overall.speed)
        timing = layer.timing.model_copy(update={"delay": layer.timing.delay * layer.overall.speed})
        layer = Emitter(name=layer.name, enabled=False, placement=layer.placement, timing=timing)
    layer = rescaled(layer, factors, inherited.world_scale)
    changes: dict[str, object] = {"group": None, "enabled": layer.enabled and inherited.enabled}
    start: dict[str, object] = {"delay": layer.timing.delay + inherited.delay} if inherited.delay else {}
    if waiting := inherited.waits_as:
        start |= {"after": waiting.after, "after_its": waiting.after_its}
    if start:
        changes["timing"] = layer.timing.model_copy(update=start)
    if inherited.carrier and not layer.placement.parent:
        changes["placement"] = layer.placement.model_copy(update={"parent": inherited.carrier})
    look = getattr(layer, "look", None)
    if inherited.recolor and look and not (without_muted(look).recolor or look.keeps_color):
        changes["look"] = with_field_set(look, "recolor", inherited.recolor)
    return _with_places_carried(layer.model_copy(update=changes), inherited)


def _with_places_carried(layer: Layer, inherited: Inherited) -> tuple[Layer, ...]:
    """A place that is given as numbers goes along with the group. An input is in the effect's own space."""
    markers: list[Layer] = []
    for address, place in _typed_places(layer) if inherited.carrier else ():
        changes: dict[str, object]
        if inherited.fixed is None:
            # A tab cannot be typed into a name in the editor, so no other layer has this one.
            name = f"{layer.name[:180]}\tplace {len(markers) + 1}"
            placement = Placement(position=Point(value=place.value), parent=inherited.carrier)
            markers.append(Emitter(name=name, enabled=False, placement=placement))
            changes = {"layer": name}
        else:
            point = place.value
            for position, rotation in inherited.fixed:
                point = tuple((turning(rotation) @ point + position).tolist())
            changes = {"value": point}
        layer = with_part(layer, address, place.model_copy(update=changes))
    return layer, *markers


def _typed_places(node: Node) -> list[tuple[Address, Place]]:
    parts = walk(node) if places_in(node) else ()
    return [(at, each) for at, each in parts if isinstance(each, Place) and not (each.input or each.layer)]


def turning(degrees: Vec3) -> Any:
    """The matrix of a rotation about z, then x, then y."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([(1, 0, 0), (0, cx, -sx), (0, sx, cx)])
    about_y = np.array([(cy, 0, sy), (0, 1, 0), (-sy, 0, cy)])
    return about_y @ about_x @ np.array([(cz, -sz, 0), (sz, cz, 0), (0, 0, 1)])
