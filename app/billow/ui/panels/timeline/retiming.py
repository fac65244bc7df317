"""A drag on the timeline, which moves bars, keys and events together and snaps them to what stays."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import Literal

from billow.editing import edit, timed_items
from billow.editing.driven_values import moved_number
from billow.editing.groups import outermost
from billow.editing.sequencing import following
from billow.model.effect import Effect
from billow.model.node import Address
from billow.model.values.readings import at_start
from billow.ui.document import FRAME
from billow.ui.panels.timeline.axis import TimeAxis, on_frame
from billow.ui.panels.timeline.bar import Bar, Piece
from billow.ui.panels.timeline.rows import item_times, layer_rows

Snapping = Literal["near", "marks", "off"]
"""To whatever is near, always to the ruler's marks, or to nothing."""
_PULL = 6
"""How near, in pixels, a time must be for a drag to snap to it."""


class Retiming:
    """Each step starts from the effect as the drag found it, so a key that is passed over comes back."""

    def __init__(
        self, effect: Effect, layers: Collection[str], items: Collection[Address], piece: Piece, time: float
    ) -> None:
        """Drags `piece` of each of the layers' bars, and the items. `time` is that of what was grabbed."""
        self.before = effect
        self._items, self._piece, self._time = set(items), piece, time
        bars = {row.name: row.bar for row in layer_rows(effect) if row.bar.is_timed}
        names = [name for name in outermost(effect, layers) if name in bars]
        names = [name for name in names if piece not in ("start", "end") or piece in bars[name].ends]
        followers = following(effect, names) if not isinstance(piece, int) else set()
        # A layer that waits for another of them moves with that one, and would otherwise move twice as far.
        self._bars = [bars[name] for name in names if piece == "end" or name not in followers]
        times = item_times(effect)
        own = [times.pop(item) for item in self._items]
        self._edges = [time]
        """The times that can snap."""
        if piece == "body":
            edges = own + [edge for name in names for edge in (bars[name].start, bars[name].end)]
            self._edges += [min(edges), max(edges)] if edges else []
        moving = {*names, *followers}
        # A group's bar spans its layers' bars, which are there to snap to already.
        still = [bar for name, bar in bars.items() if name not in moving and name not in effect.members]
        self._targets = sorted({*times.values(), *(each for bar in still for each in _times_of(bar))})
        rooms = [max(each, 0.0) for each in own] + [bar.room_before for bar in self._bars if piece == "body"]
        self._earliest = -min(rooms, default=math.inf)

    @property
    def text(self) -> str:
        """What the history calls the drag."""
        what = self._bars[0].layer.name if len(self._bars) == 1 else f"{len(self._bars)} layers"
        if self._items:
            return f"Move {what + ' and ' if self._bars else ''}{counted(self._items)}"
        if isinstance(self._piece, int):
            return f"Move {self._bars[0].marks[self._piece].name} of {what}"
        verb = {"start": "Change the start of", "end": "Change the length of", "body": "Delay"}[self._piece]
        return f"{verb} {what}"

    def snapped(
        self, shift: float, axis: TimeAxis, how: Snapping, playhead: float | None
    ) -> tuple[float, float | None]:
        """The shift to make for the pointer's, and the time that it snapped to, if any."""
        shift = max(shift, self._earliest)
        pulls: list[tuple[float, float]] = []
        if how == "near":
            for edge in self._edges:
                after = bisect_left(self._targets, edge + shift)
                near = [
                    *self._targets[max(after - 1, 0) : after + 1],
                    *([] if playhead is None else [playhead]),
                ]
                pulls += [(target - edge, target) for target in near]
        reach = math.inf if how == "marks" else _PULL * axis.seconds_in_a_pixel
        mark = round((self._time + shift) / axis.tick) * axis.tick
        # Keys are set and edited at the playhead, which rests only on frames.
        mark = on_frame(mark) if self._items else mark
        # Marks are everywhere, so anything else that is near comes first.
        for choices in (pulls, [(mark - self._time, mark)]) if how != "off" else ():
            if near_enough := [
                each for each in choices if abs(each[0] - shift) <= reach and self._has_room(each[0])
            ]:
                return min(near_enough, key=lambda each: abs(each[0] - shift))
        time = on_frame(self._time + shift) if self._items else rounded(self._time + shift, axis)
        shift = max(time - self._time, self._earliest)
        # A key stops a frame short of another, which it would otherwise replace.
        while shift and not self._has_room(shift):
            shift = math.copysign(max(abs(shift) - FRAME, 0.0), shift)
        return shift, None

    def stepped(self, step: float) -> float:
        """The shift for a press of an arrow key. A key hops over any that is in its way."""
        shift = max(step, self._earliest)
        while shift and not self._has_room(shift):
            shift = shift + step if shift + step >= self._earliest else 0.0
        return shift

    def _has_room(self, shift: float) -> bool:
        effect = self.before
        return shift >= self._earliest and not timed_items.lands_on_a_key(
            effect, self._items, shift * effect.overall.speed
        )

    def shifted(self, shift: float) -> tuple[Effect, set[Address]]:
        """The effect after a drag by `shift` seconds, and the items' addresses in it."""
        shift = max(shift, self._earliest)
        effect, items = timed_items.moved(self.before, self._items, shift * self.before.overall.speed)
        start = at_start(self.before.inputs_by_name)
        changes: dict[Address, object] = {}
        for bar in self._bars if shift else ():
            for field, time in bar.moved(self._piece, bar.time_of(self._piece) + shift).items():
                # A time that is random or driven stays so.
                owner = edit.get(bar.authored, field[:-1])
                changes[*bar.address, *field] = moved_number(owner, str(field[-1]), time, start)
        return edit.replace_all(effect, changes) if changes else effect, items


def rounded(time: float, axis: TimeAxis) -> float:
    """A time rounded to a power of ten that is a few pixels wide at most."""
    step = 10.0 ** math.floor(math.log10(axis.seconds_in_a_pixel * 3))
    return float(round(time / step) * step)


def counted(items: Collection[Address]) -> str:
    """Such as "a key", or "3 keys and 2 events"."""
    events = sum(item[0] == "events" for item in items)
    parts = (len(items) - events, "a key", "keys"), (events, "an event", "events")
    return " and ".join(one if count == 1 else f"{count} {many}" for count, one, many in parts if count)


def _times_of(bar: Bar) -> Iterator[float]:
    yield from (bar.start, bar.end)
    yield from map(bar.time_of, range(len(bar.marks)))
