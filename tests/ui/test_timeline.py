import pytest


def test_it_opens_playing_and_space_pauses(user):
    playback = user.window.playback
    user.window.files.open("steam-vent")
    assert playback.playing
    user.qtbot.waitUntil(lambda: playback.time > user.effect.preview.moment + 0.1)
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
