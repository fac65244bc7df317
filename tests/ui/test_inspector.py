import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QMenu, QToolButton

from billow.model.node import Node, walk
from billow.ui.inspector.row import Row
from billow.ui.inspector.value_rows import OpeningRow
from billow.ui.number_field import NumberField, parse_number
from billow.ui.widgets import Choice
from tests.samples import everything


def open_all(user):
    for section in user.window.inspector.sections.values():
        section.open()


def test_a_drag_is_one_step_to_undo(user):
    field = user.row("inputs", 5, "value").field
    user.drag(field, (20, 8), (60, 8))
    dragged = user.effect.knobs["density"].value
    assert 0.7 < dragged < 0.9
    user.drag(field, (20, 8), (500, 8))
    assert user.effect.knobs["density"].value == 1
    user.press("Ctrl+Z")
    assert user.effect.knobs["density"].value == dragged == field.number
    user.press("Ctrl+Z")
    assert user.document.history.isClean()
    user.press("Ctrl+Shift+Z")
    assert user.effect.knobs["density"].value == dragged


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
    assert user.effect.knobs["puff_lifetime"].value == 20 and field.text() == "20 s"


@pytest.mark.parametrize(("text", "number"), [("0,5", 0.5), ("0,125", 0.125), (" −2 m", -2), ("1e3", 1000)])
def test_numbers_as_people_type_them(text, number):
    assert parse_number(text, "m") == number


def test_a_number_becomes_a_range_and_gains_a_driver(user):
    row = user.row("emitters", 0, "launch", "spread")
    user.click(row.ranged)
    user.type(row.fields[1], "20")
    user.click(row.opener)
    user.click(user.row("emitters", 0, "launch", "spread", "drivers").findChild(QToolButton))
    user.choose(user.row("emitters", 0, "launch", "spread", "drivers", 0, "input").choice, "density")
    spread = user.effect.emitters[0].launch.spread
    assert (spread.base, spread.drivers[0].input) == ((8, 20), "density")
    assert row.fields[1].text().startswith("20 → 11")


def test_changing_a_kind_changes_the_fields(user):
    user.choose(user.row("emitters", 0, "shape").kind, "box")
    user.type(user.row("emitters", 0, "shape", "width").fields[0], "3")
    assert user.effect.emitters[0].shape.width.base == 3


def test_emitters_are_added_renamed_reordered_and_removed(user):
    emitters = user.window.emitters
    emitters.duplicate()
    emitters.list.item(1).setText("<b>top</b>")
    emitters.shift(-1)
    assert [emitter.name for emitter in user.effect.emitters] == ["<b>top</b>", "smoke"]
    emitters.remove()
    emitters.remove()
    assert user.effect.emitters == () and user.sees().any()
    emitters.add()
    assert user.row("emitters", 0, "emission", "rate").fields[0].number == 12


def test_every_field_has_a_row(user, tmp_path):
    user.document.open(everything(tmp_path), None)
    user.window.playback.play(False)
    open_all(user)
    for index in range(len(user.effect.emitters)):
        user.document.select(index)
        user.settle()
        for row in user.window.inspector.findChildren(OpeningRow):
            if not row.opener.isChecked() and row.place.address[-1] in ("size", 0):
                user.click(row.opener)
        shown = {row.place.address for row in user.window.inspector.findChildren(Row)}
        for address, node in walk(user.effect.emitters[index], ("emitters", index)):
            if not node.terse and address in shown and type(node).__name__ not in ("Curve", "Gradient"):
                assert {(*address, name) for name in type(node).model_fields if name != "kind"} <= shown
        assert {
            ("emitters", index, name) for name, part in user.effect.emitters[index] if isinstance(part, Node)
        } <= shown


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
    user.window.emitters.add()
    user.document.select(0)
    user.click(field := user.row("emitters", 0, "emission", "rate").fields[0])
    QTest.keyClicks(field, "7")
    (later,) = (
        button
        for button in user.window.emitters.findChildren(QToolButton)
        if button.toolTip() == "Draw later"
    )
    QTest.mouseClick(
        user.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=later.mapTo(user.window, later.rect().center()),
    )
    assert [(each.name, each.emission.rate.base) for each in user.effect.emitters] == [
        ("emitter", 12),
        ("smoke", 7),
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
