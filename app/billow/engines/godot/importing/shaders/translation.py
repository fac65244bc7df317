"""Translates a spatial or canvas_item shader into pixel code, vertex code and helper functions.

Pixel code runs what it needs of vertex() again, before fragment(). That gives it the varyings and the changed
UVs and colours, also for a sprite, which has no vertices.
"""

import re
from typing import Any

from billow.engines.godot.importing.draft import Draft
from billow.engines.godot.importing.scene_file.properties import Properties
from billow.engines.godot.importing.shaders import built_ins, results
from billow.engines.godot.importing.shaders.arrays import without_arrays
from billow.engines.godot.importing.shaders.billboards import MATRIX, billboard_of
from billow.engines.godot.importing.shaders.linking import linked
from billow.engines.godot.importing.shaders.names import Names
from billow.engines.godot.importing.shaders.particle_inputs import geometry, own_texture, particle_values
from billow.engines.godot.importing.shaders.shader import Shader
from billow.engines.godot.importing.shaders.slicing import names_in, set_by, sliced
from billow.engines.godot.importing.shaders.syntax import NOTHING, Node, parse
from billow.engines.godot.importing.shaders.uniforms import Uniform, Uniforms

_LIGHTING = ("normal_map", "view_normal", "metallic", "rim", "backlight", "sss_strength", "clearcoat")


