"""Godot's built-in shader variables, written in terms of the variables of Billow's pixel and vertex code.

A built-in such as ALBEDO becomes `gd_albedo`. Each text here declares all that a shader might read, and what
a shader does not read is cut away afterwards.
"""

from billow.engines.godot.importing.shaders.uniforms import literal

_NEAR, _FAR, _FOCAL = 0.05, 4000.0, 1.3
# Godot stores B / distance - A as the depth, which is 1 at the near plane and 0 at the far one.
_A, _B = _NEAR / (_FAR - _NEAR), _FAR * _NEAR / (_FAR - _NEAR)
# These mean something else in fragment() than in vertex(), where they are in the mesh's own axes.
IN_VIEW = ("VERTEX", "NORMAL", "TANGENT", "BINORMAL")
# The variables that helper functions may use, and their types.
SHARED = {
    "gd_time": "float",
    "gd_depth": "float",
    "gd_kept": "float",
    "gd_screen_uv": "vec2",
    "gd_shift": "vec2",
}
FUNCTIONS = """
vec2 gd_flipped(vec2 place) { return vec2(place.x, 1.0 - place.y); }
ivec2 gd_flipped_texel(ivec2 place, ivec2 sides) { return ivec2(place.x, sides.y - 1 - place.y); }
vec3 gd_levels(vec3 c) {
    return mix(1.055 * pow(max(c, vec3(1e-9)), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, step(c, vec3(0.0031308)));
}
vec3 gd_light(vec3 c) {
    return mix(pow((max(c, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
}
vec4 gd_screen(vec2 place, vec2 here, inout vec2 moved) {
    moved = place - here;
    return vec4(0.0, 0.0, 0.0, 1.0);
}
"""
COMMON = """
float gd_time = time;
float gd_kept = 1.0;
vec2 gd_shift = vec2(0.0);
vec2 gd_viewport_size = vec2(1152.0, 648.0);
int gd_vertex_id = 0;
float gd_point_size = 1.0;
"""
SPATIAL = """
vec2 gd_uv2 = gd_uv;
mat4 gd_inv_view_matrix = camera;
mat4 gd_main_cam_inv_view_matrix = camera;
mat4 gd_view_matrix = inverse(camera);
mat4 gd_model_matrix = model * inverse(gd_own_axes);
mat3 gd_model_normal_matrix = transpose(inverse(mat3(gd_model_matrix)));
mat4 gd_modelview_matrix = gd_view_matrix * gd_model_matrix;
mat3 gd_modelview_normal_matrix = mat3(gd_view_matrix) * gd_model_normal_matrix;
vec3 gd_node_position_world = gd_model_matrix[3].xyz;
vec3 gd_node_position_view = (gd_view_matrix * gd_model_matrix[3]).xyz;
vec3 gd_camera_position_world = camera[3].xyz;
vec3 gd_camera_direction_world = camera[2].xyz;
vec3 gd_eye_offset = vec3(0.0);
int gd_view_index = 0, gd_view_mono_left = 0, gd_view_right = 1;
float gd_exposure = 1.0, gd_roughness = 1.0;
vec3 gd_vertex = (gd_own_axes * vec4(vertex, 1.0)).xyz;
"""
OWN_NORMAL = {
    "vertex": "vec3 gd_normal = normalize(normal * inverse(mat3(gd_own_axes)));",
    "pixel": "vec3 gd_normal = normalize(normal * mat3(gd_model_matrix));",
}
# A mesh that shows only its back faces is turned over, with its normals.
TURNED_BACK = "gd_normal = -gd_normal;"
OWN_TANGENTS = """
vec3 gd_tangent = normalize(cross(vec3(0.0, 1.0, 1e-4), gd_normal));
vec3 gd_binormal = cross(gd_normal, gd_tangent);
"""
TO_WORLD = """
gd_vertex = (gd_model_matrix * vec4(gd_vertex, 1.0)).xyz;
gd_normal = normalize(gd_model_normal_matrix * gd_normal);
"""
SPATIAL_FRAGMENT = f"""
vec3 gd_view_vertex = (position - camera[3].xyz) * mat3(camera);
vec3 gd_view_normal = normal * mat3(camera);
vec3 gd_view = normalize(-gd_view_vertex);
mat2 gd_uv_steps = inverse(mat2(dFdx(uv), dFdy(uv)));
vec3 gd_step_x = dFdx(gd_view_vertex), gd_step_y = dFdy(gd_view_vertex);
vec3 gd_view_tangent = normalize(gd_step_x * gd_uv_steps[0].x + gd_step_y * gd_uv_steps[0].y);
vec3 gd_view_binormal = normalize(gd_step_x * gd_uv_steps[1].x + gd_step_y * gd_uv_steps[1].y);
vec2 gd_screen_uv = gd_flipped(screen_uv);
vec4 gd_fragcoord = vec4(gd_screen_uv * gd_viewport_size, -{_B:.7g} / gd_view_vertex.z - {_A:.7g}, 1.0);
float gd_depth = {_B:.7g} / min(stage_depth, 1000.0) - {_A:.7g};
vec2 gd_point_coord = gd_flipped(uv);
vec3 gd_albedo = vec3(1.0);
float gd_alpha = 1.0;
vec3 gd_emission = vec3(0.0);
float gd_alpha_scissor_threshold = 0.0;
float gd_premul_alpha_factor = 1.0;
float gd_metallic = 0.0, gd_specular = 0.5, gd_ao = 1.0;
vec3 gd_normal_map = vec3(0.5);
"""
CANVAS = """
vec4 gd_region_rect = vec4(0.0, 0.0, 1.0, 1.0);
vec2 gd_vertex = (gd_uv - 0.5) / gd_texture_pixel_size;
mat4 gd_model_matrix = mat4(1.0);
gd_model_matrix[3].xy = model[3].xy * vec2(100.0, -100.0);
mat4 gd_canvas_matrix = mat4(1.0);
bool gd_at_light_pass = false;
"""
CANVAS_FRAGMENT = """
vec2 gd_screen_uv = gd_flipped(screen_uv);
vec2 gd_screen_pixel_size = 1.0 / gd_viewport_size;
vec2 gd_view_vertex = gd_screen_uv * gd_viewport_size;
vec4 gd_fragcoord = vec4(gd_view_vertex, 0.0, 1.0);
vec3 gd_view_normal = vec3(0.0, 0.0, 1.0);
vec2 gd_point_coord = gd_flipped(uv);
float gd_depth = 0.0;
"""
CANVAS_RESULT = """
vec3 gd_albedo = gd_color.rgb;
float gd_alpha = gd_color.a;
"""


def projection(is_compatibility: bool) -> str:
    """Godot's default camera, so that a shader finds the true distance again from a stored depth."""
    # In Compatibility, depths in clip space run from -1 to 1.
    a, b = (2 * _A + 1, 2 * _B) if is_compatibility else (_A, _B)

    def matrix(focal: float, third: tuple[float, float], fourth: tuple[float, float]) -> str:
        columns = (focal, 0, 0, 0), (0, -focal, 0, 0), (0, 0, *third), (0, 0, *fourth)
        return f"mat4({', '.join('vec4(' + ', '.join(map(literal, each)) + ')' for each in columns)})"

    return f"""
        mat4 gd_projection_matrix = {matrix(_FOCAL, (a, -1), (b, 0))};
        mat4 gd_inv_projection_matrix = {matrix(1 / _FOCAL, (0, 1 / b), (-1, a / b))};
        float gd_clip_space_far = {-1.0 if is_compatibility else 0.0};
        bool gd_output_is_srgb = {str(is_compatibility).lower()};
    """
