"""What an exported emitter's programs and mesh need for its ribbon. See shaders/engines/ribbons.

A trail has one slot, whose vertices step the particle on from its tail. A ribbon through particles has a slot
for each particle, which draws the segment to the next. A beam has a slot for each of its segments.
"""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from billow.engines.compiled.text import number, shader_value
from billow.model.effect import Effect
from billow.model.particles.beam import Forks, Jitter
from billow.model.particles.emitter import Emitter, Trigger
from billow.model.particles.forces import Drag, Gravity
from billow.model.particles.ribbon import Ribbon
from billow.model.values.bounds import Spans, span_of
from billow.particles.glsl import expressions
from billow.particles.glsl.emitter import EmitterCode
from billow.particles.glsl.ribbon import (
    FEW_SEGMENTS,
    WIDE_PIXELS,
    longest_gap,
    shape_uniforms,
    shared_seed,
    taper_to,
)

# A ribbon through particles simulates its older particles in longer steps, so as to take no more than these.
_KNOT_STEPS, _SAMPLE_STEPS = 256, 16
# The most particles that it measures its length at. It needs more to find where it breaks.
_SAMPLES, _SAMPLES_FOR_BREAKS = 64, 256
# The steps that one search may take. llvmpipe ends a shader's loops after 65,535 rounds in all.
_STEPS_IN_A_SEARCH = 8000
# The members of `Handed` in shaders/engines/ribbons/knots.glsl that reach the draw program.
_LANES_3D = "place.x place.y place.z exact.x exact.y exact.z exact.w rough.x rough.y rough.z rough.w"
_LANES_2D = "place.x place.y exact.y exact.z rough.x rough.y rough.z rough.w"


@dataclass(frozen=True)
class Strip:
    """The mesh that each slot is drawn with. The draw program places its vertices by their uvs alone."""

    uvs: NDArray[np.float32]
    indices: NDArray[np.int32]
    """Three for each triangle."""


