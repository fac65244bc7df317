import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from billow.model.curve import Curve

KEYS = st.dictionaries(st.integers(0, 100).map(lambda n: n / 100), st.floats(-10, 10), min_size=1, max_size=8)


@given(KEYS, st.sampled_from(["smooth", "ease", "linear", "step"]))
def test_a_curve_passes_through_its_keys_and_never_overshoots(keys, interpolation):
    curve = Curve(keys=tuple(keys.items()), interpolation=interpolation)
    assert curve(list(keys)).tolist() == list(keys.values())
    low, high = curve.span()
    between = curve(np.linspace(-1, 2, 601))
    assert low - 1e-9 <= between.min() and between.max() <= high + 1e-9


@pytest.mark.parametrize(("interpolation", "expected"), [("linear", 1.5), ("ease", 1.3125), ("step", 1)])
def test_interpolation(interpolation, expected):
    assert Curve(keys=((0, 1), (1, 3)), interpolation=interpolation)(0.25) == pytest.approx(expected)
