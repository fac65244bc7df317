"""Builds the layers of one effect from a scene's particle nodes and parts."""

from dataclasses import dataclass

from billow.engines.godot.importing import framing, parts, ramps, scenery, sub_emitters
from billow.engines.godot.importing.draft import Context, Draft
from billow.engines.godot.importing.emitter import add_look, add_particles, fields_of, to_emitter
from billow.engines.godot.importing.footprints import Footprint
from billow.engines.godot.importing.look.passes import Pass, passes_of
from billow.engines.godot.importing.scene_file.project import UnusableError
from billow.engines.godot.importing.scene_file.text import TooLargeError
from billow.engines.godot.importing.scene_file.tree import SceneNode, Tree
from billow.engines.godot.importing.scenery import Role
from billow.engines.godot.importing.surroundings import Surroundings
from billow.model import limits
from billow.model.errors import EffectError
from billow.model.particles.emitter import Emitter

_LONGEST_NAME = 190
_MOST_PARTS = 1000
# More still, plain parts than this are a level, rather than the torch under a flame.
_MOST_DOUBTFUL = 24
# A doubtful part is scenery if it is this many times as large as the effect.
_SWAMPING = 2.0
# A part that is seen from inside is a sky or a room if it is wider than this, in metres.
_ROOM = 8.0
# A 2D node is drawn once, and has no mesh.
_IN_2D: tuple[Pass | None, ...] = (None,)
_BEHIND_ALL = -1000
_SCENERY = "it is left out, as scenery"


@dataclass(frozen=True)
class Layer:
    draft: Draft
    emitter: Emitter
    footprint: Footprint


