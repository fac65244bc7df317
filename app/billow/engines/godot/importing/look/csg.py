"""Gives a CSG node the primitive mesh of the same shape. Shapes are not cut from one another."""

from typing import Any

from billow.engines.godot.importing.scene_file.project import UnusableError
from billow.engines.godot.importing.scene_file.properties import Properties

KINDS = ("CSGBox3D", "CSGSphere3D", "CSGCylinder3D", "CSGTorus3D", "CSGMesh3D")


def mesh_of(own: Properties) -> Any:
    """Raises UnusableError."""
    if own.number("operation"):
        raise UnusableError("CSG shapes are not subtracted or intersected")
    own.ignore("use_collision", "collision_", "smooth_faces", "calculate_tangents", "snap")
    values: dict[str, Any]
    match own.kind:
        case "CSGBox3D":
            values = {"size": own.vector("size", 1, 1, 1)}
        case "CSGSphere3D":
            radius = own.number("radius", 0.5)
            values = {"radius": radius, "height": 2 * radius, "rings": own.number("rings", 6) - 1}
            values["radial_segments"] = own.number("radial_segments", 12)
        case "CSGCylinder3D":
            radius = own.number("radius", 0.5)
            values = {"bottom_radius": radius, "top_radius": radius * (not own.flag("cone"))}
            values |= {"height": own.number("height", 2), "radial_segments": own.number("sides", 8)}
        case "CSGTorus3D":
            values = {"rings": own.number("sides", 8), "ring_segments": own.number("ring_sides", 6)}
            values["inner_radius"] = own.number("inner_radius", 0.5)
            values["outer_radius"] = own.number("outer_radius", 1)
        case _:
            return own.raw("mesh")
    kind = own.kind.removeprefix("CSG").replace("3D", "Mesh")
    own.note(f"it is drawn as a {kind}, whose UVs differ")
    return own.stand_in(kind, flip_faces=own.flag("flip_faces"), **values).resource
