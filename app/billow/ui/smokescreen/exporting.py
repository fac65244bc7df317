"""File > Export for SmokeScreen."""

from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from billow.formats.atomic import write_atomically
from billow.formats.library import file_name
from billow.formats.smokescreen.exporter import export_config
from billow.formats.smokescreen.record import record_of
from billow.formats.versions import stamp
from billow.model.effect import Effect
from billow.ui.controls import dialogs
from billow.ui.smokescreen.chooser import last_gamedata


def model_to_use(parent: QWidget) -> str:
    question = "The .mu model that its particles use, within GameData, such as MyMod/FX/flame:"
    name, accepted = QInputDialog.getText(parent, "Export for SmokeScreen", question)
    return name.strip() if accepted else ""


def export(parent: QWidget, effect: Effect, folder: Path) -> tuple[Path, list[str]] | None:
    """The file written, and the exporter's notes, unless the user backs out. Raises EffectError."""
    record = record_of(effect)
    model = None if record else model_to_use(parent)
    if model == "":
        return None
    exported = export_config(effect, model, last_gamedata())
    name = Path(record.file_name).stem if record else effect.name
    chosen = dialogs.output_to_write(parent, folder / f"{file_name(name)}.cfg", "Configs (*.cfg)")
    path = Path(chosen if Path(chosen).suffix else f"{chosen}.cfg")
    if not chosen or (stamp(path) and not dialogs.may_replace(parent, [path])):
        return None
    write_atomically(path, exported.data)
    return path, exported.notes
