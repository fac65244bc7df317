"""The `billow` command. Qt and OpenGL are imported only by the commands that need them."""

import re
import sys
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

import billow
from billow.model.advice import advise
from billow.model.edit import replace
from billow.model.effect import Effect
from billow.model.errors import BillowError, EffectError, spell_path


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "--help", "-h", "--version"):
            mistyped = (
                args and not Path(args[0]).exists() and get_close_matches(args[0], self.commands, 1, 0.75)
            )
            if mistyped:
                ctx.fail(f"no command named {args[0]!r}; did you mean {mistyped[0]!r}?")
            args = ["edit", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BillowError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="billow")
def main() -> None:
    """Billow: smoke, dust, fire and weather for games.

    `billow [EFFECT]` opens the editor. EFFECT is a preset's name or the path of an effect file.
    """


def _takes_effect(default: str | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the EFFECT argument, loaded, with --seed and --set applied."""

    optional: dict[str, Any] = {"default": default} if default else {}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.argument("source", metavar="[EFFECT]" if default else "EFFECT", **optional)
        @click.option("--seed", type=int, help="Use this seed instead of the effect's own.")
        @click.option(
            "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Hold an input at a value."
        )
        @wraps(command)
        def run(source: str, seed: int | None, settings: tuple[str, ...], **options: Any) -> None:
            effect = billow.load(source)
            if seed is not None:
                effect = replace(effect, ("seed",), seed)
            command(effect.with_inputs(dict(_setting(effect, text) for text in settings)), **options)

        return run

    return decorate


def _setting(effect: Effect, text: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise EffectError(f"--set {text}: expected NAME=VALUE")
    kind = effect.knobs[name].kind if name in effect.knobs else None
    if kind == "color" and re.fullmatch("#[0-9a-fA-F]{6}", value):
        return name, [level / 255 for level in bytes.fromhex(value[1:])]
    if kind in ("color", "vector"):
        if len(parts := re.split(r"\s*,\s*|\s+", value.strip("()[] "))) != 3:
            raise EffectError(f"--set {text}: expected three numbers, such as 1,0.5,0")
        return name, parts
    return name, value


def _size(ctx: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)):
        raise click.BadParameter(f"expected WIDTHxHEIGHT, such as 1280x720, got {text!r}")
    return int(match[1]), int(match[2])


_time = click.option("--time", type=float, help="In seconds. The default is the effect's preview moment.")
_output = click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="The file to write."
)


@main.command()
@_takes_effect(default="chimney-smoke")
def edit(effect: Effect) -> None:
    """Open the editor."""
    from billow.ui.application import run

    run(effect, click.get_current_context().params["source"])


@main.command()
def presets() -> None:
    """List the presets."""
    click.echo("\n".join(billow.presets()))


@main.command()
@_takes_effect()
@_output
@_time
@click.option(
    "--size", default="1280x720", callback=_size, metavar="WxH", show_default=True, help="In pixels."
)
@click.option("--stage", type=click.Choice(["own", "none"]), default="own", help="`none` is plain black.")
@click.option("--quality", type=click.Choice(["full", "auto"]), default="full", help="`auto` is faster.")
def render(
    effect: Effect, output: Path, time: float | None, size: tuple[int, int], stage: str, quality: Any
) -> None:
    """Write a picture of one moment."""
    from billow.formats.images import format_of, write_image

    format_of(output)
    with billow.Player(effect) as player:
        player.seek(effect.preview.moment if time is None else time)
        write_image(player.image(*size, stage="none" if stage == "none" else None, quality=quality), output)


@main.command()
@_takes_effect()
@_time
def particles(effect: Effect, time: float | None) -> None:
    """Print the living particles as CSV."""
    from tqdm import tqdm

    from billow.formats.particle_csv import HEADER, csv_chunks

    with billow.Player(effect) as player:
        player.seek(effect.preview.moment if time is None else time)
        table = player.particles()
    sys.stdout.buffer.write(HEADER.encode())
    with tqdm(total=len(table), unit=" particles", delay=1, leave=False, disable=None) as progress:
        for count, text in csv_chunks(table):
            sys.stdout.buffer.write(text.encode())
            progress.update(count)
    sys.stdout.flush()


@main.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
def check(files: tuple[str, ...]) -> None:
    """Report errors and advice. The status is 1 only on errors."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    failed = False
    for file in files:
        try:
            effect = billow.load(file)
            _check_files(file, effect)
        except EffectError as error:
            click.echo(error, err=True)
            failed = True
            continue
        notes = [f"advice: {spell_path(note.address)}: {note.problem} {note.fix}" for note in advise(effect)]
        click.echo("\n".join(f"{file}: {line}" for line in notes or ["ok"]))
    sys.exit(int(failed))


def _check_files(source: str, effect: Effect) -> None:
    from billow.formats import assets

    if problems := assets.problems(effect):
        raise EffectError("\n".join(f"{source}: {problem}" for problem in problems))


@main.command()
@_takes_effect()
@click.option("--to", required=True, type=click.Choice(["json"]), expose_value=False, help="The format.")
@_output
def export(effect: Effect, output: Path) -> None:
    """Write an effect, with any --seed and --set, to a file."""
    billow.save(effect, output)
