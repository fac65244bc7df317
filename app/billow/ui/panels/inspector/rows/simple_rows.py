"""Rows for fields that hold no other fields."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit

from billow.editing import edit
from billow.editing.layers import layer_addresses
from billow.files import assets
from billow.files.effects.library import BUILT_IN
from billow.model.annotations import members
from billow.model.errors import EffectError
from billow.model.node import Spec
from billow.ui.file_use import drops, sprite_files
from billow.ui.file_use.volume_files import with_its_sequence
from billow.ui.panels.inspector.defaults import layers_to_name
from billow.ui.panels.inspector.rows.lengths import DocumentField
from billow.ui.panels.inspector.rows.row import FieldRef, Row
from billow.ui.picker import offers
from billow.ui.picker.popup import Offer, picker_button
from billow.ui.widgets import dialogs, swatches, theme, widgets
from billow.ui.widgets.color_picker import pick_color
from billow.ui.widgets.number_field import mark_axes


def append_numbers(
    row: Row, spec: Spec, count: int, edited: Callable[[int, float, bool], None], **options: bool
) -> list[DocumentField]:
    """Adds number fields to a row. `edited` gets a field's index, its number, and whether it is dragged."""
    fields = [DocumentField(row.document, spec, partial(edited, n), **options) for n in range(count)]
    mark_axes(fields)
    # The larger of two numbers per metre is the shorter distance, and that is shown first.
    for field in reversed(fields) if spec.reciprocal else fields:
        row.head.addWidget(field, 1)
    return fields


class NumberRow(Row):
    def __init__(self, ref: FieldRef, whole: bool = False) -> None:
        super().__init__(ref)
        self.field = DocumentField(
            self.document, ref.spec, lambda n, drag: self.set(n, dragging=drag), whole=whole
        )
        self.head.addWidget(self.field, 1)

    def display(self, value: float) -> None:
        self.field.show_number(value, self.ref.is_mixed())


class NumbersRow(Row):
    """A vector, or a pair."""

    def __init__(self, ref: FieldRef, count: int) -> None:
        super().__init__(ref)
        self.fields = append_numbers(self, ref.spec, count, self._edit, narrow=True)

    def _edit(self, index: int, number: float, dragging: bool) -> None:
        self.document.set((*self.ref.address, index), number, dragging=dragging)

    def display(self, value: tuple[float, ...]) -> None:
        for n, field in enumerate(self.fields):
            field.show_number(value[n], self.ref.is_mixed(itemgetter(n)))


class ColorRow(Row):
    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.swatch = swatches.Swatch(lambda: pick_color(self, self.document, self.ref.address))
        self.head.addWidget(self.swatch, 1)

    def display(self, value: tuple[float, ...]) -> None:
        self.swatch.mixed = self.ref.is_mixed()
        self.swatch.show_fill(widgets.qcolor(value))


class SwitchRow(Row):
    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.box = widgets.configured(QCheckBox(), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda on: self.set(on))
        self.head.addWidget(self.box, 1)

    def display(self, value: bool) -> None:
        self.box.setTristate(mixed := self.ref.is_mixed())
        state = Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
        self.box.setCheckState(Qt.CheckState.PartiallyChecked if mixed else state)


class ChoiceRow(Row):
    """One of a Literal's words, a choice's options, or the names of the effect's inputs or layers."""

    def __init__(self, ref: FieldRef, optional: bool = False) -> None:
        super().__init__(ref)
        self._optional = optional
        self.choice = widgets.Choice(self.set)
        self.head.addWidget(self.choice, 1)

    def set(self, value: object, *, dragging: bool = False) -> None:
        """A layer cannot name itself, so one that is picked for several keeps what it has."""
        document = self.document
        named = layer_addresses(document.effect).get(str(value)) if self.ref.spec.role == "emitter" else None
        if not document.set_each(self.ref.address, lambda at: document.get(at) if at[:2] == named else value):
            self.refresh()

    def display(self, value: str | None) -> None:
        words = dict(self.ref.spec.option_labels)
        self.choice.offer(
            ({None: "all" if self.ref.address[0] == "events" else "none"} if self._optional else {})
            | {name: words.get(name, name or "all") for name in self._names()},
            value,
            self.ref.is_mixed(),
        )

    def _names(self) -> list[str]:
        effect, ref = self.document.effect, self.ref
        match ref.spec.role:
            case "input":
                return [input_.name for input_ in effect.inputs if input_.kind in ref.spec.kinds]
            case "emitter":
                return layers_to_name(ref.document.effect, ref.address)
            case "option" if ref.address[0] == "events":
                return list(getattr(effect.inputs_by_name[str(ref.address[-1])], "names", ()))
            case "option":
                return list(self.document.get(ref.address[:2]).names)
            case "animation":
                with suppress(EffectError):
                    return ["", *assets.animation_names(self.document.get(ref.address[:-1]).atlas)]
                return [""]
        return list(get_args(members(ref.annotation)[0]))


