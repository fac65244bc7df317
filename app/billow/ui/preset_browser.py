"""The presets, as pictures to click."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QSize, QStandardPaths, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from billow.formats.effect_json import load
from billow.formats.library import presets
from billow.ui import theme, thumbnails, widgets

_ICON = QSize(116, 80)


class PresetBrowser(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        widgets.configured(
            self, viewMode=QListView.ViewMode.IconMode, iconSize=_ICON, gridSize=_ICON + QSize(10, 30)
        )
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMovement(QListView.Movement.Static)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setMouseTracking(True)
        self.setMinimumWidth(_ICON.width() + 24)
        self._folder = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation), "thumbnails"
        )
        self.pending = presets()
        waiting = QPixmap(_ICON)
        waiting.fill(QColor(theme.FIELD))
        self._items = {name: QListWidgetItem(QIcon(waiting), name, self) for name in self.pending}
        self.itemClicked.connect(lambda item: self.chosen.emit(item.text()))
        self.itemEntered.connect(lambda item: item.setToolTip(widgets.tooltip(load(item.text()).description)))
        self._worker = QProcess(self)
        self._worker.readyReadStandardOutput.connect(self._show_finished)
        self._show_finished()
        if self.pending:
            self._worker.start(
                sys.executable, ["-P", "-m", thumbnails.__name__, str(self._folder), *self.pending]
            )

    def stop(self) -> None:
        self._worker.kill()
        self._worker.waitForFinished()

    def _show_finished(self) -> None:
        for name in list(self.pending):
            picture = QPixmap(str(thumbnails.thumbnail_path(self._folder, name)))
            if not picture.isNull():
                self._items[name].setIcon(QIcon(picture))
                self.pending.remove(name)
