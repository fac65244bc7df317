"""An effect's palette."""

from billow.formats.palette import Levels, distinct, read_palette
from billow.formats.versions import Version, kept_while_used
from billow.model.color_space import eight_bits
from billow.model.effect import Effect
from billow.model.pixel_art import FilePalette, Palette


def palette(part: Palette) -> Levels:
    return (
        _palette(Version.of(part.file))
        if isinstance(part, FilePalette)
        else distinct(eight_bits(part.colors))
    )


def palette_of(effect: Effect) -> Levels | None:
    return palette(effect.pixel_art.palette) if effect.pixel_art and effect.pixel_art.palette else None


@kept_while_used
def _palette(file: Version) -> Levels:
    return read_palette(file.path)
