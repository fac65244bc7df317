"""Rows that hold other rows, and the choice of a row for a field's type."""

import math
from collections.abc import Callable, Collection
from functools import partial, reduce
from operator import or_
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLabel

from billow.editing.final import final
from billow.editing.layers import is_in_layer
from billow.model.annotations import bare, kind_of, members
from billow.model.errors import EffectError
from billow.model.labels import kind_label, node_kinds
from billow.model.modules import Module, can_mute_field
from billow.model.node import Node, Spec
from billow.model.particles.meshes import FileMesh
from billow.model.values.curve import Curve
from billow.model.values.inputs import Input
from billow.model.values.value import Gradient, Triple, Value
from billow.model.volume.fluid import Fluid, Grid
from billow.ui.panels.inspector.defaults import default_value, overridden
from billow.ui.panels.inspector.modules import add_item, fill, item_types, label_of, remove_item, summary
from billow.ui.panels.inspector.rows import simple_rows as simple
from billow.ui.panels.inspector.rows.row import FieldRef, Row, RowFactory
from billow.ui.panels.inspector.rows.value_rows import TripleRow, ValueRow
from billow.ui.picker import offers
from billow.ui.picker.popup import picker_button
from billow.ui.widgets import widgets

_HIDDEN = ("kind", "format_version", "muted", "muted_fields")


def row_for(ref: FieldRef) -> Row:
    types = members(ref.annotation)
    first, optional = types[0], NoneType in types
    is_name = first is str and ref.spec.role in ("input", "emitter", "option", "animation")
    if is_name or get_origin(first) is Literal:
        return simple.ChoiceRow(ref, optional)
    if optional:
        return OptionalRow(ref)
    if get_origin(first) is tuple:
        parts = [bare(part) for part in get_args(first)]
        if parts[-1] is ...:
            return ListRow(ref)
        if set(parts) != {float}:
            return KeyRow(ref)
        return simple.ColorRow(ref) if ref.spec.role == "color" else simple.NumbersRow(ref, len(parts))
    if get_origin(first) is dict:
        return InputValuesRow(ref) if ref.spec.role == "inputs" else TableRow(ref)
    if ref.spec.role == "code":
        return simple.CodeRow(ref)
    if first in (int, float):
        return simple.NumberRow(ref, whole=first is int)
    if issubclass(first, Triple | Value):
        return (ValueRow if first is Value else TripleRow)(ref, field_rows)
    plain = {
        bool: simple.SwitchRow,
        str: simple.TextRow,
        Curve: simple.CurveRow,
        Gradient: simple.GradientRow,
        Grid: GridRow,
    }
    row: Row = plain.get(first, NodeRow)(ref)
    return row


def field_rows(ref: FieldRef, node: Node, omit: Collection[str] = ()) -> list[Row]:
    """A row for each field of the node at `ref`."""
    return [row_for(field) for field in _fields(ref, node, omit)]


def _fields(ref: FieldRef, node: Node, omit: Collection[str] = ()) -> list[FieldRef]:
    return [ref.field(type(node), name) for name in type(node).model_fields if name not in (*_HIDDEN, *omit)]


def _removable_row(ref: FieldRef) -> Row:
    """The row of an optional part or of a list's item. A module's has a Mute button."""
    row = row_for(ref)
    is_module = any(issubclass(kind, Module) for kind in node_kinds(ref.annotation))
    if is_module or can_mute_field(ref.document.get(ref.address[:-1]), ref.address[-1]):
        row.append_mute_button()
    return row


