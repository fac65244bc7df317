"""The Stage menu and panel, and the stage's files."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QToolButton

from billow.model.node import walk
from billow.ui.panels.inspector.rows.row import Row
from billow.ui.panels.inspector.stage_objects import StageObjectRow
from tests.helpers import effect, emitter, identical

_WALL = "v -{0} 0 0\nv {0} 0 0\nv {0} 3 0\nv -{0} 3 0\nf 1 2 3 4\n"


def open_stage(user, **stage):
    user.document.open(effect(emitter(count=1, look={"lit": True}), stage=stage), None)
    user.window.playback.play(False)
    for section in user.window.stage_panel.sections.values():
        section.open()


def share_of(picture, color):
    return (np.abs(picture.astype(int) - color).max(2) < 4).mean()


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        ("Environment", "Night"),
        ("Time of Day", "Dawn"),
        ("Day Cycle",),
        ("Weather", "Snow"),
        ("Shadows",),
        ("Ambient Occlusion",),
        ("Backdrop", "Checker"),
        ("Ground",),
    ],
)
def test_an_item_changes_the_picture_and_is_one_step_to_undo(user, path):
    open_stage(user, props=[{"kind": "stock", "model": "truck"}])
    item, before = user.item("Stage", *path), user.sees()
    was = item.isChecked()
    user.pick("Stage", *path)
    assert item.isChecked() != was and not identical(user.sees(), before)
    user.press("Ctrl+Z")
    assert user.document.history.isClean() and item.isChecked() == was and identical(user.sees(), before)


@pytest.mark.slow
@pytest.mark.parametrize("path", [("Environment", "Night"), ("Time of Day", "Midnight")])
def test_night_falls_even_on_a_light_set_by_hand(user, path):
    open_stage(user, light={}, time_of_day=0.5, backdrop={"kind": "gradient"})
    day = user.sees().mean()
    user.pick("Stage", *path)
    assert user.sees().mean() < day * 0.6


def test_a_choice_keeps_the_settings_that_go_with_it(user):
    open_stage(user, weather={"intensity": 2}, backdrop={"kind": "checker", "squares": 5}, fog=0.1)
    for path in (
        ("Weather", "Snow"),
        ("Backdrop", "Checker"),
        ("Backdrop", "Picture"),
        ("Time of Day", "Noon"),
    ):
        user.pick("Stage", *path)
    stage = user.effect.stage
    assert (stage.weather.intensity, stage.backdrop.squares, stage.fog) == (2, 5, 0.1)
    assert user.item("Stage", "Backdrop", "Checker").isChecked()


@pytest.mark.slow
def test_added_props_stand_apart_on_the_ground_with_their_settings_shown(user):
    open_stage(user, ground={"height": -1})
    for _ in range(3):
        before = user.sees()
        user.pick("Stage", "Add Prop", "Figure")
        assert (user.sees() != before).any(2).mean() > 0.003
    assert [prop.position[1] for prop in user.effect.stage.props] == [-1] * 3
    assert not user.row("stage", "props", 2, "position").visibleRegion().isEmpty()


def test_one_lamp_too_many_is_refused_with_the_reason(user):
    open_stage(user, lamps=[{"kind": "point"}] * 7)
    for _ in range(2):
        user.pick("Stage", "Add Lamp", "Spot")
    assert len(user.effect.stage.lamps) == 8 and "Not changed" in user.window.status.text()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["time_of_day", "fog", "light"])
def test_an_override_starts_from_what_it_overrides(user, name):
    open_stage(user, environment="dusk")
    before = user.sees()
    user.row("stage", name).box.click()
    assert getattr(user.effect.stage, name) is not None
    assert np.abs(user.sees().astype(int) - before).mean() < 1


@pytest.mark.slow
def test_every_field_has_a_row(user):
    lamps, props = [{"kind": "point"}, {"kind": "spot"}], [{"kind": "stock"}, {"kind": "file"}]
    open_stage(user, light={}, weather={}, ground={"picture": {}}, lamps=lamps, props=props)
    user.settle()
    for row in user.window.stage_panel.findChildren(StageObjectRow):
        if not row.opener.isChecked():
            row.opener.click()
    shown = {row.ref.address for row in user.window.stage_panel.findChildren(Row)}
    for address, node in walk(user.effect.stage, ("stage",)):
        if not node.terse:
            assert {(*address, name) for name in type(node).model_fields if name != "kind"} <= shown


@pytest.mark.slow
def test_a_backdrop_is_chosen_reloaded_missed_and_relinked(user, tmp_path):
    open_stage(user, ground=None)
    user.chosen_file = file = tmp_path / "shot.png"
    Image.new("RGB", (4, 4), (200, 0, 0)).save(file)
    user.pick("Stage", "Backdrop", "Picture")
    assert share_of(user.sees(), (200, 0, 0)) > 0.9
    with user.qtbot.waitSignal(user.window.linked_files.changed_on_disk):
        Image.new("RGB", (8, 8), (0, 200, 0)).save(file)
    assert share_of(user.sees(), (0, 200, 0)) > 0.9
    with user.qtbot.waitSignal(user.window.linked_files.changed_on_disk):
        user.chosen_file = file.rename(tmp_path / "moved.png")
    assert "shot.png" in user.window.notice.label.text()
    user.click(user.window.notice.relink)
    assert user.window.notice.isHidden() and share_of(user.sees(), (0, 200, 0)) > 0.9


def test_a_ground_picture_is_chosen_in_the_panel(user, tmp_path):
    open_stage(user)
    user.chosen_file = tmp_path / "grass.png"
    Image.new("RGB", (4, 4), (0, 200, 0)).save(user.chosen_file)
    user.row("stage", "ground", "picture").box.click()
    user.row("stage", "ground", "picture", "file").findChild(QToolButton).click()
    red, green, _ = user.sees()[-20:].mean((0, 1))
    assert green > red + 40 and user.window.notice.isHidden()


@pytest.mark.slow
def test_a_model_dropped_on_the_panel_is_a_prop_that_reloads(user, tmp_path):
    open_stage(user, ground=None, backdrop={"kind": "plain", "color": (0, 0, 1)})
    (file := tmp_path / "wall.obj").write_text(_WALL.format(0.5))
    user.pick("Stage", "All Settings")
    user.drop(user.window.stage_panel, file)
    assert user.effect.stage.props[0].file == str(file) and user.effect.emitters[0].shape.kind == "point"
    behind_narrow = share_of(user.sees(), (0, 0, 255))
    with user.qtbot.waitSignal(user.window.linked_files.changed_on_disk):
        file.write_text(_WALL.format(2))
    assert share_of(user.sees(), (0, 0, 255)) < behind_narrow - 0.1
    with user.qtbot.waitSignal(user.window.linked_files.changed_on_disk):
        file.unlink()
    assert "wall.obj" in user.window.notice.label.text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "stage",
    [
        {"camera": {"follow": "test"}},
        {"props": [{"kind": "stock", "follow": "test"}]},
        {"lamps": [{"kind": "point", "follow": "test"}]},
    ],
)
def test_a_followed_emitter_can_be_renamed_but_not_removed(user, stage):
    open_stage(user, **stage)
    before = user.sees()
    user.window.layers.list.item(0).setText("leader")
    user.window.layers.remove()
    assert "'leader' is still used by Stage > " in user.window.status.text()
    assert identical(user.sees(), before)
