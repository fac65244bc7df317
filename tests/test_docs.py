import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import billow
from tests.helpers import particles

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def test_the_field_reference_is_up_to_date():
    maker = runpy.run_path(str(ROOT / "docs" / "make_fields.py"))
    assert maker["PAGE"].read_text(encoding="utf-8") == maker["page"](), "run docs/make_fields.py"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python")[0], {})
    assert billow.load("mine.json").name == "chimney-smoke"
    Path("example.json").write_text(blocks("effects.md", "json")[0], encoding="utf-8")
    assert len(particles(billow.load("example.json"), 3)) == 60


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_gallery_is_up_to_date():
    maker = runpy.run_path(str(ROOT / "docs" / "make_pictures.py"))
    assert maker["PAGE"].read_text(encoding="utf-8") == maker["page"](), "run docs/make_pictures.py"


def test_a_force_is_one_class_one_shader_and_one_test(tmp_path):
    for folder in ("app", "shaders", "presets", "resources"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (model, test), (shader,) = blocks("architecture.md", "python"), blocks("architecture.md", "glsl")
    forces, end = tmp_path / "app/billow/model/forces.py", "if TYPE_CHECKING:"
    forces.write_text(forces.read_text(encoding="utf-8").replace(end, model + end), encoding="utf-8")
    (tmp_path / "shaders/forces/spring.glsl").write_text(shader, encoding="utf-8")
    script = f"""
import billow, numpy as np, pytest
from tests.helpers import effect, emitter, particles
{test}
test_a_spring_swings()
export = billow.export_godot(effect(emitter(count=1, forces=[dict(kind="spring")])), "godot")
assert not [each for each in export.omissions if "forces" in each.field]
assert any(b"force_spring" in file.read_bytes() for file in export.files)
"""
    paths = os.pathsep.join([str(tmp_path / "app"), str(ROOT)])
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, check=True
    )
