"""Finds and reads the files of a Godot project. Nothing outside the project's folder is read."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from billow.engines.godot.importing.scene_file import binary, models
from billow.engines.godot.importing.scene_file.settings import Settings
from billow.engines.godot.importing.scene_file.text import Call, Parser, Section, TextError, TooLargeError
from billow.engines.godot.importing.scene_file.values import Link, Resource, UnusableError
from billow.model import limits

__all__ = ["Contents", "Link", "Project", "Resource", "UnusableError"]

_UID = re.compile(rb'\buid="(uid://\w+)"')
_CACHED = re.compile(r"/([^/]+)-[0-9a-f]{32}\.")
_HEAD_BYTES = 2**16
# The rendering settings come last, after an input map that can be long.
_SETTINGS_BYTES = 2**22


@dataclass
class Contents:
    """A file's nodes or resource, with references replaced by a `Resource` or a `Link`."""

    nodes: list[Section] = field(default_factory=list)
    resource: Resource | None = None


class Project:
    def __init__(self, scene: Path) -> None:
        folders = Path(os.path.realpath(scene)).parents
        marked = next((folder for folder in folders if (folder / "project.godot").is_file()), None)
        self.root, self._is_marked = marked or folders[0], marked is not None
        self._read: dict[Path, Contents | str] = {}
        self._bytes = self._values = 0

    @cached_property
    def settings(self) -> Settings:
        return Settings(self._head(self.root / "project.godot", _SETTINGS_BYTES))

    def find(self, link: Link) -> Path:
        """The file that a link points to, by its path or else its uid. Raises UnusableError."""
        name = link.path.replace("\\", "/")
        if name.startswith("res://"):
            parts = name.removeprefix("res://").split("/")[-limits.SCENE_NESTING :]
            # A scene that was taken out of its project may have its files beside it.
            places = [self.root.joinpath(*parts[cut:]) for cut in range(1 if self._is_marked else len(parts))]
        else:
            places = [link.source.parent / name]
        if found := next(filter(None, map(self._inside, places)), None):
            return found
        uid = name if name.startswith("uid://") else link.uid
        if uid and uid in self._by_uid and (found := self._inside(self._by_uid[uid])):
            return found
        raise UnusableError(f"{link.path} is missing from the project")

    def source_of_cached(self, cached: str) -> Path:
        """The picture that Godot made a file in its cache from, such as `.godot/imported/a.png-HASH.ctex`."""
        if (name := _CACHED.search(cached)) and (
            found := self._inside(self._by_name.get(name[1], self.root))
        ):
            return found
        raise UnusableError(f"the source of {cached} is missing from the project")

    def contents(self, path: Path) -> Contents:
        """Parses a scene or resource file, once. Raises UnusableError or TooLargeError."""
        if path not in self._read:
            try:
                self._read[path] = self._parse(path)
            except (UnusableError, TextError) as error:
                self._read[path] = str(error)
            except UnicodeDecodeError:
                self._read[path] = "not readable as text; expected a Godot 4 scene saved as UTF-8"
        if isinstance(found := self._read[path], str):
            raise UnusableError(found)
        return found

    def linked(self, link: Link) -> Contents:
        path = self.find(link)
        try:
            return self.contents(path)
        except UnusableError as error:
            raise UnusableError(f"{link.path}: {error}") from None

    def spend(self, size: int) -> None:
        """Counts bytes read or made against the import's limit. A long list counts at each use."""
        self._bytes += size
        if self._bytes > limits.SCENE_BYTES:
            raise TooLargeError(
                f"too large; expected at most {limits.SCENE_BYTES >> 20} MB, with what it uses"
            )

    def data(self, path: Path) -> bytes:
        try:
            if not path.is_file():
                raise UnusableError("not a file" if path.exists() else "no such file")
            self.spend(path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise UnusableError(f"cannot be read: {error.strerror}") from None

    def _parse(self, path: Path) -> Contents:
        is_model = path.suffix.lower() in models.SUFFIXES
        # A level's models must not use up what its particles need.
        if is_model and self._bytes + path.stat().st_size > limits.SCENE_BYTES // 2:
            raise UnusableError(f"too large; expected at most {limits.SCENE_BYTES >> 21} MB of models")
        data = self.data(path)
        if data.startswith(binary.MAGIC):
            return Contents(resource=binary.read_binary(data, path, self.spend))
        if is_model:
            return Contents(models.model_nodes(data, path, self._import_options(path)))
        parser = Parser(data.decode("utf-8-sig"), self._values)
        try:
            sections = parser.sections()
            kind = _kind_in_header(next(sections, None))
            return _linked_up(list(sections), path, kind)
        finally:
            self._values = parser.values

    def _import_options(self, model: Path) -> dict[str, Any]:
        """What Godot's Import dock has saved for a model, if it can be read."""
        text = self._head(model.with_name(model.name + ".import"), _SETTINGS_BYTES).decode(
            "utf-8-sig", "replace"
        )
        self.spend(len(text))
        with suppress(TextError):
            return {
                name: value
                for each in list(Parser(text).sections())
                for name, value in each.properties.items()
            }
        return {}

    def _inside(self, path: Path) -> Path | None:
        with suppress(OSError, ValueError):
            real = Path(os.path.realpath(path))
            if real.is_relative_to(self.root) and real.is_file():
                return real
        return None

    def _head(self, path: Path, size: int = _HEAD_BYTES) -> bytes:
        with suppress(OSError):
            if real := self._inside(path):
                with real.open("rb") as file:
                    return file.read(size)
        return b""

    @cached_property
    def _files(self) -> list[tuple[str, str]]:
        files = ((folder, name) for folder, _, names in os.walk(self.root) for name in names or [""])
        return list(islice(files, limits.PROJECT_FILES)) if self._is_marked else []

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {name: Path(folder, name) for folder, name in self._files}

    @cached_property
    def _by_uid(self) -> dict[str, Path]:
        """Files by their uid, which is in an .import or .uid file, or a text resource's first line."""
        found = {}
        for folder, name in self._files:
            if name.endswith(".uid"):
                found[self._head(Path(folder, name)).strip().decode("ascii", "replace")] = Path(
                    folder, name[:-4]
                )
            elif name.endswith((".import", ".tres", ".tscn")):
                head = self._head(Path(folder, name))
                if uid := _UID.search(head if name.endswith(".import") else head.partition(b"\n")[0]):
                    found[uid[1].decode()] = Path(folder, name.removesuffix(".import"))
        return found


def _kind_in_header(header: Section | None) -> str:
    if not header or header.tag not in ("gd_scene", "gd_resource"):
        raise UnusableError("not a Godot scene; expected it to start with [gd_scene")
    version = header.attributes.get("format", 3)
    if version in (1, 2):
        raise UnusableError(
            "this is from Godot 3 or older; open it in Godot 4, which converts it, and save it"
        )
    if version not in (3, 4):
        raise UnusableError("this is from an unknown version of Godot; expected format=3 or 4, from Godot 4")
    return str(header.attributes.get("type"))


def _linked_up(sections: list[Section], path: Path, kind: str) -> Contents:
    """Resolves a file's references. A resource can name only those above it, so there are no cycles."""
    known: dict[tuple[str, str], Resource | Link] = {}
    contents = Contents()

    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolved(item) for item in value]
        if not isinstance(value, Call) or not value.arguments:
            return value
        first = value.arguments[0]
        return first if value.name == "NodePath" else known.get((value.name, str(first)), value)

    for section in sections:
        about = section.attributes
        values = {name: resolved(value) for name, value in section.properties.items()}
        match section.tag:
            case "ext_resource":
                uid = str(about.get("uid", ""))
                known["ExtResource", str(about.get("id"))] = Link(str(about.get("path", uid)), uid, path)
            case "sub_resource":
                known["SubResource", str(about.get("id"))] = Resource(str(about.get("type")), values)
            case "resource":
                contents.resource = Resource(kind, values)
            case "node":
                contents.nodes.append(
                    Section("node", about | {"instance": resolved(about.get("instance"))}, values)
                )
    return contents
