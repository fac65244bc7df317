"""Matches the inspector's search words against the starts of words in fields' names, help and options."""

import re
from functools import cache
from typing import Any, Literal, get_args, get_origin

from billow.model.annotations import members
from billow.model.effect import Effect
from billow.model.emulation import unused_emulation
from billow.model.labels import field_names, kind_names
from billow.model.node import Node
from billow.model.values.value import Triple, Value

Words = tuple[str, ...]


@cache
def words_in(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", text.lower().replace("colour", "color")))


def not_in(text: str, sought: Words) -> Words:
    """The sought words that no word in `text` starts with."""
    return tuple(
        word for word in sought if not any(each.startswith(_singular(word)) for each in words_in(text))
    )


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 4 else word


def contents(annotation: Any, effect: Effect, fields: bool) -> str:
    """The options and kinds that a field can take in this effect. `fields` adds the names of their fields."""
    found: list[str] = []
    for member in members(annotation):
        if get_origin(member) is Literal:
            found += map(str, get_args(member))
        elif get_origin(member) is tuple:
            found.append(contents(get_args(member)[0], effect, fields))
        elif isinstance(member, type) and issubclass(member, Node) and not issubclass(member, Value | Triple):
            hidden = unused_emulation(effect, member)
            if "kind" not in hidden:
                names = member.model_fields.keys() - hidden - {"muted", "muted_fields"} if fields else ()
                found += [kind_names(member), *(field_names(member, name) for name in names)]
    return " ".join(found)
