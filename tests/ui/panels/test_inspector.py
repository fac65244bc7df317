import random

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QMenu, QToolButton

import billow
from billow.model.node import Node, walk
from billow.ui.panels.inspector.rows.row import Row
from billow.ui.panels.inspector.rows.value_rows import OpeningRow
from billow.ui.widgets.number_field import NumberField
from billow.ui.widgets.units import parse_number
from billow.ui.widgets.widgets import Choice
from tests.samples import everything
from tests.ui.hands import click, find, from_context_menu, from_menu


def open_all(user):
    for section in user.window.inspector.sections.values():
        section.open()


def test_a_drag_is_one_step_to_undo(user):
    field = user.row("inputs", 5, "value").field
    user.drag(field, (20, 8), (60, 8))
    dragged = user.effect.inputs_by_name["density"].value
    assert 0.7 < dragged < 0.9
    user.drag(field, (20, 8), (500, 8))
    assert user.effect.inputs_by_name["density"].value == 1
    user.press("Ctrl+Z")
    assert user.effect.inputs_by_name["density"].value == dragged == field.number
    user.press("Ctrl+Z")
    assert user.document.history.isClean()
    user.press("Ctrl+Shift+Z")
    assert user.effect.inputs_by_name["density"].value == dragged


def test_typed_values_may_pass_the_slider_but_not_the_limits(user):
    field = user.row("inputs", 1, "value").field
    user.type(field, "20 s")
    for bad, words in (
        ("-3", "expected 0.01 to 600 s"),
        ("long", "expected a number"),
        ("1,500", "could be"),
    ):
        user.type(field, bad)
        assert words in user.window.status.text()
    assert user.effect.inputs_by_name["puff_lifetime"].value == 20 and field.text() == "20 s"


@pytest.mark.parametrize(("text", "number"), [("0,5", 0.5), ("0,125", 0.125), (" −2 m", -2), ("1e3", 1000)])
def test_numbers_as_people_type_them(text, number):
    assert parse_number(text, "m") == number


@pytest.mark.slow
def test_a_number_becomes_a_range_and_gains_a_driver(user):
    row = user.row("emitters", 0, "launch", "spread")
    from_menu(row.mode, "Random range")
    user.type(row.fields[1], "20")
    user.click(row.opener)
    user.click(user.row("emitters", 0, "launch", "spread", "drivers").findChild(QToolButton))
    user.choose(user.row("emitters", 0, "launch", "spread", "drivers", 0, "input").choice, "density")
    spread = user.effect.emitters[0].launch.spread
    assert (spread.base, spread.drivers[0].input) == ((8, 20), "density")
    assert row.fields[1].text().startswith("11") and row.notes["driver"].text() == "Driven by density"


def test_changing_a_kind_changes_the_fields(user):
    user.choose(user.row("emitters", 0, "shape").kind, "box")
    user.type(user.row("emitters", 0, "shape", "width").fields[0], "3")
    assert user.effect.emitters[0].shape.width.base == 3


def test_emitters_are_added_renamed_reordered_and_removed(user):
    emitters = user.window.layers
    emitters.duplicate()
    emitters.list.item(1).setText("<b>top</b>")
    emitters.shift(-1)
    assert [emitter.name for emitter in user.effect.emitters] == ["<b>top</b>", "smoke"]
    emitters.remove()
    emitters.remove()
    assert user.effect.emitters == () and user.sees().any()
    emitters.add()
    assert user.row("emitters", 0, "emission", "rate").fields[0].number == 12


@pytest.mark.slow
def test_every_field_has_a_row(user, tmp_path):
    user.document.open(everything(tmp_path), None)
    user.window.playback.play(False)
    open_all(user)
    for index in range(len(user.effect.emitters)):
        user.document.select(index)
        user.qtbot.waitUntil(lambda: not user.window.inspector.stale_sections)
        user.settle()
        for row in user.window.inspector.findChildren(OpeningRow):
            if not row.opener.isChecked() and row.ref.address[-1] in ("size", 0):
                user.click(row.opener)
        shown = {row.ref.address for row in user.window.inspector.findChildren(Row)}
        for address, node in walk(user.effect.emitters[index], ("emitters", index)):
            if not node.terse and address in shown and type(node).__name__ not in ("Curve", "Gradient"):
                assert {
                    (*address, name)
                    for name in type(node).model_fields
                    if name not in ("kind", "muted", "muted_fields")
                } <= shown
        assert {
            ("emitters", index, name) for name, part in user.effect.emitters[index] if isinstance(part, Node)
        } <= shown


