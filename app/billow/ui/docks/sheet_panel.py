"""A sprite sheet with its cells, and beside it the animation, which plays with the timeline."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from billow.formats import assets
from billow.formats.flipbook import Stored, as_straight
from billow.model.bounds import input_spans, span_of
from billow.model.sprites import TextureSprite
from billow.ui import drops
from billow.ui.controls import theme
from billow.ui.docks.picture_panel import Preview, draw_fitted, qimage, thinned
from billow.ui.document import Document

_SECONDS_ON_A_RANDOM_FRAME = 0.5


class SheetPreview(Preview):
    section, kind = "sprite", TextureSprite
    filter = drops.FILTERS["picture"].replace(" (", " and atlases (*.json ")
    invitation = (
        "Drop a picture, a sprite sheet or an atlas here, or click to choose one, to draw particles with it."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document, drops.draw_with)
        self.frame = 0
        document.time_changed.connect(self._follow_time)

    def load(self, part: TextureSprite) -> None:
        self._sheet, pixels = assets.sheet(part), assets.stored(part)
        self._image, self._width = self._as_image(pixels), pixels.shape[1]
        self._ends = np.cumsum(self._sheet.durations or [0.1] * len(self._sheet.cells))
        spans, emitter = input_spans(self._document.effect.inputs), self._document.emitter
        assert emitter
        rate, cycles, self._start = (span_of(part, name, spans)[0] for name in ("rate", "cycles", "start"))
        self._plays_in_a_second = {
            "life": cycles / max(span_of(emitter.launch, "life", spans)[1], 1e-3),
            "rate": rate / len(self._ends),
            "timed": 1 / self._ends[-1],
            "random": 1 / (len(self._ends) * _SECONDS_ON_A_RANDOM_FRAME),
            "still": 0.0,
        }[part.play]
        self.frame = self._frame_now()

    def draw(self, painter: QPainter, room: QRectF) -> None:
        side = min(room.height(), room.width() / 3)
        box = draw_fitted(painter, self._image, room.adjusted(0, 0, -side - 10, 0))
        playing = QRectF(room.right() - side, room.center().y() - side / 2, side, side)
        draw_fitted(painter, self._as_image(self._sheet.frames[self.frame]), playing)
        painter.setPen(QColor(theme.FAINT))
        painter.drawText(playing.adjusted(3, 2, 0, 0), f"{self.frame + 1} of {len(self._ends)}")
        cells = np.array(self._sheet.cells) * box.width() / self._width + (box.left(), box.top(), 0, 0)
        painter.drawRects([QRectF(*cell) for cell in cells])
        painter.setPen(QPen(QColor(theme.WARNING), 2))
        painter.drawRect(QRectF(*cells[self.frame]))

    def _as_image(self, pixels: Stored) -> QImage:
        return qimage(as_straight(thinned(pixels), self._sheet.baked))

    def _frame_now(self) -> int:
        share = (min(self._start, 0.9999) + self._document.time * self._plays_in_a_second + 1e-5) % 1
        return int(self._ends.searchsorted(share * self._ends[-1], side="right"))

    def _follow_time(self) -> None:
        if self.isVisible() and not self.message and (frame := self._frame_now()) != self.frame:
            self.frame = frame
            self.update()
