"""Lists, adds and removes modules: a layer's optional parts, which are hidden until they are added."""

from dataclasses import replace
from typing import Any, NamedTuple, get_args, get_origin

from billow.editing import edit
from billow.editing.inactive_fields import idle_fields, is_offered
from billow.editing.templates import layer_templates
from billow.model.annotations import bare, members
from billow.model.effect import Effect
from billow.model.labels import kind_label
from billow.model.modules import is_muted
from billow.model.node import Address, Node
from billow.model.particles.sprites import PuffSprite
from billow.ui.panels.inspector.defaults import default_value
from billow.ui.panels.inspector.rows.field_ref import FieldRef

# The sections whose empty fields are modules, each after the effect's list of such layers.
_SECTIONS = {
    *(("emitters", name) for name in ("emission", "launch", "look", "placement", "visibility")),
    ("fluids", "placement"),
    ("volumes", "placement"),
    ("groups", "placement"),
}
_SPRITES = {"ribbon": "band", "mesh": "square"}


class Addition(NamedTuple):
    """A module that can be added."""

    title: str
    help: str
    place: FieldRef
    kind: Any = None
    """The class to add, if the place is a list or takes several kinds."""

    @property
    def address(self) -> Address:
        """Where the module is, once it has been added."""
        place = self.place
        return (*place.address, len(place.value) - 1) if is_list(place) else place.address

    def add(self, merging: bool = False) -> bool:
        """With `merging`, it shares a step of the history with the other edits up to `end_drag`."""
        return (add_item if is_list(self.place) else fill)(self.place, self.kind, merging)


def is_list(place: FieldRef) -> bool:
    return get_origin(annotation := bare(place.annotation)) is tuple and get_args(annotation)[-1] is ...


def is_unused_module(address: Address, value: object) -> bool:
    """Whether this is an empty module inside a section. The parent, picked from a list, is no module."""
    inside = len(address) == 4 and address[::2] in _SECTIONS
    return inside and value in (None, ()) and address[3] not in ("parent", "muted_fields")


def modules_of(section: FieldRef) -> list[Addition]:
    """The modules that can be added to a section of a layer."""
    value = section.value
    if section.address[::2] not in _SECTIONS:
        return _offered(section) if value is None or isinstance(value, tuple) else []
    idle = idle_fields(section.document.effect, value, section.address)
    return [
        module
        for name, held in value
        if is_unused_module((*section.address, name), held) and name not in idle
        for module in _offered(section.field(type(value), name))
    ]


def _offered(place: FieldRef) -> list[Addition]:
    if not is_list(place):
        return [Addition(label_of(place), place.help, place)]
    effect = place.document.effect
    kinds = [node for node in item_types(place) if is_offered(effect, node, place.address)]
    return [Addition(kind_label(node), summary(node), place, node) for node in kinds]


def label_of(place: FieldRef) -> str:
    """A field's label. The reference of a whole section has none, since the heading shows it."""
    return place.label or place.names.partition(",")[0]


def summary(node: type[Node]) -> str:
    return (node.__doc__ or "").splitlines()[0]


def item_types(place: FieldRef) -> list[Any]:
    return members(get_args(bare(place.annotation))[0])


def fill(place: FieldRef, kind: Any = None, merging: bool = False) -> bool:
    """Gives a field a new value, of the class `kind` or else of the first that it can hold."""

    def change(effect: Effect, address: Address) -> Effect:
        old = edit.get(effect, address)
        # Another selected layer that has this already keeps its own.
        if address != place.address and old is not None and kind in (None, type(old)):
            return effect
        value = default_value(replace(place, address=address), kind or place.annotation)
        changes = {address: value, **_companions(effect, address)}
        return edit.replace_all(effect, changes)

    return place.document.apply_to_each(
        f"Add {(kind_label(kind) if kind else label_of(place)).lower()}", place.address, change, merging
    )


def _companions(effect: Effect, address: Address) -> dict[Address, object]:
    """The other changes that adding a path's target, a ribbon or a mesh makes.

    A path stops at its target. A ribbon and a mesh each remove the other, unless it is muted. They also
    replace a puff sprite that the user has not changed, since it suits neither.
    """
    if address[-2:] == ("path", "target"):
        return {(*address[:-1], "end"): "stop"}
    if address[2:-1] != ("look",) or address[-1] not in _SPRITES:
        return {}
    others = ((*address[:-1], form) for form in _SPRITES if form != address[-1])
    changes: dict[Address, object] = {each: None for each in others if not is_muted(edit.get(effect, each))}
    sprite = edit.get(effect, address[:2]).sprite
    untouched = [PuffSprite(), *(edit.get(each.layer, ("sprite",)) for each in layer_templates().values())]
    if isinstance(sprite, PuffSprite) and sprite in untouched:
        changes[*address[:2], "sprite"] = {"kind": _SPRITES[str(address[-1])]}
    return changes


def add_item(place: FieldRef, annotation: Any, merging: bool = False) -> bool:
    def change(effect: Effect, address: Address) -> Effect:
        items = edit.get(effect, address)
        item = default_value(replace(place, address=address), annotation, items)
        return edit.replace(effect, address, (*items, item))

    return place.document.apply_to_each(f"Add to {label_of(place).lower()}", place.address, change, merging)


def remove_item(place: FieldRef, index: int) -> None:
    text = f"Remove from {place.names.partition(',')[0].lower()}"
    place.document.apply_to_each(text, (*place.address, index), edit.remove)
