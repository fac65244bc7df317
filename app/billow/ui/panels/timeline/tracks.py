"""The mouse and the keys on the timeline's rows: selecting, dragging and the context menu."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QMenu

from billow.model.effect import Effect
from billow.model.node import Address
from billow.ui import clipboard
from billow.ui.document import FRAME, Document
from billow.ui.panels.timeline.axis import GRAB, GUTTER, on_frame
from billow.ui.panels.timeline.bar import Bar, GroupBar, Piece
from billow.ui.panels.timeline.painting import MUTE, fold_mark
from billow.ui.panels.timeline.retiming import Retiming, Snapping, rounded
from billow.ui.panels.timeline.row_view import RowView
from billow.ui.panels.timeline.rows import (
    EVENT_NAMES,
    TRACK_HEIGHT,
    ItemRow,
    LayerRow,
    Row,
    describe,
    item_times,
)
from billow.ui.panels.timeline.ruler import Ruler
from billow.ui.playback import Playback

_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier
_ADDING = _Modifier.ControlModifier | _Modifier.ShiftModifier
_PIXELS_IN_A_CLICK = 3
_SNAPPING_HINT = "Shift stops snapping, Ctrl keeps to the marks"


class _Hit(NamedTuple):
    """What is under the pointer."""

    row: Row | None = None
    piece: Piece | None = None
    item: Address | None = None


@dataclass
class _Press:
    hit: _Hit
    place: QPointF
    time: float
    scrolled: int
    layers: set[str]
    items: set[Address]
    """These two are what a box adds to."""
    latest: Effect
    """The effect after the drag's last step. If the document holds another, something else has edited it."""
    on_click: Callable[[], object]
    retiming: Retiming | None = None
    has_moved: bool = False


