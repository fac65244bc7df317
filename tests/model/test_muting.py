"""A muted module is saved with its settings, and everything else behaves as if it were not there."""

import json

import numpy as np
import pytest

import billow
from billow.editing import edit
from billow.editing.advice import advise
from billow.editing.mobile import for_mobile
from billow.editing.ungroup import ungrouped
from billow.files import assets
from billow.model.modules import Module
from billow.model.node import walk
from tests.helpers import effect, emitter, fluid, identical, particles
from tests.samples import everything

ALONG_X = {"kind": "wind", "strength": (1, 5), "direction": (1, 0, 0)}
ALONG_Z = {"kind": "wind", "strength": (1, 5), "direction": (0, 0, 1)}
MUTED = {"muted": True}


def test_muting_any_module_is_like_removing_it(tmp_path):
    whole, kinds = everything(tmp_path), set()
    for address, node in walk(whole):
        if isinstance(node, Module) and type(node) not in kinds:
            kinds.add(type(node))
            is_item = isinstance(address[-1], int)
            removed = edit.remove(whole, address) if is_item else edit.replace(whole, address, None)
            muted = edit.replace(whole, (*address, "muted"), True)
            assert muted.plain.model_dump() == removed.plain.model_dump() != whole.plain.model_dump(), address
    assert len(kinds) > 15


def test_only_a_muted_module_says_so_in_the_file(tmp_path):
    subject = effect(emitter(forces=[ALONG_X | MUTED, ALONG_Z], look={"heat": {"intensity": 3} | MUTED}))
    billow.save(subject, file := tmp_path / "effect.json")
    assert billow.load(file) == subject and file.read_text().count('"muted"') == 2
    assert "target" not in json.loads(file.read_text())


def test_muting_a_force_leaves_the_random_numbers_of_the_others():
    both, muted, removed = (
        particles(emitter(count=20, forces=forces), 0.5)["position"]
        for forces in ([ALONG_X, ALONG_Z], [ALONG_X | MUTED, ALONG_Z], [ALONG_Z])
    )
    assert both[:, 0].all() and not muted[:, 0].any()
    assert identical(muted[:, 2], both[:, 2]) and not np.allclose(removed[:, 2], both[:, 2])


@pytest.mark.slow
def test_muting_a_source_leaves_the_noise_of_the_others():
    def smoke(*sources):
        with billow.Player(effect(fluids=[fluid() | {"sources": sources}])) as player:
            player.seek(0.2)
            return player.volume().density

    noisy, idle = {"kind": "shape", "noise": 1}, {"kind": "shape", "smoke": 0, "temperature": 0}
    muted = smoke(noisy | MUTED, noisy)
    assert np.allclose(muted, smoke(idle, noisy), atol=1e-5) and not np.allclose(
        muted, smoke(noisy), atol=0.01
    )


def test_a_muted_path_of_a_group_does_not_move_its_layers():
    group = {"name": "all", "placement": {"path": MUTED}}
    assert not particles(
        effect(emitter(count=1, group="all", placement={"space": "local"}), groups=[group]), 0.5
    )["position"].any()


def test_an_export_and_the_check_of_files_skip_what_is_muted(tmp_path):
    missing = {"file": str(tmp_path / "missing.png")}
    broken = effect(emitter(material={"textures": [missing | MUTED, missing]}))
    assert [each.address[3:] for each in assets.problems(broken)] == [("textures", 1, "file")]

    def written(folder, **sections):
        files = billow.export_godot(effect(emitter(count=1, **sections)), tmp_path / folder).files
        return [file.read_bytes() for file in files]

    muted = written("muted", forces=[ALONG_X | MUTED], code={"step": "size *= 2.0;"} | MUTED)
    assert muted == written("none") != written("on", forces=[ALONG_X])


def test_advice_is_about_unmuted_sources_and_fixes_the_right_one():
    far = {"kind": "shape", "position": (50, 0, 0)}
    subject = effect(fluids=[fluid() | {"sources": [far | MUTED, far]}])
    (advice,) = (each for each in advise(subject) if each.name == "source-outside")
    first, second = advice.fixed(subject).fluids[0].sources
    assert first == subject.fluids[0].sources[0] and second.position.value[0] < 1


def test_a_single_value_is_muted_saved_and_on_again_once_it_is_removed(tmp_path):
    sections = {"launch": {"direction": (1, 0, 0), "inherit": 1}, "look": {"hue": 9, "recolor": (1, 0, 0)}}
    whole = effect(emitter(**sections))
    for address in (("emitters", 0, section, name) for section, names in sections.items() for name in names):
        muted, removed = edit.with_muted(whole, address, True), edit.replace(whole, address, None)
        assert muted.plain.model_dump() == removed.model_dump() != whole.model_dump()
        billow.save(muted, file := tmp_path / "effect.json")
        assert edit.with_muted(billow.load(file), address, False) == whole
        assert edit.replace(muted, address, None) == removed
    assert "muted" not in whole.model_dump_json()


def test_a_groups_tint_shows_through_a_muted_one_even_after_ungrouping():
    look = {"recolor": (1, 0, 0), "muted_fields": ["recolor"]}
    subject = effect(emitter(look=look, group="g"), groups=[{"name": "g", "overall": {"recolor": (0, 0, 1)}}])
    for each in (subject, ungrouped(subject, "g")):
        assert each.plain.emitters[0].look.recolor.value == (0, 0, 1)


def test_a_muted_module_forbids_nothing_until_it_is_unmuted():
    emission = {"trigger": {"emitter": "source"} | MUTED, "bursts": [{"time": 4} | MUTED]}
    child = emitter("child", emission=emission, placement={"space": "local"}, timing={"duration": 1})
    subject = effect(child, emitter("source"))
    for *module, reason in (("trigger", "expected world"), ("bursts", 0, "timing.duration")):
        with pytest.raises(billow.EffectError, match=reason):
            edit.with_muted(subject, ("emitters", 0, "emission", *module), False)


def test_the_mobile_profile_goes_by_what_is_not_muted():
    muted, without = (for_mobile(effect(emitter(**own))) for own in ({"material": MUTED}, {}))
    assert muted.plain.model_dump() == without.model_dump()
