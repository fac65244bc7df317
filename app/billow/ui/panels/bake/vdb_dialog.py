"""The dialog that exports a fluid as OpenVDB files, in another process and with a progress bar."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from billow.bake.vdb_export import VdbExport
from billow.editing.final import final
from billow.files import assets
from billow.files.video.sequence import is_numbered
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.node import Spec
from billow.ui.document import Document
from billow.ui.panels.bake.fluid_dialog import FluidDialog
from billow.ui.panels.bake.output import WriteRequest


class VdbDialog(FluidDialog):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window, document, "Export as OpenVDB", "{name}-####.vdb")
        self.output.suffixes = [".vdb"]
        self.length = self._number(Spec("s", (0.1, 10), (0, limits.TIME)), 4)
        self.rate = self._number(Spec("/s", (5, 60), (0, limits.CLIP_RATE)), 30)
        self.loop, self.half = QCheckBox("Repeats exactly"), QCheckBox("Half floats, for smaller files")
        self.final = QCheckBox("With the detail of a bake")
        span: dict[str, QWidget] = {"Length": self.length, "Frame rate": self.rate, "Loop": self.loop}
        self._lay_out(span | {"Final": self.final, "Precision": self.half})

    def _show_defaults(self) -> None:
        export = VdbExport.of(self._document.sourced, "####.vdb", self._fluid or None, rate=self.rate.number)
        self.start.show_number(float(export.start))
        self.length.show_number(float(len(export.files.files) / export.rate))

    def _request(self, path: Path) -> WriteRequest:
        effect, loop = self._document.sourced, self.loop.isChecked()
        if path.suffix.lower() != ".vdb":
            raise EffectError(f"{path.name}: expected a name that ends in .vdb")
        effect = final(effect) if self.final.isChecked() else effect
        length = self.length.number if is_numbered(path) else None
        span = {"time": self.start.number, "length": length, "rate": self.rate.number}
        export = VdbExport.of(effect, path, self._fluid or None, *span.values(), loop=loop, typed=False)
        assets.check(export.effect)
        options = [f"--{name}={value}" for name, value in span.items() if value is not None]
        options += [
            "--to=vdb",
            f"--fluid={self._fluid}",
            *["--loop"] * loop,
            *["--half"] * self.half.isChecked(),
        ]
        return WriteRequest(
            "export", export.files, options, " ".join(f"Note: {note}." for note in export.notes)
        )
