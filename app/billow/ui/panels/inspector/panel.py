"""The inspector panel: sections for the inputs, the selected layer, the events and the whole effect."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QToolButton

from billow.editing.layers import LAYER_LISTS, is_in_layer, kind_name
from billow.engines.gaps import Gaps
from billow.model.effect import Effect
from billow.model.labels import field_label
from billow.model.layer import Layer
from billow.model.node import Address
from billow.model.particles.emitter import Emitter
from billow.model.values.inputs import Input
from billow.ui.document import Document
from billow.ui.panels.inspector.header import Header
from billow.ui.panels.inspector.inputs import InputListRow, InputRow
from billow.ui.panels.inspector.modules import Addition, modules_of
from billow.ui.panels.inspector.offers import OfferList
from billow.ui.panels.inspector.rows.containers import add_item_button, row_for
from billow.ui.panels.inspector.rows.row import FieldRef, Row
from billow.ui.panels.inspector.rows.simple_rows import TextRow
from billow.ui.panels.inspector.search import words_in
from billow.ui.panels.inspector.sections import FieldsRow, Section, Sections, layer_section
from billow.ui.panels.inspector.widget_pool import WidgetPool
from billow.ui.widgets import widgets

_KINDS = {name: kind for kind in LAYER_LISTS.values() for name in kind.model_fields}
# Each kind of layer shows its own of these. The sections that only a fluid has come before those it shares.
_LAYER_SECTIONS = [
    name
    for name in dict.fromkeys(
        ["placement", "timing", *(each for each in _KINDS if each not in Emitter.model_fields), *_KINDS]
    )
    if name not in Layer.model_fields
]
_OPEN_AT_FIRST = (
    "Inputs",
    *(field_label(_KINDS[name], name) for name in ("emission", "shape", "launch", "look", "overall")),
    *(field_label(_KINDS[name], name) for name in ("grid", "sources", "files")),
)
_EFFECT_SECTIONS = "events", "overall", "flat", "pixel_art"
_OTHER_PANELS = "stage", "bake"
"""These have panels of their own, and show here only during a search."""
_ELSEWHERE = *_EFFECT_SECTIONS, *_OTHER_PANELS, *LAYER_LISTS, "inputs", "origin", "target"
"""The effect's fields that its last section leaves out, since other sections or panels show them."""


