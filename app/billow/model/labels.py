"""What the editor calls fields and kinds of part, and the other names that its search finds them by."""

import re
from typing import Any, get_args, get_origin

from billow.model.annotations import kind_of, members
from billow.model.node import Address, Node, spec_of

_ADDRESS = r"[a-z_]+(?:\.[a-z_]+|\[\d+\])*"
_LEADING_ADDRESSES = re.compile(rf"(?:{_ADDRESS}: )+")
# Text in quotes is the user's own, and is matched only so that it is passed over.
_QUOTE_OR_ADDRESS = re.compile(r"(?<!\w)'[^']*'|(?<![\w./\\-])([a-z_]+(?:\.[a-z_]+|\[\d+\])+)")


def title(name: str) -> str:
    """Turns a name into a label: `rise_height` becomes "Rise height"."""
    return name[:1].upper() + name[1:].replace("_", " ")


def field_label(owner: type[Node], name: str) -> str:
    return spec_of(owner, name).label or title(name)


def kind_label(kind: type[Node]) -> str:
    return vars(kind).get("label") or title(kind_of(kind))


def field_names(owner: type[Node], name: str) -> str:
    """All that a field is called: its label, its name in files and its other names."""
    return f"{field_label(owner, name)}, {name}, {spec_of(owner, name).also}"


def kind_names(kind: type[Node]) -> str:
    return f"{kind_label(kind)}, {kind_of(kind)}, {other_names(kind)}"


def other_names(kind: type[Node]) -> str:
    return str(vars(kind).get("also", ""))


def labels_along(part: Any, address: Address) -> list[str]:
    """The labels on the way to a field, such as "Forces", "Wind" and "Strength".

    A layer or an input is called by its name, and the list that holds it is left out. So are the numbers
    inside a field, such as a value's base. The labels end where the address leaves the document.
    """
    labels: list[str] = []
    for step in address:
        if isinstance(part, Node) and step in type(part).model_fields:
            if not (step in ("base", "value") and (part.terse or hasattr(part, "name"))):
                labels.append(field_label(type(part), str(step)))
            part = part.written[str(step)]
        elif isinstance(part, tuple) and isinstance(step, int) and step < len(part):
            if not isinstance(part := part[step], Node):
                break
            if name := getattr(part, "name", None):
                labels[-1:] = [name]
            else:
                labels.append(kind_label(type(part)))
        else:
            break
    return labels


def with_labels(root: Node, message: str) -> str:
    """An error message in which addresses, such as `emitters[0].launch: life: `, are put in labels.

    One that comes later in the message may start from a part on the way to the leading one, or from a layer.
    """
    found = _LEADING_ADDRESSES.match(message)
    leading = _steps(found[0]) if found else ()
    starts = [*_parts_along(root, leading), *getattr(root, "layers", {}).values()]

    def labelled(match: re.Match[str]) -> str:
        address = _steps(match[1] or "")
        holders = (each for each in starts if len(_parts_along(each, address)) > len(address))
        return " > ".join(labels_along(next(holders, None), address)) or match[0]

    if found and (labels := labels_along(root, leading)):
        return f"{' > '.join(labels)}: {_QUOTE_OR_ADDRESS.sub(labelled, message[found.end() :])}"
    return _QUOTE_OR_ADDRESS.sub(labelled, message)


def _steps(text: str) -> Address:
    return tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+", text))


def _parts_along(part: Any, address: Address) -> list[Any]:
    """`part`, and then what each step leads to, for as long as the address is in the document."""
    parts = [part]
    for step in address:
        if isinstance(part, Node) and step in type(part).model_fields:
            part = part.written[str(step)]
        elif isinstance(part, tuple) and isinstance(step, int) and step < len(part):
            part = part[step]
        else:
            break
        parts.append(part)
    return parts


def node_kinds(annotation: Any) -> list[type[Node]]:
    """The classes of node that a field can hold, by itself or as the items of its list."""
    found: list[type[Node]] = []
    for member in members(annotation):
        if get_origin(member) is tuple:
            found += node_kinds(get_args(member)[0])
        elif get_origin(member) is None and isinstance(member, type) and issubclass(member, Node):
            found.append(member)
    return found
