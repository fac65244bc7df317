"""Reading a whole file that may be of any size, or no file at all."""

from pathlib import Path

from billow.model.errors import EffectError


def read_bytes(path: Path, most: int) -> bytes:
    """Raises EffectError."""
    try:
        if path.exists() and not path.is_file():
            problem = "not a file"
        elif path.stat().st_size > most:
            problem = f"too large; expected at most {most >> 20} MB"
        else:
            return path.read_bytes()
    except (FileNotFoundError, ValueError):
        problem = "no such file"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    raise EffectError(f"{path}: {problem}")
