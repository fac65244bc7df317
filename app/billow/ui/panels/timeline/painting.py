"""Paints the timeline's rows: their names, the layers' bars, and the keys and events."""

import math
from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from billow.model.particles.emitter import Emitter
from billow.model.values.curve import Spline
from billow.model.values.inputs import NumberInput
from billow.runtime.sequencer import never_starts
from billow.ui.document import Document
from billow.ui.panels.timeline.axis import GRAB, GUTTER, TimeAxis
from billow.ui.panels.timeline.bar import Bar, GroupBar
from billow.ui.panels.timeline.rows import TRACK_HEIGHT, ItemRow, LayerRow, Row
from billow.ui.panels.timeline.selection import Selection
from billow.ui.widgets import theme

ICON = 14
MUTE = QRect(GUTTER - GRAB - ICON - 3, (TRACK_HEIGHT - ICON) // 2, ICON, ICON)
_MIDDLE = TRACK_HEIGHT / 2
_NARROWEST_CYCLE = 6
_MOST_REPEATS = 64
_INDENT = 9
_DIAMOND = 5
# For a layer and then for a group: its colour, and its colour when it is selected.
_COLORS = ("#46586d", "#4a86c0"), ("#5f5578", "#8f78cf")
_GRID, _SELECTED_ROW = "#25282d", "#1e2732"


def fold_mark(row: LayerRow) -> QRect:
    return QRect(2 + _INDENT * row.depth, MUTE.top(), ICON, ICON)


class RowPainter:
    """Paints rows with their tops at y = 0."""

    def __init__(self, painter: QPainter, document: Document, axis: TimeAxis, selection: Selection) -> None:
        self._painter, self._document, self._axis, self._selection = painter, document, axis, selection
        self._selected, self._now = set(document.selection), document.readings()
        self._length = document.effect.preview.length
        self._start, self._scale = axis.start, axis.seconds_in_a_pixel
        self._grid = [
            QLineF(x := self._x(n * axis.tick), 0, x, TRACK_HEIGHT) for n in axis.marks if not n % 2
        ]

    def paint(self, row: Row) -> None:
        painter, lane = self._painter, QRectF(GUTTER, 0, self._axis.right - GUTTER, TRACK_HEIGHT)
        is_selected = isinstance(row, LayerRow) and row.name in self._selected
        painter.fillRect(lane, QColor(_SELECTED_ROW if is_selected else theme.FIELD))
        painter.setPen(QColor(_GRID))
        painter.drawLines([*self._grid, QLineF(GUTTER, 0, lane.right(), 0)])
        if is_selected:
            painter.fillRect(QRectF(0, 0, GUTTER, TRACK_HEIGHT), QColor(theme.FILL))
        if isinstance(row, LayerRow):
            self._layer_name(row, is_selected)
        else:
            icon = theme.icon("flag-outline" if row.kind else "tune-variant", theme.FAINT)
            painter.drawPixmap(QRect(2, MUTE.top(), ICON, ICON), icon.pixmap(ICON))
            self._name(row.name, ICON + 5, theme.FAINT)
        painter.setClipRect(lane.adjusted(-GRAB, 0, GRAB, 0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(row, LayerRow):
            self._bar(row.bar, is_selected and self._selection.has_bars)
        else:
            self._items(row)

    def _x(self, time: float) -> float:
        # Far outside the view, Qt's drawing overflows.
        return min(max(GUTTER + (time - self._start) / self._scale, -1e4), 1e5)

    def _name(self, name: str, left: int, color: str) -> None:
        painter, width = self._painter, MUTE.left() - left
        painter.setPen(QColor(color))
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, width)
        painter.drawText(QRectF(left, 0, width, TRACK_HEIGHT), Qt.AlignmentFlag.AlignVCenter, name)

    def _layer_name(self, row: LayerRow, is_selected: bool) -> None:
        painter = self._painter
        eye = theme.icon("eye-outline" if row.bar.authored.enabled else "eye-off-outline", theme.FAINT)
        painter.drawPixmap(MUTE, eye.pixmap(ICON))
        if isinstance(row.bar, GroupBar):
            arrow = "chevron-right" if row.name in self._document.folded else "chevron-down"
            painter.drawPixmap(fold_mark(row), theme.icon(arrow, theme.TEXT).pixmap(ICON))
        painter.setOpacity(1 if row.bar.is_enabled else 0.35)
        self._name(row.name, fold_mark(row).right() + 4, theme.TEXT if is_selected else theme.FAINT)

    def _items(self, row: ItemRow) -> None:
        input_ = None if row.kind else self._document.effect.inputs_by_name[row.name]
        if isinstance(input_, NumberInput):
            self._graph(input_, list(row.times.values()))
        selected, edges = self._selection.items, (GUTTER - GRAB, self._axis.right + GRAB)
        places = {(item in selected, round(self._x(time))) for item, time in row.times.items()}
        for is_selected, x in sorted(each for each in places if edges[0] < each[1] < edges[1]):
            self._diamond(x, is_selected)

    def _graph(self, input_: NumberInput, times: Collection[float]) -> None:
        """Paints how a number goes between its keys."""
        values = np.array([value for _, value in input_.keys])
        if spread := np.ptp(values):
            xs = np.arange(GUTTER, self._axis.right, 3.0)
            moments = self._start + (xs - GUTTER) * self._scale
            shares = (Spline(list(times), values, input_.interpolation)(moments) - values.min()) / spread
            self._painter.setPen(QPen(QColor(theme.FAINT), 1))
            ys = TRACK_HEIGHT - 3 - shares.clip(0, 1) * (TRACK_HEIGHT - 5)
            self._painter.drawPolyline([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])

    def _diamond(self, x: float, is_selected: bool) -> None:
        self._painter.setPen(QColor(theme.ACCENT if is_selected else theme.FIELD))
        self._painter.setBrush(QColor("white" if is_selected else theme.WARNING))
        corners = (1, 0), (0, 1), (-1, 0), (0, -1)
        self._painter.drawPolygon([QPointF(x + dx * _DIAMOND, _MIDDLE + dy * _DIAMOND) for dx, dy in corners])

    def _bar(self, bar: Bar, is_selected: bool) -> None:
        if bar.is_timed and bar.start >= self._length:
            when = "never starts" if never_starts(bar.timing) else f"starts at {bar.start:.4g} s"
            self._note(": ".join(filter(None, [bar.cause, when])))
        elif bar.is_timed:
            self._wait(bar)
            self._cycles(bar, QColor(_COLORS[isinstance(bar, GroupBar)][is_selected]))
            self._marks(bar, self._selection.burst if is_selected else None)
        elif isinstance(bar.layer, Emitter) and (trigger := bar.layer.emission.trigger):
            self._note(f"at each {trigger.on} in {trigger.emitter}")

    def _note(self, text: str) -> None:
        self._painter.setPen(QColor(theme.FAINT))
        box = QRectF(GUTTER + 8, 0, self._axis.width, TRACK_HEIGHT)
        self._painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)

    def _wait(self, bar: Bar) -> None:
        """Paints a line from the moment that a layer waits for, through its delay, to its bar."""
        if bar.layer.timing.after:
            left, right = (self._x(bar.start - wait) for wait in (bar.layer.timing.delay, 0))
            self._painter.setPen(QPen(QColor(theme.ACCENT), 1))
            self._painter.drawLines(
                [QLineF(left - 1, 0, left - 1, _MIDDLE), QLineF(left - 1, _MIDDLE, right, _MIDDLE)]
            )

    def _block(self, start: float, end: float, inset: float) -> None:
        left, right = (self._x(min(max(time, self._start), self._length)) for time in (start, end))
        if right > left:
            box = QRectF(left, inset + 0.5, max(right - left - 1, 2), TRACK_HEIGHT - 2 * inset)
            self._painter.drawRoundedRect(box, 2, 2)

    def _cycles(self, bar: Bar, color: QColor) -> None:
        """Paints the bar and then, fainter, a loop's later cycles or the time that particles live on."""
        length, duration = self._length, bar.timing.duration
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(color)
        self._block(bar.start, bar.end, 2)
        color.setAlphaF(0.4)
        self._painter.setBrush(color)
        if isinstance(bar, GroupBar):
            self._block(bar.end, length if bar.loops else 0, 2)
        elif not (layer := bar.layer).timing.loop:
            if not isinstance(layer, Emitter) or layer.timing.dies_out:
                return
            emission, life = layer.emission, self._now.value(layer.launch.life, 1.0, (0, length))[0]
            lasts = [burst.time + burst.interval * (burst.repeats - 1) for burst in emission.bursts]
            last = duration * (1 - emission.explosiveness) if bar.is_continuous else 0.0
            self._block(bar.end, bar.start + min(max([last, *lasts]), duration) + life, 7)
        elif duration < _NARROWEST_CYCLE * self._scale:
            self._block(bar.end, length, 2)
        else:
            first, last = ((time - bar.end) / duration for time in (self._start, min(self._axis.end, length)))
            for n in range(max(math.floor(first), 0), math.ceil(last)):
                self._block(bar.end + n * duration, bar.end + (n + 1) * duration, 2)

    def _marks(self, bar: Bar, selected: int | None) -> None:
        for n, mark in enumerate(bar.marks):
            first = bar.time_of(n)
            repeats = (first + k * mark.interval for k in range(1, min(mark.repeats, _MOST_REPEATS)))
            lines = [QLineF(x := self._x(time), 5, x, TRACK_HEIGHT - 5) for time in repeats if time < bar.end]
            left, right = (self._x(time) for time in (first, min(first + mark.duration, bar.end)))
            self._painter.setPen(QPen(QColor(theme.WARNING), 1))
            self._painter.drawLines([*lines, QLineF(left, _MIDDLE, max(left, right), _MIDDLE)])
            self._diamond(left, n == selected)
