"""Checks and writes the files of a live export, so that exporting again replaces only those."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from billow.engines.compiled.features import Omission
from billow.files import assets
from billow.files.ownership import Allowed, check_allowed
from billow.files.writing.replacing import FileSet
from billow.model.effect import Effect
from billow.model.errors import EffectError, shorten


def check_exportable(effect: Effect, allow_files: Allowed) -> None:
    """Raises EffectError if a file that the effect uses cannot be read, or may not go into an export."""
    if not isinstance(effect, Effect):
        raise EffectError(f"expected an effect, as billow.load() returns, got {shorten(effect)}")
    assets.check(effect)
    check_allowed(assets.outside_files(effect), allow_files)


@dataclass(frozen=True, kw_only=True)
class ExportFiles(FileSet):
    """A main file, a few beside it, and a folder of its own. Old files are removed only from that folder."""

    own_folder: Path

    keeps_changed_leftovers = True

    @classmethod
    def of(
        cls,
        effect: Effect,
        main_file: Path,
        own_folder: str,
        *,
        beside: Mapping[str, str],
        inner: Mapping[str, str | bytes],
        omissions: Iterable[Omission],
        replace: bool,
    ) -> Self:
        """`beside` has the main file and its neighbours by name, and `inner` has those in its own folder."""
        folder, own = main_file.parent, main_file.with_name(own_folder)
        files = {folder / name: text for name, text in beside.items()} | {
            own / "not_exported.txt": "".join(f"{each}\n" for each in omissions),
            **{own / name: data for name, data in inner.items()},
        }
        return cls(
            effect=effect,
            folder=folder,
            own_folder=own,
            main_file=main_file,
            files=list(files),
            reads=assets.files(effect),
            contents={path: each.encode() if isinstance(each, str) else each for path, each in files.items()},
            replace=replace,
        )

    @property
    def home(self) -> Path:
        """The record of written files is kept in the export's own folder, so that it moves with it."""
        return self.own_folder

    def leftovers(self, earlier: list[Path]) -> list[Path]:
        return earlier
