"""The open effect, its undo history, and what is selected in it."""

import secrets
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance
from PySide6.QtGui import QUndoCommand, QUndoStack

from billow.editing import edit
from billow.editing.groups import tree_addresses, tree_rows
from billow.editing.layers import layer_addresses
from billow.editing.shared_fields import SharedFields
from billow.editing.step_names import step_name
from billow.editing.templates import new_effect
from billow.files.effects.effect_json import source_of
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.events import Event, SetInput
from billow.model.group import groups_around
from billow.model.labels import kind_label
from billow.model.layer import Layer
from billow.model.node import Address
from billow.model.particles.emitter import Emitter
from billow.model.source import Source
from billow.model.values.inputs import Input
from billow.model.values.keys import keys_with, value_at
from billow.model.values.readings import Readings
from billow.ui.solo import Solo
from billow.ui.widgets import widgets

FRAME = 1 / 60
_LAG_MILLISECONDS = 200


class _Edit(QUndoCommand):
    def __init__(self, document: "Document", after: Effect, text: str, gesture: int) -> None:
        super().__init__(text)
        self._document, self._before, self._after, self._gesture = document, document.effect, after, gesture
        adds_or_removes = after.layers.keys() != self._before.layers.keys()
        self._selection = document.lead_first if adds_or_removes else []

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._document.replace_effect(self._after)

    def undo(self) -> None:
        self._document.replace_effect(self._before, self._selection)