class NodeRow(Row):
    """A node's fields. Where the field allows several kinds, a list chooses among them."""

    is_field = False

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self._kinds = {kind_of(node): node for node in members(ref.annotation)}
        self.kind = widgets.Choice(self._change_kind) if len(self._kinds) > 1 else None
        if self.kind:
            self.label.show_text(ref.label or "Kind")
            self.head.addWidget(self.kind, 1)
            if FileMesh in self._kinds.values():
                self.picker = picker_button(
                    "view-grid-outline",
                    "Pick from thumbnails",
                    lambda: offers.meshes(self.document, self.ref.address, self),
                )
                self.head.addWidget(self.picker)
        elif ref.label:
            self.label.setObjectName("group")
            self.head.addStretch()
        else:
            self.label.hide()

    def structure(self, value: Node) -> object:
        return type(value)

    def pooled_rows(self, ref: FieldRef, value: Node) -> list[tuple[FieldRef, RowFactory]]:
        return [(field, row_for) for field in _fields(ref.deeper(), value)]

    def display(self, value: Node) -> None:
        if self.kind:
            self.kind.offer(
                {kind: kind_label(node).lower() for kind, node in self._kinds.items()},
                kind_of(type(value)),
                self.ref.is_mixed(type),
            )

    def _change_kind(self, kind: str) -> None:
        node = self._kinds[kind]
        if not self.ref.set_each(lambda old: old if type(old) is node else default_value(self.ref, node)):
            self.refresh()


class GridRow(NodeRow):
    """A fluid's grid, under a note of its cells and its memory, live and at final quality."""

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.note = widgets.plain_label(faint=True, wordWrap=True)
        self.body.addWidget(self.note)

    def display(self, value: Node) -> None:
        effect, index = self.document.effect, int(self.ref.address[1])
        fluid = effect.fluids[index]
        lines = ["Flow: {} × {} × {} cells".format(*fluid.grid.cells), f"Smoke: {_size_of(fluid)}"]
        try:
            if (finer := final(effect).fluids[index]) is not fluid:
                lines.append(f"Final: {_size_of(finer)}")
        except EffectError:
            lines.append("Final: too large. Lower Bake > Detail.")
        self.note.setText("\n".join(lines))


def _size_of(fluid: Fluid) -> str:
    return "{} × {} × {} cells, ".format(*fluid.grid.smoke_cells) + f"{math.ceil(fluid.memory / 1e6):,} MB"