class Translation:
    def __init__(self, draft: Draft, material: Properties, given: Properties, tree: Node) -> None:
        """`given` holds the textures that the shader has itself."""
        self._draft = draft
        self.modes = {mode for item in tree.parts if item.kind == "render_mode" for mode in item.text.split()}
        """The render modes, with `haze` if the shader only bends what is behind it."""
        motion = " ".join([*draft.code["birth"], *draft.code["step"], *draft.parameters])
        names = Names(re.findall(r"\w+", motion))
        self._uniforms = uniforms = Uniforms(draft, material, given, names)
        self._shader = shader = Shader(uniforms, names)
        if draft.is_2d:
            own = Uniform("TEXTURE", "sampler2D", frozenset(["source_color"]), [])
            name = names.new("main_texture")
            shader.add_sampler(own, name, uniforms.sampler(own, name, own_texture(draft)))
        for item in without_arrays(tree).parts:
            shader.add(item)
        self._particle = particle_values(draft, uniforms)
        self._in_vertex, self._in_fragment = (
            set_by(shader.stages[stage], shader.outputs) for stage in ("vertex", "fragment")
        )
        self.billboard, self.keeps_scale = 0, False
        if "skip_vertex_transform" not in self.modes:
            self.billboard, self.keeps_scale = billboard_of(shader.stages["vertex"], shader.outputs)
        self._in_vertex -= {MATRIX} if self.billboard else set()
        self.moves_vertices = not draft.is_2d and bool(self._in_vertex & {"gd_vertex", MATRIX})
        self.notes = self._read_the_screen() + self._losses()
        self.reads_color = any("gd_color" in names_in(block) for block in self._blocks().values())

    @property
    def is_opaque(self) -> bool:
        blends = any(re.match("haze|blend_(?!mix)", mode) for mode in self.modes)
        return not (blends or self._in_fragment & {"gd_alpha", "gd_kept"})

    @property
    def is_see_through(self) -> bool:
        """Whether it is blended, and so hides nothing of itself. A surface with holes cut in it is not."""
        is_cut = "gd_alpha_scissor_threshold" in self._in_fragment or "depth_prepass_alpha" in self.modes
        return "gd_alpha" in self._in_fragment and not is_cut

    def code(self) -> tuple[dict[str, str], dict[str, dict[str, Any]], int]:
        """For the draft's look as it is now: the code, its parameters, and the rounds of a loop that is cut.

        Raises UnusableError if the shader needs what custom code does not have.
        """
        blocks, makers = self._blocks(), self._uniforms.makers
        code, rounds = linked(self._shader, blocks, makers)
        read = set().union(*map(names_in, blocks.values()))
        return code, {name: make() | {"name": name} for name, make in makers.items() if name in read}, rounds

    def _blocks(self) -> dict[str, Node]:
        is_light = self._draft.settings.draws_in_light(self._draft.is_2d)
        endings = {"pixel": results.of_pixel(self._in_fragment, self.modes, is_light)}
        if self.moves_vertices or "gd_normal" in self._in_vertex:
            endings["vertex"] = results.of_vertex(self._in_vertex, self.modes)
        blocks = {}
        for part, text in endings.items():
            ending = parse(text, "statements")
            needed = sliced(self._whole(part), names_in(ending), self._shader.outputs)
            blocks[part] = needed.holding(*needed.parts, *ending.parts)
        return blocks

    def _whole(self, part: str) -> Node:
        """All that the pixel or vertex code could run."""
        draft, shader = self._draft, self._shader
        before = built_ins.COMMON + geometry(draft, self._uniforms) + self._particle
        if draft.is_2d:
            before += built_ins.CANVAS
            between, after = built_ins.CANVAS_FRAGMENT, built_ins.CANVAS_RESULT
        else:
            before += built_ins.SPATIAL + built_ins.OWN_NORMAL[part]
            before += built_ins.TURNED_BACK * ("cull_front" in self.modes) + built_ins.OWN_TANGENTS
            before += built_ins.projection(draft.settings.is_compatibility)
            before += built_ins.TO_WORLD * ("world_vertex_coords" in self.modes)
            between, after = built_ins.SPATIAL_FRAGMENT + self._facing(), ""
        pieces = [parse(before, "statements"), shader.stages["vertex"]]
        if part == "pixel":
            textured = shader.resolved("COLOR *= texture(TEXTURE, UV);" * draft.is_2d, "fragment")
            pieces += [parse(between, "statements"), textured, shader.stages["fragment"]]
            pieces.append(parse(after, "statements"))
        return NOTHING.holding(*shader.globals, *(each for piece in pieces for each in piece.parts))

    def _facing(self) -> str:
        is_front = str("cull_front" not in self.modes).lower()
        if "cull_disabled" in self.modes:
            # Billow's normal is on the side that is seen. This is exact for quads and for convex meshes.
            is_quad = self._draft.fields["look"].get("mesh", {}).get("kind") != "file"
            # The small step off the origin decides it for a flat mesh that passes through there.
            outward = "model[2].xyz" if is_quad else "position - (model * vec4(vec3(-0.01), 1.0)).xyz"
            is_front = f"dot(normal, {outward}) > 0.0"
        return f"bool gd_front_facing = {is_front};"

    def _read_the_screen(self) -> list[str]:
        """Chooses the blending of a shader that reads the screen, which it sees as black. Returns notes."""
        shown = ["gd_albedo", *["gd_emission"] * ("unshaded" not in self.modes)]
        read = names_in(sliced(self._whole("pixel"), shown, self._shader.outputs))
        if "gd_shift" not in read:
            return []
        self.modes = {mode for mode in self.modes if not mode.startswith("blend_")}
        if read & self._uniforms.colors:
            self.modes.add("blend_add")
            return ["it adds its own colours to what is behind it, but does not bend or tint that"]
        self.modes |= {"haze", "unshaded"}
        return ["it becomes haze, which bends what is behind it, but does not change its colours"]

    def _losses(self) -> list[str]:
        lost = [name.removeprefix("view_").upper() for name in _LIGHTING if f"gd_{name}" in self._in_fragment]
        lost += ["light()"] * bool(self._shader.stages["light"].parts)
        is_lit = not (self._draft.is_2d or "unshaded" in self.modes)
        notes = [f"Billow lights it in its own way, without {', '.join(lost)}"] if lost and is_lit else []
        if "cull_disabled" in self.modes and "gd_front_facing" in names_in(self._shader.stages["fragment"]):
            notes.append("FRONT_FACING is true on the side that faces away from the mesh's origin")
        fixed = ["position", "projection_matrix", "point_size", *["vertex"] * self._draft.is_2d]
        return notes + [
            f"its change to {name.upper()} is left out" for name in fixed if f"gd_{name}" in self._in_vertex
        ]
