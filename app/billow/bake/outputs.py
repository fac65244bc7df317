"""The files of a bake, and whether they may be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from billow.bake.maps import map_names, map_path
from billow.formats import assets
from billow.formats.atlas import read_atlas
from billow.formats.atomic import check_writable
from billow.formats.ownership import check_inside
from billow.model.bake import Bake
from billow.model.effect import Effect
from billow.model.errors import EffectError

SUFFIXES = (".png", ".tga", ".exr")


def checked_outputs(effect: Effect, sheet: Path, bake: Bake) -> list[Path]:
    """The sheet, its atlas and its maps. Raises EffectError if any would fail, or destroy other work."""
    if sheet.suffix.lower() not in SUFFIXES:
        raise EffectError(f"{sheet}: expected a name that ends in one of {', '.join(SUFFIXES)}")
    atlas = sheet.with_suffix(".json")
    outputs = [sheet, atlas, *(map_path(sheet, name) for name in map_names(bake))]
    if not sheet.is_symlink():
        check_inside(sheet.parent, outputs)
    for output in outputs:
        check_writable(output)
    check_unused(effect, outputs)
    if atlas.is_file() and atlas.stat().st_size and not _was_baked(atlas):
        raise EffectError(
            f"{atlas}: the sheet's atlas would replace this file, which Billow did not bake; "
            f"bake under another name, such as {sheet.stem}-sheet{sheet.suffix}"
        )
    return outputs


def _was_baked(atlas: Path) -> bool:
    try:
        return read_atlas(atlas).meta.baked is not None
    except EffectError:
        return False


def check_unused(effect: Effect, outputs: Iterable[Path]) -> None:
    used = {os.path.realpath(file) for file in assets.files(effect)}
    for output in outputs if used else ():
        if os.path.realpath(output) in used:
            raise EffectError(f"{output}: the effect itself uses this file; choose another name")
