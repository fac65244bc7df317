"""Fills in the runtime's files, and quotes text for Godot. Whatever a user's text holds, it stays text."""

import json
import re
from pathlib import Path
from string import Template

_RUNTIME = Path(__file__).parents[1] / "runtime"


def template(file: str, /, **values: object) -> str:
    """A file of the runtime, with a value in place of each `$name`."""
    return Template((_RUNTIME / file).read_text(encoding="utf-8")).substitute(values)


def quoted(text: str) -> str:
    """A string literal for a scene file. Godot garbles escapes beyond ASCII there, so none are used."""
    # Godot's strings hold neither NUL nor half a surrogate pair.
    return json.dumps(re.sub("[\0\ud800-\udfff]", "\ufffd", text), ensure_ascii=False)


def variant(data: object) -> str:
    """Dictionaries, lists, text and numbers for a scene file, where whole numbers stay whole."""
    if isinstance(data, dict):
        return f"{{{','.join(f'{quoted(key)}:{variant(value)}' for key, value in data.items())}}}"
    if isinstance(data, list):
        return f"[{','.join(map(variant, data))}]"
    return quoted(data) if isinstance(data, str) else json.dumps(data)


def script_quoted(text: str) -> str:
    """A string literal for a script. GDScript refuses raw marks of text direction, so it is all ASCII."""
    return re.sub("[^ -~]", lambda found: f"\\U{ord(found[0]):06x}", quoted(text))
