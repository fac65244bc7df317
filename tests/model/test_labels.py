import re

from billow.editing.expose import exposed
from billow.model.effect import Effect
from billow.model.labels import field_label, kind_label, labels_along, node_kinds, with_labels
from billow.model.values.readings import at_start
from tests.helpers import effect, emitter


def all_classes():
    found = [Effect]
    for kind in found:
        for info in kind.model_fields.values():
            found += [each for each in node_kinds(info.annotation) if each not in found]
    return found


def test_fire_puff_and_path_each_label_one_thing():
    labels = [kind_label(kind) for kind in all_classes() if "kind" in kind.model_fields]
    labels += [field_label(kind, name) for kind in all_classes() for name in kind.model_fields]
    found = {label for label in labels if re.search(r"\b(fire|puff|path)", label.lower())}
    assert found == {"Fire", "Puff", "Motion path", "Align to path"}
    assert labels.count("Fire") == labels.count("Puff") == 1


def test_no_two_fields_of_a_part_share_a_label():
    for kind in all_classes():
        assert len({field_label(kind, name) for name in kind.model_fields}) == len(kind.model_fields), kind


def test_an_address_and_an_error_are_put_in_labels():
    subject = effect(emitter("sparks", forces=[{"kind": "curl_noise"}]))
    address = "emitters", 0, "forces", 0, "scale", "base"
    assert labels_along(subject, address) == ["sparks", "Forces", "Turbulence", "Eddy size"]
    message = "emitters[0].emission: puff_count: expected 0 to 5"
    assert with_labels(subject, message) == "sparks > Emission > Extra burst count: expected 0 to 5"
    assert with_labels(subject, "smoke: it is gone") == "smoke: it is gone"


def test_exposing_soft_particles_makes_an_input_in_metres():
    after = exposed(effect(emitter(look={"depth_fade": 4})), ("emitters", 0, "look", "depth_fade"))
    assert (after.inputs[0].value, after.inputs[0].unit) == (0.25, "m")
    assert at_start(after.inputs_by_name).value(after.emitters[0].look.depth_fade, 0, (0, 1e4)) == 4


def test_addresses_within_a_message_are_in_labels_but_names_and_files_are_not():
    subject = effect(emitter("timing.delay", count=1), emitter("sparks", timing={"after": "timing.delay"}))
    for message, shown in {
        "'timing.delay' is used by emitters[1].timing.after": (
            "'timing.delay' is used by sparks > Timing > Start after"
        ),
        "emitters[1]: expected at most timing.duration.": "sparks: expected at most Timing > Duration.",
        "cannot read stage.png or art/look.size": "cannot read stage.png or art/look.size",
    }.items():
        assert with_labels(subject, message) == shown