class Inspector(Sections):
    asked = Signal()
    """Asks the window to bring the panel into view."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, _OPEN_AT_FIRST)
        self._as_opened: dict[str, Input] = {}
        self._module_buttons: dict[Section, tuple[str, QToolButton]] = {}
        self.stale_sections: list[Section] = []
        """Sections that were out of view when another layer was selected. They refresh one at a time."""
        self._refresh_timer = widgets.single_shot(
            self, 10, lambda: self._refresh_sections(self.stale_sections[:1])
        )
        self.verticalScrollBar().valueChanged.connect(
            self._refresh_in_view, Qt.ConnectionType.QueuedConnection
        )
        self._make_header()
        self.offers = OfferList(document)
        self.offers.added.connect(self._show_added)
        self.column.addWidget(self.offers)
        root = FieldRef(document, (), Effect)
        inputs = root.field(Effect, "inputs")
        section = self.add(inputs, lambda: inputs, partial(InputListRow, as_opened=self._as_opened))
        section.head.addWidget(add_item_button(lambda: inputs))
        self._layer = widgets.plain_label(objectName="subject")
        self._layer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.column.addWidget(self._layer)
        for name in _LAYER_SECTIONS:
            section = self.add(
                root.field(_KINDS[name], name), partial(layer_section, document, name), row_for
            )
            section.offer_menu()
            section.moved.connect(self._refresh_in_view, Qt.ConnectionType.QueuedConnection)
            section.head.addWidget(button := self._module_button("Add to this section", [name]))
            self._module_buttons[section] = name, button
        self.widget_pool = WidgetPool(self, document, list(self._module_buttons))
        self._whole = widgets.plain_label(objectName="subject")
        self.column.addWidget(self._whole)
        for name in _EFFECT_SECTIONS:
            self.add_field(root.field(Effect, name), row_for)
        heading = root.but(label="Effect", help="Its name, seed and timeline.")
        self.add(heading, lambda: root, partial(FieldsRow, omit=_ELSEWHERE))
        for name in _OTHER_PANELS:
            field = root.field(Effect, name)
            self.add(field, partial(self._while_searching, field.but(label="")), row_for)
        self.column.addStretch()
        document.selection_changed.connect(self._follow_selection)
        document.opened.connect(self._start_over)
        document.focus_asked.connect(self._focus)
        self._start_over()

    def refresh(self) -> None:
        self.header.refresh()
        self._refresh_sections(list(self.sections.values()))

    def reveal(self, address: Address) -> None:
        """Opens the section of a field of the effect or of the selected layer, and scrolls to it."""
        if is_in_layer(address):
            name = str(address[2]) if address[2:] else ""
            title = field_label(_KINDS[name], name) if name in _LAYER_SECTIONS else "Placement"
        else:
            title = field_label(Effect, str(address[0])) if address[0] in _ELSEWHERE else "Effect"
        section = self.sections[title]
        self.search.clear()
        section.open()

        def scroll() -> None:
            rows: list[Row] = list(section.findChildren(Row))
            # The field itself may have no row, as inside a value that is closed.
            around = [
                row for row in rows if address[: len(row.ref.address)] == row.ref.address and row.isVisible()
            ]
            if around:
                self.ensureWidgetVisible(max(around, key=lambda row: len(row.ref.address)), 0, 40)

        # The scroll waits until the section's new rows are laid out.
        QTimer.singleShot(50, self, scroll)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_header()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.search.hasFocus():
            self.search.clear()
            self.search.clearFocus()
        else:
            super().keyPressEvent(event)

    def _make_header(self) -> None:
        self.add_module = self._module_button("Forces, colliders and more", _LAYER_SECTIONS, "Add module")
        self.header = Header(self, self._document, self.add_module)
        # It comes before the sections among the children, as it does on the screen.
        self.header.lower()
        self.header.needs_room.connect(self._place_header)
        self.header.watcher.changed.connect(self.refresh)
        self.header.gap_line.picked.connect(self._show_gap)
        self.search = self.header.search
        self.search.textChanged.connect(self._follow_search)
        self.search.returnPressed.connect(self._end_typing)

    def _place_header(self) -> None:
        """Puts the header in a margin above the sections, so that it does not scroll away."""
        width = self.viewport().width()
        height = self.header.height_at(width)
        self.header.setGeometry(0, 0, width, height)
        if height != self.viewportMargins().top():
            self.setViewportMargins(0, height, 0, 0)

    def _while_searching(self, field: FieldRef) -> FieldRef | None:
        # One or two letters match most fields, and their rows are slow to build.
        return field if len(self.search.text().strip()) > 2 else None

    def _follow_search(self, text: str) -> None:
        self.refresh()
        if text:
            self.verticalScrollBar().setValue(0)

    def _end_typing(self) -> None:
        self.search.clearFocus()
        self.offers.take_enter()

    def _show_added(self, address: Address) -> None:
        self.search.clearFocus()
        self.reveal(address)

    def _show_gap(self, address: Address) -> None:
        if is_in_layer(address):
            self._document.select_at(address)
        if address[:1] == ("stage",):
            self._document.focus_asked.emit(("stage",))
        elif address[2:] if is_in_layer(address) else address and address[0] not in LAYER_LISTS:
            self.reveal(address)

    def _follow_drag(self) -> None:
        super()._follow_drag()
        if self._document.is_mid_drag:
            self.header.refresh_rows()

    def start_search(self) -> None:
        self.asked.emit()
        self.search.setFocus()
        self.search.selectAll()

    def _module_button(self, tip: str, sections: list[str], text: str = "") -> QToolButton:
        def fill(menu: QMenu) -> None:
            for name in sections:
                modules = self._modules(name)
                title = field_label(_KINDS[name], name)
                nested = len(sections) > 1 and any(each.title != title for each in modules)
                target = menu.addMenu(title) if nested else menu
                target.setToolTipsVisible(True)
                for module in modules:
                    action = target.addAction(module.title, partial(self._add, module))
                    action.setToolTip(widgets.tooltip(module.help))

        return widgets.filled_menu_button("plus", tip, fill, text)

    def _modules(self, name: str) -> list[Addition]:
        ref = layer_section(self._document, name)
        return modules_of(ref) if ref else []

    def _add(self, module: Addition) -> None:
        if module.add():
            self.reveal(module.address)

    def _focus(self, address: Address) -> None:
        if address[::2] != ("inputs", "name"):
            return
        self.asked.emit()
        self.reveal(address)
        inputs = self.sections["Inputs"].row
        input_row = inputs and inputs.rows[int(address[1])]
        assert isinstance(input_row, InputRow)
        input_row.opener.setChecked(True)
        input_row.refresh()
        name = next(row for row in input_row.rows if isinstance(row, TextRow))
        name.line.setFocus()
        name.line.selectAll()

    def _follow_selection(self) -> None:
        # What is being typed belongs to the layer that the rows still show.
        if (typing := QApplication.focusWidget()) and self.isAncestorOf(typing) and typing is not self.search:
            typing.clearFocus()
        self.header.refresh()
        self.stale_sections = list(self._module_buttons)
        self._refresh_sections([section for section in self.stale_sections if not self._suits(section)])
        self._refresh_in_view()

    def _suits(self, section: Section) -> bool:
        """Whether the section has rows, and they are for the kind of layer that is selected."""
        selected = self._document.selected
        return bool(section.row and selected and section.row.ref.address[0] == selected[0])

    def _refresh_in_view(self) -> None:
        view = self.viewport().rect().translated(0, self.verticalScrollBar().value())
        if seen := [section for section in self.stale_sections if section.geometry().intersects(view)]:
            self._refresh_sections(seen)

    def _refresh_sections(self, sections: list[Section]) -> None:
        layer, search_words = self._document.layer, words_in(self.search.text()) or None
        self._layer.setText(f"{kind_name(layer).title()}: {layer.name}" if layer else "No layers")
        if self._document.has_several:
            self._layer.setText("What the selected layers share")
        gaps = (self.header.watcher.gaps or Gaps()).found
        self.stale_sections = [section for section in self.stale_sections if section not in sections]
        for section in sections:
            section.search_words, section.gaps = search_words, gaps
            if section is self.sections["Effect"]:
                section.gaps = [
                    each for each in gaps if each.address[:1] and each.address[0] not in _ELSEWHERE
                ]
            section.refresh()
            if section in self._module_buttons:
                name, button = self._module_buttons[section]
                button.setVisible(bool(self._modules(name)))
        # The stage has a ground and the bake is a flipbook, but Enter still adds those to the layer.
        own = (each for title, each in self.sections.items() if title.lower() not in _OTHER_PANELS)
        self.offers.refresh(search_words or (), any(section.is_named for section in own))
        found = bool(self.offers.offers) or any(not section.isHidden() for section in self.sections.values())
        self._layer.setHidden(search_words is not None)
        self._whole.setText("The whole effect" if found else "No field has those words.")
        self._whole.setHidden(found and search_words is not None)
        if self.stale_sections:
            self._refresh_timer.start()

    def _start_over(self) -> None:
        self._as_opened.clear()
        self._as_opened.update(self._document.effect.inputs_by_name)
        self.refresh()