class Document(QObject):
    changed = Signal()
    settled = Signal()
    """Follows `changed`, but during a drag only when the drag rests or ends. Slow panels listen to this."""
    opened = Signal()
    """Another effect took this one's place. `changed` comes first."""
    selection_changed = Signal()
    folds_changed = Signal()
    refused = Signal(str)
    told = Signal(str)
    """A message for the status bar."""
    focus_asked = Signal(object)
    """The address of a curve, a gradient, code or a part of the stage that the user wants to edit."""
    time_changed = Signal()
    inputs_moved = Signal()
    """Keyed inputs have other values now. It comes at most a few times a second."""
    seek_asked = Signal(float)

    def __init__(self, parent: QObject | None = None, effect: Effect | None = None) -> None:
        super().__init__(parent)
        self.effect = effect or new_effect()
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self._mark = secrets.token_hex(8)
        self._first_path: Path | None = None
        self.time = 0.0
        """The time that is shown, in seconds."""
        self.drafts: dict[tuple[str, str], str] = {}
        """Typed code that the effect cannot accept, by emitter name and part."""
        self.solo = Solo(self, self.effect)
        self.opened.connect(self.solo.end)
        self.folded: frozenset[str] = frozenset()
        """The groups whose layers the list and the timeline hide."""
        self._selected = 0
        self._others: frozenset[str] = frozenset()
        """The selected layers besides the lead."""
        self._shared: SharedFields | None = None
        self._gesture = 0
        self._has_unreported_change = False
        self.history.indexChanged.connect(self._report_change)
        self.awaits_picture = False
        """Whether the editor is still starting. Panels build their rows after its first picture shows."""
        self.is_mid_drag = False
        """Whether the change being reported is a step of a drag, so that `settled` will follow later."""
        self._inputs_timer, self._settle_timer = self._delay(self.inputs_moved), self._delay(self.settled)
        self.changed.connect(self._settle)
        self.time_changed.connect(self._follow_keys)

    @property
    def key_time(self) -> float:
        """The time shown, as keys and events count it: before the effect's speed applies."""
        return self.time * self.effect.overall.speed

    @property
    def frame_key_time(self) -> float:
        """Where a new key goes: the `key_time` of the nearest frame."""
        return round(self.time / FRAME) * FRAME * self.effect.overall.speed

    @property
    def selected(self) -> Address | None:
        """The address of the lead layer: the selected one that panels show, and that has the handles."""
        addresses = self.addresses
        return addresses[min(self._selected, len(addresses) - 1)] if addresses else None

    @property
    def selected_row(self) -> int:
        """The lead layer's place among the layers of all kinds, or -1 if there are none."""
        return min(self._selected, len(layer_addresses(self.effect)) - 1)

    @property
    def addresses(self) -> Sequence[Address]:
        """The address of the layer in each row of the list and the timeline."""
        return tree_addresses(self.effect)

    @property
    def selection(self) -> list[str]:
        """The names of all the selected layers, in the order of the rows."""
        lead = self.layer
        return [
            name for name in tree_rows(self.effect) if name in self._others or (lead and name == lead.name)
        ]

    @property
    def lead_first(self) -> list[str]:
        """The lead layer's name, and then those of the other selected layers."""
        return [layer.name, *sorted(self._others)] if (layer := self.layer) else []

    @property
    def has_several(self) -> bool:
        return bool(self._others)

    @property
    def shared(self) -> SharedFields | None:
        """The fields that the selected layers have in common, if there are several."""
        if self._others and not self._shared and (lead := self.selected):
            self._shared = SharedFields(self.effect, lead, sorted(self._others))
        return self._shared

    @property
    def folded_away(self) -> set[str]:
        """The layers that are inside folded groups."""
        return {name for group in self.folded for name in self.effect.members.get(group, ())}

    @property
    def layer(self) -> Layer | None:
        return self.get(selected) if (selected := self.selected) else None

    @property
    def emitter(self) -> Emitter | None:
        """The selected layer, if it is an emitter."""
        return layer if isinstance(layer := self.layer, Emitter) else None

    @property
    def unsaved_code(self) -> list[tuple[str, str]]:
        """The drafts, less those of emitters that were removed."""
        return [key for key in self.drafts if key[0] in self.effect.emitters_by_name]

    @property
    def modified(self) -> bool:
        return not self.history.isClean() or bool(self.unsaved_code)

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.effect.name

    @property
    def sourced(self) -> Effect:
        """The effect with its source, by which an export knows the files that it wrote before.

        An unsaved effect is identified by a random mark, which it keeps under the name that it is first
        saved as.
        """
        marks: tuple[str, ...]
        if self.path:
            source = source_of(self.path)
            marks = (self._mark,) if self.path == self._first_path else source.marks
            return self.effect.with_source(Source(source.name, source.file, marks))
        source = self.effect.source
        # A preset that has been edited is another effect.
        marks = source.marks if self.history.isClean() else ()
        return self.effect.with_source(Source(source.name, marks=(self._mark, *marks)))

    def saved_as(self, path: Path) -> None:
        self._first_path, self.path = self._first_path if self.path else path, path

    def readings(self) -> Readings:
        """The inputs at this moment, by their keys and by the events that have set them."""
        inputs = self.effect.inputs_by_name
        values = {name: value_at(each, self.key_time) for name, each in inputs.items()}
        for event in sorted(self.effect.events, key=attrgetter("time")):
            if isinstance(event, SetInput) and event.time <= self.key_time:
                values |= event.inputs
        rows = {name: np.array([inputs[name].encode(value)], np.float64) for name, value in values.items()}
        return Readings(inputs, rows, np.empty(0))

    def select(self, row: int) -> None:
        """Selects one layer alone."""
        self.select_layers(list(tree_rows(self.effect))[row : row + 1] if row >= 0 else [])

    def select_layers(self, names: Collection[str], lead: str | None = None) -> None:
        """Without a `lead`, the lead layer stays if it is among them. Selecting none changes nothing."""
        if not (names and self.layer):
            return
        rows = list(tree_rows(self.effect))
        lead = next(name for name in (lead, self.layer.name, *rows) if name and name in names)
        selection = rows.index(lead), frozenset(names) - {lead}
        if selection != (self._selected, self._others):
            (self._selected, self._others), self._shared = selection, None
            self._unfold_selection()
            self.selection_changed.emit()

    def toggle_selected(self, name: str) -> None:
        self.select_layers({*self.selection} ^ {name}, name)

    def fold(self, group: str) -> None:
        """Folds or unfolds a group. It is selected in place of any selected layers that this hides."""
        members = self.effect.members[group]
        self.select_layers({group if name in members else name for name in self.selection})
        self.folded ^= {group}
        self.folds_changed.emit()

    def counterparts(self, address: Address) -> list[Address]:
        """`address` and, if it is the lead layer's, the same field in other selected layers that have it."""
        return [address, *(self.shared.counterparts(address) if self.shared else ())]

    def select_at(self, address: Address) -> None:
        """Selects the layer that holds the part at `address`."""
        self.select(self.addresses.index(address[:2]))

    def open(self, effect: Effect, path: Path | None) -> None:
        self.effect, self.path, self._selected = effect, path, 0
        self._others, self.folded, self._shared = frozenset(), frozenset(), None
        self._mark, self._first_path = secrets.token_hex(8), None
        self.solo.follow(effect)
        self.drafts.clear()
        self.history.clear()
        self.time = 0.0
        self.changed.emit()
        self.opened.emit()

    def show(self, effect: Effect) -> None:
        """Changes the effect without adding a step to the undo history."""
        self.replace_effect(effect)
        self._report_change()

    def replace_effect(self, effect: Effect, selection: Sequence[str] = ()) -> None:
        """Emits no signal. Drafts, and the selection unless one is given, follow moved or renamed layers."""
        before, after = list(self.effect.layers), list(effect.layers)
        renamed = {
            old: new
            for old, new in zip(before, after, strict=False)
            if old not in after and new not in before
        }

        def surviving(names: Iterable[str]) -> list[str]:
            return [new for name in names if (new := renamed.get(name, name)) in effect.layers]

        selected = surviving(selection or self.lead_first)
        if selected:
            self._selected = list(tree_rows(effect)).index(selected[0])
        self._others, self.folded = frozenset(selected) - set(selected[:1]), frozenset(surviving(self.folded))
        self.drafts = {(renamed.get(name, name), part): text for (name, part), text in self.drafts.items()}
        self.effect, self._has_unreported_change, self._shared = effect, True, None
        self._unfold_selection()
        self.solo.follow(effect)

    def get(self, address: Address) -> Any:
        """Reads a field. An input that has keys gives its value at the time shown."""
        if keyed := self._keyed_input(address):
            return edit.get(value_at(keyed, self.key_time), address[3:])
        return edit.get(self.effect, address)

    def set(self, address: Address, value: object, *, dragging: bool = False) -> bool:
        """Edits a field, in all the selected layers if it is the lead's. A keyed input gets a key instead."""
        return self.set_each(address, lambda _: value, dragging=dragging)

    def set_each(
        self, address: Address, value_for: Callable[[Address], object], *, dragging: bool = False
    ) -> bool:
        """Like `set`, for a value that depends on what each layer has. `value_for` may raise EffectError."""
        addresses = self.counterparts(address)
        try:
            changes = {each: value_for(each) for each in addresses}
        except EffectError as error:
            self.refused.emit(str(error))
            return False
        if done := self.set_all(address, changes, dragging=dragging):
            self._tell_of_unshared(addresses)
        return done

    def set_all(
        self, text: str | Address, changes: Mapping[Address, object], *, dragging: bool = False
    ) -> bool:
        """Edits just these fields, in one step. An input that has keys gets a key at the time shown."""
        written = dict(self._keyed(address, value) for address, value in changes.items())

        def change(effect: Effect) -> Effect:
            after = edit.replace_all(effect, written)
            # A key dragged past its neighbour would be sorted away from the field that holds it.
            address, value = next(iter(written.items()))
            is_reordered = dragging and isinstance(value, float) and edit.get(after, address) != value
            return effect if is_reordered else after

        return self.apply(text, change, dragging)

    def perform(self, kind: type[Event], **fields: object) -> None:
        """Adds an event at this moment."""
        event = {"kind": kind.model_fields["kind"].default, "time": round(self.key_time, 9), **fields}
        self.apply(
            kind_label(kind), lambda effect: edit.replace(effect, ("events",), (*effect.events, event))
        )

    def apply(self, text: str | Address, change: Callable[[Effect], Effect], dragging: bool = False) -> bool:
        """Makes an undoable edit, or says why not. Edits while `dragging` are one step, up to `end_drag`.

        `text` is the edit in words, or its field's address. The history adds the name of the layer.
        """
        try:
            after = change(self.effect)
        except EffectError as error:
            self.refused.emit(str(error))
            return False
        if after != self.effect:
            # Qt shows the first line in the history list, and the second in a menu, where & marks a shortcut.
            line = " ".join(step_name(text, self.effect, after).split())
            text = f"{line}\n{line.replace('&', '&&')}"
            # Adding or removing a part changes the addresses that panels hold, so they must refresh at once.
            self.is_mid_drag = dragging and edit.has_same_form(self.effect, after)
            try:
                self.history.push(_Edit(self, after, text, self._gesture if dragging else -1))
            finally:
                self.is_mid_drag = False
        return True

    def apply_to_each(
        self,
        text: str | Address,
        address: Address,
        change: Callable[[Effect, Address], Effect],
        dragging: bool = False,
    ) -> bool:
        """Makes one undoable edit of calling `change` with each of the `counterparts` of an address."""
        addresses = self.counterparts(address)
        if done := self.apply(text, lambda effect: reduce(change, addresses, effect), dragging):
            self._tell_of_unshared(addresses)
        return done

    def end_drag(self) -> None:
        self._gesture += 1
        if self._settle_timer.isActive():
            self._settle()

    def _unfold_selection(self) -> None:
        layers = self.effect.layers
        for name in self.selection if self.folded else ():
            self.folded -= {group.name for group in groups_around(layers, layers[name])}

    def _keyed(self, address: Address, value: object) -> tuple[Address, object]:
        """A change as it is written. For an input that has keys, that is a key at the playhead."""
        if not (keyed := self._keyed_input(address)):
            return address, value
        self.seek_asked.emit(round(self.time / FRAME) * FRAME)
        if address[3:]:
            value = [value if n == address[3] else old for n, old in enumerate(self.get(address[:3]))]
        return (*address[:2], "keys"), keys_with(keyed, self.key_time, value)

    def _tell_of_unshared(self, edited: Sequence[Address]) -> None:
        if self._others and edited[0][:2] == self.selected:
            reached = {self.get(each[:2]).name for each in edited}
            if lacking := ", ".join(name for name in self.selection if name not in reached):
                self.told.emit(f"Not changed in {lacking}: it is missing there, or an input sets it.")

    def _report_change(self) -> None:
        """Emits `changed` once, although a click in the history may pass through a thousand steps."""
        if self._has_unreported_change:
            self._has_unreported_change = False
            self.changed.emit()

    def _delay(self, signal: SignalInstance) -> QTimer:
        timer = widgets.configured(QTimer(self), singleShot=True, interval=_LAG_MILLISECONDS)
        timer.timeout.connect(signal)
        return timer

    def _settle(self) -> None:
        if not self.is_mid_drag:
            self._settle_timer.stop()
            self.settled.emit()
        else:
            self._settle_timer.start()

    def _keyed_input(self, address: Address) -> Input | None:
        is_value = address[:1] == ("inputs",) and address[2:3] == ("value",)
        return keyed if is_value and (keyed := self.effect.inputs[int(address[1])]).keys else None

    def _follow_keys(self) -> None:
        has_keys = any(each.keys for each in self.effect.inputs)
        has_events = any(isinstance(each, SetInput) for each in self.effect.events)
        if (has_keys or has_events) and not self._inputs_timer.isActive():
            self._inputs_timer.start()
