"""The presets that ship with Billow."""

from pathlib import Path

from billow import paths


def presets() -> list[str]:
    """The names of the presets, in alphabetical order."""
    return sorted(path.stem for path in paths.PRESETS.glob("*.json"))


def preset_path(name: str) -> Path:
    return paths.PRESETS / f"{name}.json"