@pytest.mark.slow
def test_random_use_raises_nothing_and_undoes_completely(user):
    chance, first = random.Random(4), user.effect
    open_all(user)
    for step in range(300):
        user.settle()
        kinds = NumberField, QToolButton, QToolButton, QCheckBox, Choice
        groups = [[each for each in user.window.findChildren(kind) if each.isVisible()] for kind in kinds]
        widget = chance.choice(chance.choice([group for group in groups if group]))
        if isinstance(widget, NumberField):
            widget.edited.emit(chance.choice([-1, 0, 0.5, 2, 7]), False)
        elif isinstance(widget, Choice):
            widget.activated.emit(chance.randrange(widget.count()))
        elif menu := widget.findChild(QMenu):
            menu.aboutToShow.emit()
            for action in menu.actions()[chance.randrange(9) :][:1]:
                action.trigger()
        elif widget.objectName() != "heading":
            widget.click()
        user.window.playback.play(False)
        if step % 50 == 0:
            user.sees()
    assert user.document.history.count() > 50
    user.document.history.setIndex(0)
    assert user.effect == first


def test_what_is_typed_goes_to_its_own_emitter_before_a_button_acts(user):
    user.window.layers.add()
    user.document.select(0)
    user.click(field := user.row("emitters", 0, "emission", "rate").fields[0])
    QTest.keyClicks(field, "7")
    (later,) = (
        button for button in user.window.layers.findChildren(QToolButton) if button.toolTip() == "Draw Later"
    )
    QTest.mouseClick(
        user.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=later.mapTo(user.window, later.rect().center()),
    )
    assert [(each.name, each.emission.rate.base) for each in user.effect.emitters] == [
        ("emitter", 12),
        # An input multiplies it by 12.
        ("smoke", pytest.approx(7 / 12)),
    ]
    user.press("Ctrl+Z")
    assert user.document.emitter.name == "smoke"


def test_tab_types_on_and_space_plays_from_a_resting_field(user):
    user.click(first := user.row("inputs", 0, "value").field)
    QTest.keyClicks(first, "9\t")
    second = user.row("inputs", 1, "value").field
    assert second.hasFocus() and not second.isReadOnly() and user.effect.inputs[0].value == 9
    first.setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyClick(first, Qt.Key.Key_Space)
    assert user.window.playback.playing


SPREAD, LOOK = ("emitters", 0, "launch", "spread"), ("emitters", 0, "look")


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("35 cm", "m", 0.35),
        ("80ms", "s", 0.08),
        ("36 km/h", "m/s", 10),
        ("40%", "", 0.4),
        ("2 turns", "°", 720),
    ],
)
def test_other_units_are_converted(text, unit, number):
    assert parse_number(text, unit) == number


def test_a_unit_of_another_kind_is_refused():
    with pytest.raises(ValueError, match="expected a number in s"):
        parse_number("3 cm", "s")


def test_a_2d_field_takes_pixels_or_metres(user):
    user.document.set(("flat",), {"pixels_per_metre": 10})
    for text, metres in (("5 px/s", 0.5), ("20 m/s", 20)):
        user.type(user.row("emitters", 0, "launch", "speed").fields[-1], text)
        assert user.document.emitter.launch.speed.range[1] == metres


def test_a_changed_field_is_marked_and_reset(user):
    for address, text in ((SPREAD, "30"), (("inputs", 5, "value"), "0.9")):
        before, row = user.effect, user.row(*address)
        assert not row.label.marked
        user.type(row.findChild(NumberField), text)
        assert row.label.marked
        click(row.label, row.label.mark.center())
        assert user.effect == before and not row.label.marked


@pytest.mark.slow
def test_a_number_is_curved_driven_and_made_constant_in_place(user):
    row = user.row(*SPREAD)
    from_menu(row.mode, "Curve over the cycle")
    assert user.window.curves.tabs.address == (*SPREAD, "over_cycle")
    assert user.row(*SPREAD, "over_cycle").swatch.isVisible()
    from_menu(row.mode, "Driven by", "density")
    assert row.value.over_cycle and row.value.drivers[0].input == "density"
    from_menu(row.mode, "Constant")
    assert row.value.model_dump() == pytest.approx(8 * user.effect.inputs_by_name["density"].value)