class ExportedRibbon:
    def __init__(
        self,
        effect: Effect,
        emitter: Emitter,
        ribbon: Ribbon,
        trigger: Trigger | None,
        code: EmitterCode,
        *,
        alive: float,
        spans: Spans,
        in_2d: bool,
    ) -> None:
        """`alive` is the most particles that live at once."""
        self._effect, self._emitter, self._ribbon, self._trigger = effect, emitter, ribbon, trigger
        self._on, self._spans, self._in_2d = code.switches, spans, in_2d
        self._points = ribbon.points if ribbon.beam else emitter.trail_points
        self._smoothing = 1 if ribbon.beam else ribbon.smoothing or 1
        self.pieces = emitter.ribbon_points if ribbon.beam else 1
        """The slots that each particle takes."""
        # Each vertex of a trail steps its particle, and round joints have four times the vertices.
        is_costly = ribbon.is_trail and alive * self._points > FEW_SEGMENTS
        self.corners = 4 if ribbon.is_oriented or is_costly else 8
        self._curves = "".join(
            f"float ribbon_{name}(float x) {{ return {expressions.curve(code.terms, curve, 'x')}; }}\n"
            for name, curve in (("width", ribbon.width), ("opacity", ribbon.opacity))
        )
        self._handed = self._handed_state() if ribbon.is_trail else None

    @property
    def needs_ancestors(self) -> bool:
        """Whether its draw program simulates particles from their births, and so their parents too."""
        return not self._ribbon.beam and self._handed is None

    @property
    def replays_trails(self) -> bool:
        """Whether its trails cost more as they age."""
        return self._ribbon.is_trail and self._handed is None and not self._leaps

    @property
    def lacks_round_joints(self) -> bool:
        """Whether it has too many points for round joints, which Billow still gives to wide ribbons."""
        return self.corners == 4 and not self._ribbon.is_oriented

    @property
    def joins_out_of_order(self) -> bool:
        """Whether it joins the children of many parents, which the log has in their parents' order."""
        trigger = self._trigger
        return bool(
            self._ribbon.is_chain and trigger and trigger.on != "birth" and not trigger.keeps_families
        )

    def strip(self) -> Strip:
        """Its segments run from the tail to the head, as Billow draws them."""
        is_round = self.corners == 8
        segments = self._smoothing
        if self._ribbon.is_trail:
            # The last point has no segment, but with round joints it may have a cap.
            segments = (self._points - 1) * self._smoothing + is_round
        uvs = np.array(
            [(n, segment) for segment in range(segments)[::-1] for n in range(16 if is_round else 4)]
        )
        fan = np.array([(0, n, n + 1) for n in range(1, self.corners - 1)]).ravel()
        indices = np.arange(0, len(uvs), self.corners)[:, None] + fan
        return Strip(uvs.astype(np.float32), indices.astype(np.int32).ravel())

    def defines(self) -> dict[str, object]:
        """For both programs."""
        ribbon, emitter = self._ribbon, self._emitter
        own = {
            "RIBBON": True,
            "CHAINED": ribbon.is_chain,
            "SMOOTH": self._smoothing > 1,
            "KNOTS": 6 if self._smoothing > 1 else 4,
            "RIBBON_POINTS": self._points,
            "TRAIL_STEPS": emitter.trail_steps,
            "LEAPS": self._leaps,
            "CORNERS": self.corners,
            "TILED": bool(ribbon.tile or (ribbon.beam and ribbon.beam.flows)),
        }
        if beam := ribbon.beam:
            forks = beam.forks or Forks(count=0)
            return own | {
                "JITTERS": beam.jitter is not None,
                "FORKS": beam.forks is not None,
                "FORK_COUNTS": f"{forks.count}, {forks.twigs}",
                "WIDEST": number(ribbon.width.span()[1]),
                "WIDE_PIXELS": number(WIDE_PIXELS),
                "SHARES_SEED": beam.seed is not None,
                "SHARED_SEED": f"{shared_seed(self._effect.seed, beam.seed or 0)}u",
            }
        return own | (self._chain_defines() if ribbon.is_chain else self._trail_defines())

    def generated(self) -> dict[str, str]:
        ribbon = self._ribbon
        jitter = (ribbon.beam and ribbon.beam.jitter) or Jitter()
        settings = shader_value((jitter.bends, jitter.roughness, jitter.smoothness, jitter.glide))
        shape = shape_uniforms(ribbon)
        return {
            "generated/ribbon.glsl": (
                f"const float u_longest_gap = {number(longest_gap(self._emitter))};\n"
                f"const int u_smoothing = {self._smoothing};\n"
                f"const vec4 u_jitter = {settings};\n"
            ),
            "generated/ribbon_drawing.glsl": (
                f"const float u_tile = {number(shape['u_tile'])};\n"
                f"const float u_twist = {number(shape['u_twist'])};\n"
                f"const bool u_is_oriented = {str(ribbon.is_oriented).lower()};\n"
                f"const float u_taper_to = {number(taper_to(ribbon))};\n{self._curves}"
            ),
        }

    @property
    def _leaps(self) -> bool:
        """Whether one long step takes a particle exactly where many short ones do."""
        forces, on = self._emitter.forces, self._on
        is_steady = all(
            isinstance(force, Gravity | Drag)
            and not force.strength.over_life
            and not any(each.read == "live" or each.influence for each in force.strength.drivers)
            for force in forces
        )
        is_stepwise = on["MORTAL"] or on["GROWS"] or on["JET"] or (on["FRAMED"] and forces)
        return is_steady and not is_stepwise

    def _chain_defines(self) -> dict[str, object]:
        emitter, trigger = self._emitter, self._trigger
        knot_steps, sample_steps = (1, 1) if self._leaps else (_KNOT_STEPS, _SAMPLE_STEPS)
        life, parents_steps = span_of(emitter.launch, "life", self._spans)[1], 0.0
        if trigger and (trigger.on != "birth" or trigger.attached):
            parent = next(each for each in self._effect.emitters if each.name == trigger.emitter)
            parents_steps = span_of(parent.launch, "life", self._spans)[1] * parent.timing.step_rate
        # The children of one parent share its steps, unless each needs to know where the parent is now.
        is_shared = trigger and trigger.keeps_families and not trigger.attached
        for_a_sample = sample_steps + parents_steps * (not is_shared)
        for_a_neighbour = (
            min(knot_steps, life * emitter.timing.step_rate) * self._on["MORTAL"] + parents_steps
        )
        tries = _tries(for_a_sample, least=24)
        breaks = self._ribbon.longest_gap or self._on["WRAPS"]
        return {
            "FAMILIES": bool(trigger and trigger.keeps_families),
            "LONGEST_LIFE": number(life),
            "KNOT_STEPS": knot_steps,
            "SAMPLE_STEPS": sample_steps,
            # The other tries are for dead particles, and for finding the head.
            "SAMPLES": min(_SAMPLES_FOR_BREAKS if breaks else _SAMPLES, tries // 2),
            "SAMPLE_TRIES": tries,
            "NEIGHBOUR_TRIES": _tries(5 * for_a_neighbour, least=2),
        }

    def _trail_defines(self) -> dict[str, object]:
        handed = self._handed or {}
        gives, takes = list[str](), list[str]()
        for member, lane in handed.items():
            # The birthplace goes with the offset added, so that rounding the offset does not move the trail.
            offset = f"p.offset{member.removeprefix('place')}" if member.startswith("place") else "0.0"
            gives.append(f"{lane} = p.{member} + {offset};")
            takes.insert(0, f"p.{member} = {lane} - {offset};")
        if "inherited.x" in handed or "tint.x" in handed:
            takes.append(
                "color = vec4(1.0, 1.0, 1.0, color.a);" if "inherited.x" in handed else "color = vec4(1.0);"
            )
        own_delay = "own_delay(handed.slot)"
        return {
            "HANDS_OVER": self._handed is not None,
            "HAND_OVER_STATE": " ".join(gives),
            "TAKE_OVER_STATE": " ".join(takes),
            "HANDED_DELAY": handed.get("delay", own_delay),
        }

    def _handed_state(self) -> dict[str, str] | None:
        """The output that holds each number of a trail's state, or None if they do not all fit."""
        on, trigger, code = self._on, self._trigger, self._emitter.code
        axes = 2 if self._in_2d and on["PLANAR"] else 3
        inherits = bool(trigger and trigger.inherit_color)
        # Those that need all their digits come first.
        widths = {"place": axes, "delay": 1, "aim": trigger.turns} if trigger else {}
        widths |= {"offset": axes, "life": on["CUSTOM"], "velocity": axes, "grown": 2 * on["GROWS"]}
        keeps_data = bool(code and re.search(r"\bdata\b", code.model_dump_json()))
        widths |= {"hits": on["COLLIDES"], "scale": on["CUSTOM"], "data": 4 * keeps_data}
        members = [
            f"{name}.{lane}" if width > 1 else name
            for name, width in widths.items()
            for lane in "xyzw"[:width]
        ]
        lanes = (_LANES_2D if self._in_2d else _LANES_3D).split()
        if len(members) > len(lanes) or (inherits and on["CUSTOM"]):
            return None
        colors = {f"tint.{lane}": f"color.{lane}" for lane in "xyzw" * on["CUSTOM"]}
        colors |= {f"inherited.{lane}": f"color.{lane}" for lane in "xyz" * inherits}
        return {member: f"handed.{lane}" for member, lane in zip(members, lanes, strict=False)} | colors


def _tries(steps: float, least: int) -> int:
    """How many particles a search may look at, if each takes so many steps, and some to find its row."""
    return max(math.floor(_STEPS_IN_A_SEARCH / (steps + 16)), least)
