"""The Render Clip dialog. It is not modal, so the user can aim the viewport while it is open."""

from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QWidget

from billow.bake.clips.clip_timing import clip_rate, clip_span
from billow.bake.spans import EstimatedSpans
from billow.editing import edit
from billow.editing.final import final
from billow.files import assets
from billow.files.video.destination import Destination
from billow.files.video.sequence import is_numbered
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.node import Spec
from billow.model.stage.stage import Environment
from billow.runtime.stepped_frames import stepped_rate
from billow.ui.document import Document
from billow.ui.panels.bake.output import Output, WriteRequest
from billow.ui.viewport.viewport import Viewport
from billow.ui.widgets import widgets
from billow.ui.widgets.number_field import NumberField

_FORMATS = {
    ".gif": "GIF",
    ".webp": "WebP",
    ".mp4": "MP4",
    ".webm": "WebM",
    ".png": "PNG sequence",
    ".tga": "TGA sequence",
    ".exr": "EXR sequence",
}
_SEQUENCES = (".png", ".tga", ".exr")
_OPAQUE = (".gif", ".mp4")
_STAGES = {"own": "The effect's own", "none": "None"} | {
    name: widgets.title(name) for name in get_args(Environment)
}
_NUMBER = "-####"


class ClipDialog(QDialog):
    def __init__(self, window: QWidget, document: Document, viewport: Viewport) -> None:
        super().__init__(window)
        self.setWindowTitle("Render Clip")
        self._document, self._viewport = document, viewport
        self.output = Output(document, "Render", self._request)
        self.format, self.stage = widgets.Choice(self._choose_format), widgets.Choice(self._choose_stage)
        self._choose_stage("own")
        pixels = Spec("px", (16, 1920), (1, limits.PICTURE_SIDE))
        self.across, self.down = self._number(pixels, 1280, whole=True), self._number(pixels, 720, whole=True)
        self.start = self._number(Spec("s", (0, 10), (0, limits.TIME)), 0)
        self.length = self._number(Spec("s", (0.1, 10), (0, limits.TIME)), 4)
        self.rate = self._number(Spec("/s", (5, 60), (0, limits.CLIP_RATE)), 30)
        self.loop, self.transparent = QCheckBox("Repeats exactly"), QCheckBox("Leaves the stage out")
        self.own_view = widgets.configured(QCheckBox("As in the viewport"), checked=True)
        self.own_view.setToolTip("Otherwise, the effect's own camera.")
        self.final = QCheckBox("Final, as in a bake")
        self.final.setToolTip("Otherwise, fluids have the detail that they play live at.")
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Format", self.format)
        form.addRow("Size", widgets.beside(self.across, self.down))
        for label, widget in (
            ("Start", self.start),
            ("Length", self.length),
            ("Frame rate", self.rate),
            ("Loop", self.loop),
            ("Transparent", self.transparent),
            ("Stage", self.stage),
            ("Camera", self.own_view),
            ("Fluids", self.final),
        ):
            form.addRow(label, widget)
        widgets.stack(self, form, self.output, None, margin=10, spacing=8)
        self.setMinimumWidth(440)
        self.output.changed.connect(self._follow_file)
        self.finished.connect(self.output.cancel)
        document.opened.connect(self._start_over)
        document.settled.connect(lambda: form.setRowVisible(self.final, bool(document.effect.fluids)))
        form.setRowVisible(self.final, bool(document.effect.fluids))
        self._start_over()

    def bring_up(self) -> None:
        self.final.setChecked(self._viewport.final.is_on)
        self.show()
        self.raise_()
        self.activateWindow()

    def _number(self, spec: Spec, number: float, whole: bool = False) -> NumberField:
        field = NumberField(spec, whole=whole)
        field.show_number(number)
        field.edited.connect(lambda number, _: field.show_number(round(number) if whole else number))
        field.refused.connect(lambda text: self.output.message.say(text, warning=True))
        return field

    def _start_over(self) -> None:
        """Resets the file name, and the span and frame rate to those that `billow render` would choose."""
        self.output.suggest("{name}.gif")
        effect = self._document.effect
        rate = clip_rate(stepped_rate(effect))
        self.rate.show_number(float(rate))
        try:
            start, frames = clip_span(effect, None, None, rate, False, False, EstimatedSpans(effect))
        except EffectError as error:
            self.output.message.say(str(error), warning=True)
        else:
            self.start.show_number(float(start or 0))
            self.length.show_number(float(frames / rate))

    def _choose_stage(self, stage: str) -> None:
        self._stage = stage
        self.stage.offer(_STAGES, stage)

    def _choose_format(self, suffix: str) -> None:
        path = self.output.path
        stem = path.stem.removesuffix(_NUMBER)
        number = _NUMBER * (suffix in _SEQUENCES and not is_numbered(Path(stem + suffix)))
        self.output.choose(path.parent / f"{stem}{number}{suffix}")

    def _follow_file(self) -> None:
        suffix = self.output.path.suffix.lower()
        self.format.offer(_FORMATS, suffix)
        self.output.suffixes = sorted(_FORMATS, key=lambda each: each != suffix)
        self.transparent.setEnabled(suffix not in _OPAQUE)

    def _request(self, path: Path) -> WriteRequest:
        effect, loop = self._document.sourced, self.loop.isChecked()
        if self.own_view.isChecked():
            effect = edit.replace(effect, ("stage", "camera"), self._viewport.camera)
        size, rate = (int(self.across.number), int(self.down.number)), clip_rate(self.rate.number)
        transparent = self.transparent.isEnabled() and self.transparent.isChecked()
        to = Destination(path, size, rate, transparent, timed=True)
        _, count = clip_span(effect, self.start.number, self.length.number, rate, still=False, loop=loop)
        assets.check(effect)
        if is_final := self.final.isChecked():
            # This refuses a grid that would be too large.
            final(effect)
        files = to.files(effect, range(count), count, assets.files(effect), typed=False)
        options = {
            "size": "{}x{}".format(*size),
            "start": self.start.number,
            "length": self.length.number,
            "rate": self.rate.number,
            "stage": self._stage,
        }
        switches = ["--loop"] * loop + ["--transparent"] * transparent + ["--final"] * is_final
        return WriteRequest(
            "render", files, [*(f"--{name}={value}" for name, value in options.items()), *switches]
        )
