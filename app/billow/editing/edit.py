"""Gets, replaces, renames and removes parts by address. Edits return a valid copy or raise EffectError."""

from collections.abc import Collection
from itertools import count
from typing import Any

from billow.editing.layers import is_in_layer
from billow.model.effect import Effect
from billow.model.errors import EffectError, explained, spell_path
from billow.model.modules import Module, muted_fields
from billow.model.node import Address, AnyNode, Node, references, walk
from billow.model.values.driven_number import as_value
from billow.model.values.value import Color, Signal


def get(root: Any, address: Address) -> Any:
    """What is at `address`, as `replace` would take it: a driven number is given as its Value."""
    for step in address:
        root = _opened(root)
        root = root.written[str(step)] if isinstance(root, Node) else root[step]
    return root


def replace(root: AnyNode, address: Address, value: object) -> AnyNode:
    """`root` with `value`, a node or its JSON form, at `address`. Untouched parts are shared."""
    return replace_all(root, {address: value})


def replace_all(root: AnyNode, changes: dict[Address, object]) -> AnyNode:
    """Makes several changes at once, which may be valid only together."""
    result: AnyNode = _rebuild(root, changes, ())
    return result


def has_same_form(one: object, other: object) -> bool:
    """Whether two documents, or parts, differ at most in their numbers."""
    if one is other:
        return True
    if isinstance(one, Node) and isinstance(other, Node) and type(one) is type(other):
        return all(map(has_same_form, one.written.values(), other.written.values()))
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(has_same_form, one, other))
    return type(one) is type(other) and (type(one) in (int, float) or one == other)


def unused(stem: str, names: Collection[str], joint: str = " ") -> str:
    """`stem`, with a number added if that name is taken."""
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}{joint}{n}") not in names)


def rename(effect: Effect, address: Address, name: str) -> Effect:
    """Renames the part at `address`, and everything that refers to it."""
    old = get(effect, address).name
    changes: dict[Address, object] = {(*address, "name"): name}
    match address:
        case ("inputs", _, "options", _):
            choice = get(effect, address[:2])
            uses = [("value",)] * (choice.value == old) + [
                ("keys", n, 1) for n, key in enumerate(choice.keys) if key[1] == old
            ]
            changes |= {(*address[:2], *use): name for use in uses}
            for place, node in walk(effect):
                if isinstance(node, Signal | Color) and node.table_input == choice.name:
                    changes[*place, "table"] = {
                        name if key == old else key: item for key, item in node.table.items()
                    }
            for place, values in _event_inputs(effect, choice.name):
                changes[place] = values | ({choice.name: name} if values[choice.name] == old else {})
        case (section, _):
            changes |= dict.fromkeys(_uses(effect, address), name)
            for place, values in _event_inputs(effect, old) if section == "inputs" else ():
                changes[place] = {name if key == old else key: item for key, item in values.items()}
    return replace_all(effect, changes)


def remove(effect: Effect, address: Address) -> Effect:
    """Removes an item from a list. An input or a layer that is in use stays, and the error says where."""
    items, index = get(effect, address[:-1]), int(address[-1])
    if len(address) == 2 and (uses := [use for use in _uses(effect, address) if use[:2] != address]):
        raise EffectError(f"{items[index].name!r} is still used by {', '.join(map(spell_path, uses[:3]))}")
    return replace(effect, address[:-1], items[:index] + items[index + 1 :])


def with_muted(effect: Effect, address: Address, muted: bool) -> Effect:
    """Mutes or unmutes the module, or the optional value, at `address`."""
    if isinstance(get(effect, address), Module):
        return replace(effect, (*address, "muted"), muted)
    others = [name for name in muted_fields(get(effect, address[:-1])) if name != address[-1]]
    return replace(effect, (*address[:-1], "muted_fields"), others + [str(address[-1])] * muted)


def _event_inputs(effect: Effect, name: str) -> list[tuple[Address, dict[str, object]]]:
    """The events' tables of values that mention an input."""
    tables = (getattr(event, "inputs", {}) for event in effect.events)
    return [(("events", index, "inputs"), table) for index, table in enumerate(tables) if name in table]


def _uses(effect: Effect, address: Address) -> list[Address]:
    """The fields that name the input or the layer at `address`. Nothing names any other part."""
    if not (is_in_layer(address) or address[0] == "inputs"):
        return []
    role, name = "emitter" if is_in_layer(address) else "input", get(effect, address).name
    return [place for place, used, _ in references(effect, role) if used == name]


def owner(root: Any, address: Address) -> Any:
    """The node that has the field at `address`. A plain number is opened as a Value."""
    return _opened(get(root, address[:-1]))


def _opened(part: Any) -> Any:
    """An address that goes on past a plain number treats it as a Value, so that an edit can drive it."""
    return as_value(part) if isinstance(part, int | float) else part


def _rebuild(part: Any, changes: dict[Address, object], here: Address) -> Any:
    if () in changes:
        return changes[()]
    part = _opened(part)
    items = part.written if isinstance(part, Node) else enumerate(part) if isinstance(part, tuple) else part
    children: dict[Any, Any] = dict(items)
    for key in {address[0] for address in changes}:
        below = {address[1:]: value for address, value in changes.items() if address[0] == key}
        children[key] = _rebuild(children.get(key), below, (*here, key))
    if isinstance(part, Node):
        with explained(spell_path(here), type(part)):
            return part.edited(children)
    return tuple(children.values()) if isinstance(part, tuple) else children