class Layers:
    def __init__(self, tree: Tree, nodes: list[SceneNode], context: Context) -> None:
        """`nodes` are in the order that the effect lists them in."""
        self._tree, self._nodes, self._context = tree, nodes, context
        self._wanted, self._taken = {node.name for node in nodes}, set[str]()
        self._counts: dict[str, int] = {}
        self._made: dict[SceneNode, list[Layer]] = {}
        self._doubtful: dict[SceneNode, list[Pass]] = {}
        self._framed: list[Layer] = []

    @property
    def emitters(self) -> list[Emitter]:
        return [layer.emitter for node in self._nodes for layer in self._made.get(node, [])]

    @property
    def footprints(self) -> list[Footprint]:
        """Those of the layers that the first view is fitted to."""
        return [each.footprint for each in self._framed if each.emitter.enabled]

    def add_particles(self, surroundings: Surroundings) -> None:
        nodes = [node for node in self._nodes if node.is_particles]
        sources = sub_emitters.sources_of(self._tree, nodes)
        names = {node: self._new_name(node) for node in nodes}
        for node in sorted(nodes, key=lambda node: len(sub_emitters.chain(sources, node))):
            scenery.report_unknown_places(node)
            try:
                self._add_passes(node, names[node], sub_emitters.chain(sources, node)[1:], surroundings)
                node.own.report_unread()
            except EffectError as error:
                node.own.note(f"it is left out: {str(error).splitlines()[0]}")
            self._framed += self._made.get(node, [])

    def add_parts(self, may_stand_alone: bool) -> None:
        """`may_stand_alone` says whether parts make an effect without any particles."""
        nodes = [node for node in self._nodes if not node.is_particles]
        for node in nodes[_MOST_PARTS:]:
            node.own.note(f"it is left out: only the first {_MOST_PARTS:,} meshes and sprites are read")
        nodes = nodes[:_MOST_PARTS]
        periods = {node: parts.period_of(node, self._context) for node in nodes}
        ends = [each.end for each in self.footprints] + [each.length for each in periods.values() if each]
        is_endless = any(each.timing.loop for each in self.footprints) or not all(periods.values())
        until = limits.LIFE if is_endless else min(max(ends, default=0), limits.LIFE)
        enclosures = {}
        for node in nodes:
            if reason := scenery.why_left_out(node) or (None if may_stand_alone or self._made else _SCENERY):
                node.own.note(reason)
            elif (passes := self._passes(node)) is not None:
                role = scenery.role_of(node, passes, periods[node] is not None)
                if role is Role.EFFECT:
                    self._framed += self._add_part(node, passes, until)
                elif role is Role.DOUBTFUL:
                    self._doubtful[node] = passes
                elif role is Role.ENCLOSURE:
                    enclosures[node] = passes
                else:
                    node.own.note(_SCENERY)
        for node, passes in enclosures.items():
            self._add_enclosure(node, passes, until)
        self._add_doubtful(until)

    def _add_enclosure(self, node: SceneNode, passes: list[Pass], until: float) -> None:
        layers = self._add_part(node, passes, until)
        if self._framed and framing.reach([each.footprint for each in layers], 1.0) > _ROOM:
            self._make_scenery(node)
        else:
            self._framed += layers

    def _make_scenery(self, node: SceneNode) -> None:
        self._made.pop(node, None)
        self._context.imported.report.pop("/".join(node.place) or node.name, None)
        node.own.note(_SCENERY)

    def _add_doubtful(self, until: float) -> None:
        moment = framing.first_moment(self.footprints) if self.footprints and self._doubtful else 1.0
        largest = _SWAMPING * framing.reach(self.footprints, moment)
        for node, passes in self._doubtful.items():
            is_alone = not self._framed and scenery.has_shader(node, passes)
            layers = (
                self._add_part(node, passes, until, is_backdrop=not is_alone)
                if is_alone or (largest and len(self._doubtful) <= _MOST_DOUBTFUL)
                else []
            )
            if is_alone:
                self._framed += layers
            elif not layers or framing.reach([each.footprint for each in layers], moment) > largest:
                self._make_scenery(node)

    def _passes(self, node: SceneNode) -> list[Pass] | None:
        try:
            return passes_of(node)
        except (UnusableError, TooLargeError) as error:
            node.own.note(f"it is left out: {error}")
            return None

    def _add_part(
        self, node: SceneNode, passes: list[Pass], until: float, is_backdrop: bool = False
    ) -> list[Layer]:
        scenery.report_unknown_places(node)
        try:
            for drawn in passes or _IN_2D:
                name = self._new_name(node)
                draft = parts.part_draft(node, self._context)
                add_look(draft, drawn)
                emitter = to_emitter(parts.part_fields(draft, until), name)
                if is_backdrop and not node.is_2d:
                    # Layers are sorted by their middles, so a wall would cover what stands before it.
                    look = emitter.look.edited({"layer": _BEHIND_ALL})
                    emitter = emitter.edited({"look": look})
                self._made.setdefault(node, []).append(Layer(draft, emitter, Footprint(draft, emitter, None)))
            node.own.report_unread()
        except (EffectError, UnusableError, TooLargeError) as error:
            node.own.note(f"it is left out: {str(error).splitlines()[0]}")
        return self._made.get(node, [])

    def _add_passes(
        self, node: SceneNode, name: str, sources: list[SceneNode], surroundings: Surroundings
    ) -> None:
        """`sources` are the node that sets this one off, the one that sets that off, and so on."""
        if sources and sources[0] not in self._made:
            raise EffectError(f"so is {sources[0].name}, which sets it off")
        parent = self._made[sources[0]][0] if sources else None
        trigger = sub_emitters.trigger_from(parent.draft, parent.emitter.name) if parent else None
        period = self._context.animations.period(node)
        times = ramps.LIFE * (period.length if period else 1)
        for index, drawn in enumerate(passes_of(node) or _IN_2D):
            if index:
                name = self._new_name(node)
                node.own.note(
                    "each of its passes is an emitter, with random sizes, angles and colours of its own"
                )
            # Billow attaches neither a trail nor a last generation, so such a pass flies on its own.
            if index and not node.own.flag("trail_enabled") and len(sources) + 1 < limits.GENERATIONS:
                parent = self._made[node][0]
                trigger = {"emitter": parent.emitter.name, "on": "birth", "count": 1, "attached": True}
            draft = Draft(node, self._context, period, times, is_triggered=bool(trigger))
            add_particles(draft, trigger, surroundings)
            add_look(draft, drawn)
            emitter = to_emitter(fields_of(draft), name)
            footprint = Footprint(draft, emitter, parent.footprint if parent else None)
            self._made.setdefault(node, []).append(Layer(draft, emitter, footprint))

    def _new_name(self, node: SceneNode) -> str:
        """A unique emitter name. Godot's names may repeat, so repeats get a number."""
        if len(self._taken) >= limits.EMITTERS:
            raise EffectError(f"an effect has at most {limits.EMITTERS} emitters")
        name = stem = node.name[:_LONGEST_NAME]
        while name in self._taken or (name != stem and name in self._wanted):
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem} {self._counts[stem]}"
        self._taken.add(name)
        if name != node.name:
            node.own.note(f"it has an emitter named {name}")
        return name
