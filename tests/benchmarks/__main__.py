"""Times Billow beside its peers: python -m tests.benchmarks [GROUP...]. See docs/reference/speed.md."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import click

from tests.benchmarks import peers
from tests.engines.godot import runner

ROOT = Path(__file__).parents[2]
SCREEN = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24"] if sys.platform == "linux" else []
COUNTS = "Reads", "Bytes read", "Draw calls"


def measure(module, *arguments, window=False):
    """Each in a process of its own, so that none inherits another's memory or caches."""
    screen = SCREEN if window and not os.getenv("DISPLAY") else []
    command = [*screen, sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def counted(counts):
    """The cells under COUNTS."""
    reads, read_bytes, draws = counts
    return str(reads), f"{read_bytes:,}", f"{draws:,}"


def against(work, ours, theirs, target, *more):
    if theirs is None:
        row(work, f"{ours:.1f} ms", "not installed", "", f"{target}×", *more)
    else:
        verdict = "" if theirs / ours >= target else " MISSED"
        row(work, f"{ours:.1f} ms", f"{theirs:.1f} ms", f"{theirs / ours:.1f}×", f"{target}×{verdict}", *more)


def frames():
    heading("Frame", "Billow", "Fastest Godot", "Ratio", "Target", *COUNTS)
    godots = {}
    for workload, count, targets in (
        ("smoke", 256, {"full": 3, "auto": 8}),
        ("sparks", 100_000, {"auto": 3}),
        ("sparks", 1_000_000, {"auto": 3}),
    ):
        times = godots[f"{count:,} {workload}"] = peers.godot_frames(workload, count)
        godot = min(times.values(), default=None)
        for quality, target in targets.items():
            ours = measure("api", "frame", workload, count, quality)
            name = f"smoke, `{quality}`" if workload == "smoke" else f"{count:,} sparks"
            note = f" ({ours['psnr']:.1f} dB)" if "psnr" in ours else ""
            note += f" ({ours['peak_mb']:.0f} MB peak)" * (count == 1_000_000)
            against(name + note, ours["ms"], godot, target, *counted(ours["counts"]))
            against(
                name + ", in the editor",
                measure("editor", "frame", workload, count, quality, window=True),
                godot,
                2,
            )
        if workload == "smoke":
            name, staged = "smoke, `auto`, lit and shadowed on a stage", ("frame", "staged", count, "auto")
            ours = measure("api", *staged)
            against(name, ours["ms"], godot, 3, *counted(ours["counts"]))
            against("the same, in the editor", measure("editor", *staged, window=True), godot, 3)
    heading("Godot", *godots)
    for peer in times:
        row(peer, *(f"{each[peer]:.0f} ms" for each in godots.values()))


def game():
    game_in("web", "In Godot's web build")
    if not runner.missing("forward_plus"):
        game_in("forward_plus", "In Godot's Forward+")


def game_in(renderer, title):
    heading(title, "Exported", "Made by hand", "Ratio", "Target")
    times = measure("game", "frames", renderer)
    for work, ours, theirs in (
        ("256 puffs of smoke", "smoke", "smoke"),
        ("100,000 sparks", "sparks", "sparks"),
        ("50 impacts, by `fire_at`", "impact fired", "impact"),
        ("50 impacts, a scene each", "impact instanced", "impact"),
    ):
        against(work, times[ours], times[f"{theirs} by hand"], 1)
    row("An empty frame", f"{times['empty']:.1f} ms", "", "", "")


def card():
    heading("1,000,000 sparks at 1920×1080", "Frame", "Target on a graphics card")
    for name, blend, target in (("additive", "additive", 4), ("alpha-blended and sorted", "alpha", 16)):
        found = measure("api", "card_frame", blend)
        verdict = " MISSED" * (found["ms"] > target) if found["is_card"] else " (this is not a card)"
        row(name, f"{found['ms']:.1f} ms", f"{target} ms{verdict}")


def simulation():
    heading("100,000 sparks", "Billow", "three.quarks", "Ratio", "Target")
    quarks, ours = peers.quarks(100_000), measure("api", "simulation", "sparks", 100_000)
    against("one step", ours["step"], quarks and quarks["step_ms"], 4)
    against("seek from 0 to 4 s", ours["seek 4"], quarks and quarks["seek_ms"], 10)
    row(
        "seek to 1 hour, against 10 s",
        f"{ours['seek 3600']:.1f} ms, {ours['seek 10']:.1f} ms",
        "",
        "",
        "at most 2×",
    )


def web():
    heading("In three.js", "Billow", "three.quarks", "Ratio", "Target")
    for name, found in measure("web", "beside_quarks").items():
        ours, theirs = found["billow"], found["quarks"]
        is_sparks, name = name == "sparks", name.replace("sparks", "100,000 sparks")
        against(f"{name}, whole frame", ours["whole"], theirs["whole"], 2 if is_sparks else 1)
        # Browsers count time in tenths of a millisecond.
        mains = max(ours["main"], 0.1), theirs["main"]
        if is_sparks:
            against(f"{name}, main thread", *mains, 10)
        else:
            row(f"{name}, main thread", *(f"{ms:.1f} ms" for ms in mains), f"{mains[1] / mains[0]:.1f}×", "")


def fluids():
    heading("A step of the plume", "Billow", "Fastest Mantaflow", "Ratio", "Target", "Mantaflow's modes")
    tried = ["adaptive", "dense"]
    for resolution in (64, 96):
        modes = peers.mantaflow_steps(resolution, 90, tried)
        # The larger grid takes minutes in each mode, so it runs only in the one that was faster.
        tried = sorted(modes, key=modes.get)[:1]
        both = ", ".join(f"{ms:.0f} ms {mode}" for mode, ms in modes.items())
        ours = measure("fluids", "plume", resolution)
        against(f"{resolution} across", ours, min(modes.values(), default=None), 10, both)


def grids():
    heading("Grid", "Gas", "A step", "Peak memory")
    for name, ms in measure("fluids", "roomy").items():
        row(name, "the same plume", f"{ms:.0f} ms", "")
    ms, peak = measure("fluids", "largest")
    row("256³", "in every cell", f"{ms:.0f} ms", f"{peak:.0f} MB" + " MISSED" * (peak > 4000))


def maps():
    errors = "8 bits", "BC7", "BC3"
    heading("Six-way maps", "Encoding", "Median level", *(f"Error, {name}" for name in errors))
    for name, encoding, median, *found in measure("maps", "six_way"):
        row(f"`{name}`", encoding, f"{median:.0f}", *(f"{levels:.2f}" for levels in found))
    heading("Every fourth frame", "Cross-fade", "Motion vectors", "Share of the error left")
    for name, (faded, moved) in measure("maps", "motion").items():
        row(
            f"`{name}`", f"{faded:.2f}", f"{moved:.2f}", f"{moved / faded:.0%}" + " MISSED" * (moved >= faded)
        )
    heading("Loop", "Joined by", "Seam", "Least contrast", "Swing in brightness")
    for name, way, seam, contrast, swing in measure("maps", "loops"):
        row(f"`{name}`", way, f"{seam:.2f}", f"{contrast:.0%}", f"{swing:.0%}")


def presets():
    heading(
        "Preset", "Seek to 10 s", "Seek to 1 hour", "Editor frame", "Edit to picture", "Orbit frame", *COUNTS
    )
    editor, counts = measure("editor", "presets", window=True), measure("api", "preset_counts")
    for name, seeks in measure("api", "presets").items():
        row(f"`{name}`", *(f"{ms:.1f} ms" for ms in (*seeks, *editor[name])), *counted(counts[name]))


def viewport():
    found = measure("viewport", "gestures", window=True)
    drags = "Slider to picture", "Seek and frame", "Handle to picture", "Seek and frame"
    heading("Preset", *drags, "Frame", "Frame, A beside B")
    for name, times in found["presets"].items():
        row(f"`{name}`", *(f"{ms:.0f} ms" + " MISSED" * (n == 0 and ms >= 100) for n, ms in enumerate(times)))
    heading("Drag", "To picture", "Seek and frame")
    for name, times in found["drags"].items():
        row(name, *(f"{ms:.0f} ms" for ms in times))
    heading("Editor", "Time")
    for name, ms in found["waits"].items():
        row(name, f"{ms:.1f} ms")


def drafts():
    heading("Dragging `ember-storm`'s turbulence", "Time", "Target")
    for name, (ms, target) in measure("drafts", "storm", window=True).items():
        row(name, f"{ms:.0f} ms", f"{target} ms{' MISSED' * (ms > target)}" if target else "")


def copies():
    heading("60 fired copies", "Particles", "Work", "Copies", "One emitter", "Ratio", "Target")
    for name, (fired, single) in measure("copies", "beside_one_emitter").items():
        for work in ("frame", "edit and frame"):
            ratio = fired[work] / single[work]
            counts = f"{fired['particles']:,} and {single['particles']:,}"
            target = "at most 2×" + " MISSED" * (ratio > 2)
            row(
                name, counts, work, f"{fired[work]:.1f} ms", f"{single[work]:.1f} ms", f"{ratio:.2f}×", target
            )


def fluid_editor():
    heading("Preset", "Playback", "Scrub", "Slowest scrub", "Change of look", "Longest stall")
    for name, (rate, scrub, slowest, look, stall) in measure("fluid_editor", "presets", window=True).items():
        scrubs = f"{scrub:.0f} ms", f"{slowest:.0f} ms" + " MISSED" * (slowest > 300)
        times = *scrubs, f"{look:.0f} ms" + " MISSED" * (look > 150), f"{stall:.0f} ms"
        row(f"`{name}`", f"{rate:.1f} fps" + " MISSED" * (rate < 10), *times)


def combat():
    heading("Combat and magic", "Playback", "Target")
    for name, rate in measure("fluid_editor", "combat", window=True).items():
        row(f"`{name}`", f"{rate:.1f} fps", "20 fps" + " MISSED" * (rate < 20))


def sheets():
    heading("Preset", "Plays", "Filled with `strays: 0`", "Filled", "Empty cells")
    for name, (once, whole, filled, empty, cells) in measure("sheets", "fullness").items():
        verdict = " MISSED" * (name == "explosion" and filled < 0.2)
        row(
            f"`{name}`",
            "once" if once else "on",
            f"{whole:.0%}",
            f"{filled:.0%}{verdict}",
            f"{empty} of {cells}",
        )


def fluid_sheet():
    heading("An 8×8 sheet of 256 pixels, with every map", "Time", "Target", "Peak memory")
    seconds, peak = measure("sheets", "fluid_sheet")
    target = "180 s" + " MISSED" * (seconds > 180)
    row("`fluid-explosion`, at final quality", f"{seconds:.0f} s", target, f"{peak:.0f} MB")


def toggles():
    heading(
        "First use, with no shaders in the driver's cache", "Longest frame", "Until it shows", "Usual frame"
    )
    for name, times in measure("toggles", "first_uses", window=True).items():
        row(name, *(f"{ms:.0f} ms" for ms in times))


def features():
    heading(
        "Feature",
        *(f"{work}, {count}" for count in ("1,000", "100,000") for work in ("Step", "Seek", "Frame")),
    )
    for name, times in measure("features", "features").items():
        row(name, *(f"{ms:.1f}" for ms in times))


def stylised():
    heading("Material", "64 discs of 2 m", "10,000 of 6 cm")
    for name, times in measure("features", "materials").items():
        row(name, *(f"{ms:.1f} ms" for ms in times))
    heading("10,000 meshes of 6 cm", "Unlit", "Lit")
    for name, times in measure("features", "meshes").items():
        row(f"`{name}`", *(f"{ms:.0f} ms" for ms in times))


def files():
    heading("Reading a file", "Time")
    for name, ms in measure("features", "files").items():
        row(name, f"{ms / 1000:.2f} s")


def inspector():
    heading("Selecting an emitter", "Median", "Worst", "Target")
    for name, (median, worst) in measure("inspector", "selection", window=True).items():
        row(name, f"{median:.0f} ms", f"{worst:.0f} ms", "50 ms" + " MISSED" * (median > 50))


def timeline():
    heading("The timeline, with 50 layers", "Median", "Worst", "Target")
    for name, (median, worst) in measure("timeline", "gestures", window=True).items():
        row(name, f"{median:.0f} ms", f"{worst:.0f} ms", "50 ms" + " MISSED" * (median > 50))


def ksp():
    def seconds(ms, target):
        return f"{ms / 1000:.2f} s", f"{target} s" + " MISSED" * (ms > target * 1000)

    heading("Kerbal Space Program", "Time", "Target", "Peak memory")
    row("open a plume", *seconds(measure("ksp", "plume"), 1), "")
    for megabytes in (5, 50):
        cache = measure("ksp", "cache", megabytes)
        peak = f"{cache['peak_mb']:.0f} MB" + " MISSED" * (cache["peak_mb"] > 1000)
        row(f"list a {megabytes} MB cache of {cache['parts']:,} parts", *seconds(cache["list"], 10), peak)
        row("open one of them", *seconds(cache["open"], 10), "")


def commands():
    heading("Command", "Start to finish")
    for command, ms in measure("commands").items():
        row(f"`billow {command}`", f"{ms / 1000:.2f} s")


def scaling():
    for interface, title in (("api", "Python"), ("command_line", "Command line"), ("editor", "Editor")):
        found = measure("scaling", "jobs", interface, window=interface == "editor")
        heading(f"{title}, ms", *next(iter(found.values())))
        for size, times in found.items():
            row(size, *(f"{ms:.0f}" for ms in times.values()))
    heading("A frame", *COUNTS)
    for size, counts in measure("scaling", "jobs", "counts").items():
        row(size, *counted(counts))


def launch():
    heading("Starting the editor", "Time", "Target")
    for work, (ms, target) in measure("launch", "timings", window=True).items():
        row(work, f"{ms:.0f} ms", f"{target} ms{' MISSED' * (ms > target)}" if target else "")


GROUPS = {
    group.__name__: group
    for group in (
        frames,
        game,
        card,
        simulation,
        web,
        fluids,
        grids,
        maps,
        presets,
        combat,
        viewport,
        drafts,
        copies,
        fluid_editor,
        sheets,
        fluid_sheet,
        toggles,
        features,
        stylised,
        files,
        ksp,
        inspector,
        timeline,
        commands,
        scaling,
        launch,
    )
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
def main(groups):
    print(f"{os.cpu_count()} {platform.machine()} cores, {measure('api', 'renderer')}")
    for name in groups or GROUPS:
        GROUPS[name]()


main()