class TextRow(Row):
    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.line = widgets.configured(QLineEdit(), focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.line.editingFinished.connect(self._finish)
        self.line.returnPressed.connect(self.line.clearFocus)
        self.head.addWidget(self.line, 1)
        if ref.spec.role == "file":
            self.append_button("folder-open-outline", "Choose a file", self._browse)
            if ref.spec.kinds in (("picture",), ("mesh",)):
                self.picker = picker_button("view-grid-outline", "Pick from thumbnails", self._offer)
                self.head.addWidget(self.picker)

    def display(self, value: str) -> None:
        mixed = self.ref.is_mixed()
        self.line.setPlaceholderText(theme.MIXED * mixed)
        value = "" if mixed else value
        if value != self.line.text() and not self.line.isModified():
            self.line.setText(value)
            self.line.setCursorPosition(len(value) if self.ref.spec.role == "file" else 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.line.setText(self.value)
            self.line.clearFocus()
        else:
            super().keyPressEvent(event)

    def set(self, value: object, *, dragging: bool = False) -> None:
        match self.ref.spec.kinds:
            case ("palette",):
                drops.use_palette(self.document, str(value))
            case ("mesh",):
                drops.use_model(self.document, self.ref.address[:-1], str(value))
            case ("picture",) if self.ref.address[-2] == "sprite":
                sprite_files.use_picture(self.document, self.ref.address[:-1], str(value))
            case _:
                self.document.set(self.ref.address, value, dragging=dragging)
        self.refresh()

    def _finish(self) -> None:
        if not self.line.isModified():
            return
        self.line.setModified(False)
        text, address = self.line.text().strip(), self.ref.address
        if self.ref.spec.role == "file" and text and not text.startswith(BUILT_IN):
            folder = self.document.path.parent if self.document.path else Path.cwd()
            text = str(folder / text)
        if address[-1] != "name":
            self.set(text)
        elif not self.document.apply("Rename", lambda effect: edit.rename(effect, address[:-1], text)):
            self.refresh()

    def _offer(self) -> Offer:
        return offers.files(self.document, self.ref.address, self.ref.spec.kinds[0], self.set, self._browse)

    def _browse(self) -> None:
        if chosen := dialogs.file_to_open(
            self, "Choose a file", self.value, drops.FILTERS[self.ref.spec.kinds[0]]
        ):
            self.set(with_its_sequence(chosen) if self.ref.spec.kinds == ("volume",) else chosen)
            sprite_files.play_numbered(self.document, self.ref.address[:-1])


class CodeRow(Row):
    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.button = widgets.push_button("", lambda: self.document.focus_asked.emit(self.ref.address))
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.head.addWidget(self.button, 1)

    def display(self, value: str) -> None:
        self.button.setText("Edit…" if value else "Write…")


class CurveRow(Row):
    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.swatch = swatches.Swatch(lambda: self.document.focus_asked.emit(self.ref.address))
        self.swatch.setToolTip("Click to edit")
        self.head.addWidget(self.swatch, 1)

    def display(self, value: Any) -> None:
        self.swatch.mixed = self.ref.is_mixed()
        self.swatch.show_curve(value, min(value.keys[0][0], 0), max(value.keys[-1][0], 1))


class GradientRow(CurveRow):
    def display(self, value: Any) -> None:
        self.swatch.mixed = self.ref.is_mixed()
        self.swatch.show_fill(swatches.gradient_brush(self.document, value))
