"""New, open, save and export."""

from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from billow import paths
from billow.formats.effect_json import load, save
from billow.formats.library import presets
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.templates import new_effect
from billow.ui import dialogs
from billow.ui.document import Document

_KINDS = "Billow effects (*.json)"


class Files:
    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document
        self._folder = Path.cwd()

    def new(self) -> None:
        if self.may_close():
            self._document.open(new_effect(), None)

    def choose_and_open(self) -> None:
        if chosen := dialogs.file_to_open(self._window, "Open an effect", str(self._folder), _KINDS):
            self.open(chosen)

    def open(self, source: str) -> None:
        """`source` is a preset's name or a path."""
        try:
            # Read before asking, so a broken file costs nothing; and after, as the answer may save to it.
            load(source)
            if self.may_close():
                self.adopt(load(source), source)
        except EffectError as error:
            dialogs.show_error(self._window, "This file cannot be opened", str(error))

    def adopt(self, effect: Effect, source: str) -> None:
        """Shows an effect that was read from `source`. A preset gets no path, so Save never replaces it."""
        path = None if source in presets() else Path(source).absolute()
        if path and path.resolve().parent == paths.PRESETS:
            path = None
        self._folder = path.parent if path else self._folder
        self._document.open(effect, path)

    def save(self) -> bool:
        return self._save_to(self._document.path or self._choose("Save the effect"))

    def save_as(self) -> bool:
        return self._save_to(self._choose("Save the effect as"))

    def export(self) -> None:
        """Writes a copy, and goes on editing the original."""
        if path := self._choose("Export as JSON"):
            self._write(path)

    def may_close(self) -> bool:
        _finish_typing()
        if not self._document.modified:
            return True
        answer = dialogs.ask_to_save(self._window, self._document.title)
        return answer == "discard" or (answer == "save" and self.save())

    def _choose(self, title: str) -> Path | None:
        name = "".join("-" if letter in '\\/:*?"<>|' else letter for letter in self._document.effect.name)
        start = self._document.path or self._folder / f"{name}.json"
        chosen = dialogs.file_to_write(self._window, title, str(start), _KINDS)
        return Path(chosen) if chosen else None

    def _save_to(self, path: Path | None) -> bool:
        if not path or not self._write(path):
            return False
        self._document.path = path
        self._document.history.setClean()
        self._document.changed.emit()
        if drafts := [f"{name}'s {part} code" for name, part in self._document.unsaved_code]:
            text = f"The effect was saved without {' and '.join(drafts)} as typed. The Code panel says why."
            dialogs.show_error(self._window, "Some code was not saved", text)
        return not drafts

    def _write(self, path: Path) -> bool:
        _finish_typing()
        try:
            save(self._document.effect, path)
        except EffectError as error:
            dialogs.show_error(self._window, "The effect was not saved", str(error))
            return False
        self._folder = path.parent
        return True


def _finish_typing() -> None:
    """A field hands over what was typed in it when it loses the focus."""
    if widget := QApplication.focusWidget():
        widget.clearFocus()
