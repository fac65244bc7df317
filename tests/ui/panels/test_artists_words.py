"""The inspector's search, muting, header and target."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from billow.engines import registry
from billow.ui.panels.inspector import target
from billow.ui.panels.inspector.offers import offers_for
from billow.ui.panels.inspector.rows.row import Row
from billow.ui.panels.inspector.search import words_in
from tests.engines.toy_target import LIVE_TARGET
from tests.helpers import effect, emitter, fluid
from tests.ui.hands import click, find, from_menu, type_in

FIRST = "emitters", 0


def start(user, *emitters, **fields):
    user.document.open(effect(*emitters, **fields), None)
    user.window.playback.play(False)
    user.window.viewport.shows_stage = False
    return user.window.inspector


def enter(user, words):
    find(user, words)
    QTest.keyClick(user.window.inspector.search, Qt.Key.Key_Return)


@pytest.mark.slow
def test_search_finds_fields_and_adds_modules_by_other_tools_names(user):
    inspector = start(user, emitter("first"), emitter("second"))
    for words, *address in (
        ("lifetime", "launch", "life"),
        ("spawn", "emission", "rate"),
        ("emissive", "look", "brightness"),
        ("soft particle", "look", "depth_fade"),
        ("angular velocity", "look", "spin"),
        ("warmup", "timing", "prewarm"),
    ):
        enter(user, words)
        assert user.row(*FIRST, *address).isVisible() and not user.document.history.count(), words
    for words in ("curl noise", "orbit", "orbit", "dissolve", "sub emitter", "flipbook", "beam"):
        enter(user, words)
    made = user.effect.emitters[0]
    assert [each.kind for each in made.forces] == ["curl_noise", "orbit"]
    assert made.material.erosion and made.look.ribbon.beam and made.source == "second"
    assert made.sprite.kind == "texture" and user.document.history.count() == 6
    assert user.row(*FIRST, "look", "ribbon", "beam", "sag").isVisible()
    find(user, "restitution")
    click(inspector.offers.buttons[0])
    assert user.effect.emitters[0].colliders


def test_every_offer_can_be_added(user):
    start(user, emitter("first"), emitter("second"), fluids=[fluid()])
    user.window.hide()
    document, before, count = user.document, user.effect, 0
    document.blockSignals(True)
    for address in (FIRST, ("fluids", 0)):
        document.select_at(address)
        # Every name has one of these letters at the start of a word.
        found = (offers_for(document, words_in(letter)) for letter in "abcdefghlmoprstvw")
        for offer in {offer.text: offer for each in found for _, offer in each}.values():
            assert offer.add() and user.effect != before, offer.text
            document.history.undo()
            count += 1
            assert user.effect == before
    document.blockSignals(False)
    assert count > 80


def test_the_eye_mutes_a_module_whose_settings_can_still_be_edited(user):
    gradient = {"stops": [{"at": 0}, {"at": 1}]}
    inspector = start(user, emitter(forces=[{"kind": "wind"}], look={"color_over_life": gradient}))
    inspector.sections["Forces"].open()
    for address in (("forces", 0), ("look", "color_over_life")):
        click(user.row(*FIRST, *address).mute)
    type_in(user.row(*FIRST, "forces", 0, "strength").fields[0], "3")
    played, (wind,) = user.effect.plain.emitters[0], user.effect.emitters[0].forces
    assert wind.strength.base == 3 and not played.forces and not played.look.color_over_life
    click(user.row(*FIRST, "forces", 0).mute)
    assert user.effect.plain.emitters[0].forces[0].strength.base == 3

    find(user, "soft particles")
    type_in(field := user.row(*FIRST, "look", "depth_fade").fields[0], "25 cm")
    assert user.effect.emitters[0].look.depth_fade.base == 4 and field.text() == "0.25 m"
    type_in(field, "0")
    assert user.effect.emitters[0].look.depth_fade.base == 0


def test_the_header_edits_the_selected_layer_however_far_it_is_scrolled(user):
    inspector = start(user, emitter("first"), fluids=[fluid()])
    user.document.select_at(("fluids", 0))
    user.settle()
    inspector.verticalScrollBar().setValue(10_000)
    rows = inspector.header.rows
    type_in(rows["placement", "position"].fields[1], "2")
    type_in(rows["timing", "delay"].fields[0], "0.5")
    rows["name",].line.clear()
    type_in(rows["name",].line, "smoke")
    (edited,) = user.effect.fluids
    assert (edited.name, edited.placement.position.value, edited.timing.delay) == ("smoke", (0, 2, 0), 0.5)


@pytest.fixture
def toy():
    registry.TARGETS.append(LIVE_TARGET)
    yield
    registry.TARGETS.remove(LIVE_TARGET)


def test_a_target_marks_fields_after_edits_and_none_costs_nothing(toy, user, monkeypatch):
    checked, gaps_of = [], target.gaps_of
    monkeypatch.setattr(target, "gaps_of", lambda effect: checked.append(effect) or gaps_of(effect))
    header = start(user, emitter("first"), emitter("second", look={"hue": 5})).header
    hue, line = (*FIRST, "look", "hue"), header.gap_line

    def wait():
        user.qtbot.waitUntil(lambda: not header.watcher.busy)

    user.document.set(hue, 1)
    assert not header.watcher.busy and not line.isVisible()
    user.choose(header.target, "Toy")
    wait()
    assert user.effect.target == "toy" and "1 in this layer, 2 in all" in line.count.text()
    assert "toys lack it" in user.row(*hue).notes["warning"].text()
    for number in (3, 2, None):
        user.document.set(hue, number, dragging=True)
    user.document.end_drag()
    wait()
    assert len(checked) == 2 and "0 in this layer, 1 in all" in line.count.text()

    line.count.menu().aboutToShow.emit()
    (item,) = line.count.menu().actions()
    assert item.text() == "second > Look > Hue shift: toys lack it"
    item.trigger()
    assert user.document.layer.name == "second"

    start(user, fluids=[fluid()], target="toy")
    wait()
    assert "Cannot export to Toy" in line.problem.text() and line.problem.isVisible()


def test_search_finds_and_edits_the_fields_of_the_stage_and_the_bake(user):
    inspector = start(user, emitter())

    def shown(words):
        find(user, words)
        return {row.ref.address: row for row in inspector.findChildren(Row) if row.isVisible()}

    assert ("stage", "fog") in (rows := shown("fog")) and ("stage", "bloom") not in rows
    type_in(shown("resolution")["bake", "cell_width"].field, "128")
    assert user.effect.bake.cell_width == 128 and ("bake", "columns") in shown("flipbook")
    QTest.keyClick(inspector.search, Qt.Key.Key_Escape)
    assert inspector.sections["Stage"].isHidden() and inspector.sections["Bake"].isHidden()


def test_the_eye_mutes_a_module_that_is_one_value_in_each_selected_layer(user):
    start(user, emitter("first", look={"hue": 40}), emitter("second", look={"hue": 90}))
    user.document.select_layers(["first", "second"])
    before = user.effect
    click(user.row(*FIRST, "look", "hue").mute)
    assert [each.look.hue for each in user.effect.plain.emitters] == [None, None]
    assert user.document.history.undoText() == "first, second: Mute hue shift"
    click(user.row(*FIRST, "look", "hue").mute)
    assert user.effect == before


def test_a_muted_ribbon_hides_no_fields_and_outlasts_a_mesh(user):
    start(user, emitter(look={"ribbon": {"muted": True, "length": 0.7}}))
    assert user.row(*FIRST, "look", "facing").isVisible()
    from_menu(user.window.inspector.add_module, "Look", "Mesh")
    look = user.effect.emitters[0].look
    assert look.mesh and look.ribbon.length == 0.7
    click(user.row(*FIRST, "look", "ribbon").mute)
    assert "not both" in user.window.status.text()
