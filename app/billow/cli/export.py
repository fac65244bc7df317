"""The commands that export an effect to any target in the registry, and a baked sheet to Godot."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click

from billow.cli.flipbooks import with_fluids_baked
from billow.cli.fluid_targets import FLUID_TARGETS
from billow.cli.options import (
    allow_files_option,
    format_options,
    printable,
    replace_option,
    report_option,
    takes_effect,
)
from billow.editing.mobile import for_mobile
from billow.engines.exported import ExportReport
from billow.engines.registry import TARGETS
from billow.model.effect import Effect

_TARGETS = {target.name: target for target in (*TARGETS, *FLUID_TARGETS)}


@click.command()
@takes_effect
@click.option("--to", required=True, type=click.Choice(list(_TARGETS)), help="The format.")
@click.option("--mobile", is_flag=True, help="Apply the mobile profile: fewer, shorter-lived particles.")
@click.option("--bake-fluids", is_flag=True, help="Export each fluid as an emitter that plays its flipbook.")
@format_options(option for target in _TARGETS.values() for option in target.options)
@allow_files_option
@replace_option
@report_option
@click.option("-o", "--output", required=True, metavar="PATH", help="The file or the folder to write.")
def export(
    effect: Effect,
    output: str,
    to: str,
    mobile: bool,
    bake_fluids: bool,
    allow_files: tuple[Path, ...],
    replace: bool,
    **options: Any,
) -> None:
    """Write an effect, with any --seed and --set, and copies of the files that it uses.

    The output is a file or, with no suffix, a folder, in which the export is named after the effect's file.
    For godot and three it is always a folder. For vdb it is a name such as smoke-####.vdb.
    The formats fga, vf and godot-field hold a fluid's velocity, as a vector field for Unreal, Unity or Godot.
    """
    effect, target = for_mobile(effect) if mobile else effect, _TARGETS[to]
    own = {option.name: options[option.name] for option in target.options}
    given = {option.flag for each in _TARGETS.values() for option in each.options if options[option.name]}
    for flag in sorted(given - {option.flag for option in target.options}):
        click.echo(f"note: {flag} does nothing for {to}", err=True)
    if bake_fluids and not target.plays_flipbooks:
        raise click.UsageError(
            f"--bake-fluids is for game engines, not {to}; `billow bake-fluids` writes an effect"
        )
    if target.plays_flipbooks and not bake_fluids and any(each.enabled for each in effect.fluids):
        click.echo(
            "note: add --bake-fluids to export each fluid as an emitter that plays its flipbook", err=True
        )
    check = partial(
        target.export, output=output, allow_files=allow_files, replace=replace, dry_run=True, **own
    )
    with with_fluids_baked(effect, check) if bake_fluids else nullcontext((effect, ())) as (effect, sheets):
        _print(target.export(effect, output, (*allow_files, *sheets), replace, **own))


@click.command("export-sheet")
@click.argument("atlas", type=click.Path(exists=True, dir_okay=False, path_type=Path), metavar="SHEET.json")
@click.option("--2d", "nodes_2d", is_flag=True, help="GPUParticles2D instead of GPUParticles3D.")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="A folder in the project."
)
@allow_files_option
@replace_option
def export_sheet(atlas: Path, output: Path, **options: Any) -> None:
    """Write a Godot scene that plays a baked sheet."""
    from billow.engines.godot.exporting import export_flipbook

    _print(export_flipbook(atlas, output, **options).report())


def _print(report: ExportReport) -> None:
    for line in report.summary:
        click.echo(click.format_filename(line))
    for note in report.notes:
        click.echo(f"note: {printable(note)}", err=True)
