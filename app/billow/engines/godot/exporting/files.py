"""Tracks which files belong to a Godot export, so that exporting again replaces only those."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from billow.engines.compiled.export_files import ExportFiles
from billow.files.json_text import read_json


class SceneFiles(ExportFiles):
    """A scene, its script, and a folder of the scene's name."""

    def leftovers(self, earlier: list[Path]) -> list[Path]:
        return earlier or self._listed_files()

    def _listed_files(self) -> list[Path]:
        """An export from Billow 0.1 has a list in place of a record. Files that were edited are left out."""
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            listing = self.home / "billow_files.json"
            digests = {self.folder / name: each for name, each in read_json(listing)["billow_files"].items()}
            files = [file for file in self.home.iterdir() if file in digests and file.is_file()]
            unchanged = (file for file in files if sha256(file.read_bytes()).hexdigest() == digests[file])
            return [listing, *unchanged]
        return []
