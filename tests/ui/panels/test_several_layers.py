"""One selection of several layers, in the list, the viewport and the inspector."""

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from billow.model.ungrouping import turning
from tests.helpers import driven, effect, emitter, number, particles
from tests.ui.artist import Artist
from tests.ui.handling import LEFT, open_paused, pixel_of, point_at, pull, turn
from tests.ui.hands import click, click_emitter, from_menu, type_in

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_layers_move_and_turn_as_one_body_whatever_they_are_attached_to(user):
    def placed(name, group=None, **placement):
        launch = {"speed": 1, "direction": (0, 1, 0), "spread": 0}
        return emitter(name, 1, group=group, placement=placement, launch=launch)

    tilted = {
        "name": "g",
        "placement": {"position": (0, 0, 1), "rotation": (20, 70, 0)},
        "overall": {"scale": 2},
    }
    open_paused(
        user,
        placed("lead", position=(0, 1, 0), rotation=(0, 30, 10)),
        placed("rider", position=(1, 1, 0), parent="lead"),
        placed("grouped", "g", position=(0.5, 0.2, -1), rotation=(40, 0, 0)),
        placed("other", position=(2, 0, 2)),
        groups=[tilted],
    )
    click_emitter(user, 1, modifier=SHIFT)
    origin = turning((20, 70, 0)) @ (1, 0.4, -2) + (0, 0, 1)
    QTest.mouseClick(user.window.viewport, LEFT, SHIFT, point_at(pixel_of(user, origin)))
    QTest.mouseClick(user.window.viewport, LEFT, pos=point_at(pixel_of(user, (0, 1, 0))))
    assert user.document.selection == ["lead", "rider", "grouped"] and user.document.layer.name == "lead"
    assert len(user.window.layers.list.selectedItems()) == 3

    # Each particle has flown along its layer's up, so it shows the layer's turn as well as its place.
    start = particles(user.effect, 1)["position"]
    pull(user, "along x", (1, 0, 0))
    moved, pivot = (
        particles(user.effect, 1)["position"],
        np.array(user.document.layer.placement.position.value),
    )
    assert_allclose(pivot, (1, 1, 0), atol=0.05)
    assert_allclose(moved - start, [pivot - (0, 1, 0)] * 3 + [(0, 0, 0)], atol=1e-4)
    user.press("E")
    turn(user, "about y", (0, 1, 0), 50)
    angle = user.document.layer.placement.rotation.value[1] - 30
    turned = particles(user.effect, 1)["position"]
    assert abs(angle - 50) < 3 and user.document.history.count() == 2
    assert_allclose(turned[:3], (moved[:3] - pivot) @ turning((0, angle, 0)).T + pivot, atol=1e-4)
    assert_allclose(turned[3], start[3])

    user.press("M")
    assert [each.enabled for each in user.effect.emitters] == [False, False, False, True]


def test_the_inspector_edits_only_the_part_that_was_touched_in_each_layer(user):
    curve = [(0, 0), (1, 1)]
    open_paused(
        user,
        emitter(
            "a",
            placement={"position": (1, 2, 3)},
            look={"size": 1},
            forces=[{"kind": "drag"}, {"kind": "wind"}],
        ),
        emitter(
            "b",
            placement={"position": (4, 2, 5)},
            look={"size": driven("k") | {"over_life": curve}, "blend": "additive"},
            forces=[{"kind": "gravity"}, {"kind": "drag", "strength": 3}],
            timing={"loop": False},
        ),
        emitter("c"),
        inputs=[number("k", 2)],
        tool="Q",
    )
    before, inspector = user.effect, user.window.inspector
    click_emitter(user, 1)
    click_emitter(user, 0, modifier=Qt.KeyboardModifier.ControlModifier)
    inspector.sections["Forces"].open()
    inspector.refresh()
    position, loop = inspector.header.rows["placement", "position"], inspector.header.rows["timing", "loop"]
    size, blend = (user.row("emitters", 0, "look", name) for name in ("size", "blend"))
    assert [field.text() for field in (*position.fields, size.fields[0])] == ["—", "2", "—", "—"]
    assert blend.choice.currentIndex() == -1 and loop.box.checkState() == Qt.CheckState.PartiallyChecked
    assert (
        not user.row("emitters", 0, "forces", 1).isVisible()
        and not inspector.header.rows["name",].isVisible()
    )

    # The lead has the first two of these numbers already.
    type_in(position.fields[0], "1")
    type_in(size.fields[0], "1")
    type_in(user.row("emitters", 0, "forces", 0, "strength").fields[0], "7")
    from_menu(size.mode, "Random range")
    type_in(size.fields[1], "5")
    click(loop.box, QPoint(6, loop.box.height() // 2))
    from_menu(inspector.add_module, "Forces", "Vortex")
    a, b, c = user.effect.emitters
    assert (a.placement.position.value, b.placement.position.value) == ((1, 2, 3), (1, 2, 5))
    assert (a.look.size.base, b.look.size.base) == ((1, 5), (0.5, 2.5)) and b.look.size.over_life
    assert a.forces[0] == b.forces[1] and b.forces[0] == before.emitters[1].forces[0] and b.timing.loop
    assert a.forces[2].kind == b.forces[2].kind == "vortex" and c is before.emitters[2]
    assert user.document.history.count() == 7 and position.fields[0].text() == "1"
    click_emitter(user, 0)
    inspector.refresh()
    assert user.row("emitters", 0, "forces", 1).isVisible() and blend.choice.currentText() == "alpha"


def test_several_take_one_of_them_as_parent_reset_solo_and_come_back_selected(user):
    document = user.document
    document.open(effect(emitter("a", look={"spin": 3}), emitter("b"), emitter("c"), emitter("d")), None)
    user.window.playback.play(False)
    artist = Artist(user)
    artist.select("a", "c")
    user.window.inspector.sections["Placement"].open()
    user.choose(user.row("emitters", 2, "placement", "parent").choice, "a")
    assert [each.placement.parent for each in user.effect.emitters] == [None, "a", "a", None]
    artist.reset("look.spin")
    assert user.effect.emitters[0].look.spin.base == 0
    document.solo.switch("a")
    artist.press("Shift+M")
    assert document.solo.names == {"a", "b", "c"}
    for keys, selected in (("Del", ["d"]), ("Ctrl+D", ["a 2", "b 2", "c 2"])):
        artist.select("a", "c")
        artist.press(keys)
        assert document.selection == selected
        artist.press("Ctrl+Z")
        assert document.selection == ["a", "b", "c"] and document.layer.name == "c"
