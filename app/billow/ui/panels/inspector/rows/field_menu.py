"""The context menu of a field or a section: Copy, Paste, Reset and Expose as input."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from billow.editing.expose import exposed
from billow.model.values.value import Triple, Value
from billow.ui import clipboard
from billow.ui.panels.inspector.rows.field_ref import FieldRef


def pop_up(parent: QWidget, ref: FieldRef, what: str, at: QPoint) -> None:
    document, value = ref.document, ref.value
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    copy = menu.addAction("Copy", partial(clipboard.copy, document, value, ref.annotation))
    copy.setEnabled(value is not None)
    paste = menu.addAction("Paste", partial(clipboard.paste, document, ref.address, ref.annotation, what))
    paste.setEnabled(clipboard.held().suits(ref.annotation))
    menu.addAction("Reset", partial(reset, ref)).setEnabled(is_changed(ref, value))
    if isinstance(value, Value) or (isinstance(value, Triple) and not getattr(value, "input", None)):
        menu.addSeparator()
        menu.addAction("Expose as input", partial(expose, ref))
    menu.popup(at)


def is_changed(ref: FieldRef, value: object) -> bool:
    """Whether a reset would change the field in any of the selected layers."""
    return ref.default is not ... and (value != ref.default or (ref.document.has_several and ref.is_mixed()))


def reset(ref: FieldRef) -> None:
    ref.document.set(ref.address, ref.default)


def expose(ref: FieldRef) -> None:
    """Makes a new input that drives the field, and puts the cursor in the input's name."""
    document = ref.document
    if document.apply("Expose as input", lambda effect: exposed(effect, ref.address)):
        document.focus_asked.emit(("inputs", len(document.effect.inputs) - 1, "name"))
