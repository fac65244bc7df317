"""The editor's clock."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from billow.ui import widgets
from billow.ui.document import FRAME, Document

# After a stall, such as a dialog or a compile, go on from where it was.
_LONGEST_TICK = 0.5


class Playback(QObject):
    switched = Signal()
    """It started or stopped playing."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.loops = True
        self._document = document
        self._watch = QElapsedTimer()
        self._timer = widgets.configured(
            QTimer(self), interval=int(FRAME * 1000), timerType=Qt.TimerType.PreciseTimer
        )
        self._timer.timeout.connect(self._tick)
        document.opened.connect(self._start_over)
        # Queued, since panels must see the change before the time moves.
        document.changed.connect(self._stay_on_the_timeline, Qt.ConnectionType.QueuedConnection)
        document.seek_asked.connect(self._pause_at)

    @property
    def time(self) -> float:
        return self._document.time

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def length(self) -> float:
        return self._document.effect.preview.length

    def play(self, playing: bool = True) -> None:
        if playing:
            if self.time >= self.length:
                self.seek(0.0)
            self._watch.start()
            self._timer.start()
        else:
            self._timer.stop()
        self.switched.emit()

    def seek(self, time: float) -> None:
        self._document.time = min(max(time, 0.0), self.length)
        self._document.time_changed.emit()

    def step(self, frames: int) -> None:
        self._pause_at((round(self.time / FRAME) + frames) * FRAME)

    def _pause_at(self, time: float) -> None:
        self.play(False)
        self.seek(time)

    def _stay_on_the_timeline(self) -> None:
        if self.time > self.length:
            self.seek(self.length)

    def _start_over(self) -> None:
        self.seek(self._document.effect.preview.moment)
        self.play()

    def _tick(self) -> None:
        time = self.time + min(self._watch.nsecsElapsed() / 1e9, _LONGEST_TICK)
        self._watch.start()
        if time >= self.length and not self.loops:
            self.play(False)
        self.seek(time % self.length if self.loops else time)
