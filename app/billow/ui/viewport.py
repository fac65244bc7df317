"""The live view. A window of its own presents three times faster than a QOpenGLWidget."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QSurfaceFormat, QWheelEvent
from PySide6.QtOpenGL import QOpenGLWindow

from billow.gl.qt_format import surface_format
from billow.gl.texture import Surface
from billow.model.camera import Camera
from billow.model.curve import Floats
from billow.model.effect import Effect
from billow.model.errors import BillowError
from billow.model.events import Fire
from billow.model.flattening import own_camera
from billow.model.node import Vec3
from billow.render.canvas import Placing
from billow.render.costs import Cost
from billow.render.detail import Quality
from billow.render.renderer import Shot
from billow.render.view import View, basis
from billow.sim.clock import nanoseconds
from billow.sim.readout import read_particles
from billow.sim.stepper import LONGEST_FRAME
from billow.ui import canvas_view, drops, guides, orbit
from billow.ui.document import Document
from billow.ui.explore.comparison import Comparison
from billow.ui.handles.screen import Screen
from billow.ui.handles.tool import Handles
from billow.ui.painter import Painter
from billow.ui.playback import Playback

_RADIANS_IN_A_PIXEL = 0.007
_ZOOM_IN_A_NOTCH = 1.15
_PIXELS_IN_A_CLICK = 4
_PIXELS_BETWEEN_PANES = 2


class Viewport(QOpenGLWindow):
    troubled = Signal(object)
    """The errors that keep the picture from being right, each time that they change."""
    dropped = Signal(str)
    camera_changed = Signal()
    told = Signal(str)
    """What a drag or a drop would do, or nothing."""

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        (wanted := surface_format()).setOption(QSurfaceFormat.FormatOption.ResetNotification)
        self.setFormat(wanted)
        self.camera, self.placing = own_camera(document.effect), Placing()
        self._saved_view: object = self.camera, None
        self._wheel = 0.0
        self.quality: Quality = "auto"
        self.shows_stage, self.shows_guides, self.fires_on_click = True, False, False
        self.shows_overdraw = False
        self._document, self._playback = document, playback
        self._painter: Painter | None = None
        self._snapshot_painter: Painter | None = None
        self.handles, self.comparison = Handles(document, playback), Comparison(document)
        self._view: View | None = None
        self._left = 0
        """Where that view begins in the window, in its own pixels."""
        self._compiled = 0
        self._troubles: list[str] = []
        self._shown_time = 0.0
        self._pointer = QPointF()
        self._pressed_at: QPointF | None = None
        self._is_on_handle = self.dragging = False
        document.opened.connect(self._start_over)
        document.changed.connect(self._follow_document)
        document.selection_changed.connect(self.update)
        for changed in (document.time_changed, document.solo.changed, self.handles.changed):
            changed.connect(self.update)
        self.comparison.changed.connect(self._follow_comparison)
        self.handles.told.connect(self.told)
        self.frameSwapped.connect(self._forgive_compiling)

    def look_through(self, camera: Camera) -> None:
        """In pixel mode the canvas is the view, so this only puts that back in the middle."""
        effect = self._document.effect
        self.camera, self.placing = own_camera(effect) if effect.pixel_art else camera, Placing()
        self.camera_changed.emit()
        self.update()

    def reset_camera(self) -> None:
        self.look_through(own_camera(self._document.effect))

    def frame_all(self) -> None:
        """Fits the living particles into the view or, if there are none, the emitters."""
        self.makeCurrent()
        with self._reporting() as painter:
            painter.catch_up(self._document.solo.effect, nanoseconds(self._playback.time))
            simulation = painter.simulation
            particles = read_particles(simulation)
            particles = particles[(np.abs(particles["position"]) < 1e8).all(1) & (particles["size"] < 1e8)]
            centres, radii = particles["position"], particles["size"] / 2
            if not len(centres):
                homes = [simulation.position_of(emitter.name) for emitter in simulation.effect.emitters]
                centres, radii = np.array(homes or [np.zeros(3)]), np.ones(len(homes) or 1)
            origin = guides.carrier_of(simulation, self.camera.follow)[0][0]
            floor = ground.height - origin[1] if (ground := simulation.effect.stage.ground) else -math.inf
            aspect = self.width() / self.height() / (2 if self.comparison.showing == "both" else 1)
            self.look_through(orbit.framing(self.camera, centres - origin, radii, aspect, floor))

    def free_spot(self) -> Vec3:
        """On the ground beside the middle of the view, where no prop stands."""
        stage, camera = self._document.effect.stage, self.camera
        middle = np.add(camera.target, self._view.eye - self._view.camera.eye if self._view else 0.0)
        middle[1] = stage.ground.height if stage.ground else 0.0
        step = basis(camera)[0] * orbit.picture_height(camera) / 3
        spots = (middle + step * steps * side for steps in count(1) for side in (1, -1))
        room = np.linalg.norm(step) / 2
        x, y, z = next(
            spot for spot in spots if all(math.dist(spot, prop.position) > room for prop in stage.props)
        ).tolist()
        return round(x, 2), y, round(z, 2)

    def costs(self) -> list[Cost]:
        """Of the picture that it shows, or nothing while it shows none."""
        if self._view:
            self.makeCurrent()
            with self._reporting() as painter:
                size, time = (self._view.width, self._view.height), nanoseconds(self._playback.time)
                return painter.costs(self._document.solo.effect, time, *size, self._shot())
        return []

    def reload_files(self) -> None:
        for painter in filter(None, (self._painter, self._snapshot_painter)):
            self.makeCurrent()
            painter.simulation.close()
        self.update()

    def release(self) -> None:
        """Frees what it holds on the GPU."""
        for painter in filter(None, (self._painter, self._snapshot_painter)):
            self.makeCurrent()
            painter.close()
            self.doneCurrent()
        self._painter = self._snapshot_painter = None

    def initializeGL(self) -> None:
        self.context().aboutToBeDestroyed.connect(self._forget_context)

    def paintGL(self) -> None:
        # A driver that resets, as some do after sleep, loses all that was on the GPU.
        if not (context := self.context()).isValid() and not (context.create() and context.makeCurrent(self)):
            return
        # Qt's own rounding, which at a ratio of 1.5 is not Python's.
        size, time = self.size() * self.devicePixelRatio(), self._playback.time
        window = Surface(self.defaultFramebufferObject(), size.width(), size.height())
        unseen = min(max(time - self._shown_time, 0), LONGEST_FRAME) * self._playback.playing
        self._shown_time, self._view, self._left = time, None, 0
        with self._reporting() as painter:
            if self.comparison.showing == "present":
                self._paint_present(painter, window, unseen)
            elif self.comparison.showing == "snapshot":
                self._view = self._paint_snapshot(painter, window, unseen)
            else:
                width = (window.width - _PIXELS_BETWEEN_PANES) // 2
                pane, self._left = painter.pane(width, window.height), window.width - width
                window.clear(color=(0, 0, 0, 1))
                self._paint_present(painter, pane, unseen)
                window.paste(pane, self._left)
                self._paint_snapshot(painter, pane, unseen)
                window.paste(pane, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.handles.hover(None)
        return drops.handle(event, self.dropped.emit, self.told.emit) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.handles.release(cancelled=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, self._pressed_at = event.position(), None
        if self.handles.held:
            self.handles.release(cancelled=True)
        elif event.button() == Qt.MouseButton.LeftButton:
            pixel = self._in_present(self._pointer)
            self._is_on_handle = pixel is not None and self.handles.press(pixel)
            self._pressed_at = self._pointer

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (
            self._pressed_at is not None
            and (event.position() - self._pressed_at).manhattanLength() < _PIXELS_IN_A_CLICK
        ):
            return
        moved, self._pointer, self._pressed_at = event.position() - self._pointer, event.position(), None
        if self._is_on_handle:
            snaps = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self.handles.drag_to(self._in_view(self._pointer), snaps)
            return
        self.dragging = event.buttons() != Qt.MouseButton.NoButton
        self.handles.hover(None if self.dragging else self._in_present(self._pointer))
        effect = self._document.effect
        if effect.pixel_art:
            if self.dragging and self._view:
                moved *= self.devicePixelRatio()
                self.placing = canvas_view.panned(
                    self.placing, effect.pixel_art, self._view, moved.x(), -moved.y()
                )
                self.update()
        elif (
            event.buttons() == Qt.MouseButton.LeftButton
            and not effect.flat
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            turn = moved * _RADIANS_IN_A_PIXEL
            self.look_through(orbit.orbited(self.camera, -turn.x(), turn.y()))
        elif event.buttons() != Qt.MouseButton.NoButton:
            self.look_through(
                orbit.panned(self.camera, -moved.x() / self.height(), moved.y() / self.height())
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed_at, self.dragging = self._pressed_at, None, False
        was_on_handle, self._is_on_handle = self._is_on_handle, self._is_on_handle and bool(event.buttons())
        self.handles.release()
        self.update()
        if pressed is None or (pixel := self._in_present(pressed)) is None:
            return
        if was_on_handle:
            self.handles.click(pixel)
        elif self.fires_on_click and self._painter and self._view:
            x, y = Screen(self._view, self.devicePixelRatio()).across(pixel)
            depth = math.dist(self._view.camera.eye, self._view.camera.target)
            point, normal = guides.surface_under(self._painter.simulation, self._view, x, y, depth)
            self._document.perform(Fire, position=point.round(4).tolist(), normal=normal.round(4).tolist())

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = 0.0 if self.handles.held else event.angleDelta().y() / 120
        if not (art := self._document.effect.pixel_art):
            self.look_through(orbit.zoomed(self.camera, _ZOOM_IN_A_NOTCH**notches))
        elif self._view:
            # A touchpad sends parts of a notch.
            self._wheel, whole = math.modf(self._wheel + notches)
            self.placing = canvas_view.zoomed(self.placing, art, self._view, int(whole))
            self.update()

    def _in_view(self, place: QPointF) -> Floats:
        return np.array([place.x() - self._left / self.devicePixelRatio(), place.y()])

    def _in_present(self, place: QPointF) -> Floats | None:
        """None over the snapshot."""
        pixel = self._in_view(place)
        return pixel if pixel[0] >= 0 and self.comparison.showing != "snapshot" else None

    def _paint_present(self, painter: Painter, surface: Surface, unseen: float) -> None:
        document, ratio, shot = self._document, self.devicePixelRatio(), self._shot()
        if (held := self.handles.held) and self.camera.follow and not document.effect.pixel_art:
            # Otherwise it would follow what is being dragged, and that would not seem to move.
            shot = replace(shot, camera=orbit.standing(self.camera, held.view.eye))
        time = nanoseconds(self._playback.time)
        view = self._view = painter.paint(document.solo.effect, time, surface, shot, unseen)
        self.handles.lay_out(painter.simulation, Screen(view, ratio))
        strokes = painter.guides(document.emitter) if self.shows_guides or self.handles.tool else []
        painter.paint_lines(surface, view, [*strokes, *self.handles.strokes()], ratio)

    def _paint_snapshot(self, painter: Painter, surface: Surface, unseen: float) -> View:
        snapshot, camera = self.comparison.snapshot, self.camera
        assert snapshot
        self._snapshot_painter = self._snapshot_painter or Painter(snapshot, painter.device)
        if snapshot.pixel_art or (camera.follow and camera.follow not in snapshot.layers):
            camera = own_camera(snapshot)
        shot, time = replace(self._shot(snapshot), camera=camera), nanoseconds(self._playback.time)
        return self._snapshot_painter.paint(snapshot, time, surface, shot, unseen)

    def _follow_comparison(self) -> None:
        if self._snapshot_painter and not self.comparison.snapshot:
            self.makeCurrent()
            self._snapshot_painter.close()
            self._snapshot_painter = None
        self.update()

    def _forget_context(self) -> None:
        """What was in it goes with it, and the next frame makes all anew."""
        self._painter = self._snapshot_painter = self._view = None

    def _forgive_compiling(self) -> None:
        """An emitter's shaders compile on its first frame, and a flash may be shorter than that takes."""
        if self._painter and self._painter.device.compiled != self._compiled:
            self._compiled = self._painter.device.compiled
            self._playback.forgive_stall()

    def _shot(self, effect: Effect | None = None) -> Shot:
        stage = (effect or self._document.effect).stage if self.shows_stage else None
        hurried = self.dragging or self.handles.moves_scenery
        return Shot(self.camera, stage, self.quality, self.shows_overdraw, hurried, placing=self.placing)

    def _start_over(self) -> None:
        if self._painter:
            self._painter.forget_working_code()
        self.reset_camera()

    def _follow_document(self) -> None:
        effect = self._document.effect
        view = own_camera(effect), effect.pixel_art and effect.pixel_art.zoom
        if view != self._saved_view:
            self._saved_view = view
            self.reset_camera()
        self.update()

    @contextmanager
    def _reporting(self) -> Iterator[Painter]:
        self._painter = self._painter or Painter(self._document.effect)
        errors: list[BillowError] = []
        try:
            yield self._painter
        except BillowError as error:
            errors.append(error)
        errors += self._painter.code_errors
        if (troubles := [str(error) for error in errors]) != self._troubles:
            self._troubles = troubles
            self.troubled.emit(errors)