class Tracks(RowView):
    told = Signal(str)
    edit_asked = Signal(object)
    """The address of an input or an event that the user wants to see in the inspector."""

    def __init__(self, document: Document, playback: Playback, ruler: Ruler) -> None:
        super().__init__(document, playback, ruler)
        self.snaps = True
        self._press: _Press | None = None
        self._panned_from: QPointF | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        selection = self.selection
        self._commands: dict[str, tuple[str, Callable[[], object]]] = {
            "Cut": ("Ctrl+X", selection.cut),
            "Copy": ("Ctrl+C", selection.copy),
            "Paste": ("Ctrl+V", selection.paste),
            "Duplicate": ("Ctrl+D", selection.duplicate),
            "Delete": ("Del", selection.delete),
            "Select All": ("Ctrl+A", self._select_all),
            "Zoom to Selection": ("F", self._zoom_to_selection),
            "Zoom to All": ("A", self._axis.show_all),
        }
        self._keys: dict[str, Callable[[], object]] = {
            **dict(self._commands.values()),
            "Backspace": selection.delete,
            "Left": partial(self._nudge, -1),
            "Right": partial(self._nudge, 1),
            "Esc": self._cancel,
        }

    def event(self, event: QEvent) -> bool:
        # The window has other uses for some of these keys.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._command(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (run := self._command(event)):
            super().keyPressEvent(event)
        elif not self._press or event.key() == Qt.Key.Key_Escape:
            run()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, selection = event.position(), self.selection
        if self._press:
            self._cancel()
        elif event.button() == _Button.MiddleButton:
            self._panned_from = place
        elif event.button() == _Button.LeftButton and not self._took_mark(hit := self._under(place), place):
            adds = bool(event.modifiers() & _ADDING)
            kept = (set(selection.layers), set(selection.items)) if adds else (set(), set())
            on_click = partial(self._select, hit, adds)
            time, effect = self._axis.time_at(place.x()), self._document.effect
            self._press = press = _Press(hit, place, time, self.down.value(), *kept, effect, on_click)
            self._holds_still = True
            if place.x() < GUTTER - GRAB and event.modifiers() & _Modifier.ShiftModifier:
                press.on_click = partial(self._select_up_to, hit)
            elif (hit.piece is not None or hit.item) and not self._is_selected(hit):
                self._select(hit, adds)
                press.on_click = lambda: None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row, piece, item = hit = self._under(place := event.position())
        time = self._axis.time_at(place.x())
        if event.button() != _Button.LeftButton or event.modifiers() & _ADDING or self._press:
            self.mousePressEvent(event)
        elif self._took_mark(hit, place):
            return
        elif isinstance(row, ItemRow) and item:
            self._document.seek_asked.emit(row.times[item])
            self.edit_asked.emit(item[:2])
        elif isinstance(row, ItemRow) and place.x() >= GUTTER:
            add = self.selection.add_event if row.kind else self.selection.add_key
            add(row.kind or row.name, on_frame(time))
        elif isinstance(row, LayerRow) and piece == "body" and row.bar.has_bursts:
            self._select(hit, adds=False)
            self.selection.add_burst(row.bar, rounded(time, self._axis))
        elif isinstance(row, LayerRow) and place.x() < GUTTER - GRAB:
            self._select(hit, adds=False)
            self.selection.layers_asked.emit("Rename")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if self._panned_from is not None:
            way, self._panned_from = place - self._panned_from, place
            self._axis.pan(way.x())
            self.down.setValue(self.down.value() - round(way.y()))
        elif not (press := self._press):
            self._hover(self._under(place))
        elif press.latest is self._document.effect:
            press.has_moved |= (place - press.place).manhattanLength() >= _PIXELS_IN_A_CLICK
            if not press.has_moved:
                return
            if press.place.x() >= GUTTER - GRAB:
                self._axis.reveal(self._axis.time_at(place.x()))
            if press.hit.piece is None and not press.hit.item:
                self._drag_box(press, place)
            else:
                self._drag_time(press, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (press := self._press) and press.latest is self._document.effect:
            if not press.has_moved:
                press.on_click()
            row, piece, _ = press.hit
            if isinstance(row, LayerRow) and row.bar.has_bursts and isinstance(piece, int):
                self.selection.select_burst(row.name, piece)
        self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self.told.emit("")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._press:
            return
        row, piece, item = hit = self._under(QPointF(event.pos()))
        if (item or isinstance(row, LayerRow)) and not self._is_selected(hit):
            self._select(hit, adds=False)
        selection, time = self.selection, on_frame(self._axis.time_at(max(event.pos().x(), GUTTER)))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document.changed.connect(menu.close)
        if isinstance(row, LayerRow) and row.bar.has_bursts and isinstance(piece, int):
            menu.addAction("Remove Burst", partial(selection.remove_burst, row.bar, piece))
        elif isinstance(row, LayerRow) and row.bar.has_bursts and piece == "body":
            menu.addAction("Add Burst", partial(selection.add_burst, row.bar, time))
        keys, events = menu.addMenu("Add Key"), menu.addMenu("Add Event")
        for name in self._document.effect.inputs_by_name:
            keys.addAction(name.replace("&", "&&"), partial(selection.add_key, name, time))
        keys.setEnabled(not keys.isEmpty())
        for kind, name in EVENT_NAMES.items():
            action = events.addAction(name, partial(selection.add_event, kind, time))
            action.setEnabled(kind != "remove" or self._document.layer is not None)
        menu.addSeparator()
        held = clipboard.held()
        enabled = dict.fromkeys(
            ("Cut", "Copy", "Duplicate", "Delete"), bool(selection.items or selection.layers)
        )
        enabled["Paste"] = held.holds_timed or held.holds_layers
        for text, (shortcut, run) in self._commands.items():
            shown = QKeySequence(shortcut).toString(QKeySequence.SequenceFormat.NativeText)
            menu.addAction(f"{text}\t{shown}", run).setEnabled(enabled.get(text, True))
        menu.popup(event.globalPos())

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        # macOS reports the arrows as keys of the number pad.
        return self._keys.get(QKeySequence(event.keyCombination()).toString().replace("Num+", ""))

    def _under(self, place: QPointF) -> _Hit:
        index, x, x_of = self.index_at(place.y()), place.x(), self._axis.x_of
        row = self.rows[index] if 0 <= index < len(self.rows) else None
        if row is None or x < GUTTER - GRAB:
            return _Hit(row)
        if isinstance(row, ItemRow):
            # Of items at one time, a selected one wins, so a copy can be dragged off its original.
            item = min(
                row.times, key=lambda each: (abs(x_of(row.times[each]) - x), each not in self.selection.items)
            )
            return _Hit(row, item=item if abs(x_of(row.times[item]) - x) <= GRAB + 1 else None)
        if not (bar := row.bar).is_timed:
            return _Hit(row)
        pieces: list[Piece] = [*range(len(bar.marks)), *bar.ends]
        gaps = ((abs(x_of(bar.time_of(each)) - x), each) for each in pieces)
        gap, piece = min(gaps, key=lambda each: each[0], default=(math.inf, "body"))
        if gap <= GRAB:
            return _Hit(row, piece)
        time = self._axis.time_at(x)
        return _Hit(row, "body" if bar.start <= time and (time <= bar.end or bar.loops) else None)

    def _took_mark(self, hit: _Hit, place: QPointF) -> bool:
        """Folds a group or mutes a layer, if the place is on the mark for that."""
        if not isinstance(row := hit.row, LayerRow):
            return False
        if isinstance(row.bar, GroupBar) and place.x() <= fold_mark(row).right() + 2:
            self._document.fold(row.name)
        elif MUTE.left() <= place.x() <= MUTE.right():
            on = not row.bar.authored.enabled
            text = f"{'Unmute' if on else 'Mute'} {row.name}"
            self._document.set_all(text, {(*row.bar.address, "enabled"): on})
        else:
            return False
        return True

    def _is_selected(self, hit: _Hit) -> bool:
        if isinstance(hit.row, LayerRow):
            return hit.row.name in self.selection.layers
        return hit.item in self.selection.items

    def _select(self, hit: _Hit, adds: bool) -> None:
        """Selects what was hit or, if it `adds`, switches that in or out. A name stands for its whole row."""
        row, selection = hit.row, self.selection
        layers, items = {row.name} if isinstance(row, LayerRow) else set(), {hit.item} if hit.item else set()
        if isinstance(row, ItemRow) and self._press and self._press.place.x() < GUTTER - GRAB:
            items = set(row.times)
        lead = next(iter(layers), None)
        if adds:
            layers, items = layers ^ set(selection.layers), items ^ selection.items
        selection.select(layers, items, lead)

    def _select_up_to(self, hit: _Hit) -> None:
        names, lead = [row.name for row in self.rows if isinstance(row, LayerRow)], self._document.layer
        if isinstance(hit.row, LayerRow) and lead:
            first, last = sorted((names.index(lead.name), names.index(hit.row.name)))
            self.selection.select(names[first : last + 1], ())

    def _select_all(self) -> None:
        layers = [row.name for row in self.rows if isinstance(row, LayerRow)]
        self.selection.select(layers, item_times(self._document.effect))

    def _drag_box(self, press: _Press, place: QPointF) -> None:
        """A box that starts among the names selects whole rows."""
        self.down.setValue(self.down.value() + round(place.y() - min(max(place.y(), 0), self.height())))
        axis, in_names = self._axis, press.place.x() < GUTTER - GRAB
        corner = QPointF(axis.x_of(press.time), press.place.y() + press.scrolled - self.down.value())
        self._box = box = QRectF(corner, place).normalized()
        start, end = (-math.inf, math.inf) if in_names else map(axis.time_at, (box.left(), box.right()))
        layers, items = set(press.layers), set(press.items)
        # A box must reach a little way into a row, where its bar or its keys are.
        first, last = (
            self.index_at(box.top() + TRACK_HEIGHT / 6),
            self.index_at(box.bottom() - TRACK_HEIGHT / 6),
        )
        for row in self.rows[max(min(first, last), 0) : max(first, last, -1) + 1]:
            if isinstance(row, ItemRow):
                items |= {item for item, time in row.times.items() if start <= time <= end}
            elif in_names or (
                row.bar.is_timed and row.bar.start <= end and (row.bar.loops or start <= row.bar.end)
            ):
                layers.add(row.name)
        self.selection.select(layers, items)

    def _drag_time(self, press: _Press, event: QMouseEvent) -> None:
        row, piece, item = press.hit
        if not press.retiming:
            press.retiming = self._retiming(press.hit)
        how: Snapping = "near" if self.snaps and not event.modifiers() & _Modifier.ShiftModifier else "off"
        how = "marks" if event.modifiers() & _Modifier.ControlModifier else how
        playhead = None if self._playback.playing else self._playback.time
        pulled = self._axis.time_at(event.position().x()) - press.time
        shift, self._snapped_to = press.retiming.snapped(pulled, self._axis, how, playhead)
        retiming = press.retiming
        if self.selection.apply(retiming.text, lambda _: retiming.shifted(shift), dragging=True):
            press.latest = self._document.effect
        if isinstance(row, LayerRow) and piece is not None:
            now = Bar.at(press.latest, row.bar.address)
            # A source that is dragged to the cycle's start, and runs to its end, loses its mark.
            self._tell(now, piece if len(now.marks) == len(row.bar.marks) else "body")
        elif isinstance(row, ItemRow) and item:
            self.told.emit(f"{row.name} at {row.times[item] + shift:.4g} s  ·  {_SNAPPING_HINT}")
        self.update()

    def _retiming(self, hit: _Hit) -> Retiming:
        (row, piece, item), effect, selection = hit, self._document.effect, self.selection
        if isinstance(row, ItemRow) and item:
            return Retiming(effect, selection.layers, selection.items, "body", row.times[item])
        assert isinstance(row, LayerRow) and piece is not None
        layers = [row.name] if isinstance(piece, int) else selection.layers
        return Retiming(
            effect, layers, selection.items if piece == "body" else (), piece, row.bar.time_of(piece)
        )

    def _nudge(self, frames: int) -> None:
        selection = self.selection
        layers, burst = selection.layers, selection.burst
        retiming = Retiming(
            self._document.effect, layers, selection.items, "body" if burst is None else burst, 0.0
        )
        shift = retiming.stepped(frames * FRAME)
        selection.apply(retiming.text, lambda _: retiming.shifted(shift), dragging=True)
        self._document.end_drag()
        if burst is not None:
            selection.select_burst(layers[0], burst)

    def _cancel(self) -> None:
        if (press := self._press) and (retiming := press.retiming) and press.latest is self._document.effect:
            self.selection.apply("Cancel the drag", lambda _: retiming.shifted(0.0), dragging=True)
        self._let_go()

    def _let_go(self) -> None:
        self._press = self._panned_from = self._box = self._snapped_to = None
        self._holds_still = False
        self._document.end_drag()
        self.update()

    def _zoom_to_selection(self) -> None:
        effect, layers = self._document.effect, self.selection.layers
        bars = [row.bar for row in self.rows if isinstance(row, LayerRow) and row.name in layers]
        times = [time for item, time in item_times(effect).items() if item in self.selection.items]
        times += [time for bar in bars if bar.is_timed for time in (bar.start, bar.end)]
        if times := [min(max(time, 0.0), self._axis.extent) for time in times]:
            margin = max((max(times) - min(times)) * 0.05, 3 * FRAME)
            self._axis.show(min(times) - margin, max(times) - min(times) + 2 * margin)
        else:
            self._axis.show_all()

    def _hover(self, hit: _Hit) -> None:
        row, piece, item = hit
        shapes = Qt.CursorShape
        cursors: dict[Piece | None, Qt.CursorShape] = {
            None: shapes.ArrowCursor,
            "body": shapes.OpenHandCursor,
        }
        self.setCursor(shapes.SizeHorCursor if item else cursors.get(piece, shapes.SizeHorCursor))
        if isinstance(row, LayerRow) and piece is not None:
            self._tell(row.bar, piece)
        elif isinstance(row, ItemRow) and item:
            self.told.emit(
                f"{describe(self._document.effect, row, item)}  ·  Double-click goes there, to edit it"
            )
        else:
            adding = (
                f"Double-click adds {'an event' if row.kind else 'a key'}  ·  "
                if isinstance(row, ItemRow)
                else ""
            )
            self.told.emit(f"{adding}Drag a box to select  ·  Ctrl+wheel zooms  ·  Right-click for more")

    def _tell(self, bar: Bar, piece: Piece) -> None:
        if isinstance(piece, int):
            parts = [f"{bar.marks[piece].name.removeprefix('a ')} at {bar.marks[piece].time:g} s"]
        else:
            parts = [
                ", ".join(filter(None, [bar.cause, bar.summary])),
                *["Double-click adds a burst"] * bar.has_bursts,
            ]
        self.told.emit(f"{bar.layer.name}: {'  ·  '.join([*parts, _SNAPPING_HINT])}")
