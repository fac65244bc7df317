"""Pictures, and the sheets that are cut from them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from billow.formats import sheet as sheets
from billow.formats.atlas import Atlas, Baked, read_atlas
from billow.formats.flipbook import Stored, read_stored
from billow.formats.images import read_image
from billow.formats.library import locate
from billow.formats.links import linked
from billow.formats.mask import Pixels
from billow.formats.sheet import Sheet
from billow.formats.smokescreen.files.textures import read_texture
from billow.formats.versions import Version, kept_while_used
from billow.model.backdrops import PictureBackdrop
from billow.model.errors import EffectError
from billow.model.material import Pattern
from billow.model.shapes import MaskShape
from billow.model.sprites import TextureSprite
from billow.model.stage import GroundPicture

_CHECKS = (np.indices((64, 64)) // 16).sum(0) % 2
PLACEHOLDER = sheets.cut_grid(np.array([(255, 0, 255, 255), (40, 40, 40, 255)], np.uint8)[_CHECKS], 1, 1, 1)


def picture(file: str) -> Pixels:
    return picture_of(Version.of(file))


def atlas(file: str) -> Atlas:
    return _atlas(Version.of(file))


def picture_file(sprite: TextureSprite) -> str:
    """The sprite's own picture or, if it names none, its atlas's."""
    if sprite.file or not sprite.atlas or not (image := atlas(sprite.atlas).meta.image):
        return sprite.file
    return beside(sprite.atlas, image)


def baked(sprite: TextureSprite) -> Baked | None:
    """What its atlas says of the bake, if Billow made it."""
    return atlas(sprite.atlas).meta.baked if sprite.atlas else None


def map_files(sprite: TextureSprite) -> dict[str, str]:
    """All that its atlas names."""
    files = found.maps.files if (found := baked(sprite)) else {}
    return {name: beside(sprite.atlas, file) for name, file in files.items()}


def stored(sprite: TextureSprite) -> Stored:
    """Its whole picture: as the file holds it if it is baked, and otherwise straight."""
    return (_stored if baked(sprite) else picture_of)(Version.of(picture_file(sprite)))


def stored_map(sprite: TextureSprite, name: str) -> Stored:
    return _stored_map(*_map_and_sheet(sprite, name))


def maps(sprite: TextureSprite, lit: bool) -> dict[str, Sheet]:
    """Those that it is drawn with."""
    return {
        name: _map(*_map_and_sheet(sprite, name), Version.of(sprite.atlas), sprite.animation)
        for name in maps_in_use(sprite, lit)
    }


def maps_to_show(sprite: TextureSprite, lit: bool) -> dict[str, Sheet]:
    """None of them, if one cannot be used."""
    try:
        return maps(sprite, lit)
    except EffectError:
        return {}


def sheet(sprite: TextureSprite) -> Sheet:
    if baked(sprite):
        return _baked_sheet(Version.of(picture_file(sprite)), Version.of(sprite.atlas), sprite.animation)
    layout = (
        (Version.of(sprite.atlas), sprite.animation)
        if sprite.atlas
        else (sprite.columns, sprite.rows, sprite.frames)
    )
    return _sheet(Version.of(picture_file(sprite)), sprite.alpha, layout)


def single_frame(part: MaskShape | PictureBackdrop | GroundPicture | Pattern) -> Sheet:
    return _sheet(Version.of(part.file), "auto" if isinstance(part, MaskShape) else "channel", (1, 1, 1))


def sheet_to_show(part: TextureSprite | MaskShape | PictureBackdrop | GroundPicture | Pattern) -> Sheet:
    """A sprite's frames or another part's picture, or else a placeholder."""
    try:
        return sheet(part) if isinstance(part, TextureSprite) else single_frame(part)
    except EffectError:
        return PLACEHOLDER


def beside(atlas_file: str, name: str) -> str:
    return linked(name, locate(atlas_file))


def maps_in_use(sprite: TextureSprite, lit: bool) -> dict[str, str]:
    wanted = {"positive": lit, "negative": lit, "motion": sprite.blend_frames}
    return {name: file for name, file in map_files(sprite).items() if wanted.get(name)}


def _map_and_sheet(sprite: TextureSprite, name: str) -> tuple[Version, Version]:
    try:
        file = Version.of(map_files(sprite)[name])
    except EffectError as error:
        kind = f"six-way {name}" if name in ("positive", "negative") else name
        raise EffectError(f"{error}; {Path(sprite.atlas).name} names it as the {kind} map") from None
    return file, Version.of(picture_file(sprite))


@lru_cache(maxsize=4)
def picture_of(file: Version) -> Pixels:
    return read_texture(file.path) if file.path.suffix.lower() == ".mbm" else read_image(file.path)


@lru_cache(maxsize=1)
def _stored(file: Version) -> Stored:
    return read_stored(file.path)


def _stored_map(file: Version, sheet: Version) -> Stored:
    size, pixels = _stored(sheet).shape[1::-1], read_stored(file.path)
    if pixels.shape[1::-1] != size:
        raise EffectError(
            "{}: this map is {} × {}; expected {} × {}, the size of {}".format(
                file.path, *pixels.shape[1::-1], *size, sheet.path.name
            )
        )
    return pixels


@lru_cache(maxsize=64)
def _atlas(file: Version) -> Atlas:
    return read_atlas(file.path)


@kept_while_used
def _sheet(file: Version, alpha: str, layout: tuple[Version, str] | tuple[int, int, int]) -> Sheet:
    pixels = sheets.with_alpha(picture_of(file), alpha)
    if len(layout) == 3:
        with file.blamed():
            return sheets.cut_grid(pixels, *layout)
    return _cut(pixels, *layout)


@kept_while_used
def _baked_sheet(file: Version, listing: Version, animation: str) -> Sheet:
    return replace(_cut(_stored(file), listing, animation), baked=_atlas(listing).meta.baked)


@kept_while_used
def _map(file: Version, sheet: Version, listing: Version, animation: str) -> Sheet:
    return replace(_cut(_stored_map(file, sheet), listing, animation), is_map=True)


def _cut(pixels: Stored, listing: Version, animation: str) -> Sheet:
    with listing.blamed():
        return sheets.cut_atlas(pixels, _atlas(listing).sequence(animation))