class OptionalRow(Row):
    """An optional field: a tick box while it is empty, and otherwise its own row with a Remove button."""

    is_field = False

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.box = widgets.configured(QCheckBox(), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(self._fill)
        self.head.addWidget(self.box, 1)
        self.label.show_text(ref.label or "Use")

    def structure(self, value: object) -> object:
        return value is None

    def build(self, value: object) -> list[Row]:
        self.label.setVisible(value is None)
        self.box.setVisible(value is None)
        if value is None:
            # Beside a field that is automatic while empty, such as "Fog", a bare box would seem to mean off.
            self.box.setText("" if overridden(self.ref) is None else "Set by hand")
        return super().build(value)

    def pooled_rows(self, ref: FieldRef, value: object) -> list[tuple[FieldRef, RowFactory]]:
        if value is None:
            return []
        types = [member for member in members(ref.annotation) if member is not NoneType]
        label = label_of(ref) if isinstance(value, Module) else ref.label or "In use"
        filled = ref.but(annotation=reduce(or_, types), label=label, default=...)
        return [(filled, self._filled)]

    def _filled(self, ref: FieldRef) -> Row:
        row = _removable_row(ref)
        row.append_remove_button(lambda: self.set(None))
        return row

    def display(self, value: object) -> None:
        self.box.setChecked(False)

    def _fill(self) -> None:
        self.box.setChecked(False)
        fill(self.ref)


class ListRow(Row):
    is_field = False

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self._item = get_args(bare(ref.annotation))[0]
        self._empty: QLabel | None = None
        if ref.label or not is_in_layer(ref.address):
            self.label.show_text(ref.label or "Add")
            self.head.addStretch()
            self.head.addWidget(add_item_button(lambda: self.ref))
        else:
            # The Add button is in the section's heading.
            self.label.hide()
            self._empty = widgets.plain_label("None yet. Click + to add one.", faint=True)
            self.head.addWidget(self._empty)

    def display(self, value: tuple[Any, ...]) -> None:
        if self._empty:
            self._empty.setHidden(bool(value))

    def structure(self, value: tuple[Any, ...]) -> object:
        return [type(item) if isinstance(item, Node) else None for item in value]

    def pooled_rows(self, ref: FieldRef, value: tuple[Any, ...]) -> list[tuple[FieldRef, RowFactory]]:
        return [(self._item_ref(ref, n, item), self._item_row) for n, item in enumerate(value)]

    def _item_ref(self, whole: FieldRef, index: int, item: object) -> FieldRef:
        ref, node = whole.deeper().but(address=(*whole.address, index)), type(item)
        if issubclass(node, Node):
            # The timeline, the handles and advice call a fluid's sources by their numbers.
            name = kind_label(node)
            name = f"Source {index + 1}: {name.lower()}" if whole.address[-1] == "sources" else name
            name = str(index + 1) if whole.address == ("bake", "layers") else name
            return ref.but(annotation=node, label=name, names="", help=summary(node))
        return ref.but(annotation=self._item, label=str(index + 1))

    def _item_row(self, ref: FieldRef) -> Row:
        row = _removable_row(ref)
        row.append_remove_button(lambda: remove_item(self.ref, int(row.ref.address[-1])))
        return row


def add_item_button(ref: Callable[[], FieldRef]) -> Any:
    """A button that adds to the list at `ref`. It has a menu if the list can hold several kinds."""

    def add(annotation: Any) -> None:
        add_item(ref(), annotation)

    types = item_types(ref())
    if len(types) == 1:
        return widgets.tool_button("plus", "Add", partial(add, types[0]))
    items = [(kind_label(node), partial(add, node)) for node in types]
    return widgets.menu_button("plus", "Add", lambda: items)


def _input_value(ref: FieldRef, input_: Input) -> FieldRef:
    """Makes `ref` present its value as `input_` presents its own: with the same type, unit and slider."""
    own = ref.field(type(input_), "value").but(address=ref.address)
    return own.but(spec=Spec(input_.unit, input_.slider)) if input_.kind == "number" else own


class KeyRow(Row):
    """An input's key: a time, and a value of the input's kind."""

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.head.addStretch()

    def build(self, value: object) -> list[Row]:
        ref, input_ = self.ref.deeper(), self.document.get(self.ref.address[:2])
        time = ref.but(
            address=(*ref.address, 0), annotation=float, label="Time", spec=Spec(unit="s", soft=(0, 10))
        )
        return [row_for(time), row_for(_input_value(ref.but(address=(*ref.address, 1)), input_))]


class TableRow(Row):
    """A table that gives a value to some of a choice input's options."""

    is_field = False

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.head.addStretch()
        self.head.addWidget(widgets.menu_button("plus", "Add", self._missing))

    def structure(self, value: dict[str, Any]) -> object:
        return list(value)

    def build(self, value: dict[str, Any]) -> list[Row]:
        rows = []
        for option in value:
            ref = self.ref.deeper().but(address=(*self.ref.address, option), label=option)
            row = row_for(self._entry(ref, option))
            row.append_remove_button(partial(self._remove, option))
            rows.append(row)
        return rows

    def is_relevant(self) -> bool:
        return bool(self._options())

    def _entry(self, ref: FieldRef, name: str) -> FieldRef:
        return ref.but(annotation=get_args(self.ref.annotation)[1])

    def _options(self) -> list[Any]:
        owner = self.document.get(self.ref.address[:-1])
        input_ = self.document.effect.inputs_by_name.get(owner.table_input)
        return list(getattr(input_, "options", ()))

    def _missing(self) -> widgets.MenuItems:
        table, is_color = self.value, self.ref.spec.role == "color"
        return [
            (option.name, partial(self._add, option.name, (0.5,) * 3 if is_color else option.value))
            for option in self._options()
            if option.name not in table
        ]

    def _add(self, option: str, item: object) -> None:
        self.ref.set_each(lambda table: {**table, option: table.get(option, item)})

    def _remove(self, option: str) -> None:
        self.ref.set_each(lambda table: {name: item for name, item in table.items() if name != option})


class InputValuesRow(TableRow):
    """An event's values for some inputs."""

    def _entry(self, ref: FieldRef, name: str) -> FieldRef:
        return _input_value(ref, self.document.effect.inputs_by_name[name]).but(label=name)

    def _options(self) -> list[Any]:
        return list(self.document.effect.inputs)
