"""The statements that end translated code: they set Billow's variables from Godot's results."""

from collections.abc import Container

from billow.engines.godot.importing.shaders.billboards import MATRIX


def of_pixel(changed: Container[str], modes: Container[str], is_light: bool) -> str:
    """`changed` has the built-ins that fragment() sets, and `is_light` is False where colours are levels."""
    cover = "gd_cover" + " * gd_kept" * ("gd_kept" in changed)
    alpha = "clamp(gd_alpha, 0.0, 1.0)"
    if "gd_alpha_scissor_threshold" in changed:
        alpha = "step(gd_alpha_scissor_threshold, gd_alpha)"
    if "haze" in modes:
        return f"shift = gd_shift * vec2(1.0, -1.0); color = vec4(vec3(1.0), {alpha} * {cover});"

    def light(color: str) -> str:
        return color if is_light else f"gd_light({color})"

    color = "gd_albedo" + " * gd_premul_alpha_factor" * ("gd_premul_alpha_factor" in changed)
    if "blend_mul" in modes:
        alpha = "1.0"
    elif "blend_sub" in modes:
        color = f"(1.0 - {color})"
    elif "blend_add" in modes and is_light:
        color += " * max(gd_alpha, 1.0)"
    if "blend_premul_alpha" in modes:
        # Billow's colour is straight, so light with no opacity is given some. Levels end at 1, and need more.
        least = "0.05" if is_light else "max(max(gd_albedo.r, gd_albedo.g), max(gd_albedo.b, 0.05))"
        alpha = f"min(max(gd_alpha, {least}), 1.0)"
        color += f" / {alpha}"
    glows = "gd_emission" in changed and "unshaded" not in modes
    return f"glow = {light('gd_emission')};" * glows + f"color = vec4({light(color)}, {alpha} * {cover});"


def of_vertex(changed: Container[str], modes: Container[str]) -> str:
    """`changed` has the built-ins that vertex() sets."""
    if "skip_vertex_transform" in modes:
        to_own = "inverse(model) * camera"
    elif MATRIX in changed:
        to_own = f"inverse(model) * camera * {MATRIX}"
    else:
        to_own = "inverse(model)" if "world_vertex_coords" in modes else "inverse(gd_own_axes)"
    return f"""
        mat4 gd_to_own = {to_own};
        vertex = (gd_to_own * vec4(gd_vertex, 1.0)).xyz;
        normal = normalize({"-" * ("cull_front" in modes)}gd_normal * inverse(mat3(gd_to_own)));
    """
