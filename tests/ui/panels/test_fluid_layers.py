"""Fluids in the layer list, the inspector, the timeline and the other panels."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from billow import paths
from billow.ui.panels.inspector.rows.row import Row
from billow.ui.panels.inspector.rows.value_menu import curves_of
from billow.ui.panels.timeline.rows import TRACK_HEIGHT
from billow.ui.panels.variations.variations import variations
from tests.helpers import driven, effect, emitter, fluid, number
from tests.ui.hands import click_emitter, find, from_menu, type_in

GAS = "fluids", 0
SOLID = {"forces": [{"kind": "wind"}], "colliders": [{"kind": "sphere"}]}


@pytest.fixture
def user(user):
    """At time 0, where the fluid is empty, with the fluid selected."""
    gas = fluid(source={"start": 1, "duration": 1}, **SOLID)
    user.document.open(effect(emitter("sparks", **SOLID), fluids=[gas], preview={"length": 6}), None)
    user.window.playback.play(False)
    user.window.viewport.shows_stage = False
    click_emitter(user, 1)
    return user


def shown_fields(user, *address):
    user.settle()
    rows = user.window.inspector.widget().findChildren(Row)
    return {row.ref.address[-1] for row in rows if row.ref.address[:-1] == address and row.isVisible()}


def test_a_fluid_is_added_duplicated_reordered_renamed_copied_and_removed(user):
    before, layers = user.effect, user.window.layers
    from_menu(layers.add_button, "Fluid", "Fire")
    assert user.document.selected == ("fluids", 1) and user.window.menus.actions["Guides"].isChecked()
    for keys in ("Ctrl+D", "Ctrl+Up", "Ctrl+Up", "Ctrl+Up", "M"):
        user.press(keys)
    assert list(user.effect.layers) == ["sparks", "fire 2", "gas", "fire"] and not user.document.layer.enabled
    click_emitter(user, 2)
    user.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "steam")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    click_emitter(user, 2)
    for keys in ("Ctrl+C", "Del", "Ctrl+V", "Shift+M"):
        user.press(keys)
    assert list(user.effect.layers) == ["sparks", "fire 2", "fire", "steam"]
    assert [name for name, layer in user.document.solo.effect.layers.items() if layer.enabled] == ["steam"]
    layers.add("dust")
    assert user.document.selected == ("emitters", 1) and layers.list.currentRow() == 1
    user.document.history.setIndex(0)
    assert user.effect is before and layers.list.count() == 2


@pytest.mark.slow
def test_the_inspector_offers_only_what_works_on_a_fluid(user):
    inspector = user.window.inspector
    for title in ("Forces", "Colliders", "Placement"):
        inspector.sections[title].open()
    shown = [title for title, section in inspector.sections.items() if section.isVisible()]
    assert shown[1:10] == [
        "Placement",
        "Timing",
        "Grid",
        "Sources",
        "Gas",
        "Burning",
        "Forces",
        "Colliders",
        "Look",
    ]
    assert shown_fields(user, *GAS, "colliders", 0) == {"position", "radius"}
    assert list(curves_of(user.row(*GAS, "forces", 0, "strength").ref)) == ["over_cycle"]
    for name in ("sources", "forces", "colliders", "placement"):
        for index in range(len(inspector._modules(name))):
            assert inspector._modules(name)[index].add()
            user.document.history.undo()
    find(user, "outlets")
    assert not shown_fields(user, *GAS, "placement")
    inspector.search.clear()
    wind = user.row(*GAS, "forces", 0)
    click_emitter(user, 0)
    assert (
        "bounce" in shown_fields(user, "emitters", 0, "colliders", 0)
        and inspector.sections["Grid"].isHidden()
    )
    click_emitter(user, 1)
    assert user.row(*GAS, "forces", 0) is wind and wind.isVisible()


def test_the_grid_shows_its_size_and_refuses_one_over_the_limit(user):
    grid = user.row(*GAS, "grid")
    type_in(user.row(*GAS, "grid", "resolution").fields[0], "20")
    assert "Flow: 20 × 40 × 20" in grid.note.text() and "Final: 40 × 80 × 40 cells, 12 MB" in grid.note.text()
    before = user.effect
    type_in(user.row(*GAS, "grid", "resolution").fields[0], "1000")
    assert user.effect is before and "1,000 × 2,000 × 1,000 cells" in user.window.status.text()


def test_a_source_names_only_emitters_and_a_parent_any_other_layer(user):
    user.window.layers.add("smoke", "fluids")
    user.document.set(("fluids", 1, "sources"), [{"kind": "particles"}, {"kind": "shape"}])
    for index, field, names in ((0, "emitter", ["none", "sparks"]), (1, "parent", ["none", "sparks", "gas"])):
        choice = user.row("fluids", 1, "sources", index, field).choice
        assert [choice.itemText(n) for n in range(choice.count())] == names


def test_a_new_flow_force_rides_the_fluid_which_then_offers_no_such_force(user):
    inspector = user.window.inspector
    assert "Follow fluid" not in [module.title for module in inspector._modules("forces")]
    click_emitter(user, 0)
    from_menu(inspector.add_module, "Forces", "Follow fluid")
    assert user.effect.emitters[0].ridden == "gas"
    click_emitter(user, 1)
    from_menu(inspector.add_module, "Sources", "Particles")
    assert user.effect.fluids[0].sources[1].emitter is None


def test_the_timeline_drags_a_fluids_delay_and_a_sources_start(user):
    tracks, x, y = user.window.timeline.tracks, user.window.timeline.ruler.x_of, TRACK_HEIGHT * 1.5
    user.drag(tracks, (x(1), y), (x(2), y))
    user.drag(tracks, (x(4), y), (x(4.5), y))
    gas = user.effect.fluids[0]
    assert (gas.sources[0].start, gas.timing.delay) == pytest.approx((2, 0.5), abs=0.03)
    user.click(tracks, x(2.5), y, Qt.MouseButton.RightButton)
    assert user.effect.fluids[0] is gas


def test_the_curve_tabs_follow_the_kind_of_layer(user):
    tabs = user.window.curves.tabs
    assert tabs.tabText(1) == "Smoke" and tabs.address == (*GAS, "sources", 0, "smoke", "over_cycle")
    user.document.set((*GAS, "sources"), [])
    assert tabs.address is None
    click_emitter(user, 0)
    assert tabs.tabText(1) == "Size" and tabs.address[:2] == ("emitters", 0)


def test_a_dropped_picture_becomes_a_sources_mask_and_is_watched(user, tmp_path):
    (file := tmp_path / "logo.png").write_bytes((paths.RESOURCES / "emblem.png").read_bytes())
    user.drop(user.window.viewport, file)
    source = user.effect.fluids[0].sources[0]
    assert source.shape.file == str(file) and source.position.value[1] > 0.3
    assert user.window.mask_panel.preview.part is source.shape
    file.unlink()
    user.qtbot.waitUntil(lambda: "> Sources > " in user.window.notice.label.text(), timeout=20_000)


@pytest.mark.slow
def test_a_fix_from_the_advice_panel_selects_the_fluid(user):
    user.document.set((*GAS, "sources", 0, "fuel"), 4)
    click_emitter(user, 0)
    user.window.advice.refresh()
    (row,) = user.window.advice.rows
    assert row.heading.text() == "gas: The fuel never ignites."
    row.button.click()
    assert user.document.layer.sources[0].temperature.base == 800


def test_variations_change_a_fluids_numbers_but_never_its_grid():
    gas = fluid(grid={"resolution": driven("resolution", 4)}, gas={"cooling": driven("cooling")})
    subject = effect(fluids=[gas], inputs=[number("resolution", 2, slider=(1, 4)), number("cooling", 0.5)])
    for varying in ("layer", "inputs"):
        found = variations(subject, varying, "gas", 1.0, 4, 0)
        assert len({each.effect.model_dump_json() for each in found}) == 4
        assert {each.effect.fluids[0].grid.cells for each in found} == {(8, 16, 8)}
