"""Writes an effect as a Godot 4 scene. See docs/reference/engines.md."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

from billow.bake.as_sprite import emitter_showing
from billow.engines.compiled.effect import CompiledEffect
from billow.engines.compiled.export_files import check_exportable
from billow.engines.compiled.features import Omission
from billow.engines.compiled.text import identifier, identifiers
from billow.engines.exported import ExportReport
from billow.engines.godot.exporting.controller import controller_script, helper_scripts
from billow.engines.godot.exporting.files import SceneFiles
from billow.engines.godot.exporting.resources import resource
from billow.engines.godot.exporting.scene import Scene
from billow.engines.godot.exporting.support import LIMITS, declared_support
from billow.engines.godot.exporting.text import variant
from billow.files.effects.effect_json import source_of
from billow.files.ownership import Allowed
from billow.model.effect import Effect

# Windows keeps these file names for its devices.
_DEVICES = ("con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)))


@dataclass(frozen=True)
class GodotExport:
    scene: Path
    files: list[Path]
    omissions: list[Omission]
    """What does not carry over, or only in part."""

    def report(self) -> ExportReport:
        return ExportReport(self.scene, [f"wrote {self.scene}"], [str(each) for each in self.omissions])


def export_godot(
    effect: Effect,
    folder: str | os.PathLike[str],
    *,
    nodes_2d: bool | None = None,
    allow_files: Allowed = (),
    replace: bool = False,
    dry_run: bool = False,
) -> GodotExport:
    """Writes NAME.tscn, NAME.gd and a folder NAME into `folder`. Raises EffectError.

    NAME is the name of the effect's file. `replace` agrees to lose files that are in the way.
    `nodes_2d` makes GPUParticles2D nodes, seen from the front. By default only a 2D effect has them.
    `allow_files` names the files and folders, beyond the effect's own, that may go into the export.
    `dry_run` makes every check, and writes nothing.
    """
    check_exportable(effect, allow_files)
    in_2d = effect.flat is not None if nodes_2d is None else nodes_2d
    compiled = CompiledEffect(effect, LIMITS, in_2d=in_2d)
    (name,) = identifiers([identifier(effect.source.name, "effect")], "effect", _DEVICES)
    scene = Scene(compiled, name)
    omissions = declared_support(in_2d).omissions(compiled.features + compiled.shortfalls)
    beside = {f"{name}.tscn": scene.text, f"{name}.gd": controller_script(compiled.effect, name, in_2d)}
    inner = scene.files | helper_scripts(in_2d)
    inner["effect.tres"] = resource(tables=variant(asdict(compiled.tables)))
    main = Path(folder, f"{name}.tscn")
    written = SceneFiles.of(
        effect, main, name, beside=beside, inner=inner, omissions=omissions, replace=replace
    )
    if dry_run:
        written.check()
    else:
        written.write()
    return GodotExport(main, list(written.files), omissions)


def export_flipbook(
    atlas: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    nodes_2d: bool = False,
    allow_files: Allowed = (),
    replace: bool = False,
) -> GodotExport:
    """Writes a scene that plays a baked sheet at the effect's size. `atlas` is the bake's JSON file."""
    path = Path(atlas).absolute()
    effect = Effect(name=path.stem[:200], emitters=(emitter_showing(str(path), "sheet"),))
    return export_godot(
        effect.with_source(source_of(path)),
        folder,
        nodes_2d=nodes_2d,
        allow_files=allow_files,
        replace=replace,
    )
