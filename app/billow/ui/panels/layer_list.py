"""The list of the effect's layers, to add, select, group, mute, solo, rename, copy, move and remove them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeySequence
from PySide6.QtWidgets import QListWidgetItem, QMenu, QWidget

from billow.editing import edit, groups
from billow.editing.layers import layer_addresses, list_of
from billow.editing.scaling import inherited_at
from billow.editing.sequencing import DESCRIPTIONS, joined, joining_of, natural_leader
from billow.editing.templates import layer_templates, new_emitter, with_parents
from billow.editing.ungroup import ungrouped
from billow.model.effect import Effect
from billow.model.group import Group
from billow.model.layer import Layer
from billow.model.node import Address
from billow.model.particles.emitter import Emitter
from billow.runtime.sequence import real_timing
from billow.ui import clipboard
from billow.ui.document import Document
from billow.ui.file_use import drops, volume_files
from billow.ui.panels.layer_tree import DEPTH, FOLDED, SOLO, LayerTree
from billow.ui.picker import offers
from billow.ui.picker.popup import Offer, picker_button
from billow.ui.playback import Playback
from billow.ui.widgets import dialogs, theme, widgets

_ICONS = {
    "emitters": "scatter-plot-outline",
    "fluids": "cube-outline",
    "volumes": "cloud-outline",
    "groups": "folder-outline",
}
_NAME = FOLDED + 1
"""A row's text is not always its layer's name: the user may have just typed another."""
_SHARED_KEYS = ("Ctrl+A", "Ctrl+X", "Ctrl+C", "Ctrl+V", "Del")
"""These keys mean other things in other panels, so they act only while the list has the focus."""


class LayerList(QWidget):
    asked = Signal()
    """Asks the window to bring the panel into view."""

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._document, self._playback = document, playback
        self.list = LayerTree()
        self.list.itemSelectionChanged.connect(self._take_selection)
        self.list.itemChanged.connect(self._edit)
        self.list.solo_clicked.connect(lambda row: document.solo.switch(self._layers[row].name))
        self.list.fold_clicked.connect(lambda row: document.fold(self._layers[row].name))
        self.list.dropped.connect(self._drop)
        tip = "Add an emitter, a fluid or a volume"
        self.add_button = picker_button("plus", tip, self._templates, "Add")
        buttons = widgets.beside(self.add_button)
        for text, keys, icon, run in (
            ("Select All", "Ctrl+A", "", self.list.selectAll),
            ("Rename", "F2", "", self.rename),
            ("Duplicate", "Ctrl+D", "content-copy", self.duplicate),
            ("Cut", "Ctrl+X", "", self.cut),
            ("Copy", "Ctrl+C", "", self.copy),
            ("Paste", "Ctrl+V", "", self.paste),
            ("Group", "Ctrl+G", "folder-plus-outline", self.group),
            ("Ungroup", "Ctrl+Shift+G", "", self.ungroup),
            ("Draw Earlier", "Ctrl+Up", "arrow-up", partial(self.shift, -1)),
            ("Draw Later", "Ctrl+Down", "arrow-down", partial(self.shift, 1)),
            ("Play Once", "", "", partial(self.repeat, False)),
            ("Repeat", "", "", partial(self.repeat, True)),
            ("Mute", "M", "", self.mute),
            ("Solo", "Shift+M", "", self.solo),
            ("End Solo", "", "", document.solo.end),
            ("Remove", "Del", "trash-can-outline", self.remove),
        ):
            action = widgets.configured(QAction(text, self.list), shortcut=QKeySequence(keys))
            if keys in _SHARED_KEYS:
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, run=run: run())
            self.list.addAction(action)
            if icon:
                buttons.addWidget(widgets.tool_button(icon, text, run))
        buttons.insertStretch(5)
        widgets.stack(self, self.list, buttons, margin=4)
        document.settled.connect(self._refresh)
        document.folds_changed.connect(self._show_selection)
        document.solo.changed.connect(self._refresh)
        document.selection_changed.connect(self._show_selection)
        self._refresh()

    def add(self, template: str = "", list_name: str = "emitters") -> None:
        layer = layer_templates(list_name)[template].layer if template else new_emitter("emitter")
        name = edit.unused(layer.name, self._document.effect.layers)
        layer = layer.model_copy(update={"name": name, "group": self._open_group})
        how = layer_templates(list_name)[template].joins if template else None
        if not how and (selected := self._document.layer) and list_name == "emitters":
            # A layer that is added beside a projectile's trail or impact becomes a part of that.
            how = None if layer.source or layer.placement.path else joining_of(selected)
        leader = how and natural_leader(self._document.effect, self._document.layer, how)

        def add(effect: Effect) -> Effect:
            added = with_parents(effect, layer, self._document.layer)
            effect = groups.with_all_layers(effect, [*effect.layers.values(), *added])
            return joined(effect, layer_addresses(effect)[name], leader, how) if how and leader else effect

        if not self._add(f"Add {template or 'an emitter'}", add):
            return
        if not self._playback.playing:
            self._go_to_burst(self._document.effect.plain.layers[name])
        elif list_name == "fluids" or not layer.timing.loop:
            # A one-shot may be over, and a fluid shows nothing until it is simulated up to the playhead.
            self._playback.seek(self._playback.range[0])
        if how and leader:
            self._document.told.emit(f"It {DESCRIPTIONS[how].format(leader)}.")

    def run(self, command: str) -> None:
        """Runs one of the list's commands, by its text."""
        next(action for action in self.list.actions() if action.text() == command).trigger()

    def add_volume(self) -> None:
        if file := dialogs.file_to_open(self, "Choose any file of a sequence", "", drops.FILTERS["volume"]):
            volume_files.add_volume(self._document, file)

    def duplicate(self) -> None:
        if names := self._chosen:
            self._add(f"Duplicate {_listed(names)}", partial(groups.duplicated, names=names))

    def group(self) -> None:
        names, name = self._chosen, edit.unused("group", self._document.effect.layers)
        if self._document.apply("Group", lambda effect: groups.grouped(effect, names, name)):
            self._document.select_layers([name])

    def ungroup(self) -> None:
        """Dissolves the selected group, or the one that the selected layer is in."""
        if not (name := self._open_group):
            self._document.told.emit("Select a group to ungroup it.")
            return
        members = [each.name for each in self._layers if each.group == name]
        if self._document.apply(f"Ungroup {name}", partial(ungrouped, name=name)):
            self._document.select_layers(members)

    def rename(self) -> None:
        if self._document.layer:
            self.asked.emit()
            self.list.editItem(self.list.currentItem())

    def mute(self) -> None:
        if layer := self._document.layer:
            self._switch_on(self._chosen, not layer.enabled)

    def repeat(self, on: bool) -> None:
        """Sets Timing > Loop for the selected layers, and for all that is in them."""
        effect, names = self._document.effect, self._chosen
        addresses = (
            layer_addresses(effect)[name] for name in effect.with_members(names) - effect.members.keys()
        )
        changes: dict[Address, object] = {(*each, "timing", "loop"): on for each in addresses}
        text = f"Repeat {_listed(names)}" if on else f"Play {_listed(names)} once"
        self._document.apply(text, lambda effect: edit.replace_all(effect, changes))

    def solo(self) -> None:
        """Solos the selected layers, or ends their solo if all have one."""
        solo, names = self._document.solo, set(self._chosen)
        for name in (names - solo.names) or names:
            solo.switch(name)

    def copy(self) -> None:
        if names := self._chosen:
            clipboard.copy_layers(self._document, names)

    def cut(self) -> None:
        self.copy()
        self.remove()

    def paste(self) -> None:
        """Pastes beside the selected layer, so that a copied group does not go into itself."""
        group = layer.group if (layer := self._document.layer) else None
        self._add("Paste layers", partial(clipboard.held().pasted_as_layer, group=group))

    def shift(self, by: int) -> None:
        """Moves the selected layers of the lead layer's group past the next layer in it."""
        if not (layer := self._document.layer):
            return
        siblings, selection = (
            [each.name for each in self._layers if each.group == layer.group],
            self._document.selection,
        )
        moving = [name for name in siblings if name in selection]
        if 0 <= (place := siblings.index(moving[-1 if by > 0 else 0]) + by) < len(siblings):
            if by > 0:
                self._move([siblings[place]], layer.group, moving[0])
            else:
                self._move(moving, layer.group, siblings[place])

    def remove(self) -> None:
        if names := self._chosen:
            self._document.apply(f"Remove {_listed(names)}", partial(groups.removed, names=names))

    def _templates(self) -> Offer:
        paste = {"Paste": self.paste} if clipboard.held().holds_layers else {}
        return offers.templates(self.add, {"Volume…": self.add_volume, **paste})

    def offer_templates(self, menu: QMenu) -> None:
        # Clearing a menu does not delete its submenus.
        fluids = menu.findChild(QMenu) or widgets.configured(QMenu("Fluid", menu), toolTipsVisible=True)
        fluids.clear()
        fluids.setIcon(theme.icon(_ICONS["fluids"]))
        menu.addMenu(fluids).setToolTip("Smoke and fire that are simulated as a gas.")
        volume = menu.addAction(theme.icon(_ICONS["volumes"]), "Volume…", self.add_volume)
        volume.setToolTip("Smoke and fire from OpenVDB files that another program made.")
        menu.addSeparator()
        for target, list_name in ((menu, "emitters"), (fluids, "fluids")):
            for name, template in layer_templates(list_name).items():
                add = partial(self.add, name, list_name)
                target.addAction(theme.icon(template.icon), widgets.title(name), add).setToolTip(
                    template.help
                )
        menu.addSeparator()
        menu.addAction("Plain", partial(self.add, "")).setToolTip("White puffs, with no forces.")
        menu.addAction("Paste", self.paste).setEnabled(clipboard.held().holds_layers)

    @property
    def _layers(self) -> list[Layer]:
        return [self._document.get(address) for address in self._document.addresses]

    @property
    def _chosen(self) -> list[str]:
        """The selected layers, less those inside others of them."""
        return groups.outermost(self._document.effect, self._document.selection)

    @property
    def _open_group(self) -> str | None:
        """The selected group, or the group of the selected layer. New layers go into it."""
        layer = self._document.layer
        return layer.name if isinstance(layer, Group) else layer.group if layer else None

    def _go_to_burst(self, template: Layer) -> None:
        """Seeks to just after a new layer's burst, since at most other times it shows nothing."""
        playback, timing = self._playback, real_timing(self._document.effect, template)
        if isinstance(template, Emitter) and template.emission.bursts:
            life = template.launch.life.range[0]
            life = min(life, timing.duration) if timing.dies_out else life
        elif not timing.loop:
            life = 2 * timing.duration
        else:
            return
        age = playback.time % timing.duration if timing.loop else playback.time - timing.delay
        if not 0 < age < life * 0.6 and timing.delay < playback.length:
            playback.seek(round(playback.time - age + life * 0.3, 2))
            self._document.told.emit(f"Went to {playback.time:g} s, just after its burst.")

    def _drop(self, row: int, is_onto: bool) -> None:
        layers = self._layers
        if is_onto:
            group = layers[row].name
            row += 1 + len(self._document.effect.members[group])
            self._move(self._chosen, group, layers[row].name if row < len(layers) else None)
        elif row < len(layers):
            self._move(self._chosen, layers[row].group, layers[row].name)
        else:
            self._move(self._chosen, None, None)

    def _move(self, names: list[str], group: str | None, before: str | None) -> None:
        old = self._document.effect
        is_done = self._document.apply(
            "Move layers", lambda effect: groups.moved(effect, names, group, before)
        )
        if is_done and self._document.effect is old and old.gases:
            self._document.told.emit("Fluids are listed after emitters. In 3D, the two mix by depth.")

    def _add(self, text: str, change: Callable[[Effect], Effect]) -> bool:
        """Selects the new layers, and adds them to the solo, if there is one, so that they can be seen."""
        document, before = self._document, self._document.effect.layers
        if not document.apply(text, change):
            return False
        new = groups.outermost(document.effect, document.effect.layers.keys() - before.keys())
        document.select_layers(new)
        for name in new if document.solo.names else ():
            document.solo.switch(name)
        return True

    def _take_selection(self) -> None:
        names, current = {item.data(_NAME) for item in self.list.selectedItems()}, self.list.currentItem()
        self._document.select_layers(
            names & self._document.effect.layers.keys(), current.data(_NAME) if current else None
        )
        # A layer is always selected, even after a click beside the rows.
        self._show_selection()

    def _edit(self, item: QListWidgetItem) -> None:
        address, name = self._document.addresses[self.list.row(item)], item.text().strip()
        if name != self._document.get(address).name.strip():
            self._document.apply("Rename", lambda effect: edit.rename(effect, address, name))
        else:
            self._switch_on([self._document.get(address).name], item.checkState() == Qt.CheckState.Checked)
        self._refresh()

    def _switch_on(self, names: list[str], on: bool) -> None:
        addresses = layer_addresses(self._document.effect)
        changes: dict[Address, object] = {(*addresses[name], "enabled"): on for name in names}
        text = f"{'Unmute' if on else 'Mute'} {_listed(names)}"
        self._document.apply(text, lambda effect: edit.replace_all(effect, changes))

    def _refresh(self) -> None:
        effect, layers, solo = self._document.effect, self._layers, self._document.solo.names
        soloed = effect.with_members(solo)
        with QSignalBlocker(self.list):
            while self.list.count() > len(layers):
                self.list.takeItem(len(layers))
            for row, (layer, address) in enumerate(zip(layers, self._document.addresses, strict=True)):
                item, is_group = self.list.item(row) or QListWidgetItem(self.list), isinstance(layer, Group)
                is_on = layer.enabled and inherited_at(effect, address).enabled
                flags = (item.flags() | Qt.ItemFlag.ItemIsEditable) & ~Qt.ItemFlag.ItemIsDropEnabled
                item.setFlags(flags | Qt.ItemFlag.ItemIsDropEnabled if is_group else flags)
                item.setText(layer.name)
                item.setIcon(theme.icon(_ICONS[list_of(layer)], theme.FAINT))
                item.setCheckState(Qt.CheckState.Checked if layer.enabled else Qt.CheckState.Unchecked)
                item.setData(_NAME, layer.name)
                item.setData(SOLO, layer.name in solo)
                item.setData(DEPTH, groups.tree_rows(effect)[layer.name])
                item.setData(FOLDED, layer.name in self._document.folded if is_group else None)
                is_shown = is_on and (not solo or layer.name in soloed)
                item.setForeground(QColor(theme.TEXT if is_shown else theme.FAINT))
        self._show_selection()

    def _show_selection(self) -> None:
        document = self._document
        selected, hidden = set(document.selection), document.folded_away
        with QSignalBlocker(self.list):
            if self.list.currentRow() != document.selected_row:
                self.list.setCurrentRow(document.selected_row, QItemSelectionModel.SelectionFlag.NoUpdate)
            # Rows that are right already are left alone, since each change makes Qt lay the list out again.
            for item in map(self.list.item, range(self.list.count())):
                name = item.data(_NAME)
                if item.isHidden() != (name in hidden):
                    item.setHidden(name in hidden)
                if item.isSelected() != (name in selected):
                    item.setSelected(name in selected)
                if item.data(FOLDED) is not None:
                    item.setData(FOLDED, name in document.folded)


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names)} layers"
