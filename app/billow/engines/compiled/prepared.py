"""Works out the facts about one emitter that its programs, tables, textures and features all share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from billow.engines.compiled.log_layout import LogLayout
from billow.engines.compiled.ribbons import ExportedRibbon
from billow.files import assets
from billow.files.meshes.particle_mesh import particle_mesh_to_show
from billow.model.effect import Effect
from billow.model.node import references
from billow.model.particles.counts import most_alive
from billow.model.particles.emitter import Emitter
from billow.model.particles.shapes import MaskShape
from billow.model.values.bounds import InputSpan, Spans, span_of
from billow.model.values.inputs import ChoiceInput, NumberInput, SwitchInput
from billow.model.values.place import places_in
from billow.particles.glsl.emitter import EmitterCode
from billow.particles.glsl.terms import Moments, place_source
from billow.particles.spawning.shape_patches import patches_of
from billow.runtime import quaternion
from billow.runtime.cycle import Copy, Cycle
from billow.runtime.timeline import Timeline

_MOST_PATCHES = 1 << 14


@dataclass(frozen=True)
class Limits:
    """How much a target's runtime has room for."""

    slots: int
    """The particles, or segments of beams, of one emitter."""
    lamps: int
    """The lamps that light one emitter."""
    state: int
    """The floats that a slot can keep between frames. A particle that needs more is simulated from birth."""
    varyings: int = 16
    """The vectors that a draw program's vertex stage can hand to its pixel stage. It cannot be fewer."""


class PreparedEmitter:
    def __init__(
        self, effect: Effect, emitter: Emitter, timeline: Timeline, node: str, limits: Limits, in_2d: bool
    ) -> None:
        """`node` is an identifier that names the emitter's node and files in the engine."""
        self.effect, self.emitter, self.node, self.limits, self.in_2d = effect, emitter, node, limits, in_2d
        self.parent: PreparedEmitter | None = None
        """The emitter whose particles trigger this one."""
        self.cycle = Cycle([emitter], timeline, Copy(), effect.seed)
        self.spans, self.slider_spans = timeline.spans, _over_sliders(timeline.spans)
        trigger, look = emitter.emission.trigger, emitter.look
        self.trigger = trigger if trigger and effect.layers[trigger.emitter].enabled else None
        varying = {*effect.inputs_by_name, ("cycle",), *map(place_source, places_in(emitter))}
        self.code = EmitterCode(emitter, varying, planar=timeline.planar)
        self.layout = LogLayout(self.code, emitter, self.trigger, effect.layers)
        self.model = particle_mesh_to_show(look.mesh) if look.mesh and not in_2d else None
        start, here = np.zeros(1, np.int64), np.zeros((1, 3))
        rows = timeline.rows(effect.inputs_by_name, start, start)
        self.now = Moments(
            effect.inputs_by_name,
            rows,
            np.empty(0),
            here,
            quaternion.NONE,
            here,
            cycle_seconds=self.cycle.steps / self.cycle.clock.rate,
        )
        """The inputs at the start of the effect."""
        self._constants = 0, np.empty((0, 4), np.float32)
        patches = patches_of(emitter.shape)
        self.patches = None if patches is None else patches.texels()
        self.dots = 1 if patches is None else min(len(patches), 1)
        """The particles that one birth makes at each outlet: one for each of a mask's dots."""
        if self.patches is not None and isinstance(emitter.shape, MaskShape) and emitter.shape.mode == "dots":
            self.dots = len(self.patches)
        elif self.patches is not None and len(self.patches) > _MOST_PATCHES:
            # All are equally likely, so an even sample of them has the same shape.
            self.patches = self.patches[np.arange(_MOST_PATCHES) * len(self.patches) // _MOST_PATCHES]
        self.vector_grid = assets.vector_grid_to_show(emitter.vector_field)
        self.alive = most_alive(effect.layers, emitter, self.spans) * self.dots
        """The most particles that live at once."""
        self.ribbon = look.ribbon and ExportedRibbon(
            effect,
            emitter,
            look.ribbon,
            self.trigger,
            self.code,
            alive=self.alive,
            spans=self.slider_spans,
            in_2d=in_2d,
        )
        self.is_solid = bool(look.mesh and look.mesh.solid and look.blend == "alpha")
        self.fades_by_depth = span_of(look, "depth_fade", self.slider_spans)[1] > 0
        self.casts_light = look.casts_light > 0 and not in_2d
        self.heat_follows_inputs = bool(
            look.heat and look.heat.ramp and any(references(look.heat.ramp, "input"))
        )
        # Haze and multiply work on the scene behind the particles, so they are drawn first.
        # Decals lie under the rest of their sort layer.
        is_decal = look.mesh is not None and look.mesh.kind == "decal" and not effect.flat
        self.draw_rank = look.blend != "haze", look.blend != "multiply", int(look.layer), not is_decal

    @property
    def constants(self) -> NDArray[np.float32]:
        """The numbers in its shaders that never change, as vec4s."""
        count = len(self.code.terms.constants.terms)
        if self._constants[0] != count:
            self._constants = count, self.code.terms.constants.evaluate(self.now, 1)[0]
        return self._constants[1]

    @property
    def places(self) -> int:
        """The particles that each birth makes."""
        return self.dots * len(self.emitter.placement.outlets)

    @property
    def pieces(self) -> int:
        """The slots that each particle takes."""
        return self.ribbon.pieces if self.ribbon else 1

    @property
    def lineage(self) -> list["PreparedEmitter"]:
        """This emitter, the one whose particles trigger it, and so on."""
        return [self, *self.parent.lineage] if self.parent else [self]

    @property
    def shown_mask(self) -> MaskShape | None:
        """Its shape, if that is a mask whose own picture is drawn with the particles."""
        shape, is_drawn = self.emitter.shape, self.emitter.enabled and not self.in_2d
        return shape if is_drawn and isinstance(shape, MaskShape) and shape.picture != "hidden" else None


def _over_sliders(spans: Spans) -> Spans:
    """The inputs' ranges, widened to their whole sliders, since a game may set them to any of that."""

    def widened(span: InputSpan) -> InputSpan:
        input_ = span.input_
        if isinstance(input_, NumberInput):
            return InputSpan(input_, min(span.low, input_.slider[0]), max(span.high, input_.slider[1]))
        if isinstance(input_, ChoiceInput | SwitchInput):
            return InputSpan(input_, 0, len(input_.options) - 1 if isinstance(input_, ChoiceInput) else 1)
        return span

    return {name: widened(span) for name, span in spans.items()}
