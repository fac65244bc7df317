"""The transport buttons and the ruler to scrub along."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from billow.model.node import Spec
from billow.ui import theme, widgets
from billow.ui.document import FRAME, Document
from billow.ui.inspector.key_strip import draw_diamond
from billow.ui.number_field import NumberField
from billow.ui.playback import Playback

_MARGIN = 8
_PIXELS_BETWEEN_LABELS = 60


class Ruler(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._document, self._playback = document, playback
        self._resume = False
        self.setMinimumSize(120, 28)
        self.setToolTip("Drag to scrub. Right-click an event to remove it.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        document.time_changed.connect(self.update)

    def x_of(self, time: float) -> float:
        return _MARGIN + time / self._playback.length * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        length, height = self._playback.length, self.height()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            now = self.x_of(self._playback.time)
            painter.fillRect(QRectF(_MARGIN, height - 5, now - _MARGIN, 5), QColor(theme.FILL))
            spacing = _round_number(length * _PIXELS_BETWEEN_LABELS / self.width())
            painter.setPen(QColor(theme.FAINT))
            for tick in range(int(length / spacing * 2 + 1e-6) + 1):
                x = self.x_of(tick * spacing / 2)
                painter.drawLine(QLineF(x, height - (4 if tick % 2 else 9), x, height))
                if tick % 2 == 0 and x < self.width() - 30:
                    painter.drawText(QPointF(x + 3, height - 11), f"{tick * spacing / 2:g}")
            for x, kind in {
                (round(self.x_of(event.time)), event.kind) for event in self._document.effect.events
            }:
                draw_diamond(
                    painter, x, height - 6, theme.TEXT if kind in ("stop", "remove") else theme.WARNING
                )
            painter.setPen(QPen(QColor(theme.ACCENT), 2))
            painter.drawLine(QLineF(now, 0, now, height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            events = self._document.effect.events
            self._document.set(
                ("events",), [e for e in events if abs(self.x_of(e.time) - event.position().x()) > 6]
            )
        self._resume = self._resume or self._playback.playing
        self._playback.play(False)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.RightButton:
            return
        time = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN) * self._playback.length
        self._playback.seek(round(time / FRAME) * FRAME)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        resume, self._resume = self._resume, False
        self._playback.play(resume)


def _round_number(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Timeline(QWidget):
    def __init__(self, document: Document, playback: Playback, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._document, self._playback = document, playback
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.ruler = Ruler(document, playback)
        self.time = NumberField(Spec(unit="s", soft=(0, 10), limits=(0, math.inf)), decimals=2, bar=False)
        self.time.setToolTip("The time shown")
        self.length = NumberField(Spec(unit="s", soft=(1, 60), limits=(0.01, math.inf)), bar=False)
        self.length.setToolTip("The timeline's length")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.setSpacing(4)
        for action in actions:
            button = widgets.configured(QToolButton(), focusPolicy=Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(action)
            layout.addWidget(button)
        for widget in (self.time, self.ruler, self.length):
            layout.addWidget(widget, widget is self.ruler)
        for field in (self.time, self.length):
            field.setFixedWidth(72)
            field.refused.connect(document.refused)
        self.time.edited.connect(lambda time, _: playback.seek(time))
        self.length.edited.connect(
            lambda length, drag: document.set(("preview", "length"), length, dragging=drag)
        )
        self.length.released.connect(document.end_drag)
        document.time_changed.connect(self._refresh)
        document.changed.connect(self._refresh)
        document.changed.connect(self.ruler.update)

    def _refresh(self) -> None:
        self.time.show_number(self._playback.time)
        self.length.show_number(self._playback.length)