def test_a_number_takes_a_curve_over_the_burst(user):
    from_menu(user.row(*SPREAD).mode, "Curve over the burst")
    assert user.window.curves.tabs.address == (*SPREAD, "over_burst")
    assert user.row(*SPREAD, "over_burst").swatch.isVisible()
    assert user.row("emitters", 0, "emission", "wrap_count").isVisible()


def test_an_exposed_number_is_named_by_typing(user):
    from_context_menu(user.row(*SPREAD).fields[0], "Expose as input")
    QTest.keyClicks(QApplication.focusWidget(), "fan\r")
    input_ = user.effect.inputs_by_name["fan"]
    assert (input_.value, input_.unit, user.document.get(SPREAD).drivers[0].input) == (8, "°", "fan")


def test_a_search_shows_only_what_matches_wherever_it_is(user):
    sections = user.window.inspector.sections
    sections["Look"].open(False)
    find(user, "additive")
    assert user.row(*LOOK, "blend").isVisible() and not user.row(*LOOK, "size").isVisible()
    assert not sections["Lifetime and velocity"].isVisible()
    find(user, "ribbon")
    assert user.row(*LOOK, "ribbon").box.isVisible()
    find(user, "density")
    assert user.row("inputs", 5, "value").isVisible() and not user.row("inputs", 0).isVisible()
    QTest.keyClick(user.window.inspector.search, Qt.Key.Key_Escape)
    assert user.row(*SPREAD).isVisible() and sections["Look"].row is None


def test_modules_are_hidden_until_added(user):
    inspector = user.window.inspector
    assert inspector.sections["Colliders"].isVisible() and not user.document.emitter.colliders
    assert not user.row("emitters", 0, "emission", "bursts").isVisible()
    from_menu(inspector.add_module, "Colliders", "Ground")
    from_menu(inspector.add_module, "Emission", "Burst")
    assert user.row("emitters", 0, "colliders", 0, "bounce").isVisible()
    assert user.row("emitters", 0, "emission", "bursts", 0, "count").isVisible()


@pytest.mark.slow
@pytest.mark.parametrize(("form", "sprite"), [("Mesh", "square"), ("Ribbon", "band")])
def test_a_mesh_or_ribbon_replaces_an_untuned_puff_and_hides_facing(user, form, sprite):
    user.window.layers.add()
    from_menu(user.window.inspector.add_module, "Look", form)
    assert user.document.emitter.sprite.kind == sprite
    assert not user.row("emitters", 1, "look", "facing").isVisible()
    user.document.set(("emitters", 0, "sprite", "erosion"), 0.123)
    user.document.select(0)
    user.qtbot.waitUntil(lambda: not user.window.inspector.stale_sections)
    assert user.row(*LOOK, "facing").isVisible()
    user.row(*LOOK, form.lower()).box.click()
    assert user.document.emitter.sprite.kind == "puff"


@pytest.mark.slow
def test_a_canvas_hides_the_bake_fields_that_it_overrides(user):
    def shown():
        return [not user.row("bake", name).isHidden() for name in ("from_canvas", "cell_width")]

    assert shown() == [False, True]
    user.document.set(("pixel_art",), {})
    assert shown() == [True, False]


def test_rows_are_kept_for_the_next_emitter_and_edit_that_one(user):
    user.window.layers.add("sparks")
    user.document.select(0)
    user.click(field := user.row(*SPREAD).fields[0])
    QTest.keyClicks(field, "11")
    user.document.select(1)
    assert user.row("emitters", 1, "launch", "spread").fields[0] is field
    user.type(field, "22")
    assert [each.launch.spread.base for each in user.effect.emitters] == [11, 22]


def test_the_wheel_changes_no_field(user):
    open_all(user)
    user.settle()
    for widget in (*user.window.inspector.findChildren(NumberField), *user.window.findChildren(Choice)):
        widget.setFocus()
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            widget, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *keys, False)
        )
    assert user.document.history.count() == 0


def test_a_long_list_of_driving_inputs_is_shown_whole(user):
    user.document.open(billow.load("ground-dust"), None)
    note = user.row("emitters", 0, "look", "opacity").notes["driver"]
    user.qtbot.waitUntil(lambda: note.height() >= 2 * note.fontMetrics().height())
    assert note.height() >= note.heightForWidth(note.width())
