from time import sleep

import pytest
from PySide6.QtCore import QElapsedTimer, QPointF, Qt
from PySide6.QtTest import QTest

from billow.gpu.program import Program
from billow.ui.panels.timeline.rows import TRACK_HEIGHT
from tests.helpers import effect, emitter
from tests.ui.hands import from_context_menu


def test_it_opens_playing_and_space_pauses(user):
    playback = user.window.playback
    user.window.files.open("steam-vent")
    assert playback.playing
    # Playback waits for its shaders, which may not be in the driver's cache yet.
    user.qtbot.waitUntil(lambda: playback.time > user.effect.preview.moment + 0.1, timeout=20_000)
    user.press("Space")
    assert not playback.playing


def test_step_and_scrub(user):
    playback, ruler = user.window.playback, user.window.timeline.ruler
    for key in (".", ".", ","):
        user.press(key)
    assert playback.time == pytest.approx(5 + 1 / 60)
    user.drag(ruler, (ruler.x_of(8), 9), (ruler.x_of(2), 9))
    assert playback.time == pytest.approx(2, abs=0.04) and not playback.playing
    user.type(user.window.timeline.time, "3,25")
    assert playback.time == 3.25


def test_it_loops_or_stops_at_the_end(user):
    playback = user.window.playback
    playback.seek(playback.length - 0.05)
    user.press("Space")
    user.qtbot.waitUntil(lambda: playback.time < 2)
    user.press("L")
    playback.seek(playback.length - 0.05)
    user.qtbot.waitUntil(lambda: not playback.playing)
    assert playback.time == playback.length


def open_tracks(user, *emitters):
    user.document.open(effect(*emitters), None)
    user.window.playback.play(False)
    user.settle()

    def at(time, track=0):
        return user.window.timeline.ruler.x_of(time), (track + 0.5) * TRACK_HEIGHT

    return user.window.timeline.tracks, at


def test_a_driven_or_random_delay_stays_so_when_its_bar_is_dragged(user):
    delay = {"base": (1, 3), "drivers": [{"input": "k", "amount": 2}]}
    tracks, at = open_tracks(user)
    timing = {"delay": delay, "duration": 3, "loop": False}
    user.document.open(
        effect(emitter(timing=timing), inputs=[{"kind": "number", "name": "k", "value": 1}]), None
    )
    user.settle()
    for wanted in (5, 0.2):
        before = float(user.effect.emitters[0].timing.delay)
        user.drag(tracks, at(before + 1.5), at(wanted + 1.5))
        after = user.effect.emitters[0].timing.delay
        assert float(after) == pytest.approx(wanted, abs=0.05)
        value = user.effect.emitters[0].timing.written["delay"]
        assert value.drivers and value.base[0] < value.base[1]


@pytest.mark.slow
def test_a_bar_is_moved_and_trimmed_and_its_bursts_are_dragged(user):
    timing = {"delay": 1, "duration": 4, "loop": False}
    bursting = emitter(name="b", timing=timing, emission={"bursts": [{"muted": True}, {"time": 1}]})
    tracks, at = open_tracks(user, emitter(name="a"), bursting)
    for steps, (start, end, delay, duration, burst) in enumerate(
        [
            (4, 5, 2, 4, 1),
            (6, 8, 2, 6, 1),
            (2, 1, 1, 7, 1),
            (2, 4, 1, 7, 3),
            (8, 0, 1, 3, 3),
            (2, -5, 0, 3, 3),
        ],
        1,
    ):
        user.drag(tracks, at(start, 1), at(end, 1))
        now = user.document.emitter
        assert (now.timing.delay, now.timing.duration, now.emission.bursts[1].time) == pytest.approx(
            (delay, duration, burst), abs=0.08
        )
        assert user.document.history.count() == steps
    QTest.mouseDClick(tracks, Qt.MouseButton.LeftButton, pos=QPointF(*at(1.5, 1)).toPoint())
    from_context_menu(tracks, "Remove Burst", at=at(3, 1))
    assert [burst.time for burst in user.document.emitter.emission.bursts] == pytest.approx(
        [0, 1.5], abs=0.05
    )


def test_a_prewarmed_loop_is_held_by_the_cycle_at_time_0(user):
    tracks, at = open_tracks(user, emitter(timing={"duration": 2, "prewarm": 3, "loop": True}))
    user.drag(tracks, at(1), at(2))
    assert user.document.emitter.timing.duration == pytest.approx(2.5, abs=0.03)


def test_many_tracks_scroll_to_the_selected_one_and_fold_away(user):
    tracks, _ = open_tracks(user, *(emitter(name=f"e{n}") for n in range(20)))
    timeline = user.window.timeline
    user.document.select(19)
    assert tracks.height() < 10 * TRACK_HEIGHT and 0 <= tracks.y_of(19) <= tracks.height() - TRACK_HEIGHT
    height, view, grip = tracks.height(), user.window.view.height(), timeline.grip
    start = grip.mapTo(user.window, grip.rect().center())
    user.drag(user.window.windowHandle(), start.toTuple(), (start.x(), start.y() - 100))
    user.settle()
    assert (tracks.height(), user.window.view.height()) == (height + 100, view - 100)
    user.pick("Window", "Reset Layout")
    assert tracks.height() == height
    user.click(timeline.fold)
    assert not tracks.isVisible()


def test_it_plays_within_the_loop_range(user):
    playback, ruler, times = user.window.playback, user.window.timeline.ruler, []
    user.drag(ruler, (ruler.x_of(0) + 2, 2), (ruler.x_of(2), 2))
    assert playback.range == pytest.approx((2, playback.length), abs=0.04) and playback.time == 5
    playback.seek(playback.range[0] + 0.1)
    user.press("O")
    user.document.time_changed.connect(lambda: times.append(playback.time))
    user.press("Space")
    user.qtbot.waitUntil(lambda: times[1:] != sorted(times[1:]))
    assert playback.range[0] <= min(times) and max(times) <= playback.range[0] + 0.1
    user.press("Shift+L")
    assert not playback.has_range and user.document.history.isClean()


@pytest.mark.slow
def test_speed(user):
    playback, watch = user.window.playback, QElapsedTimer()
    user.choose(user.window.timeline.speed, "0.25×")
    user.press("[")
    assert user.window.timeline.speed.currentText() == "0.1×"
    watch.start()
    user.press("Space")
    user.qtbot.waitUntil(lambda: playback.time > 5.03)
    assert watch.elapsed() >= 300


@pytest.mark.slow
def test_the_time_that_shaders_take_to_compile_is_not_played(user, monkeypatch):
    playback, times, compile_ = user.window.playback, [], Program.__init__
    flash = emitter(count=1, launch={"life": 0.1})
    user.window.viewport.shows_stage = False
    user.sees()
    monkeypatch.setattr(Program, "__init__", lambda *args: (sleep(0.4), compile_(*args))[1])
    compiled = user.window.viewport.panes.painter.device.compiled
    user.window.viewport.frameSwapped.connect(lambda: times.append(playback.time))
    user.document.open(effect(flash, preview={"moment": 0.01}), None)
    user.qtbot.waitUntil(lambda: len(times) > 2, timeout=20_000)
    assert user.window.viewport.panes.painter.device.compiled > compiled and times[1] - times[0] < 0.3
