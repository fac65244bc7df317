"""Edits. Each returns a new, valid document, or raises EffectError."""

from typing import Any, Literal, TypeVar

from billow.model.effect import Effect
from billow.model.errors import explained, spell_path
from billow.model.node import Address, Node, references

AnyNode = TypeVar("AnyNode", bound=Node)


def get(root: Any, address: Address) -> Any:
    for part in address:
        root = getattr(root, str(part)) if isinstance(root, Node) else root[part]
    return root


def replace(root: AnyNode, address: Address, value: object) -> AnyNode:
    """`root` with `value`, a node or its JSON form, at `address`. Untouched parts are shared."""
    return replace_all(root, {address: value})


def replace_all(root: AnyNode, changes: dict[Address, object]) -> AnyNode:
    """Several changes at once, for those that are only valid together."""
    result: AnyNode = _rebuild(root, changes, ())
    return result


def rename(effect: Effect, role: Literal["input", "emitter"], index: int, name: str) -> Effect:
    """Renames an input or an emitter, and everything that refers to it."""
    own: Address = (f"{role}s", index, "name")
    old = get(effect, own)
    uses = [address for address, used, _ in references(effect, role) if used == old]
    return replace_all(effect, dict.fromkeys([own, *uses], name))


def _rebuild(part: Any, changes: dict[Address, object], here: Address) -> Any:
    if () in changes:
        return changes[()]
    items = vars(part) if isinstance(part, Node) else enumerate(part) if isinstance(part, tuple) else part
    children: dict[Any, Any] = dict(items)
    for key in {address[0] for address in changes}:
        below = {address[1:]: value for address, value in changes.items() if address[0] == key}
        children[key] = _rebuild(children.get(key), below, (*here, key))
    if isinstance(part, Node):
        with explained(spell_path(here)):
            return part.model_validate(children)
    return tuple(children.values()) if isinstance(part, tuple) else children
