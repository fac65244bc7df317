"""Reading JSON files."""

import json
from pathlib import Path
from typing import Any

from billow.model import limits
from billow.model.errors import EffectError, shorten


def read_json(path: Path) -> Any:
    """Raises EffectError, with the line where it can."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
        if len(content) > limits.FILE_BYTES:
            raise ValueError(f"too large; expected at most {limits.FILE_BYTES >> 20} MB")
        return json.loads(content, object_pairs_hook=_refuse_repeats)
    except FileNotFoundError:
        problem = "no such file"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = f"line {line}: not readable as text; expected JSON saved as UTF-8"
    except RecursionError:
        problem = "nested too deeply"
    except ValueError as error:
        problem = str(error)
    raise EffectError(f"{path}: {problem}")


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"the field {shorten(name)} is given twice in one object; expected it once")
        fields[name] = value
    return fields
