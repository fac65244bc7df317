"""The base of the inspector's rows: a label, an editor beside it, and more rows below."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QToolButton, QWidget

from billow.editing import edit
from billow.editing.inactive_fields import idle_fields
from billow.editing.layers import is_in_layer
from billow.engines.gaps import Gap, within
from billow.model.labels import kind_names, labels_along
from billow.model.modules import Module, is_muted, muted_fields
from billow.model.node import Address, Node
from billow.ui.panels.inspector import search
from billow.ui.panels.inspector.modules import is_unused_module
from billow.ui.panels.inspector.rows import field_menu
from billow.ui.panels.inspector.rows.field_ref import FieldRef
from billow.ui.panels.inspector.rows.label import FieldLabel
from billow.ui.widgets import theme, widgets

__all__ = ["FieldRef", "GroupRow", "Row", "RowFactory", "show_row"]
_IN_POOL = ("spare",)
_BUTTONS_WIDTH = 50


class Row(QWidget):
    """A row can be rebound to another layer's field, so callbacks must read `self.ref` when they run."""

    is_field: ClassVar[bool] = True
    """Whether the row edits one value, rather than grouping other rows."""

    def __init__(self, ref: FieldRef) -> None:
        super().__init__()
        self.ref, self.document = ref, ref.document
        self.rows: list[Row] = []
        self.search_words: search.Words | None = None
        """During a search, the words that the rows above this one have not matched."""
        self.shows_rare = True
        self.gaps: Sequence[Gap] = ()
        """What the target engine changes in this field and those inside it."""
        self.is_in_muted = self.is_compact = False
        self.is_named = False
        """Whether the search names this field or one inside it, rather than only matching their help."""
        self.mute: QToolButton | None = None
        self.notes: dict[str, QLabel] = {}
        """The lines of text under the row, by their style. Each is made when it is first needed."""
        self._was_changed = False
        self.is_shown, self.is_inactive = True, False
        self._structure: object = self
        self._shown: object = self
        self._pool: list[Row] = []
        self._is_pooled = False
        self.label = FieldLabel(ref.depth)
        self.label.reset_asked.connect(self._reset)
        self.label.show_text(ref.label)
        self.head = widgets.beside(self.label)
        self.body = widgets.stack(self, self.head)
        self.head.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setAccessibleName(ref.label)
        if ref.label:
            self.setToolTip(widgets.tooltip(f"{ref.label}: {ref.help}" if ref.help else ref.label))

    @property
    def value(self) -> Any:
        return self.ref.value

    def append_button(self, icon: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
        self.head.addWidget(button := widgets.tool_button(icon, tip, clicked))
        return button

    def append_remove_button(self, remove: Callable[[], object]) -> None:
        self.append_button("close", "Remove", remove)

    def append_mute_button(self) -> None:
        self.mute = self.append_button("eye-outline", "Mute", self._switch_mute)

    def make_compact(self, label_width: int) -> None:
        """Makes the row fit beside others, with a narrow label and no notes."""
        self.is_compact = True
        self.label.setFixedWidth(label_width)

    def show_note(self, style: Literal["driver", "warning"], text: str) -> None:
        """Shows a line under the row, or hides it if `text` is empty."""
        if style not in self.notes and text and not self.is_compact:
            note = self.notes[style] = widgets.plain_label(objectName=style, wordWrap=True)
            note.setIndent(self.label.indent() + 8)
            if style == "driver":
                # It ends under the field, and a long one runs on under the label and then wraps.
                widgets.configured(note, alignment=Qt.AlignmentFlag.AlignRight, indent=_BUTTONS_WIDTH)
                note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.body.insertWidget(1, note)
        if style in self.notes and self.notes[style].text() != text:
            widgets.configured(self.notes[style], text=text, visible=bool(text))

    def set(self, value: object, *, dragging: bool = False) -> None:
        if not self.document.set(self.ref.address, value, dragging=dragging):
            self.refresh()

    def refresh(self) -> None:
        """Shows the document's value. The nested rows are rebuilt only when `structure` changes."""
        value = self.value
        if self.document.is_mid_drag and value == self._shown:
            return
        self._shown = value
        if (structure := self.structure(value)) != self._structure:
            self._structure = structure
            for row in self.rows:
                self._release(row)
            self.rows = self.build(value)
            for row in self.rows:
                self.body.addWidget(row)
        self.display(value)
        changed = field_menu.is_changed(self.ref, value)
        self.label.show_mark(self.is_field and changed)
        # A rare field that is edited back to its default must not vanish from under the pointer.
        self._was_changed = changed or (self._was_changed and self.document.history.count() > 0)
        found, below = self._search(value)
        inactive = idle_fields(self.document.effect, value, self.ref.address) if self.rows else ()
        muted = self.is_in_muted or self._is_muted(value)
        for row in self.rows:
            row.search_words, row.is_inactive = below, row.ref.address[-1] in inactive
            row.shows_rare, row.is_in_muted = self.shows_rare, muted
            row.gaps = self.gaps and within(self.gaps, row.ref.address)
            row.refresh()
            self.is_named |= row.is_named and row.is_shown
        self._show_state(value, muted)
        wanted = found or (below is not None and any(row.is_shown for row in self.rows))
        wanted = wanted and self.ref.is_shared
        if (is_shown := wanted and not self.is_inactive and self.is_relevant()) != self.is_shown:
            self.is_shown = is_shown
            self.setVisible(is_shown)

    @property
    def is_rare(self) -> bool:
        """Whether the row is hidden under "More". List items have no default, and follow their list."""
        return self.ref.spec.rare and self.ref.default is not ... and not (self._was_changed or self.gaps)

    def rare_labels(self) -> Iterator[str]:
        """The labels of the nested rows that are hidden under "More"."""
        for row in self.rows:
            if row.is_rare and not row.is_inactive:
                yield row.ref.label
            elif row.is_shown:
                yield from row.rare_labels()

    def rebind(self, address: Address) -> None:
        """Points the row at another field of its kind, which is much quicker than building a new row."""
        for row in self.rows:
            row.rebind(address + row.ref.address[len(self.ref.address) :])
        self.ref, self._was_changed = replace(self.ref, address=address), False

    def put_away(self, layout: QBoxLayout) -> None:
        """Takes the row out of use, until it is rebound and refreshed."""
        self.hide()
        self.is_shown = False
        self.rebind(_IN_POOL)
        layout.removeWidget(self)

    def fill_pool(self, ref: FieldRef) -> bool:
        """Adds to the pool the rows that this row would need at `ref`. Returns whether any were missing."""
        available, lacked = [*self.rows, *self._pool], False
        for below, make in self.pooled_rows(ref, ref.value):
            if row := next((row for row in available if row.ref.is_like(below)), None):
                available.remove(row)
            else:
                row, lacked = make(below), True
                row._is_pooled = True
                row.setParent(self)
                self._release(row)
                row.ensurePolished()
            lacked |= row.fill_pool(below)
        return lacked

    def _from_pool(self, ref: FieldRef, make: "RowFactory") -> "Row":
        if row := next((row for row in self._pool if row.ref.is_like(ref)), None):
            self._pool.remove(row)
            row.rebind(ref.address)
            return row
        row = make(ref)
        row._is_pooled = is_in_layer(ref.address)
        return row

    def _release(self, row: "Row") -> None:
        if not row._is_pooled:
            widgets.discard(row)
            return
        row.put_away(self.body)
        self._pool.append(row)

    def structure(self, value: Any) -> object:
        """A summary of `value` that changes whenever different nested rows are needed."""
        return None

    def pooled_rows(self, ref: FieldRef, value: Any) -> list[tuple[FieldRef, "RowFactory"]]:
        """The nested rows needed at `ref`, and their factories. These rows are pooled and reused."""
        return []

    def build(self, value: Any) -> list["Row"]:
        return [self._from_pool(*each) for each in self.pooled_rows(self.ref, value)]

    def display(self, value: Any) -> None:
        """Updates the editor beside the label."""

    def is_relevant(self) -> bool:
        return True

    def search_text(self, value: Any) -> str:
        """The text that a search matches, besides the label."""
        contents = search.contents(self.ref.annotation, self.document.effect, fields=value is None)
        return f"{self.ref.help} {contents}"

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.ref.label:
            field_menu.pop_up(self, self.ref, self.ref.label.lower(), event.globalPos())
        else:
            event.ignore()

    def _switch_mute(self) -> None:
        muted = not self._is_muted(self.value)
        text = f"{'Mute' if muted else 'Unmute'} {self.ref.label.lower()}"
        self.document.apply_to_each(text, self.ref.address, partial(edit.with_muted, muted=muted))

    def _is_muted(self, value: object) -> bool:
        if self.mute and not isinstance(value, Module):
            return self.ref.address[-1] in muted_fields(self.document.get(self.ref.address[:-1]))
        return is_muted(value)

    def _show_state(self, value: object, muted: bool) -> None:
        """Shows whether it is muted, and the gaps that no row inside it shows."""
        own = bool(self.mute) and self._is_muted(value)
        if self.mute and self.mute.property("muted") != own:
            self.mute.setProperty("muted", own)
            self.mute.setIcon(
                theme.icon(*(("eye-off-outline", theme.ACCENT) if own else ("eye-outline", theme.FAINT)))
            )
            self.mute.setToolTip("Unmute" if own else "Mute: turn it off, and keep its settings")
        lines = []
        for gap in self.gaps:
            if not any(
                gap in row.gaps and (row.is_shown or self.search_words is not None) for row in self.rows
            ):
                inner = labels_along(value, gap.address[len(self.ref.address) :])
                text = ": ".join([*(each for each in inner if each != "Kind"), gap.reason])
                lines.append(f"When exported: {text}.")
        self.show_note("warning", "\n".join(lines))
        self.label.show_state(dimmed=muted, struck=own, warned=bool(lines))

    def _reset(self) -> None:
        field_menu.reset(self.ref)

    def _search(self, value: object) -> tuple[bool, search.Words | None]:
        """Whether the row shows for its own sake, and the search words left for its nested rows."""
        ref, self.is_named = self.ref, False
        if self.search_words is None:
            return not is_unused_module(ref.address, value) and (self.shows_rare or not self.is_rare), None
        names = f"{ref.label} {ref.names}"
        if isinstance(value, Node) and (hasattr(value, "kind") or value.also):
            names += f" {kind_names(type(value))}"
        left = search.not_in(names, self.search_words)
        self.is_named = not left and value not in (None, ()) and ref.address != ()
        found = not search.not_in(self.search_text(value), left)
        return found, () if found and self.is_field else left


class GroupRow(Row):
    """A row that only holds other rows, and has no label of its own."""

    is_field = False

    def __init__(self, ref: FieldRef) -> None:
        super().__init__(ref)
        self.label.hide()


RowFactory = Callable[[FieldRef], Row]


def show_row(
    ref: FieldRef | None,
    row: Row | None,
    make: RowFactory,
    layout: QBoxLayout,
    index: int = -1,
    search_words: search.Words | None = None,
    shows_rare: bool = True,
    gaps: Sequence[Gap] = (),
) -> Row | None:
    """Returns a refreshed row for `ref`: `row` if it can be reused, and otherwise a new one in `layout`."""
    if row and row.ref != ref:
        if ref and is_in_layer(ref.address) and row.ref.in_layer(ref.address[1]) == ref:
            row.rebind(ref.address)
        else:
            widgets.discard(row)
            row = None
    if ref and not row:
        layout.insertWidget(index, row := make(ref))
    if row:
        row.search_words, row.shows_rare, row.gaps = search_words, shows_rare, gaps
        row.refresh()
    return row
