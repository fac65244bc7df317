"""Writes an export among other people's files. A list beside it says which are Billow's to replace."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from billow.formats.atomic import Batch, writing
from billow.formats.ownership import check_inside
from billow.model.errors import EffectError


def write_folder(folder: Path, files: Mapping[str, str], listing: str, source: str) -> list[Path]:
    """Writes all of them or none, and removes those of the last export that are unchanged and not needed.

    Raises EffectError if a file that Billow did not write is in the way, or wrote for another `source`:
    names that are not ASCII can come to the same file name.
    """
    check_inside(folder, [folder / name for name in (*files, listing)])
    with writing(folder):
        earlier = _listed(folder / listing, source)
        for name in files:
            path = folder / name
            if path.is_symlink() or (path.exists() and name not in earlier):
                raise EffectError(
                    f"{path} is not from an earlier export, and would be replaced; move it, or choose "
                    "another folder"
                )
        (folder / listing).parent.mkdir(parents=True, exist_ok=True)
        contents = {name: text.encode() for name, text in files.items()}
        with Batch() as batch:
            for name, data in contents.items():
                batch.write(folder / name, data)
            digests = {name: _digest(data) for name, data in contents.items()}
            record = {"source": source, "billow_files": digests}
            batch.write(folder / listing, json.dumps(record, indent=1).encode())
        # Only what lies beside the list is looked at, whatever the list names.
        for path in (folder / listing).parent.iterdir():
            name = path.relative_to(folder).as_posix()
            if name not in files and path.is_file() and earlier.get(name) == _digest(path.read_bytes()):
                path.unlink()
    return [folder / name for name in files]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _listed(listing: Path, source: str) -> dict[str, str]:
    if not listing.exists():
        return {}
    try:
        record = json.loads(listing.read_bytes())
        files, other = dict(record["billow_files"]), str(record.get("source", source))
    except (ValueError, KeyError, TypeError):
        raise EffectError(
            f"{listing} is not Billow's list of files; move it, or choose another folder"
        ) from None
    if _letters(other) != _letters(source):
        raise EffectError(
            f"{listing.parent} holds the export of {other!r}; rename {source!r}, or choose another folder"
        )
    return files
