"""Motion against closed-form physics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.helpers import driven, effect, emitter, linear, number, particles

GRAVITY = {"kind": "gravity", "strength": 9.81}
THROW = {"speed": 5, "direction": (3, 4, 0)}
LAUNCHED = np.array([3.0, 4.0, 0.0])
DOWN = np.array([0, -9.81, 0])


@pytest.mark.parametrize("time", [0.004, 1.0, 2.3456])
@pytest.mark.parametrize("step_rate", [7, 60])
def test_a_parabola_also_for_newborns_and_between_steps(time, step_rate):
    thrown = emitter(emission={"rate": 500}, launch=THROW, forces=[GRAVITY], timing={"step_rate": step_rate})
    found = particles(thrown, time)
    age = found["age"][:, None].astype(float)
    assert_allclose(found["age"], time - (np.arange(len(found)) + 0.5) / 500, atol=2e-6)
    assert_allclose(found["position"], LAUNCHED * age + DOWN * age**2 / 2, atol=2e-4)
    assert_allclose(found["velocity"], LAUNCHED + DOWN * age, atol=2e-4)


@pytest.mark.parametrize("drag", [1e-3, 2, 45, 5000])
def test_drag_with_gravity_and_wind(drag):
    wind = {"kind": "wind", "strength": 2, "direction": (0, 0, 7)}
    forces = [GRAVITY, wind, {"kind": "drag", "strength": drag}]
    (found,) = particles(emitter(count=1, launch=THROW, forces=forces), 1.5)
    terminal = (DOWN + np.array([0, 0, 2])) / drag
    assert_allclose(found["velocity"], terminal + (LAUNCHED - terminal) * np.exp(-drag * 1.5), atol=2e-4)
    assert_allclose(
        found["position"], terminal * 1.5 - (LAUNCHED - terminal) * np.expm1(-drag * 1.5) / drag, atol=2e-4
    )


def test_a_live_force_follows_its_input_and_one_read_at_birth_does_not():
    rising = number("push", keys=[(0, 0), (2, 4)])
    for read, speed in (("live", 4), ("birth", 0)):
        wind = {"kind": "wind", "strength": driven("push", read=read)}
        (found,) = particles(effect(emitter(count=1, forces=[wind]), inputs=[rising]), 2)
        assert found["velocity"][0] == pytest.approx(speed, abs=1e-4)


def test_a_force_can_change_over_life():
    wind = {"kind": "wind", "strength": {"base": 3, "over_life": linear((0, 0), (1, 1))}}
    (found,) = particles(emitter(count=1, launch={"life": 2}, forces=[wind]), 2)
    assert found["velocity"][0] == pytest.approx(3, abs=1e-4)


def test_a_life_of_more_steps_than_one_pass_can_loop():
    (found,) = particles(emitter(count=1, launch={"life": 100, "speed": 1}, timing={"step_rate": 1000}), 80)
    assert found["position"][1] == pytest.approx(80, rel=1e-3)


def test_gravity_stays_down_for_a_turned_emitter_in_local_space():
    placement = {"space": "local", "rotation": (0, 0, -90)}
    (found,) = particles(emitter(count=1, launch={"speed": 2}, forces=[GRAVITY], placement=placement), 1)
    assert_allclose(found["position"], (2, -9.81 / 2, 0), atol=1e-3)
