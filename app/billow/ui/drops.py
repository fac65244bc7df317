"""Files dropped on the editor, and putting a file to use in the selected emitter."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QDropEvent

from billow.formats import assets
from billow.formats.importers import can_import, is_config
from billow.formats.json_text import read_json
from billow.formats.mesh import SUFFIXES
from billow.model import edit
from billow.model.effect import Effect
from billow.model.errors import EffectError
from billow.model.node import Address
from billow.model.readings import Readings
from billow.model.templates import new_emitter
from billow.ui.document import Document
from billow.ui.palettes import use_palette
from billow.ui.view.outlines import length_now

FILTERS = {
    "picture": "Pictures (*.png *.jpg *.jpeg *.tga *.webp *.dds *.bmp *.tif *.tiff *.gif *.exr)",
    "palette": "Palettes (*.gpl *.hex *.png)",
    "atlas": "Atlases (*.json)",
    "mesh": f"Models (*{' *'.join(SUFFIXES)})",
}
_USES = {
    "effect": "Drop to open {}",
    "picture": "Drop to emit from {}  ·  Drop it on the Sheet panel for a sprite, or on Stage for a backdrop",
    "mesh": "Drop to emit from {}  ·  Drop it on the Stage panel for a prop",
    "atlas": "Drop to draw particles with {}",
    "palette": "Drop to use {} as the palette",
}


def handle(event: QEvent, dropped: Callable[[str], object], told: Callable[[str], object] = str) -> bool:
    """Returns whether the event was a local file being dragged over or dropped."""
    if event.type() in (QEvent.Type.DragLeave, QEvent.Type.Drop):
        told("")
    if not isinstance(event, QDropEvent):
        return False
    files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    if files:
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            dropped(files[0])
        elif event.type() == QEvent.Type.DragEnter:
            told(describe(files[0]))
    return bool(files)


def describe(file: str) -> str:
    """What dropping a file on the viewport would do."""
    name = Path(file).name
    return _USES[kind].format(name) if (kind := kind_of_file(file)) else f"{name} is of no use here"


def kind_of_file(file: str) -> str | None:
    """An effect, or one of the keys of FILTERS."""
    if can_import(file):
        return "effect"
    suffix = Path(file).suffix.lower()
    if is_config(file):
        return "effect"
    if suffix != ".json":
        return next((kind for kind, names in FILTERS.items() if suffix in re.findall(r"\.\w+", names)), None)
    with suppress(EffectError):
        if isinstance(data := read_json(Path(file)), dict) and "frames" in data:
            return "atlas"
    return "effect"


def use(document: Document, file: str) -> str | None:
    """Of any file but an effect. Returns the title of the panel that shows it."""
    match kind_of_file(file):
        case "palette":
            use_palette(document, file)
            return None
        case "atlas":
            draw_with(document, file)
            return "Sheet"
    emit_from(document, file)
    return "Mask"


def emit_from(document: Document, file: str) -> None:
    """Makes a picture the emitter's mask, or a model its shape."""
    if (kind := kind_of_file(file)) in ("picture", "mesh"):
        _use(document, "shape", "mesh" if kind == "mesh" else "mask", {"file": file})
    else:
        document.refused.emit(f"{Path(file).name} is not a picture or a model.")


def draw_with(document: Document, file: str) -> None:
    """Makes a picture, or an atlas, the emitter's sprite."""
    if (kind := kind_of_file(file)) in ("picture", "atlas"):
        fields = (
            {"file": "", "atlas": file, "play": "timed"} if kind == "atlas" else {"file": file, "atlas": ""}
        )
        _use(document, "sprite", "texture", fields | {"animation": ""})
    else:
        document.refused.emit(f"{Path(file).name} is not a picture or an atlas.")


def use_model(document: Document, address: Address, file: str) -> bool:
    """Gives the part at `address` another model. One that cannot be used is refused."""
    fields = vars(document.get(address)) | {"file": file}
    return document.apply("Use a model", lambda effect: _checked(effect, address, fields))


def _checked(effect: Effect, address: Address, fields: dict[str, object]) -> Effect:
    after = edit.replace(effect, address, fields)
    assets.check_model(edit.get(after, address))
    return after


def _above_ground(effect: Effect, address: Address, now: Readings) -> Effect:
    """A mask is centred on its emitter, so one that stood on the ground would be half buried."""
    emitter, ground = edit.get(effect, address), effect.stage.ground
    placement, patches = emitter.placement, assets.patches_to_show(emitter.shape)
    if not ground or not patches or placement.parent or placement.path or placement.position.input:
        return effect
    x, y, z = placement.position.value
    least = ground.height - float(patches.corner[:, 1].min()) * length_now(emitter.shape, "width", now)
    return edit.replace(effect, (*address, "placement", "position", "value"), (x, max(y, round(least, 2)), z))


def _use(document: Document, section: str, kind: str, fields: dict[str, str]) -> None:
    def change(effect: Effect) -> Effect:
        address = (*(document.selected or ("emitters", 0)), section)
        if not effect.emitters:
            effect = edit.replace(effect, ("emitters",), [new_emitter("emitter")])
        old = edit.get(effect, address)
        after = _checked(effect, address, (vars(old) if old.kind == kind else {"kind": kind}) | fields)
        return _above_ground(after, address[:2], document.readings()) if kind == "mask" != old.kind else after

    document.apply("Use a file", change)
