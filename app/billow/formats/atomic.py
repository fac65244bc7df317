"""Writing a file so that it is, at every instant, either as it was or complete."""

import os
import secrets
import shutil
from pathlib import Path

from billow.model.errors import EffectError


def write_atomically(path: Path, data: bytes) -> None:
    """Raises EffectError, and leaves what was there, if the file cannot be written."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device must not be replaced, and a folder raises the right error.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise EffectError(f"{path}: cannot be written: {error.strerror or error}") from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    draft = target.with_name(f".billow-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
