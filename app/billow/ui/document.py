"""The open effect, its undo history, and what is selected in it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from billow.model import edit
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.node import Address
from billow.model.templates import new_effect


class _Edit(QUndoCommand):
    def __init__(self, document: "Document", after: Effect, text: str, gesture: int) -> None:
        super().__init__(text)
        self._document, self._before, self._after, self._gesture = document, document.effect, after, gesture

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._document.show(self._after)

    def undo(self) -> None:
        self._document.show(self._before)


class Document(QObject):
    changed = Signal()
    opened = Signal()
    """Another effect took this one's place. `changed` follows."""
    selection_changed = Signal()
    refused = Signal(str)
    focus_asked = Signal(object)
    """The address of a curve or gradient that the user wants to edit."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.effect = new_effect()
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self._selected = 0
        self._gesture = 0

    @property
    def selected(self) -> Address | None:
        """The address of the selected emitter."""
        count = len(self.effect.emitters)
        return ("emitters", min(self._selected, count - 1)) if count else None

    def select(self, index: int) -> None:
        if index >= 0 and index != self._selected:
            self._selected = index
            self.selection_changed.emit()

    def open(self, effect: Effect, path: Path | None) -> None:
        self.effect, self.path, self._selected = effect, path, 0
        self.history.clear()
        self.opened.emit()
        self.changed.emit()

    def show(self, effect: Effect) -> None:
        """For the undo stack."""
        self.effect = effect
        self.changed.emit()

    def get(self, address: Address) -> Any:
        return edit.get(self.effect, address)

    def set(self, address: Address, value: object, *, dragging: bool = False) -> bool:
        name = next(
            part for part in reversed(address) if isinstance(part, str) and part not in ("base", "value")
        )
        if address[0] == "inputs" and address[2:3] == ("value",):
            name = self.get(address[:2]).name
        return self.apply(
            f"Change {name.replace('_', ' ')}", lambda e: edit.replace(e, address, value), dragging
        )

    def apply(self, text: str, change: Callable[[Effect], Effect], dragging: bool = False) -> bool:
        """Makes an undoable edit, or says why not. Edits while `dragging` are one step, up to `end_drag`."""
        try:
            after = change(self.effect)
        except EffectError as error:
            self.refused.emit(str(error))
            return False
        if after != self.effect:
            # The text is shown in a menu, where & marks a shortcut.
            self.history.push(_Edit(self, after, text.replace("&", "&&"), self._gesture if dragging else -1))
        return True

    def end_drag(self) -> None:
        self._gesture += 1
