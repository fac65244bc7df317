"""Which files an effect reads."""

from contextlib import suppress
from pathlib import Path

from billow.formats.assets.pictures import maps_in_use, picture_file
from billow.formats.library import locate
from billow.formats.mesh import material_files_of
from billow.formats.versions import Version
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.meshes import FileMesh
from billow.model.node import references
from billow.model.props import FileProp
from billow.model.shapes import MeshShape
from billow.model.sprites import TextureSprite


def files(effect: Effect) -> set[Path]:
    """All that it reads."""
    names = {file for _, file, _ in references(effect, "file")}
    for emitter in effect.emitters:
        if isinstance(emitter.sprite, TextureSprite):
            with suppress(EffectError):
                names.add(picture_file(emitter.sprite))
                names.update(maps_in_use(emitter.sprite, emitter.look.lit).values())
    found = {locate(name) for name in names if name}
    of_emitters = (part for emitter in effect.emitters for part in (emitter.look.mesh, emitter.shape))
    for part in (*effect.stage.props, *of_emitters):
        if isinstance(part, FileProp | FileMesh | MeshShape):
            with suppress(EffectError):
                found.update(material_files_of(Version.of(part.file)))
    return found
