"""Writes the .tscn scene of a compiled effect, and gathers the shaders and resources that its nodes use."""

import hashlib
import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from billow.engines.compiled.draw_program import draws_far_side_first, needs_uv_slopes
from billow.engines.compiled.effect import CompiledEffect, CompiledEmitter
from billow.engines.compiled.text import number, numbers
from billow.engines.compiled.textures import sheet_texture
from billow.engines.godot.exporting.resources import mesh_resource, strip_resource, texture_resource
from billow.engines.godot.exporting.shaders import draw_shader, particle_shader
from billow.engines.godot.exporting.text import quoted, template
from billow.files import assets
from billow.model.particles.shapes import MaskShape
from billow.model.stage.lights import Lamp, SpotLamp

Properties = Mapping[str, object]
# The controller restarts each slot itself, so Godot's own cycle only has to keep them all active.
_SCRIPTED = {
    "lifetime": "600.0",
    "explosiveness": "1.0",
    "fixed_fps": 0,
    "interpolate": "false",
    "fract_delta": "false",
}
_MESH_PARTICLES = "mesh_particles_2d.gd"
_VIEW_DEPTH = 3
# Emitters are ordered as if each were this much nearer. A render priority would put them over all else too.
_SORTING_STEP = 0.005
# Haze paints a copy of the screen that has only solid things in it, so it must precede all blended things.
_BEFORE_ALL_BLENDED = {"render_priority": -128}


