"""The editor's window: the viewport, with panels docked around it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from billow.ui import widgets
from billow.ui.curve_editor import CurveEditor
from billow.ui.document import Document
from billow.ui.emitter_list import EmitterList
from billow.ui.files import Files
from billow.ui.gradient_editor import GradientEditor
from billow.ui.inspector.panel import Inspector
from billow.ui.menus import Menus
from billow.ui.playback import Playback
from billow.ui.preset_browser import PresetBrowser
from billow.ui.status import FrameRate, StatusLine
from billow.ui.timeline import Timeline
from billow.ui.viewport import Viewport

_Area = Qt.DockWidgetArea


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.playback = Playback(document)
        self.files = Files(self, document)
        self.viewport = Viewport(document, self.playback)
        self.menus = Menus(self, document, self.files, self.playback, self.viewport)
        self.timeline = Timeline(document, self.playback, self.menus.transport)
        self.presets, self.emitters = PresetBrowser(), EmitterList(document)
        self.inspector = Inspector(document)
        self.curves, self.gradients = CurveEditor(document), GradientEditor(document)
        self.docks: dict[str, QDockWidget] = {}
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 900)))
        self._fill_centre()
        self._dock_panels()
        self._fill_status_bar()
        self.presets.chosen.connect(self.files.open)
        document.changed.connect(self._show_title)
        document.history.cleanChanged.connect(self._show_title)
        self._show_title()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        self.playback.play(False)
        self.presets.stop()
        self.viewport.release()
        self.document.history.cleanChanged.disconnect(self._show_title)

    def _fill_centre(self) -> None:
        self.setCentralWidget(centre := QWidget())
        self.notice = widgets.plain_label()
        self.notice.setObjectName("notice")
        self.notice.setWordWrap(True)
        self.notice.hide()
        self.viewport.troubled.connect(self._show_notice, Qt.ConnectionType.QueuedConnection)
        self.view = QWidget.createWindowContainer(self.viewport, centre)
        self.view.setMinimumSize(320, 180)
        self.view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        layout = widgets.stack(centre, spacing=0)
        layout.addWidget(self.notice)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.timeline)

    def _dock_panels(self) -> None:
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        presets = self._dock("Presets", self.presets, _Area.LeftDockWidgetArea)
        emitters = self._dock("Emitters", self.emitters, _Area.LeftDockWidgetArea)
        inspector = self._dock("Inspector", self.inspector, _Area.RightDockWidgetArea)
        curves = self._dock("Curves", self.curves, _Area.BottomDockWidgetArea)
        gradient = self._dock("Gradient", self.gradients, _Area.BottomDockWidgetArea)
        for dock, editor in ((curves, self.curves), (gradient, self.gradients)):
            editor.tabs.asked.connect(dock.show)
            editor.tabs.asked.connect(dock.raise_)
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.resizeDocks([presets, inspector], [268 if self.width() >= 1500 else 150, 370], across)
        self.resizeDocks([curves, gradient], [620, 320], across)
        self.resizeDocks([presets, emitters, curves], [600, 210, 210], down)

    def _dock(self, title: str, panel: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = self.docks[title] = widgets.configured(QDockWidget(title, self), objectName=title)
        dock.setWidget(panel)
        self.addDockWidget(area, dock)
        self.menus.panels.addAction(dock.toggleViewAction())
        return dock

    def _fill_status_bar(self) -> None:
        self.status, speed = StatusLine(self.document), FrameRate(self.viewport, self.playback)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(speed)

    def _show_notice(self, text: str) -> None:
        self.notice.setText("\n".join(text.splitlines()[:4]))
        self.notice.setVisible(bool(text))

    def _show_title(self) -> None:
        path = self.document.path
        # Qt reads [*] as the place of the mark for changes, and [*][*] as those characters.
        name = (path.name if path else self.document.effect.name).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name} [*]– Billow")
        self.setWindowModified(not self.document.history.isClean())
