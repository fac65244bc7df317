"""The Effect class: everything that an effect file holds, and the checks that span its parts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, Self

from pydantic import ValidationInfo, field_validator, model_validator

from billow.model import limits
from billow.model.bake import Bake
from billow.model.errors import EffectError, explained, shorten, spell_path, suggest
from billow.model.events import Event, Fire, Puff
from billow.model.flat import Flat
from billow.model.group import Group, Overall, groups_around
from billow.model.layer import Layer, parent_chain, source_chain
from billow.model.migration import FORMAT_VERSION, migrated
from billow.model.modules import without_muted
from billow.model.node import Name, Node, Number, Whole, field, memoized, references, special_fields
from billow.model.origin import Origin
from billow.model.particles.counts import most_alive
from billow.model.particles.emitter import Emitter
from billow.model.pixel_art import PixelArt
from billow.model.sequence import check_sequence
from billow.model.source import Source
from billow.model.stage.stage import Stage
from billow.model.ungrouping import for_members, inherited_by, plain_events, plain_inputs, plain_layers
from billow.model.values.bounds import Spans, input_spans, span_of
from billow.model.values.driven_number import driven_numbers, resolved
from billow.model.values.inputs import ChoiceInput, Input
from billow.model.values.readings import at_start
from billow.model.values.value import Color, Signal
from billow.model.volume.fluid import Fluid
from billow.model.volume.volume_layer import VolumeLayer

_HAS_DRIVEN_NUMBERS = Layer, Overall, Stage
_AS_AUTHORED = Overall()


class Preview(Node):
    """The stretch of time that the editor shows."""

    length: Number = field(10.0, "The timeline's length.", unit="s", soft=(1, 60), limits=(0.01, limits.TIME))
    moment: Number = field(
        4.0,
        "The time that the editor opens at and stills show.",
        unit="s",
        soft=(0, 10),
        limits=(0, limits.TIME),
        label="Opening time",
    )


class Effect(Node):
    """An effect: a pure function of this document, a seed, inputs and time."""

    format_version: Literal[3] = field(FORMAT_VERSION, "The version of the file format.")
    name: Name = field(..., "The effect's name.")
    description: str = field("", "A description of the effect.", most=10_000)
    tags: tuple[Name, ...] = field((), "Words that the preset browser finds it by.", most=32)
    seed: Whole = field(
        1,
        "Another seed gives another random variation of the same effect.",
        soft=(0, 100),
        limits=(0, 2**32 - 1),
        also="random seed",
    )
    copies: Whole = field(
        8,
        "The most copies of the effect that play at once. A new one replaces the oldest.",
        limits=(1, 64),
        rare=True,
        label="Max copies",
        also="instances, pool size",
    )
    budget: Whole = field(
        0,
        "The most particles shown at once, over all emitters. 0 is no limit.",
        soft=(0, 10_000),
        limits=(0, limits.PARTICLES),
        rare=True,
        label="Particle budget",
        also="max particles, scalability",
    )
    preview: Preview = field(Preview(), "The part of the effect that the editor shows.", label="Timeline")
    inputs: tuple[Input, ...] = field(
        (),
        "The controls that artists and games can set.",
        most=limits.INPUTS,
        also="user parameters, exposed properties, dynamic parameters, variables",
    )
    overall: Overall = field(
        _AS_AUTHORED,
        "The scale, speed and tint of the whole effect.",
        label="Scale, speed and tint",
        also="simulation speed, speed scale, time scale",
    )
    emitters: tuple[Emitter, ...] = field((), "The emitters of its particles.", most=limits.EMITTERS)
    fluids: tuple[Fluid, ...] = field((), "Its smoke and fire that are simulated as gas.", most=limits.FLUIDS)
    volumes: tuple[VolumeLayer, ...] = field((), "Its smoke and fire from VDB files.", most=limits.FLUIDS)
    groups: tuple[Group, ...] = field((), "Sets of layers that are changed as one.", most=limits.GROUPS)
    events: tuple[Event, ...] = field((), "What happens on the timeline.", most=limits.EVENTS)
    flat: Flat | None = field(
        None, "Makes it 2D: motion stays in the x-y plane, and lengths show in pixels.", label="2D"
    )
    pixel_art: PixelArt | None = field(
        None,
        "Pixel mode: a small canvas, shown and baked as whole pixels.",
        label="Pixel mode",
        also="pixel art, retro",
    )
    stage: Stage = field(Stage(), "The sky, light, ground, props and camera around it.")
    bake: Bake = field(Bake(), "The settings for baking a flipbook.", also="flipbook, sprite sheet, atlas")
    target: Name | None = field(
        None,
        "The engine that the effect is for, such as godot or three. The editor marks what will not carry "
        "over to it. It changes nothing about how the effect plays or exports.",
        label="Target engine",
        terse=True,
    )
    origin: Origin | None = field(None, "A record of the file that it was imported from.")

    _loaded_as: tuple[str, Source] | None = None
    """The effect's name when it was loaded, and its source. Edits keep this, but it is not saved."""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return migrated(data)

    def __eq__(self, other: object) -> bool:
        """Effects with equal fields are equal, wherever they were loaded from."""
        return type(other) is type(self) and vars(other) == vars(self)

    def edited(self, changes: Mapping[str, Any]) -> Self:
        effect = super().edited(changes)
        effect._loaded_as = self._loaded_as
        return effect

    @property
    def source(self) -> Source:
        """Where the effect was loaded from. One that a program made or renamed has only its name."""
        return (
            self._loaded_as[1] if self._loaded_as and self._loaded_as[0] == self.name else Source(self.name)
        )

    def with_source(self, source: Source) -> Self:
        effect = self.model_copy()
        effect._loaded_as = self.name, source
        return effect

    @property
    def inputs_by_name(self) -> dict[str, Input]:
        return {each.name: each for each in self.inputs}

    @property
    def gases(self) -> tuple[Fluid | VolumeLayer, ...]:
        """The layers that are drawn from grids."""
        return *self.fluids, *self.volumes

    @property
    def is_one_shot(self) -> bool:
        layers = self.plain.layers.values()
        return not any(each.enabled and each.timing.loop and not each.source for each in layers)

    @property
    def plain(self) -> Self:
        """The effect as it plays: muted modules are left out, and its groups and `overall` are worked into
        its layers, keys and events.

        Layers keep their places in their lists. The result is not validated, and is not for saving: a step
        rate, for one, may no longer be whole.
        """
        plain = self.unmuted
        if self.groups or self.overall != _AS_AUTHORED:
            plain = plain._plain()
            plain._loaded_as = self._loaded_as
        return plain

    @property
    def unmuted(self) -> Self:
        """The effect without its muted modules, but with its groups. It is not for saving."""
        if (unmuted := without_muted(self)) is not self:
            unmuted._loaded_as = self._loaded_as
        return unmuted

    @memoized
    def _plain(self) -> Self:
        lists: dict[str, list[Layer]] = {"emitters": [], "groups": []}
        markers: list[Layer] = []
        awaited = {each.timing.after for each in self.layers.values() if each.timing.after_its == "end"}
        for name, layers in self.layer_lists.items():
            for layer in layers:
                own, *others = plain_layers(layer, inherited_by(self.layers, self.overall, layer))
                if layer.name in awaited and (members := self.members.get(layer.name)):
                    timed = (
                        each for each in members if not (each in self.members or self.layers[each].source)
                    )
                    own = own.ending_with(timed)
                lists.setdefault("emitters" if name == "groups" else name, []).append(own)
                markers += others
        lists["emitters"] += markers
        events = plain_events(self.events, self.overall)
        return self.model_copy(
            update={name: tuple(layers) for name, layers in lists.items()}
            | {
                "overall": _AS_AUTHORED,
                "inputs": plain_inputs(self.inputs, self.overall),
                "events": tuple(each for event in events for each in for_members(event, self.members)),
            }
        )

    @property
    @memoized
    def members(self) -> Mapping[str, tuple[str, ...]]:
        """For each group, the names of all the layers and groups in it, however deep."""
        found: dict[str, list[str]] = {group.name: [] for group in self.groups}
        for name, layer in self.layers.items():
            for group in groups_around(self.layers, layer):
                found[group.name].append(name)
        return {name: tuple(names) for name, names in found.items()}

    def with_members(self, names: Iterable[str]) -> frozenset[str]:
        """These layers and, for those that are groups, all that is in them."""
        return frozenset(each for name in names for each in (name, *self.members.get(name, ())))

    @property
    @memoized
    def emitters_by_name(self) -> Mapping[str, Emitter]:
        return {emitter.name: emitter for emitter in self.emitters}

    @property
    @memoized
    def layers(self) -> Mapping[str, Layer]:
        """The layers of every kind by name, in the order of the document."""
        return {layer.name: layer for layers in self.layer_lists.values() for layer in layers}

    @property
    @memoized
    def ridden(self) -> frozenset[str]:
        """The names of the layers whose flow particles ride."""
        return frozenset(filter(None, (emitter.ridden for emitter in self.emitters)))

    def with_layers(self, change: Callable[[Layer], Layer]) -> Self:
        """This effect with `change` applied to each layer. The result is not validated again."""
        lists = self.layer_lists
        return self.model_copy(update={name: tuple(map(change, layers)) for name, layers in lists.items()})

    @property
    def layer_lists(self) -> dict[str, tuple[Layer, ...]]:
        """Each kind of layer has a list of its own."""
        lists = ((name, part) for name, part in vars(self).items() if isinstance(part, tuple) and part)
        return {name: part for name, part in lists if isinstance(part[0], Layer)}

    def check_event(self, event: Event) -> None:
        """Raises EffectError if the event names an emitter or an input that is not here, or a bad value."""
        for _, name, _ in references(event, "emitter"):
            if name not in self.layers:
                raise EffectError(f"no emitter named {name!r}; {suggest(name, self.layers)}")
        self.inputs_set_to(getattr(event, "inputs", {}))

    def inputs_set_to(self, values: Mapping[str, object]) -> list[Input]:
        """The named inputs, each held at its value. Raises EffectError if any does not suit this effect."""
        if not isinstance(values, Mapping):
            raise EffectError(f"expected inputs as a dict of names and values, got {shorten(values)}")
        inputs, held = self.inputs_by_name, []
        for name, value in values.items():
            if name not in inputs:
                raise EffectError(f"{self.name} has no input named {shorten(name)}; {suggest(name, inputs)}")
            with explained(f"input {name!r}"):
                held.append(inputs[name].edited({"value": value, "keys": ()}))
        return held

    def with_inputs(self, values: Mapping[str, object]) -> Self:
        """This effect with some inputs held at other values."""
        inputs = self.inputs_by_name | {each.name: each for each in self.inputs_set_to(values)}
        with explained():
            return self.edited({"inputs": tuple(inputs.values())})

    @field_validator("*")
    @classmethod
    def _resolve_driven_numbers(cls, value: Any, info: ValidationInfo) -> Any:
        """Resolves the stage and each kind of layer. Their fields must come after `seed` and `inputs`."""
        parts = value if isinstance(value, tuple) else (value,)
        if not (parts and isinstance(parts[0], _HAS_DRIVEN_NUMBERS) and any(map(driven_numbers, parts))):
            return value
        inputs = {each.name: each for each in info.data.get("inputs", ())}
        used = {name for part in parts for _, name, _ in references(part, "input")}
        if "seed" not in info.data or not used <= inputs.keys():
            # Another check refuses this effect, and says why.
            return value
        start = at_start(inputs)
        parts = tuple(resolved(part, start, info.data["seed"]) for part in parts)
        return parts if isinstance(value, tuple) else parts[0]

    @model_validator(mode="after")
    def _check_across_parts(self) -> Self:
        self._check_names()
        self._check_references()
        self._check_tables()
        self._check_chains()
        check_sequence(self.plain.layers)
        self._check_feeds()
        self._check_events()
        self._check_ribbons()
        fires = sum(isinstance(event, Fire) for event in self.events)
        self.plain.check_size(input_spans(self.inputs), fires)
        return self

    def _check_names(self) -> None:
        for section, parts in (("inputs", self.inputs), ("emitters", sum(self.layer_lists.values(), ()))):
            for name, count in Counter(part.name for part in parts).items():
                if count > 1:
                    raise ValueError(
                        f"{section}: {count} are named {name!r}; expected a different name for each"
                    )

    def _check_references(self) -> None:
        inputs, emitters = self.inputs_by_name, self.layers
        for address, name, spec in references(self, "input"):
            if name not in inputs:
                raise ValueError(f"{spell_path(address)}: no input named {name!r}; {suggest(name, inputs)}")
            if inputs[name].kind not in spec.kinds:
                raise ValueError(
                    f"{spell_path(address)}: {name!r} is a {inputs[name].kind} input; "
                    f"expected a {' or '.join(spec.kinds)} input"
                )
        for address, name, _ in references(self, "emitter"):
            if name not in emitters:
                raise ValueError(
                    f"{spell_path(address)}: no emitter named {name!r}; {suggest(name, emitters)}"
                )

    def _check_tables(self) -> None:
        for address, node, _ in special_fields(self):
            if address[-1] == "table" and isinstance(node, Signal | Color):
                place = spell_path(address)
                choice = self.inputs_by_name.get(node.table_input)
                if not isinstance(choice, ChoiceInput):
                    raise ValueError(f"{place}: expected a choice input to go with this table")
                for option in node.table:
                    if option not in choice.names:
                        raise ValueError(
                            f"{place}: no option named {option!r}; {suggest(option, choice.names)}"
                        )

    def _check_chains(self) -> None:
        for layer in self.layers.values():
            groups_around(self.layers, layer)
        layers = self.plain.layers
        for index, layer in enumerate(layers.values()):
            parent_chain(layers, layer)
            if len(source_chain(layers, layer)) > limits.GENERATIONS:
                raise ValueError(
                    f"emitters[{index}].emission.trigger: expected at most {limits.GENERATIONS} generations"
                )

    def _check_feeds(self) -> None:
        for index, fluid in enumerate(self.fluids):
            if others := [name for name in fluid.feeds if name not in self.emitters_by_name]:
                raise ValueError(
                    f"fluids[{index}].sources: {self._described(others[0])}; expected an emitter"
                )
        for index, emitter in enumerate(self.emitters):
            if emitter.source and emitter.source not in self.emitters_by_name:
                problem = self._described(emitter.source)
                raise ValueError(f"emitters[{index}].emission.trigger: {problem}; expected an emitter")
            if emitter.source and self.emitters_by_name[emitter.source].is_attached:
                raise ValueError(
                    f"emitters[{index}].emission.trigger: {emitter.source!r} is attached to its parents, and "
                    "cannot trigger others; expected the emitter of those parents"
                )
            if emitter.ridden and not isinstance(self.layers[emitter.ridden], Fluid):
                raise ValueError(
                    f"emitters[{index}].forces: {self._described(emitter.ridden)}; expected a fluid"
                )
        try:
            TopologicalSorter({name: layer.feeds for name, layer in self.layers.items()}).prepare()
        except CycleError as error:
            circle = ", which drives ".join(map(repr, error.args[1][1:]))
            raise ValueError(
                f"{error.args[1][0]!r} drives {circle}; expected no layer to drive itself"
            ) from None

    def _described(self, name: str) -> str:
        kinds = {Emitter: "an emitter", Fluid: "a fluid", VolumeLayer: "a volume", Group: "a group"}
        return f"{name!r} is {kinds.get(type(self.layers[name]), 'another kind of layer')}"

    def _check_events(self) -> None:
        for index, event in enumerate(self.events):
            try:
                self.check_event(event)
            except EffectError as error:
                raise ValueError(f"events[{index}]: {error}") from None

    def _check_ribbons(self) -> None:
        """An emitter cannot check a ribbon whose length is driven, because it does not know the inputs."""
        for index, emitter in enumerate(self.unmuted.emitters):
            try:
                emitter.check_ribbon()
            except ValueError as error:
                raise ValueError(f"emitters[{index}]: {error}") from None

    def check_size(self, spans: Spans, fires: int) -> None:
        """Raises EffectError if these input ranges and this many copies could exceed a limit."""
        self._check_grids(1 + min(fires, self.copies))
        total, layers = 0.0, self.layers
        strongest = max((event.strength for event in self.events if isinstance(event, Puff)), default=0.0)
        for index, emitter in enumerate(self.emitters):
            alive = most_alive(layers, emitter, spans) * (1 + min(fires, self.copies))
            if emitter.ribbon_points > 1 and alive * emitter.ribbon_points > limits.RIBBON_POINTS:
                raise EffectError(
                    f"emitters[{index}].look.ribbon: its ribbons would have up to "
                    f"{alive * emitter.ribbon_points:,.0f} points; expected at most {limits.RIBBON_POINTS:,}"
                )
            total += alive
            if emitter.enabled and strongest:
                total += (
                    strongest
                    * span_of(emitter.emission, "puff_count", spans)[1]
                    * len(emitter.placement.outlets)
                )
            if total > limits.PARTICLES:
                raise EffectError(
                    f"emitters[{index}].emission: up to {total:,.0f} particles would be alive at once; "
                    f"expected at most {limits.PARTICLES:,}"
                )

    def _check_grids(self, copies: int) -> None:
        total = 0
        for index, fluid in enumerate(self.fluids):
            total += fluid.memory * copies * fluid.enabled
            cells = fluid.grid.smoke_cells
            size = "fluids[{}].grid: {:,} × {:,} × {:,} cells of smoke".format(index, *cells)
            if max(cells) > limits.FLUID_SIDE:
                raise EffectError(f"{size}; expected at most {limits.FLUID_SIDE:,} a side")
            if total > limits.FLUID_BYTES:
                raise EffectError(
                    f"{size}{f', in {copies} copies,' * (copies > 1)} would bring the fluids to "
                    f"{total / 1e9:,.1f} GB; expected at most {limits.FLUID_BYTES / 1e9:g} GB, "
                    "so lower the resolution or the detail"
                )
