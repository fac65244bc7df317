"""Zooming, snapping, folding, and the rows of keys and events."""

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from billow.ui.panels.timeline.painting import MUTE
from tests.helpers import emitter, number
from tests.ui.handling import open_paused
from tests.ui.hands import from_context_menu
from tests.ui.timeline_hands import LEFT, MODIFIER, Rows


def open_rows(user, *emitters, **fields):
    open_paused(user, *emitters, tool="Q", **fields)
    return Rows(user)


def once(name, delay, duration, **fields):
    return emitter(name, timing={"delay": delay, "duration": duration, "loop": False}, **fields)


def test_keys_and_events_are_boxed_moved_copied_and_deleted_in_one_step_each(user):
    power = number("power", keys=[(2, 0), (4, 1), (6, 5), (16, 9)])
    events = [{"kind": "puff", "time": 3}, {"kind": "stop", "time": 18}]
    rows = open_rows(user, emitter("a"), inputs=[power, number("still")], events=events, overall={"speed": 2})
    before, history = user.effect, user.document.history

    def played():
        plain = user.effect.plain
        return dict(plain.inputs[0].keys), [event.time for event in plain.events]

    assert rows.names == ["Extra burst", "Stop emitting", "power", "a"]
    rows.drag((0.5, "Extra burst"), (2.5, "power"))
    # On the way, the second key lands on the third, which must come back.
    rows.drag((2, "power"), (3, "power"), (6, "power"))
    assert played() == ({3: 5, 5: 0, 6: 1, 8: 9}, [5.5, 9]) and history.count() == 1
    moved = user.effect
    rows.drag((5, "power"), (7, "power"), then="Esc")
    assert user.effect == moved and history.count() == 1
    for keys in ("Ctrl+C", "Home", "Ctrl+V"):
        rows.press(keys)
    assert played() == ({0: 0, 1: 1, 3: 5, 5: 0, 6: 1, 8: 9}, [5.5, 9, 0.5]) and history.count() == 2
    rows.click(9, "Stop emitting", MODIFIER.ControlModifier)
    rows.press("Del")
    assert played() == ({3: 5, 5: 0, 6: 1, 8: 9}, [5.5]) and list(user.effect.layers) == ["a"]
    QTest.mouseDClick(rows.window, LEFT, pos=rows.point(4, "power"))
    assert [key for key in played()[0].items() if 3 < key[0] < 5] == [pytest.approx((4, 2.5), abs=0.06)]
    from_context_menu(rows.tracks, "Add Key", "still", at=rows.at(7, "power"))
    assert "still" in rows.names and history.count() == 5
    history.setIndex(0)
    assert user.effect is before and not rows.tracks.selection.items

    QApplication.clipboard().setText(QApplication.clipboard().text().replace('"power", 1', '"power", "x", 1'))
    rows.press("Ctrl+V")
    assert user.effect is before and "copied keys" in user.window.status.text()


def test_a_drag_snaps_to_bars_keys_the_playhead_and_marks_unless_that_is_off(user):
    power = number("power", keys=[(6.23, 1)])
    rows = open_rows(user, once("a", 0, 1), once("b", 2.2, 1.13), inputs=[power], time=7.7)
    off = 3 * rows.axis.seconds_in_a_pixel

    def delay_after_dragging_to(start):
        held = user.effect.emitters[0].timing.delay + 0.5
        rows.drag((held, "a"), (start + 0.5 + off, "a"))
        return user.effect.emitters[0].timing.delay

    # At 1.2 it is the bar's end that meets the other's start.
    for start in (3.33, 1.2, 6.23, 7.7, 4.5):
        assert delay_after_dragging_to(start) == start
    user.click(user.window.timeline.magnet)
    assert delay_after_dragging_to(3.33) == pytest.approx(3.33 + off, abs=off * 0.6)


