"""Bakes several effects, each with several seeds."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from billow.bake.on_canvas import fitted_to
from billow.bake.outputs import checked_outputs
from billow.bake.sheet import Progress, bake_sheet, checked_job
from billow.bake.timing import timing_of
from billow.formats.atomic import writing
from billow.formats.ownership import check_inside
from billow.model.edit import replace
from billow.model.effect import Effect
from billow.model.errors import EffectError

_BLANK = re.compile(r"\{(name|seed)\}")
_STEPS_IN_A_SHEET = 1000


def bake_batch(
    effects: Sequence[tuple[str, Effect]],
    seeds: Sequence[int],
    output: str,
    settings: Mapping[str, object],
    progress: Progress,
) -> None:
    """Checks all before it bakes the first. `effects` are named, and without `seeds` each keeps its own.

    `output` is a folder, or a file's name in which {name} and {seed} are filled in.
    """
    pattern, makes_folders = _pattern(output, len(seeds) > 1)
    jobs = [
        (name, effect, {seed: _filled(pattern, name, seed) for seed in seeds or [effect.seed]})
        for name, effect in effects
    ]
    sheets = Counter(path for *_, paths in jobs for path in paths.values())
    if blank := _BLANK.search(pattern):
        check_inside(Path(pattern[: blank.end()]).parent, sheets)
    for path, count in sheets.items():
        if count > 1:
            raise EffectError(f"{path}: {count} sheets would have this name; put {{name}} and {{seed}} in it")

    def advance(finished: int, done: int, total: int) -> None:
        progress(
            finished * _STEPS_IN_A_SHEET + done * _STEPS_IN_A_SHEET // total, len(sheets) * _STEPS_IN_A_SHEET
        )

    with _folders({path.parent for path in sheets if makes_folders}):
        for name, effect, paths in jobs if len(sheets) > 1 else ():
            with _blaming(name, len(jobs) > 1):
                _check(effect, paths, settings)
        finished = 0
        for name, effect, paths in jobs:
            for seed, path in paths.items():
                with _blaming(name, len(jobs) > 1):
                    bake_sheet(replace(effect, ("seed",), seed), path, partial(advance, finished), **settings)
                finished += 1


def _check(effect: Effect, paths: Mapping[int, Path], settings: Mapping[str, object]) -> None:
    last = max(paths)
    bake, _ = checked_job(replace(effect, ("seed",), last), paths[last], settings)
    timing_of(fitted_to(effect, bake), bake)
    for path in paths.values():
        checked_outputs(effect, path, bake)


def _pattern(output: str, seeded: bool) -> tuple[str, bool]:
    """And whether its folders are to be made. A missing one in a plain file's path is more likely a slip."""
    path = Path(output)
    if output.endswith(("/", os.sep)) or path.is_dir() or "." not in path.name:
        return str(path / ("{name}-{seed}.png" if seeded else "{name}.png")), True
    return output, bool(_BLANK.search(str(path.parent)))


def _filled(pattern: str, name: str, seed: int) -> Path:
    return Path(_BLANK.sub(lambda blank: name if blank[1] == "name" else str(seed), pattern))


@contextmanager
def _folders(folders: set[Path]) -> Iterator[None]:
    """Makes those that are missing, and takes them away again if they stay empty."""
    with ExitStack() as undo:
        for folder in folders:
            for each in (*reversed(folder.parents), folder):
                with writing(each):
                    if not each.is_dir():
                        each.mkdir(exist_ok=True)
                        undo.callback(_remove_if_empty, each)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _blaming(name: str, needed: bool) -> Iterator[None]:
    try:
        yield
    except EffectError as error:
        raise EffectError(f"{name}: {error}" if needed else str(error)) from None
