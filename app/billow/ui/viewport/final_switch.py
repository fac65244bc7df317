"""The Live/Final switch: whether the viewport shows fluids as they are saved, or as a bake refines them."""

from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal

from billow.editing.final import final
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.labels import with_labels
from billow.ui.document import Document


class FinalSwitch(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.is_on = False
        self._document = document
        # Queued, since an edit clears the status line.
        document.settled.connect(self._follow_document, Qt.ConnectionType.QueuedConnection)
        document.opened.connect(lambda: self.turn(False))

    def turn(self, on: bool) -> None:
        """It stays on Live, and says why, if a grid would be too large at final quality."""
        try:
            if on:
                final(self._document.effect)
        except EffectError as error:
            on = False
            reason = with_labels(self._document.effect, str(error))
            self._document.told.emit(f"Showing Live, since {reason}.")
        self.is_on = on
        self.changed.emit()

    def shown(self, effect: Effect) -> Effect:
        """The effect to draw. Each call with the same effect gives the same object."""
        with suppress(EffectError):
            return final(effect) if self.is_on else effect
        return effect

    def _follow_document(self) -> None:
        if self.is_on:
            self.turn(bool(self._document.effect.fluids))
