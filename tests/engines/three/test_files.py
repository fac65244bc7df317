"""What an export to three.js writes and reports. None of this needs a browser."""

import gzip
import re
import subprocess
from unittest import mock

import pytest
from click.testing import CliRunner

import billow
from billow.cli import main
from billow.editing import edit
from billow.engines.compiled.surveys import Surveys
from billow.engines.gaps import gaps_of
from billow.engines.three.bundle import runtime_name, runtime_source, runtime_text
from billow.files.writing.written import RECORD
from tests.engines.browser import needed
from tests.engines.godot.exported import still
from tests.engines.three import pages
from tests.engines.three.effects import WORDY

SMOKE = billow.load("chimney-smoke")
STAR = still("star")


@pytest.fixture(autouse=True)
def _no_survey():
    with mock.patch("billow.engines.compiled.effect.surveys_of", return_value=Surveys()):
        yield


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_writes_a_module_that_imports_only_three_and_lists_what_is_left_out(tmp_path):
    result = CliRunner().invoke(main, ["export", "chimney-smoke", "--to", "three", "-o", str(tmp_path)])
    own = {f"chimney-smoke{end}" for end in (".js", ".d.ts", ".html", "-files")}
    imported = re.findall(
        r'(?m)^import .*"(.*)";', (tmp_path / "chimney-smoke.js").read_text() + runtime_text()
    )

    assert result.exit_code == 0, result.output
    assert {each.name for each in tmp_path.iterdir()} == own | {runtime_name()}
    assert imported == [f"./{runtime_name()}", "three"]
    assert "note: emitter 'smoke', look.lit: " in result.output
    assert "look.lit" in (tmp_path / "chimney-smoke-files" / "not_exported.txt").read_text()


def test_the_editor_marks_what_is_left_out_and_no_feature_is_unknown():
    hazy = still("hazy", look={"blend": "haze", "lit": True}).model_copy(update={"target": "three"})
    assert {each.address[-1] for each in gaps_of(hazy).found} & {"lit", "blend"} == {"lit"}
    for name in ("stylised-impact", "burning-emblem", "shield-hit", "lightning"):
        found = gaps_of(billow.load(name).model_copy(update={"target": "three"})).found
        assert found
        assert not [each for each in found if "does not know" in each.reason]


def test_the_runtime_is_small():
    assert len(gzip.compress(runtime_text().encode())) < 40_000


def test_effects_share_the_runtime_and_exporting_again_removes_only_old_textures(tmp_path):
    smoke = billow.export_three(SMOKE, tmp_path)
    star = billow.export_three(STAR, tmp_path)
    plain = billow.export_three(edit.replace(SMOKE, ("emitters",), STAR.emitters), tmp_path)

    assert set(smoke.files) & set(star.files) == {tmp_path / runtime_name()}
    assert set(smoke.files) - set(plain.files)
    assert {each for each in contents(tmp_path) if each.name != RECORD} == {*star.files, *plain.files}


@pytest.mark.parametrize("file", ["star.js", "star.html", runtime_name()], ids=["module", "page", "runtime"])
def test_an_edited_file_is_in_the_way(tmp_path, file):
    billow.export_three(STAR, tmp_path)
    (tmp_path / file).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(billow.FilesInTheWayError, match=re.escape(file)):
        billow.export_three(STAR, tmp_path)
    assert contents(tmp_path) == before
    billow.export_three(STAR, tmp_path, replace=True)
    assert (tmp_path / file).read_text() != "mine"


def test_changed_line_endings_are_not_edits(tmp_path):
    for file in billow.export_three(STAR, tmp_path).files:
        if file.suffix != ".bin":
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert b"\r" not in billow.export_three(edit.replace(STAR, ("seed",), 5), tmp_path).module.read_bytes()


def test_another_formats_option_is_pointed_out(tmp_path):
    result = CliRunner().invoke(main, ["export", "sparks", "--to", "three", "--2d", "-o", str(tmp_path)])
    assert result.exit_code == 0 and "--2d does nothing for three" in result.stderr


def test_a_dry_run_writes_nothing(tmp_path):
    assert billow.export_three(STAR, tmp_path, dry_run=True).module == tmp_path / "star.js"
    assert not contents(tmp_path)


@pytest.mark.parametrize("export", ["export_three", "export_godot"])
def test_a_presets_name_is_not_an_effect(tmp_path, export):
    with pytest.raises(billow.EffectError, match=r"as billow\.load\(\) returns, got 'campfire'"):
        getattr(billow, export)("campfire", tmp_path)


def tool(folder, name, *arguments):
    if not (program := pages.NODE_MODULES / ".bin" / name).exists():
        needed("needs the npm packages that .ci/run installs")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


GAME = """
import * as THREE from "three";
import { load, type Effect } from "./wordy.js";
import type { loadEffect } from "./runtime.js";

type Made = Awaited<ReturnType<typeof loadEffect>>;
export const unwritten: Exclude<keyof Effect, keyof Made>[] = [] as never[];
export const undeclared: never[] = [] as Exclude<keyof Made, keyof Effect>[];
export const missing: never[] = unwritten;

const effect = await load(new THREE.WebGLRenderer(), { autoplay: false });
new THREE.Scene().add(effect);
effect.inputs.place = [1, 2, 3];
effect.inputs.place.x = 2;
effect.puff(null, 2, { tint: "red" });
effect.addEventListener("finished", () => effect.dispose());
// @ts-expect-error It is not one of the options.
effect.inputs.kind = "other";
"""


@pytest.mark.slow
def test_the_runtime_and_the_declarations_pass_the_linter_and_the_type_checker(tmp_path):
    (tmp_path / "node_modules").symlink_to(pages.NODE_MODULES)
    (tmp_path / "runtime.js").write_text(runtime_source())
    (tmp_path / "game.ts").write_text(GAME)
    exported = billow.export_three(WORDY, tmp_path).module
    exported.with_name(f"{exported.stem}.d.ts").rename(tmp_path / "wordy.d.ts")
    options = (
        "--allowJs --checkJs --noEmit --strict --target es2022 --module esnext --moduleResolution bundler"
    )

    tool(tmp_path, "oxlint", "--deny-warnings", "runtime.js", runtime_name())
    tool(tmp_path, "tsc", *options.split(), "game.ts", "runtime.js")
