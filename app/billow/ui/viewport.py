"""The live view. A window of its own presents three times faster than a QOpenGLWidget."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtOpenGL import QOpenGLWindow

from billow.gl.device import Device
from billow.gl.qt_format import surface_format
from billow.gl.texture import Surface
from billow.model.errors import BillowError
from billow.model.stage import Camera
from billow.render.renderer import Quality, Renderer
from billow.sim.clock import nanoseconds
from billow.sim.readout import read_particles
from billow.sim.simulation import Simulation
from billow.ui import orbit
from billow.ui.document import Document
from billow.ui.playback import Playback

_RADIANS_IN_A_PIXEL = 0.007
_ZOOM_IN_A_NOTCH = 1.15


class Viewport(QOpenGLWindow):
    troubled = Signal(str)
    """What keeps the picture from being right, or nothing."""

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self.setFormat(surface_format())
        self.camera = self._saved_camera = document.effect.stage.camera
        self.quality: Quality = "auto"
        self.shows_stage = True
        self._document, self._playback = document, playback
        self._engine: tuple[Simulation, Renderer] | None = None
        self._missing: list[str] | None = None
        self._trouble = ""
        self._pointer = QPointF()
        document.opened.connect(self.reset_camera)
        document.changed.connect(self._follow_document)
        playback.moved.connect(self.update)

    def look_through(self, camera: Camera) -> None:
        self.camera = camera
        self.update()

    def reset_camera(self) -> None:
        self.look_through(self._document.effect.stage.camera)

    def frame_all(self) -> None:
        """Fits the living particles, and the emitters, into the view."""
        self.makeCurrent()
        with self._reporting():
            simulation = self._caught_up()
            particles = read_particles(simulation.steppers)
            homes = [simulation.position_of(emitter.name) for emitter in simulation.effect.emitters]
            centres, radii = particles["position"], particles["size"] / 2
            if not len(centres):
                centres, radii = np.array(homes or [np.zeros(3)]), np.ones(len(homes) or 1)
            if self.camera.follow:
                centres = centres - simulation.position_of(self.camera.follow)
            self.look_through(orbit.framing(self.camera, centres, radii, self.width() / self.height()))

    def release(self) -> None:
        """Frees what it holds on the GPU."""
        if self._engine:
            self.makeCurrent()
            for part in self._engine:
                part.close()
            self.doneCurrent()
        self._engine = None

    def paintGL(self) -> None:
        scale = self.devicePixelRatio()
        surface = Surface(
            self.defaultFramebufferObject(), round(self.width() * scale), round(self.height() * scale)
        )
        with self._reporting():
            simulation = self._caught_up()
            assert self._engine
            stage = simulation.effect.stage if self.shows_stage else None
            self._engine[1].draw(simulation, surface, self.camera, stage, self.quality)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        if (
            event.buttons() == Qt.MouseButton.LeftButton
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            turn = moved * _RADIANS_IN_A_PIXEL
            self.look_through(orbit.orbited(self.camera, -turn.x(), turn.y()))
        elif event.buttons() != Qt.MouseButton.NoButton:
            self.look_through(
                orbit.panned(self.camera, -moved.x() / self.height(), moved.y() / self.height())
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.look_through(orbit.zoomed(self.camera, _ZOOM_IN_A_NOTCH ** (event.angleDelta().y() / 120)))

    def _follow_document(self) -> None:
        camera = self._document.effect.stage.camera
        if camera != self._saved_camera:
            self.camera = self._saved_camera = camera
        self._missing = None
        self.update()

    def _caught_up(self) -> Simulation:
        """Edits wait until here, so of many made between two frames only the last is simulated."""
        effect = self._document.effect
        if self._engine is None:
            device = Device()
            self._engine, self._missing = (Simulation(device, effect), Renderer(device)), None
        simulation, renderer = self._engine
        if simulation.effect is not effect:
            simulation.edit(effect)
        if self._missing is None:
            self._missing = renderer.load_pictures(effect)
        simulation.seek(nanoseconds(self._playback.time))
        return simulation

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
            trouble = "\n".join(self._missing or ())
        except BillowError as error:
            trouble = str(error)
        if trouble != self._trouble:
            self._trouble = trouble
            self.troubled.emit(trouble)
