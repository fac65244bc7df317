"""Writes an effect as an ES module for three.js."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from billow.engines.compiled.effect import CompiledEffect
from billow.engines.compiled.export_files import ExportFiles, check_exportable
from billow.engines.compiled.features import Omission
from billow.engines.exported import ExportReport
from billow.engines.three.bundle import runtime_name, runtime_text
from billow.engines.three.module import Module
from billow.engines.three.support import LIMITS, declared_support
from billow.engines.three.text import declarations, demo_page
from billow.files.effects.library import file_name
from billow.files.ownership import Allowed
from billow.model.effect import Effect


@dataclass(frozen=True)
class ThreeExport:
    module: Path
    page: Path
    """The demo page."""
    files: list[Path]
    omissions: list[Omission]
    """What does not carry over, or only in part."""

    def report(self) -> ExportReport:
        summary = [f"wrote {self.module}", f"wrote {self.page}"]
        return ExportReport(self.module, summary, [str(each) for each in self.omissions])


def export_three(
    effect: Effect,
    folder: str | os.PathLike[str],
    *,
    allow_files: Allowed = (),
    replace: bool = False,
    dry_run: bool = False,
) -> ThreeExport:
    """Writes NAME.js, its types, its textures, a demo page and the runtime into `folder`. Raises EffectError.

    NAME is the name of the effect's file. `replace` agrees to lose files that are in the way.
    `allow_files` names the files and folders, beyond the effect's own, that may go into the export.
    `dry_run` makes every check, and writes nothing.
    """
    check_exportable(effect, allow_files)
    compiled, name = CompiledEffect(effect, LIMITS), file_name(effect.source.name)
    module, own_folder = Module(compiled), _folder_name(name)
    omissions = declared_support().omissions(compiled.features + compiled.shortfalls)
    beside = {
        f"{name}.js": module.text(runtime_name(), own_folder),
        f"{name}.d.ts": declarations(compiled.effect),
        f"{name}.html": demo_page(compiled.effect, f"{name}.js"),
        runtime_name(): runtime_text(),
    }
    main = Path(folder, f"{name}.js")
    written = ExportFiles.of(
        effect, main, own_folder, beside=beside, inner=module.files, omissions=omissions, replace=replace
    )
    if dry_run:
        written.check()
    else:
        written.write()
    return ThreeExport(main, main.with_suffix(".html"), list(written.files), omissions)


def _folder_name(name: str) -> str:
    """Bundlers and browsers disagree about escapes in URLs, so this name needs none."""
    plain = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII)
    mark = f"-{hashlib.sha256(name.encode()).hexdigest()[:6]}" * (plain != name)
    return f"{plain}{mark}-files".lstrip("-")
