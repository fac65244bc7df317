"""Moves, removes, copies and pastes inputs' keys and events. Each is known by its address in the effect.

Times here are the document's, before the effect's speed applies.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from pydantic import ConfigDict

from billow.editing import edit
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.events import Event, InputValue
from billow.model.node import Address, Name, Node, Number, field

_SAME_TIME = 1e-6


class TimedItems(Node):
    """Keys and events that have been taken out of an effect."""

    # Only copying and moving need it, so the editor's start does not pay for it.
    model_config = ConfigDict(defer_build=True)
    keys: tuple[tuple[Name, Number, InputValue], ...] = field((), "Each key's input, time and value.")
    events: tuple[Event, ...] = field((), "The events.")

    @property
    def start(self) -> float:
        return min([*(key[1] for key in self.keys), *(event.time for event in self.events)], default=0.0)

    @property
    def input_names(self) -> set[str]:
        named = (name for event in self.events for name in getattr(event, "inputs", ()))
        return {*named, *(key[0] for key in self.keys)}


def time_of(effect: Effect, item: Address) -> float:
    found = edit.get(effect, item)
    return float(found.time if item[0] == "events" else found[0])


def taken(effect: Effect, items: Iterable[Address]) -> TimedItems:
    keys, events = [], []
    for item in sorted(items):
        if item[0] == "events":
            events.append(edit.get(effect, item))
        else:
            keys.append((edit.get(effect, item[:2]).name, *edit.get(effect, item)))
    return TimedItems.model_construct(keys=tuple(keys), events=tuple(events))


def removed(effect: Effect, items: Collection[Address]) -> Effect:
    return edit.replace_all(effect, dict(_without(effect, items))) if items else effect


def moved(effect: Effect, items: Collection[Address], shift: float) -> tuple[Effect, set[Address]]:
    """The effect with the items later by `shift`, and their addresses in it.

    A key that lands on another replaces it. Events keep their order in the list, which numbers played copies.
    """
    if not (items and shift):
        return effect, set(items)
    events = {item for item in items if item[0] == "events"}
    keys = set(items) - events
    changes, addresses = _with_keys(effect, _without(effect, keys), taken(effect, keys), shift)
    changes |= {(*item, "time"): _tidy(time_of(effect, item) + shift) for item in events}
    return edit.replace_all(effect, changes), addresses | events


def lands_on_a_key(effect: Effect, items: Collection[Address], shift: float) -> bool:
    """Whether moving the items by `shift` would replace a key that stays."""
    keys = {item for item in items if item[0] != "events"}
    staying = {(holder, _moment(key[0])) for holder, own in _without(effect, keys).items() for key in own}
    return any((key[:-1], _moment(time_of(effect, key) + shift)) in staying for key in keys)


def added(effect: Effect, items: TimedItems, time: float) -> tuple[Effect, set[Address]]:
    """The effect with the items added so that the first is at `time`, and their addresses in it."""
    shift = time - items.start
    changes, addresses = _with_keys(effect, {}, items, shift)
    if events := [vars(event) | {"time": _tidy(event.time + shift)} for event in items.events]:
        changes["events",] = (*effect.events, *events)
        addresses |= {("events", len(effect.events) + n) for n in range(len(events))}
    return edit.replace_all(effect, changes), addresses


def _without(effect: Effect, items: Collection[Address]) -> dict[Address, list[Any]]:
    """The lists that hold the items, less the items."""
    return {
        holder: [each for n, each in enumerate(edit.get(effect, holder)) if (*holder, n) not in items]
        for holder in {item[:-1] for item in items}
    }


def _with_keys(
    effect: Effect, lists: dict[Address, list[Any]], items: TimedItems, shift: float
) -> tuple[dict[Address, object], set[Address]]:
    """The changes that add the items' keys to `lists`, or else to the effect's own, and their addresses."""
    places = {name: n for n, name in enumerate(effect.inputs_by_name)}
    new: defaultdict[Address, dict[int, tuple[float, object]]] = defaultdict(dict)
    for name, time, value in items.keys:
        if name not in places:
            raise EffectError(f"There is no input named {name!r}.")
        new["inputs", places[name], "keys"][_moment(time + shift)] = _tidy(time + shift), value
    changes: dict[Address, object] = {}
    addresses: set[Address] = set()
    for holder, arrivals in new.items():
        present = lists[holder] if holder in lists else edit.get(effect, holder)
        keys = sorted(({_moment(key[0]): key for key in present} | arrivals).items())
        changes[holder] = [key for _, key in keys]
        addresses |= {(*holder, n) for n, (moment, _) in enumerate(keys) if moment in arrivals}
    return changes, addresses


def _moment(seconds: float) -> int:
    """Keys that have the same one of these are at the same time."""
    return round(seconds / _SAME_TIME)


def _tidy(seconds: float) -> float:
    return round(seconds, 9) + 0.0
