"""Modules: the parts of a layer that can be added, removed and muted, such as a force or a ribbon.

A muted module stays in the document with its settings. `Effect.plain` leaves it out, so nothing that
simulates, draws or exports needs to know about muting. A module that is a single value, such as a tint, has
no fields of its own, so its section names it in `muted_fields`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar, get_args

from pydantic import ValidationInfo

from billow.model.node import Address, AnyNode, Node, children, field, memoized


class Module(Node):
    muted: bool = field(False, "Turns it off, and keeps its settings.", also="disable, bypass", terse=True)

    @property
    def removed_before(self) -> tuple[str, ...]:
        """The kinds of the modules that came before this one in its list, and were left out of this copy.

        Random numbers and addresses count those too, so that muting one module does not change the others.
        """
        return self.__pydantic_private__.get("removed_before", ()) if self.__pydantic_private__ else ()

    def after_removing(self, kinds: tuple[str, ...]) -> Self:
        if kinds == self.removed_before:
            return self
        copy = self.model_copy()
        copy._set_private("removed_before", kinds)
        return copy


AnyModule = TypeVar("AnyModule", bound=Module)


def is_muted(part: object) -> bool:
    return isinstance(part, Module) and part.muted


def muted_fields_field() -> Any:
    """It comes last in its class, holds a Literal of the names, and is validated by `still_set`."""
    return field((), "The optional values here that are turned off, and keep their settings.", terse=True)


def still_set(names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    """Forgets a muted value that has been removed, so that it is on when it is added again."""
    return tuple(sorted({name for name in names if info.data.get(name) is not None}))


def can_mute_field(owner: object, name: object) -> bool:
    info = type(owner).model_fields.get("muted_fields") if isinstance(owner, Node) else None
    return info is not None and name in get_args(get_args(info.annotation)[0])


def muted_fields(node: Node) -> tuple[str, ...]:
    names: tuple[str, ...] = vars(node).get("muted_fields", ())
    return names


def with_field_set(node: AnyNode, name: str, value: object) -> AnyNode:
    """A copy in which an optional field has this value, and is not muted. It is not validated."""
    changes = {name: value}
    if name in muted_fields(node):
        changes["muted_fields"] = tuple(each for each in muted_fields(node) if each != name)
    return node.model_copy(update=changes)


def numbered(items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """Like `enumerate`, but a module of a plain layer gets the index that it has in the document."""
    for index, item in enumerate(items):
        yield index + (len(item.removed_before) if isinstance(item, Module) else 0), item


def document_address(part: Any, address: Address) -> Address:
    """The address in the document of what is at `address` in `part`, which has no muted modules."""
    steps: list[str | int] = []
    for step in address:
        if isinstance(part, tuple) and isinstance(step, int) and step < len(part):
            step, part = list(numbered(part))[step]
        else:
            part = getattr(part, str(step), None)
        steps.append(step)
    return tuple(steps)


def without(modules: Iterable[AnyModule], unwanted: type[Module]) -> tuple[AnyModule, ...]:
    """A list without the modules of one class. The others keep their indices and random numbers."""
    return _remaining(modules, lambda each: isinstance(each, unwanted))


def without_muted(node: AnyNode) -> AnyNode:
    """`node` without the muted modules inside it. The result is not validated, and is not for saving."""
    return _without_muted(node) if _holds_muted(node) else node


@memoized
def _holds_muted(node: Node) -> bool:
    if muted_fields(node):
        return True
    # Values, points and colours are terse, and hold no modules.
    return any(is_muted(child) or (not child.terse and _holds_muted(child)) for _, child in children(node))


@memoized
def _without_muted(node: Node) -> Any:
    changes: dict[str, object] = {}
    for name, value in node:
        if isinstance(value, Node):
            changes[name] = None if is_muted(value) else without_muted(value)
        elif isinstance(value, tuple) and value and isinstance(value[0], Node):
            changes[name] = _remaining([_kept(each) for each in value], is_muted)
    if names := muted_fields(node):
        changes |= {**dict.fromkeys(names), "muted_fields": ()}
    return node.model_copy(update=changes)


def _kept(item: Node) -> Node:
    return item if is_muted(item) else without_muted(item)


def _remaining(items: Iterable[Any], is_removed: Callable[[Any], bool]) -> tuple[Any, ...]:
    kept, removed = [], tuple[str, ...]()
    for item in items:
        if is_removed(item):
            removed += (getattr(item, "kind", ""),)
        else:
            kept.append(item.after_removing(item.removed_before + removed) if removed else item)
    return tuple(kept)
