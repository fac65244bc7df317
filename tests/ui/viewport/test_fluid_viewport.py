"""A fluid in the viewport: its handles, its views, and its simulation in the background."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from billow.runtime.clock import SECOND, nanoseconds
from billow.ui.viewport.painter import FrameRequest
from billow.ui.workers.shader_warm_up import ShaderWarmUp
from billow.volumes import fluid_sim
from billow.volumes.solver.solver import Solver
from tests.helpers import fluid
from tests.ui.handling import open_paused, pixel_of, pull, turn
from tests.ui.hands import click

GAS = "fluids", 0
CLOSE = {"eye": (1.2, 1.6, 3.2)}


@pytest.fixture
def steps(monkeypatch):
    """Gets an item for each step that is simulated. Each seek does the least work that it can."""
    begun, step = [], Solver.step
    monkeypatch.setattr(fluid_sim, "_SLICE", 0.0)
    monkeypatch.setattr(Solver, "step", lambda solver, values: begun.append(solver) or step(solver, values))
    return begun


def open_plume(user, time, length=None, **sections):
    user.window.view.setFixedSize(320, 180)
    preview = {"length": length or time}
    open_paused(user, fluids=[fluid(**sections)], tool="Q", camera=CLOSE, time=time, preview=preview)
    arrive(user)


def arrive(user):
    user.sees()
    user.qtbot.waitUntil(lambda: not user.window.playback.waits, timeout=120_000)
    return user.sees()


def sim(user):
    (only,) = user.window.viewport.panes.painter.simulation.sims
    return only


def pick(user, point):
    user.click(user.window.viewport, *pixel_of(user, point))
    return user.window.viewport.handles.seen.part.name


def test_the_box_is_sized_by_its_faces_and_its_floor_stays(user):
    open_paused(user, fluids=[fluid()], tool="T", preview={"length": 0.01})
    pull(user, "along y", (0, 0.5, 0))
    pull(user, "along x", (0.5, 0, 0))
    assert user.effect.fluids[0].grid.size == pytest.approx((2, 2.5, 1), abs=0.08)
    assert user.document.history.count() == 2
    user.press("W")
    assert pick(user, (0, 1.25, 0)) == "the box of gas"
    pull(user, "along x", (1, 0, 0))
    assert user.effect.fluids[0].grid.offset == pytest.approx((1, 0, 0), abs=0.05)


@pytest.mark.slow
def test_a_source_a_collider_and_a_force_have_handles(user):
    source = {"position": (-1, 0.5, 0), "shape": {"kind": "cone", "radius": 0.5}}
    parts = {"colliders": [{"kind": "sphere", "position": (-2, 2, 1)}], "forces": [{"kind": "attractor"}]}
    gas = fluid(source=source, placement={"position": (2, 0, 0)}, **parts)
    open_paused(user, fluids=[gas], preview={"length": 0.01})
    assert pick(user, (1, 0.5, 0)) == "source 1 of gas"
    pull(user, "along x", (-1, 0, 0))
    user.press("T")
    pull(user, "along x", (0.3, 0, 0))
    user.press("E")
    turn(user, "about z", (0, 0, 1), 30)
    moved = user.effect.fluids[0].sources[0]
    assert (*moved.position.value, moved.shape.radius.base) == pytest.approx((-2, 0.5, 0, 0.8), abs=0.05)
    assert moved.rotation.value == pytest.approx((0, 0, 30), abs=3)
    user.press("W")
    for place, name in (((-2, 2, 1), "the sphere collider of gas"), ((2, 2, 0), "the attractor of gas")):
        assert pick(user, place) == name
        pull(user, "along y", (0, 0.5, 0))
    gas = user.effect.fluids[0]
    assert (gas.colliders[0].position.value[1], gas.forces[0].centre.value[1]) == pytest.approx(
        (2.5, 2.5), abs=0.05
    )


def test_frame_all_fits_the_box(user):
    gas = fluid(grid={"size": (8, 20, 8), "offset": (5, 0, 0)})
    open_paused(user, fluids=[gas], preview={"length": 0.01})
    arrive(user)
    user.press("F")
    arrive(user)
    corners = np.array([(x, y, z) for x in (1, 9) for y in (0, 20) for z in (-4, 4)])
    shares = pixel_of(user, corners) / user.window.viewport.handles.seen.screen.size
    assert shares.min() > 0 and shares.max() < 1 and np.ptp(shares[:, 1]) > 0.7


@pytest.mark.slow
def test_an_edit_keeps_the_last_picture_and_shows_progress_until_it_is_simulated(user, steps):
    open_plume(user, 0.5)
    playback, before, shown = user.window.playback, user.sees(), []
    playback.simulated_changed.connect(lambda: shown.append(playback.simulated))
    user.document.set((*GAS, "gas", "buoyancy"), 3)
    assert np.array_equal(user.sees(), before) and playback.waits
    assert not np.array_equal(arrive(user), before)
    assert shown == sorted(shown) and len(shown) > 10 and shown[-1] == pytest.approx(0.5)


def test_a_change_of_look_or_view_simulates_nothing(user, steps):
    open_plume(user, 0.3, source={"temperature": 900})
    pictures, bar = [user.sees()], user.window.fluid_bar
    steps.clear()
    for change in (
        lambda: user.document.set((*GAS, "look", "color"), (1, 0, 0)),
        lambda: user.pick("View", "Fluids", "Temperature"),
        lambda: user.choose(bar.view, "Velocity"),
        lambda: user.choose(bar.slice, "Slice z"),
        lambda: user.type(bar.position, "0.9"),
    ):
        change()
        pictures.append(arrive(user))
    assert not steps and len({each.tobytes() for each in pictures}) == len(pictures)
    user.pick("View", "Fluids", "Picture")
    assert np.array_equal(user.sees(), pictures[1])


@pytest.mark.slow
def test_the_idle_editor_simulates_ahead_and_a_scrub_then_takes_few_steps(user, steps):
    open_plume(user, 0.2, length=1.5)
    before = user.sees()
    user.qtbot.waitUntil(lambda: not user.window.viewport.background.busy, timeout=120_000)
    assert user.window.playback.simulated == pytest.approx(1.5) and np.array_equal(user.sees(), before)
    steps.clear()
    user.window.playback.seek(1.3)
    arrive(user)
    assert sim(user).time == nanoseconds(1.3) and len(steps) <= 3


@pytest.mark.slow
def test_playback_shows_each_step_of_a_slow_fluid(user, steps, monkeypatch):
    open_plume(user, 0.0, length=5)
    seek, shown = fluid_sim.FluidSim.seek, []
    # Each step then takes longer than real time, on any machine.
    monkeypatch.setattr(fluid_sim.FluidSim, "seek", lambda *all_: QTest.qSleep(20) or seek(*all_))
    user.window.viewport.frameSwapped.connect(lambda: shown.append(sim(user).time * 30 / SECOND))
    user.press("Space")
    user.qtbot.waitUntil(lambda: max(shown, default=0) > 7, timeout=120_000)
    user.press("Space")
    assert np.diff(shown).max() < 2 and len(shown) < 14


def test_final_refines_the_view_but_not_the_document_and_stops_at_the_limit(user):
    open_plume(user, 0.1)
    before, buttons = user.effect, user.window.fluid_bar.qualities
    click(buttons[True])
    arrive(user)
    assert sim(user).volume.voxel == 1 / 16 and user.effect is before
    user.press("Shift+F")
    arrive(user)
    assert sim(user).volume.voxel == 1 / 8 and buttons[False].isChecked()
    user.press("Shift+F")
    user.document.set((*GAS, "grid", "detail"), 9)
    user.settle()
    assert buttons[False].isChecked() and not buttons[True].isChecked()
    assert "Bake > Detail" in user.window.status.text()


@pytest.mark.slow
def test_a_shader_that_is_first_needed_between_frames_is_compiled_on_the_other_thread(user, steps):
    open_plume(user, 0.3)
    # Going back restores a checkpoint, so that the edit's first frame needs nothing new.
    user.window.playback.seek(0.25)
    viewport, warm_up, before = user.window.viewport, ShaderWarmUp(), arrive(user)
    viewport.compile_with(warm_up)
    device = viewport.panes.painter.device
    known = device.sources
    late = {"kind": "shape", "shape": {"kind": "box"}, "start": 0.15}
    user.document.set((*GAS, "sources"), [*user.effect.fluids[0].sources, late])
    assert not np.array_equal(arrive(user), before)
    for_the_box = {each for each in device.sources - known if "shape_distance distance_to_box" in each[1]}
    assert for_the_box and not for_the_box - warm_up.compiled


@pytest.mark.slow
def test_the_warm_up_compiles_a_fluids_shaders_without_simulating_it_to_the_playhead(user, steps):
    viewport, warm_up = user.window.viewport, ShaderWarmUp()
    user.sees()
    known = viewport.panes.painter.device.sources
    open_plume(user, 0.2, grid={"resolution": 10, "detail": 2})
    steps.clear()
    with user.qtbot.waitSignal(warm_up.finished, timeout=120_000):
        warm_up.start(FrameRequest(user.effect, 600 * SECOND, viewport._request().options), 320, 180)
    warm_up.close()
    used = viewport.panes.painter.device.sources - known
    assert len(steps) < 15 and used and len(used - warm_up.compiled) == 0