class Scene:
    def __init__(self, compiled: CompiledEffect, name: str) -> None:
        """`name` is the name of the scene, of its script, and of the folder that holds the other files."""
        self.files: dict[str, str] = {}
        """The text of each file in that folder."""
        self._name, effect = name, compiled.effect
        self._external: dict[str, str] = {}
        self._internal: list[str] = []
        self._nodes: list[str] = []
        script = self._ext_resource("Script", f"{name}.gd")
        # The controller runs after the game's own scripts have moved the node.
        late = {"process_priority": 1000, "process_physics_priority": 1000}
        root = {**late, "script": script, "metadata/billow_name": quoted(effect.name)}
        self._node(name, "Node2D" if compiled.in_2d else "Node3D", None, root)
        self._ranks = [each.prepared.draw_rank for each in compiled.emitters]
        for place, emitter in enumerate(compiled.emitters):
            self._emitter(emitter, place)
        for index, lamp in enumerate(effect.stage.lamps):
            if lamp.follow and not compiled.in_2d:
                self._lamp(index, lamp)

    @property
    def text(self) -> str:
        return "\n".join(
            ["[gd_scene format=3]\n", *self._external.values(), "", *self._internal, *self._nodes]
        )

    def _emitter(self, emitter: CompiledEmitter, place: int) -> None:
        own, blend = emitter.prepared, emitter.prepared.emitter.look.blend
        resources = {name: texture_resource(each) for name, each in emitter.textures().items()}
        if own.model:
            resources["mesh"] = mesh_resource(own.model, needs_uv_slopes(own), draws_far_side_first(own))
        elif own.ribbon:
            resources["mesh"] = strip_resource(own.ribbon.strip())
        used = ", ".join(f'"{name}": {self._resource(text)}' for name, text in resources.items())
        moving = self._material(f"{own.node}_particles.gdshader", particle_shader(emitter), {})
        surface = self._material(
            f"{own.node}_draw.gdshader",
            draw_shader(emitter),
            {f"shader_parameter/{name}": numbers("Vector3", each) for name, each in emitter.uniforms.items()}
            | (_BEFORE_ALL_BLENDED if blend == "haze" and not own.in_2d else {}),
        )
        shared = {"amount": emitter.slots, "process_material": moving, "metadata/pictures": f"{{{used}}}"}
        if own.in_2d and own.ribbon:
            self.files[_MESH_PARTICLES] = template(_MESH_PARTICLES)
            script = self._ext_resource("Script", f"{self._name}/{_MESH_PARTICLES}")
            self._node(own.node, "Node2D", ".", {"material": surface, "script": script, **shared})
            return
        shared |= _SCRIPTED
        if own.in_2d:
            canvas = {"material": surface, "local_coords": "true", "draw_order": 0}
            self._node(own.node, "GPUParticles2D", ".", shared | canvas)
            return
        spatial = {
            "material_override": surface,
            "cast_shadow": 0,
            "sorting_offset": number(_SORTING_STEP * place),
            "sorting_use_aabb_center": "false",
            "visibility_aabb": numbers("AABB", [-emitter.reach] * 3 + [2 * emitter.reach] * 3),
            "draw_order": _VIEW_DEPTH if blend == "alpha" else 0,
            "draw_pass_1": self._sub_resource("QuadMesh", {"size": "Vector2(2, 2)"}),
        }
        self._node(own.node, "GPUParticles3D", ".", shared | spatial)
        if own.casts_light:
            self._node("Light", "OmniLight3D", own.node, {"visible": "false", "omni_attenuation": "2.0"})
        if mask := own.shown_mask:
            beside = bisect_right if mask.picture == "above" else bisect_left
            self._mask_picture(own.node, mask, beside(self._ranks, own.draw_rank) - 0.5)

    def _mask_picture(self, node: str, shape: MaskShape, place: float) -> None:
        sheet = assets.sheet_to_show(shape)
        _, rows, columns, _ = sheet.frames.shape
        quad = {
            "size": numbers("Vector2", (1, rows / columns)),
            "orientation": 2 if shape.plane == "upright" else 1,
        }
        own = {
            "material_override": self._material("picture.gdshader", template("picture.gdshader"), {}),
            "visible": "false",
            "sorting_offset": number(_SORTING_STEP * place),
            "cast_shadow": 0,
            "mesh": self._sub_resource("QuadMesh", quad),
            "metadata/picture": self._resource(texture_resource(sheet_texture(sheet))),
        }
        self._node(f"{node}-picture", "MeshInstance3D", ".", own)

    def _lamp(self, index: int, lamp: Lamp) -> None:
        kind = "spot" if isinstance(lamp, SpotLamp) else "omni"
        own = {
            "light_color": numbers("Color", (*lamp.color, 1)),
            "visible": "false",
            f"{kind}_attenuation": "2.0",
        }
        if isinstance(lamp, SpotLamp):
            own["spot_angle"] = number(min(lamp.angle, 89))
            # Godot's cone fades as 1 - rim^(1 / this), where the rim is about the square of the angle.
            half_lit = (1 - 0.5 * max(lamp.soft_edge, 0.01)) ** 2
            own["spot_angle_attenuation"] = number(math.log(half_lit) / math.log(0.5))
        self._node(f"Lamp{index}", f"{kind.title()}Light3D", ".", own)

    def _material(self, file: str, shader: str, properties: Properties) -> str:
        self.files[file] = shader
        return self._sub_resource(
            "ShaderMaterial", {"shader": self._ext_resource("Shader", f"{self._name}/{file}"), **properties}
        )

    def _resource(self, text: str) -> str:
        # The file is named by its content, so that emitters share it.
        file = f"texture_{hashlib.sha256(text.encode()).hexdigest()[:10]}.tres"
        self.files[file] = text
        return self._ext_resource("Resource", f"{self._name}/{file}")

    def _ext_resource(self, kind: str, path: str) -> str:
        self._external.setdefault(
            path, f'[ext_resource type="{kind}" path="{path}" id="{len(self._external)}"]'
        )
        return f'ExtResource("{list(self._external).index(path)}")'

    def _sub_resource(self, kind: str, properties: Properties) -> str:
        name = f"{kind}_{len(self._internal)}"
        self._internal.append(_section(f'sub_resource type="{kind}" id="{name}"', properties))
        return f'SubResource("{name}")'

    def _node(self, name: str, kind: str, parent: str | None, properties: Properties) -> None:
        head = f'node name="{name}" type="{kind}"' + (f' parent="{parent}"' if parent else "")
        mark = {"metadata/billow_part": "true"} if parent == "." else {}
        self._nodes.append(_section(head, {**properties, **mark}))


def _section(head: str, properties: Properties) -> str:
    return f"[{head}]\n" + "".join(f"{name} = {value}\n" for name, value in properties.items())
