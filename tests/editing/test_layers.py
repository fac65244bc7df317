"""Templates, solo, copying, exposing and idle fields, against what is simulated and drawn."""

import numpy as np
import pytest

import billow
from billow.editing import edit
from billow.editing.clipboard import CopiedPart
from billow.editing.expose import exposed
from billow.editing.inactive_fields import idle_fields
from billow.editing.solo import soloed
from billow.editing.templates import layer_templates, new_effect, with_parents
from billow.model.particles.emitter import Emitter
from billow.model.values.curve import Curve
from billow.runtime.sequence import real_timing
from tests.helpers import driven, effect, emitter, identical, number, particles

LOOK = "emitters", 0, "look"


def picture(shown, time=4.1):
    with billow.Player(shown) as player:
        player.seek(time)
        return player.image(96, 64, stage="none", quality="full")


def alone(name):
    empty = edit.replace(new_effect(), ("emitters",), [])
    return soloed(
        edit.replace(empty, ("emitters",), with_parents(empty, layer_templates()[name].layer, None)), [name]
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", layer_templates())
def test_a_template_shows_in_a_new_effect(name):
    assert picture(alone(name), 4.1 if layer_templates()[name].layer.timing.loop else 0.3).max() > 30


def test_the_shader_follows_free_tangents():
    slopes = (0, 12), (-3, None), (0, -8), (6, 0)
    curve = Curve(keys=((0, 1), (0.41, 2), (0.61, 3), (1, 2)), interpolation="free", slopes=slopes)
    look = {"size": {"base": 1, "over_life": curve}}
    living = particles(
        effect({"name": "a", "emission": {"rate": 23}, "launch": {"life": 2}, "look": look}), 2
    )
    assert len(living) > 40
    np.testing.assert_allclose(living["size"], curve(living["age"] / 2), atol=1e-4)


def test_a_soloed_sub_emitter_is_set_off_by_a_source_that_is_unseen():
    flames, sparks = (layer_templates()[name].layer for name in ("flames", "sparks"))
    child = edit.replace(sparks, ("emission",), {"rate": 0, "trigger": {"emitter": "flames"}})
    whole = edit.replace(new_effect(), ("emitters",), [*new_effect().emitters, flames, child])
    solo = soloed(whole, {"sparks"})
    before, after = (each[each["emitter"] == "sparks"] for each in (particles(whole, 2), particles(solo, 2)))
    assert len(before) > 50 and np.array_equal(before["position"], after["position"])
    assert picture(solo, 2).any()
    assert not picture(edit.replace(solo, ("emitters", 2, "emission", "trigger", "count"), 0), 2).any()


def test_a_pasted_emitter_brings_its_inputs_and_its_source():
    sparks = billow.load("sparks")
    copied = CopiedPart.read(CopiedPart.of(sparks, sparks.layers["splinters"], Emitter).text)
    pasted = copied.pasted_as_layer(new_effect())
    assert list(pasted.layers) == ["smoke", "splinters", "sparks"]
    assert pasted.layers["sparks"] == sparks.layers["sparks"] and set(pasted.inputs) <= set(sparks.inputs)
    assert list(copied.pasted_as_layer(pasted).layers)[3:] == ["splinters 2"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello",
        "[]",
        '{"billow": 3}',
        '{"billow": {"holds": "", "value": 1, "inputs": [2], "layers": {"emitters": [], "fluids": []}}}',
    ],
)
def test_other_text_is_no_clipping(text):
    assert CopiedPart.read(text) is None


@pytest.mark.parametrize(
    ("field", "value", "input_"),
    [
        ("size", 0.5, 0.5),
        ("size", (1, 4), 4),
        ("size", 0, 0),
        ("size", driven("a", 2, op="add"), 2),
        ("color", (1, 0.5, 0), (1, 0.5, 0)),
    ],
)
def test_exposing_changes_nothing_until_the_input_does(field, value, input_):
    before = effect(emitter(count=5, look={field: value}), inputs=[number("a", 4)])
    after = exposed(before, (*LOOK, field))
    assert after.inputs[-1].value == input_
    np.testing.assert_allclose(particles(after, 0.5)[field], particles(before, 0.5)[field], rtol=1e-6)
    turned = after.with_inputs({after.inputs[-1].name: (0, 0, 1) if field == "color" else 7})
    assert not np.allclose(particles(turned, 0.5)[field], particles(before, 0.5)[field])


@pytest.mark.parametrize("name", ["debris", "ribbon"])
def test_idle_fields_do_nothing(name):
    changes = {"facing": "flat", "proportions": {"width": 3}, "stretch": 0.2}
    before = alone(name)
    assert changes.keys() <= idle_fields(before, before.emitters[0].look)
    after = edit.replace_all(before, {(*LOOK, field): value for field, value in changes.items()})
    assert identical(picture(before, 4.4), picture(after, 4.4))


def test_the_duration_of_a_travelling_layer_does_nothing_and_is_hidden():
    made = [
        effect(
            emitter(
                placement={"path": {"end": "stop"}}, timing={"while_travelling": True, "duration": seconds}
            )
        )
        for seconds in (1, 7)
    ]
    assert len({real_timing(each, each.emitters[0]).duration for each in made}) == 1
    assert "duration" in idle_fields(made[0], made[0].emitters[0].timing)
