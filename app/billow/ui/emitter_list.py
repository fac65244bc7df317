"""The effect's emitters: select, switch off, rename, add, copy, reorder and remove."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from billow.model import edit
from billow.model.emitter import Emitter
from billow.model.templates import new_emitter
from billow.ui import widgets
from billow.ui.document import Document
from billow.ui.inspector.blanks import unused


class EmitterList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list = widgets.configured(
            QListWidget(), toolTip="Later emitters are drawn over earlier ones. Double-click to rename."
        )
        self.list.setMinimumHeight(60)
        self.list.currentRowChanged.connect(document.select)
        self.list.itemChanged.connect(self._edit)
        buttons = widgets.stack(None, across=True)
        for icon, tip, action in (
            ("plus", "Add an emitter", self.add),
            ("content-copy", "Duplicate", self.duplicate),
            ("arrow-up", "Draw earlier", lambda: self.shift(-1)),
            ("arrow-down", "Draw later", lambda: self.shift(1)),
            ("trash-can-outline", "Remove", self.remove),
        ):
            buttons.addWidget(widgets.tool_button(icon, tip, action))
        buttons.insertStretch(4)
        layout = widgets.stack(self, margin=4)
        layout.addWidget(self.list)
        layout.addLayout(buttons)
        document.changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)
        self._refresh()

    def add(self) -> None:
        self._append("Add an emitter", new_emitter("emitter"))

    def duplicate(self) -> None:
        if selected := self._document.selected:
            self._append("Duplicate an emitter", self._document.get(selected))

    def shift(self, by: int) -> None:
        emitters, index = list(self._document.effect.emitters), self.list.currentRow()
        if emitters and 0 <= index + by < len(emitters):
            emitters.insert(index + by, emitters.pop(index))
            self._write("Reorder emitters", emitters, index + by)

    def remove(self) -> None:
        if selected := self._document.selected:
            self._document.apply("Remove an emitter", lambda effect: edit.remove(effect, selected))

    def _append(self, text: str, emitter: Emitter) -> None:
        emitters = self._document.effect.emitters
        name = unused(emitter.name[:190], [other.name for other in emitters])
        self._write(text, [*emitters, emitter.model_copy(update={"name": name})], len(emitters))

    def _write(self, text: str, emitters: list[Emitter], selected: int) -> None:
        if self._document.apply(text, lambda effect: edit.replace(effect, ("emitters",), emitters)):
            self._document.select(selected)

    def _edit(self, item: QListWidgetItem) -> None:
        address, name = ("emitters", self.list.row(item)), item.text().strip()
        if name != self._document.get(address).name:
            self._document.apply("Rename", lambda effect: edit.rename(effect, address, name))
        else:
            self._document.set((*address, "enabled"), item.checkState() == Qt.CheckState.Checked)
        self._refresh()

    def _refresh(self) -> None:
        emitters, selected = self._document.effect.emitters, self._document.selected
        self.list.blockSignals(True)
        while self.list.count() > len(emitters):
            self.list.takeItem(len(emitters))
        for index, emitter in enumerate(emitters):
            item = self.list.item(index) or QListWidgetItem(self.list)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(emitter.name)
            item.setCheckState(Qt.CheckState.Checked if emitter.enabled else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(int(selected[1]) if selected else -1)
        self.list.blockSignals(False)
