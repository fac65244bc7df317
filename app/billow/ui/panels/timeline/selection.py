"""What is selected on the timeline, and the commands that add, copy, paste and delete it."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QObject, Signal

from billow.editing import edit, groups, timed_items
from billow.model.effect import Effect
from billow.model.node import Address
from billow.model.particles.emitter import Burst
from billow.model.values.keys import value_at
from billow.ui import clipboard
from billow.ui.document import Document
from billow.ui.panels.timeline.bar import Bar
from billow.ui.panels.timeline.retiming import counted
from billow.ui.panels.timeline.rows import EVENT_NAMES

ItemChange = Callable[[Effect], tuple[Effect, set[Address]]]
"""An edit that also says which keys and events are selected after it."""


class Selection(QObject):
    changed = Signal()
    layers_asked = Signal(str)
    """Asks the list of layers to run its command of this name on the selected layers."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.items: frozenset[Address] = frozenset()
        """The selected keys and events."""
        self.has_bars = True
        """Whether the selected layers count too. One is always selected, even while only keys are moved."""
        self.burst: int | None = None
        """The selected mark on the bar of the one selected layer. Delete and the arrow keys act on it."""
        self._document = document
        self._holders = self._current_holders()
        document.selection_changed.connect(self._follow_layers)
        document.opened.connect(self._follow_layers)
        document.changed.connect(self._follow_edit)

    @property
    def layers(self) -> list[str]:
        return self._document.selection if self.has_bars else []

    def select(self, layers: Collection[str], items: Collection[Address], lead: str | None = None) -> None:
        self._document.select_layers(layers, lead)
        self.items, self.has_bars, self._holders = frozenset(items), bool(layers), self._current_holders()
        self.burst = None
        self.changed.emit()

    def select_burst(self, layer: str, index: int) -> None:
        """Does nothing if more than that layer is selected."""
        if self.layers == [layer] and not self.items:
            self.burst = index
            self.changed.emit()

    def apply(self, text: str, change: ItemChange, dragging: bool = False) -> bool:
        items: set[Address] = set()

        def edited(effect: Effect) -> Effect:
            effect, found = change(effect)
            items.update(found)
            return effect

        if done := self._document.apply(text, edited, dragging):
            self.select(self.layers if dragging else [], items)
        return done

    def copy(self) -> None:
        """Copies the keys and events or, if none are selected, the layers."""
        if self.items:
            clipboard.copy_timed(self._document, self.items)
        elif self.has_bars:
            self.layers_asked.emit("Copy")

    def cut(self) -> None:
        self.copy()
        self._delete([] if self.items else self.layers)

    def paste(self) -> None:
        if (held := clipboard.held()).holds_timed:
            time = self._document.frame_key_time
            self.apply("Paste keys and events", lambda effect: held.pasted_at_time(effect, time))
        else:
            self.layers_asked.emit("Paste")

    def duplicate(self) -> None:
        """Puts copies of the keys and events at the playhead. If none are selected, duplicates the layers."""
        if self.items:
            taken = timed_items.taken(self._document.effect, self.items)
            self._add(f"Duplicate {counted(self.items)}", taken, self._document.frame_key_time)
        elif self.has_bars:
            self.layers_asked.emit("Duplicate")

    def delete(self) -> None:
        if self.burst is not None and (address := self._document.selected):
            self.remove_burst(Bar(self._document.effect, address), self.burst)
        else:
            self._delete(self.layers)

    def add_key(self, name: str, time: float) -> None:
        """Adds a key that leaves the input's value at that time of the timeline as it is."""
        effect = self._document.effect
        time *= effect.overall.speed
        key = name, time, value_at(effect.inputs_by_name[name], time)
        self._add(f"Add a key to {name}", timed_items.TimedItems(keys=(key,)), time)

    def add_event(self, kind: str, time: float) -> None:
        """An event that removes a layer names the lead layer."""
        event = {"kind": kind}
        if kind == "remove" and (layer := self._document.layer):
            event["emitter"] = layer.name
        items = timed_items.TimedItems.model_validate({"events": [event]})
        self._add(f"Add the event {EVENT_NAMES[kind]}", items, time * self._document.effect.overall.speed)

    def add_burst(self, bar: Bar, time: float) -> None:
        address, duration = (*bar.address, "emission", "bursts"), bar.authored.timing.duration
        share = (time - bar.start) / bar.timing.duration % 1
        bursts = *edit.get(bar.effect, address), Burst(time=min(round(share * duration, 4), duration))
        self._document.set_all(f"Add a burst to {bar.layer.name}", {address: bursts})

    def remove_burst(self, bar: Bar, index: int) -> None:
        burst = *bar.address, *bar.marks[index].address[:-1]
        self._document.apply(f"Remove a burst of {bar.layer.name}", lambda effect: edit.remove(effect, burst))

    def _add(self, text: str, items: timed_items.TimedItems, time: float) -> None:
        self.apply(text, lambda effect: timed_items.added(effect, items, time))

    def _delete(self, layers: list[str]) -> None:
        items = self.items

        def change(effect: Effect) -> tuple[Effect, set[Address]]:
            return groups.removed(timed_items.removed(effect, items), layers), set()

        if items:
            self.apply(f"Remove {'layers and ' * bool(layers)}{counted(items)}", change)
        elif layers:
            self.layers_asked.emit("Remove")

    def _current_holders(self) -> object:
        """The times of the keys and events, by which it shows whether addresses still mean the same items."""
        effect = self._document.effect
        keys = {index: [key[0] for key in each.keys] for index, each in enumerate(effect.inputs)}
        return keys, [(event.kind, event.time) for event in effect.events]

    def _follow_layers(self) -> None:
        self.items, self.has_bars, self.burst = frozenset(), True, None
        self.changed.emit()

    def _follow_edit(self) -> None:
        self.burst = None
        if self.items and self._holders != self._current_holders():
            self.items = frozenset()
