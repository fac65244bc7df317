"""Tells the parts of an effect from the floors, backgrounds and menus that a demo scene puts round it."""

import re
from enum import Enum
from itertools import pairwise

from billow.engines.godot.importing.look.meshes import faces_inward
from billow.engines.godot.importing.look.passes import Pass
from billow.engines.godot.importing.look.primitives import PLANES
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.engines.godot.importing.scene_file.tree import SceneNode, Tree

_SETTING = re.compile(
    r"(floor|ground|terrain|walls?|back(ground|drop)|bg|sky(box)?|grid|level)[\W_\d]*(mesh|plane|rect)?\d*",
    re.IGNORECASE,
)
_FIXED = ("StaticBody", "Parallax", "TileMap", "GridMap")
_WIDGETS = ("Container", "Button", "Panel", "Label", "Bar", "Slider", "Edit")
_UNSUPPORTED = (
    *(
        "Line2D",
        "Polygon2D",
        "MeshInstance2D",
        "MultiMeshInstance2D",
        "CSGPolygon3D",
        "Label",
        "RichTextLabel",
    ),
    *("FogVolume", "TileMap", "GridMap", "NinePatchRect", "CanvasModulate", "CanvasGroup", "AnimationTree"),
)
_IN_A_CONTAINER = 2


class Role(Enum):
    EFFECT = 1
    DOUBTFUL = 2
    """It is kept only if it is not much larger than the effect."""
    SCENERY = 3
    ENCLOSURE = 4
    """It is seen from inside. It is kept only if it is too small to be a sky or a room."""


def role_of(node: SceneNode, passes: list[Pass], is_animated: bool) -> Role:
    if is_animated:
        return Role.EFFECT
    if node.is_2d:
        looks_like_effect = node.own.has("material") or node.kind == "PointLight2D"
    else:
        looks_like_effect = any(each.material and _is_for_effects(each.material) for each in passes)
    if not _is_setting(node):
        if looks_like_effect and any(map(_is_seen_from_inside, passes)):
            return Role.ENCLOSURE
        return Role.EFFECT if looks_like_effect else Role.DOUBTFUL
    return Role.DOUBTFUL if looks_like_effect else Role.SCENERY


def has_shader(node: SceneNode, passes: list[Pass]) -> bool:
    materials = [_material_2d(node.own)] if node.is_2d else [each.material for each in passes]
    return any(each and each.kind == "ShaderMaterial" for each in materials)


def _material_2d(own: Properties) -> Properties | None:
    if material := own.child("material"):
        material.ignore("")
    return material


def _is_for_effects(material: Properties) -> bool:
    features = "transparency", "blend_mode", "emission_enabled", "billboard_mode"
    is_unshaded = not material.number("shading_mode", 1)
    return material.kind == "ShaderMaterial" or is_unshaded or any(map(material.number, features))


def _is_seen_from_inside(drawn: Pass) -> bool:
    if drawn.corners is not None:
        return faces_inward(drawn.corners)
    return bool(drawn.mesh and drawn.mesh.kind not in PLANES and drawn.mesh.flag("flip_faces"))


def _is_setting(node: SceneNode) -> bool:
    covers_window = node.own.number("anchor_right") - node.own.number("anchor_left") == 1
    within = [each for each in _ancestry(node) if each.parent]
    return covers_window or any(
        _SETTING.fullmatch(each.name) or each.kind.startswith(_FIXED) or each.own.flag("use_collision")
        for each in within
    )


def why_left_out(node: SceneNode) -> str | None:
    """Why a part is no part of the effect, wherever it is and however it looks."""
    kinds = [each.kind for each in _ancestry(node)]
    if "SubViewport" in kinds:
        return "it is left out: it is drawn in a SubViewport"
    if any(kind.endswith(_WIDGETS) for kind in kinds):
        return "it is left out, as part of the user interface"
    return None


def _ancestry(node: SceneNode) -> list[SceneNode]:
    return [node, *(_ancestry(node.parent) if node.parent else [])]


def report_other_nodes(tree: Tree, handled: set[SceneNode]) -> None:
    """Names what is drawn or run in Godot, and has not become a layer."""
    for node in tree.nodes.values():
        is_in_widget = node.parent and any(each.kind.endswith(_WIDGETS) for each in _ancestry(node.parent))
        if node in handled or is_in_widget:
            continue
        if node.kind.endswith(_WIDGETS):
            node.own.note("it is left out, as part of the user interface")
        elif node.kind.startswith(_UNSUPPORTED):
            node.own.note(f"it is left out: {node.kind} is not supported")
        elif node.own.has("script"):
            node.own.note("its script is not run")


def report_unknown_places(node: SceneNode) -> None:
    for each in node.lineage():
        if each.own.resource.values.get("layout_mode") == _IN_A_CONTAINER:
            node.own.note(f"the place of {each.name} is unknown: the game's window decides it")
        if each.kind.startswith("PathFollow"):
            node.own.note(f"it stands still, rather than follow {each.name}")
    for each, parent in pairwise(_ancestry(node)):
        if parent.place != each.place[:-1]:
            node.own.note(f"the place of {each.place[-2]} is unknown: it is in a model or a missing scene")
