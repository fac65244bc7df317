"""Finds the fields that the editor hides: those that other settings make idle, and unused emulation."""

from billow.editing import edit
from billow.model.bake import Bake
from billow.model.bake_maps import SIDES
from billow.model.effect import Effect
from billow.model.emulation import unused_emulation
from billow.model.layer import Placement, Timing
from billow.model.modules import without_muted
from billow.model.node import Address, Node
from billow.model.particles.colliders import BaseCollider
from billow.model.particles.emitter import Burst, Emission, Trigger
from billow.model.particles.forces import BaseForce, Flow, VectorField
from billow.model.particles.look import Look
from billow.model.particles.material import Material
from billow.model.particles.meshes import DecalMesh
from billow.model.particles.ribbon import Ribbon
from billow.model.particles.shapes import GridShape, LineShape, MaskShape, PathShape, RingShape, is_ordered
from billow.model.particles.sprites import TextureSprite
from billow.model.values.driven_number import is_constant
from billow.model.values.place import Place
from billow.model.values.value import Driver, Triple, Value
from billow.model.volume.sources import ShapeSource

# Fluids share these classes with emitters, but the fields mean something only to particles.
_IDLE_IN_FLUIDS: dict[type[Node], str] = {
    BaseCollider: "bounce friction scatter rest_speed kills",
    Placement: "outlets",
    Timing: "dies_out",
    MaskShape: "capture_colors picture",
    Value: "over_life over_burst",
    **dict.fromkeys((LineShape, PathShape, RingShape), "order"),
    Driver: "influence read",
    Triple: "read",
}


def idle_fields(effect: Effect, node: object, address: Address = ()) -> set[str]:
    """The names of the fields of `node`, which is at `address`, that the editor hides in this effect."""
    # A muted ribbon, mesh or beam hides no fields, since they apply again.
    node = without_muted(node) if isinstance(node, Look | Ribbon) else node
    rules = _rules(effect, node)
    if isinstance(node, Material) and address[:1] == ("emitters",):
        mesh = without_muted(effect.emitters[int(address[1])].look).mesh
        is_decal = isinstance(mesh, DecalMesh)
        rules |= {"displacement ripple sway": is_decal or not mesh, "contact": is_decal}
    rules["keeps_color"] = hasattr(node, "keeps_color") and not _is_offered_a_color(effect, node)
    if address[-1:] == ("recolor",):
        rules["read"] = True
    if address[:1] == ("groups",):
        has_path = edit.get(effect, address[:2]).placement.path if address[1:] else None
        rules |= {
            "space outlets prewarm step_rate while_travelling dies_out": True,
            "duration loop": not has_path,
        }
    if address[:1] == ("volumes",):
        rules["space step_rate"] = True
    if address[:1] in (("fluids",), ("volumes",)):
        rules |= {names: True for owner, names in _IDLE_IN_FLUIDS.items() if isinstance(node, owner)}
    idle = {name for names, is_idle in rules.items() if is_idle for name in names.split()}
    return idle | unused_emulation(effect, type(node)) if isinstance(node, Node) else idle


def is_offered(effect: Effect, kind: type[Node], address: Address) -> bool:
    """Whether the editor offers to add a node of this class to the list at `address`."""
    if address[::2] == ("fluids", "forces"):
        return issubclass(kind, BaseForce) and kind.acts_on_gas
    if kind is Flow:
        return bool(effect.fluids)
    return "kind" not in unused_emulation(effect, kind)


def _is_offered_a_color(effect: Effect, look: object) -> bool:
    """Whether a look has no recolor of its own, and the effect or a group has one."""
    overalls = effect.overall, *(group.overall for group in effect.groups)
    return getattr(look, "recolor", None) is None and any(each.recolor for each in overalls)


def _rules(effect: Effect, node: object) -> dict[str, object]:
    """Field names, separated by spaces, each with the condition under which those fields do nothing."""
    match node:
        case Look(mesh=mesh, ribbon=ribbon):
            return {
                "facing proportions": mesh or ribbon,
                "stretch": ribbon or (mesh.align if mesh else node.facing) != "velocity",
                "hue_scope": node.hue is None,
                "order shadow depth_fade depth_offset": isinstance(mesh, DecalMesh),
                "shadow": not (node.lit or effect.bake.passes.intersection(SIDES)) or node.blend != "alpha",
            }
        case Timing():
            return {
                "after_its": not node.after,
                "prewarm": node.after,
                "duration loop": node.while_travelling,
            }
        case Place():
            return {"input": node.layer}
        case VectorField():
            return {"drag": node.mode != "velocity"}
        case Ribbon():
            return {
                "through smoothing longest_gap": node.beam,
                "length world_space": not node.is_trail,
                "points": node.is_chain,
                "axis": node.facing != "axis",
                "base tip taper_to": node.facing != "span",
            }
        case Burst():
            return {"interval": node.repeats < 2 and is_constant(node, "repeats")}
        case Trigger():
            return {
                "collisions": node.on != "collision",
                "count": node.on == "life",
                "rate per_metre": node.on != "life",
                "attached": node.on == "death",
            }
        case Emission():
            owners = [each for each in effect.emitters if each.emission is node and each.is_numbered]
            return {
                "wrap_count": all(
                    isinstance(each.shape, GridShape) and is_ordered(each.shape) for each in owners
                )
            }
        case GridShape():
            return {"width": node.columns == 1, "height": node.levels == 1, "depth": node.rows == 1}
        case MaskShape():
            return {"threshold": node.mode == "brightness"}
        case TextureSprite():
            return {"columns rows": node.atlas, "animation": not node.atlas, "rate": node.play != "rate"}
        case ShapeSource():
            return {"direction": node.speed is None, "noise_scale noise_speed": node.noise == Value(base=0.0)}
        case Bake():
            art = effect.pixel_art
            return {
                "from_canvas": not art,
                "supersampling strays follow_growth": art,
                "detail": not effect.fluids,
                "alpha blending flip_green light_encoding": node.engine,
                "cell_width cell_height padding crop": art and node.from_canvas,
                "rate": art and art.rate and node.from_canvas,
            }
    return {}