def test_it_zooms_about_the_pointer_scrolls_and_drags_finely(user):
    rows = open_rows(user, once("a", 4, 1), once("b", 0, 9))
    axis, point = rows.axis, rows.point(4.5, "a")
    under = axis.time_at(rows.tracks.mapFrom(user.window, point).x())
    QTest.wheelEvent(rows.window, QPointF(point), QPoint(0, 1200), QPoint(), MODIFIER.ControlModifier)
    assert axis.span < 1.1 and axis.x_of(under) == pytest.approx(rows.tracks.mapFrom(user.window, point).x())
    rows.drag((4.5, "a"), (4.52, "a"))
    assert user.effect.emitters[0].timing.delay == pytest.approx(4.02, abs=0.003)
    rows.tracks.across.setValue(rows.tracks.across.maximum())
    assert axis.end == pytest.approx(10, abs=0.01)
    rows.press("F")
    assert (axis.start, axis.end) == pytest.approx((3.97, 5.07), abs=0.01)
    rows.press("Home")
    assert axis.start == 0 and axis.span < 2
    rows.press("A")
    assert (axis.start, axis.end) == (0, 10) and not rows.tracks.across.isVisible()


def test_bars_are_selected_and_retimed_together_and_groups_fold_with_the_list(user):
    waiting = emitter("c", timing={"after": "b", "delay": 0.5, "duration": 1, "loop": False})
    layers = once("a", 1, 1), once("b", 2, 2), waiting, once("d", 7, 1, group="g")
    rows, layer_list = open_rows(user, *layers, groups=[{"name": "g"}]), user.window.layers.list

    def times(name):
        return [getattr(each.timing, name) for each in user.effect.emitters]

    rows.drag((6, "a"), (0.5, "c"))
    assert user.document.selection == [item.text() for item in layer_list.selectedItems()] == ["a", "b", "c"]
    rows.drag((3, "b"), (4.5, "b"))
    assert times("delay") == [2.5, 3.5, 0.5, 7]
    rows.drag((4.5, "b"), (0, "b"))
    assert times("delay") == [0, 1, 0.5, 7]
    rows.drag((1, "a"), (2, "a"))
    assert times("duration") == [2, 3, 2, 1] and user.document.history.count() == 3
    rows.press("Ctrl+D")
    assert user.document.selection == ["a 2", "b 2", "c 2"]
    for keys, count in (("Ctrl+X", 5), ("Ctrl+V", 8), ("Del", 5)):
        rows.press(keys)
        assert len(user.effect.layers) == count
    rows.click_name(60, "b")
    rows.click_name(60, "d", MODIFIER.ShiftModifier)
    assert user.document.selection == ["b", "c", "g", "d"]
    rows.click_name(8, "g")
    assert rows.names == ["a", "b", "c", "g"] and layer_list.item(4).isHidden()
    rows.click_name(MUTE.center().x(), "g")
    assert not user.effect.groups[0].enabled
    user.document.select(4)
    assert "d" in rows.names and not layer_list.item(4).isHidden()


def test_a_moved_key_never_replaces_another(user):
    rows = open_rows(user, emitter("a"), inputs=[number("power", keys=[(0, 1), (2, 2), (2 + 1 / 60, 3)])])

    def frames():
        return {value: round(time * 60, 3) for time, value in user.effect.inputs[0].keys}

    rows.click(1.97, "power")
    rows.press("Right")
    assert frames() == {1: 0, 3: 121, 2: 122}
    rows.drag((2.04, "power"), (1, "power"), (-0.5, "power"))
    assert frames() == {1: 0, 2: 1, 3: 121}
    rows.press("Left")
    assert frames() == {1: 0, 2: 1, 3: 121}
    # This is near enough for the magnet to pull it onto the last key.
    rows.drag((0.02, "power"), (1, "power"), (2.07, "power"))
    assert len(frames()) == 3 and frames()[3] == 121 and abs(frames()[2] - 121) < 6


def test_delete_and_the_arrows_act_on_a_clicked_burst_and_not_its_layer(user):
    rows = open_rows(user, once("a", 0, 5, emission={"bursts": [{"time": 1}, {"time": 2}, {"time": 3}]}))

    def frames():
        (layer,) = user.effect.emitters
        return [round((layer.timing.delay + each.time) * 60, 2) for each in layer.emission.bursts]

    rows.click(2, "a")
    rows.press("Right")
    rows.press("Right")
    assert frames() == [60, 122, 180]
    rows.press("Del")
    assert frames() == [60, 180]
    rows.click(1, "a")
    rows.click(4, "a")
    rows.press("Del")
    assert not user.effect.layers
