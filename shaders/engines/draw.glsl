// Draws an exported emitter's particles from the output of stepping.glsl, with the viewport's own code.
// A declaration here replaces the included one of the same name. View space is (right, up, depth).
#define AT_BIRTH 0
#define EXPORTED
#include "engines/records.glsl"
#if RIBBON
#include "engines/stepping.glsl"
#endif
#include "engines/outputs.glsl"
#include "render/camera.glsl"
#include "particles/drawing/record.glsl"
#include "particles/drawing/facing.glsl"
#if MESH || DECAL
#include "particles/drawing/mesh_axes.glsl"
#endif
#include "particles/drawing/vertex.glsl"
#include "particles/drawing/passes/color.frag"
#if MESH && MOVES_VERTICES
#include "particles/drawing/displacement.glsl"
#endif
#include "gpu/srgb_blending.glsl"
#include "generated/settings.glsl"
#include "engines/surroundings.glsl"
#include "engines/scene.glsl"
#include "engines/material_state.glsl"
#if RIBBON
#include "engines/ribbons/draw.glsl"
#endif

// The camera's uniforms become globals, which look_through sets.
vec3 u_eye;
vec3 u_right;
vec3 u_up;
vec3 u_forward;
vec2 u_focal;
vec2 u_lens;
vec2 u_pixels;
vec3 u_to_sun;
float u_near_fade;
vec4 pages[MATERIAL_PAGES];
uniform vec3 u_sun_in_world;
// The linker takes one name from each declaration, so these are declared again.
uniform sampler2D u_pattern0;
uniform sampler2D u_pattern1;
uniform sampler2D u_pattern2;
uniform sampler2D u_pattern3;
const int u_material_values = 0;
const int u_page_slots = 1;
#if DECAL
vec4 v_at;
#endif

vec4 fetch(int records, int page) {
	return pages[page];
}

#if MESH && FRESNEL
vec3 v_ray;

vec3 pixel_ray() {
	return v_ray;
}
#endif

#if HEAT_FOLLOWS
uniform sampler2D u_heat_colors;

vec3 heat_glow(Texel texel) {
	float kelvins = kelvins_of(texel);
	float brightness = texelFetch(u_heat_ramp, ivec2(min(int(kelvins / KELVINS_IN_A_TEXEL), textureSize(u_heat_ramp, 0).x - 1), 0), 0).r;
	vec3 color = textureLod(u_heat_colors, vec2((kelvins - u_heat_range.x) / (u_heat_range.y - u_heat_range.x), 0.5), 0.0).rgb;
	return hued(color * brightness) * v_heat.rgb * texel.cover;
}
#endif

#if MESH
// The normals of the vertex's face, and of the faces beyond its edges. A target sets them, and v_corner.
vec3 face_normal;
mat3 face_neighbours;
#endif

#if MESH && DISPLACEMENT
// The gradients of u and v over the vertex's face. A target sets them, as it does a textured model's v_uvs.
vec3 face_u_slope;
vec3 face_v_slope;
#else
const vec3 face_u_slope = vec3(0.0);
const vec3 face_v_slope = vec3(0.0);
#endif

#if LAMPS
// The game's lamps. Each fades by a power of the distance, ends at a range, and may have a cone.
uniform vec4 u_lamp_places[LAMP_SLOTS];
uniform vec3 u_lamp_colors[LAMP_SLOTS];
uniform vec4 u_lamp_cones[LAMP_SLOTS];     // the way back along its axis, and 1 / (1 - the cosine of its angle)
uniform vec3 u_lamp_falloffs[LAMP_SLOTS];  // 1 / its range, and the powers of the distance and of the cone's rim

vec3 lamp_light(int lamp, vec3 place, float blur, out vec3 way) {
	way = in_view(u_lamp_places[lamp].xyz - u_eye) - place;
	vec3 falloff = u_lamp_falloffs[lamp];
	float ranged = dot(way, way) * falloff.x * falloff.x;
	float within = saturated(1.0 - ranged * ranged);
	float rim = (1.0 - dot(unit_or(way, vec3(0.0)), in_view(u_lamp_cones[lamp].xyz))) * u_lamp_cones[lamp].w;
	float nearness = inversesqrt(dot(way, way) + u_lamp_places[lamp].w + blur + 1e-9);
	way *= nearness;
	return u_lamp_colors[lamp] * (within * within * pow(nearness, falloff.y) * (rim > 0.0 ? 1.0 - pow(min(rim, 1.0), falloff.z) : 1.0));
}
#endif

void look_through(vec3 eye, mat3 axes, vec2 focal, bool in_perspective, vec2 pixels) {
	u_eye = eye;
	u_right = axes[0];
	u_up = axes[1];
	u_forward = -axes[2];
	u_focal = focal;
	u_lens = in_perspective ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
	u_pixels = pixels;
	// An orthographic camera may stand anywhere along its axis, so nothing fades for being near it.
	u_near_fade = in_perspective ? u_own_near_fade : 0.0;
	u_to_sun = in_view(u_sun_in_world);
}

#if REDOES
// The arguments of draw_corner that are the same for a whole particle, or for a ribbon's segment.
vec4 v_given[5];
#endif

// Places one vertex, from the step program's outputs (see outputs.glsl). Returns its place in view, and its depth offset.
vec4 draw_corner(vec3 identity, vec3 moment, vec3 from_eye, vec4 color, vec4 motion, vec3 corner, vec3 normal, vec2 uv, vec4 paint) {
#if REDOES
	v_given[0] = vec4(identity, uv.x);
	v_given[1] = vec4(moment, uv.y);
	v_given[2] = vec4(from_eye, 0.0);
	v_given[3] = color;
	v_given[4] = motion;
#endif
#if RIBBON
	Particle head;
	Shown shown = ribbon_point(identity, moment, motion, uv, from_eye, color, head);
#else
	Shown shown = unpacked_outputs(identity, moment, motion);
	Particle head = shown.p;
#endif
	Particle p = shown.p;
	float radius = 0.5 * shown.size;
#if SCREEN_LIMITED
	radius = min(radius, widest_radius(p, in_view(from_eye)));
#endif
	Record r = Record(in_view(from_eye), radius, color, sprite_settings(p), sprite_extras(p), sprite_animation(p), 0);
#if MATERIAL
	recall_material_state(shown.slot.x, p);
	// A material reads the particle's whole colour, and the time of its birth.
	Particle painted = p;
	painted.tint = color;
	painted.time -= p.age;
	for (int page = 0; page < MATERIAL_PAGES; page++) {
		pages[page] = material_page(painted, head, page);
	}
#endif
#if RECOLOR
	v_recolor = look_recolor(p);
#endif
	vec2 flip = mirror(r);
	vec4 around = surveyed(p, 0.0);
#if SHADED
	find_smoke(p, around, from_eye + u_eye, line_of_sight(r.centre));
#endif
	vec2 radii = vec2(radius);
#if MESH || DECAL
	mat3 axes = mesh_axes(p, from_eye, radius);
	axes = mat3(in_view(axes[0]), in_view(axes[1]), in_view(axes[2]));
	r.centre -= axes * PIVOT;
	// A model is never widened.
	radii = vec2(1e9);
#endif
#if DECAL
	float pixel = ROUND == 1 ? 1.0 / max(max(length(axes[0]), length(axes[2])) * pixels_in_a_metre(r), SMALLEST_RADIUS) : 1e-5;
	describe_sprite(r, axes[0], axes[2], pixel, 1.0);
	v_box[0] = box_row(axes[0] * flip.x, r.centre);
	v_box[1] = box_row(-axes[2] * flip.y, r.centre);
	v_box[2] = box_row(axes[1], r.centre);
	vec2 at = 2.0 * uv - 1.0;
	vec3 place = corner_over_box(r.centre, axes, at);
#elif MESH
	float pixel = ROUND == 1 ? 1.0 / max(max(length(axes[0]), length(axes[1])) * pixels_in_a_metre(r), SMALLEST_RADIUS) : 1e-5;
	describe_sprite(r, axes[0], axes[1], pixel, 1.0);
#if MOVES_VERTICES
	Corner moved = displaced(Corner(corner, normal, uv, face_u_slope, face_v_slope, 0.0, vec2(0.0)), READ_BENDS(u_material_values, 0), axes, fract(r.animation.y));
	corner = moved.point;
	normal = moved.normal;
#if RIPPLE
	v_ripple = moved.ripple;
#endif
#endif
	run_vertex_code(r, axes, uv, to_linear(paint.rgb), corner, normal);
	vec3 place = r.centre + axes * corner;
#if FRESNEL
	v_ray = u_lens.x > 0.0 ? place : vec3(0.0, 0.0, 1.0);
#endif
	vec3 outward = unit_or(axes * (normal / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))), vec3(0.0, 1.0, 0.0));
	v_normal = CLOSED == 1 || dot(outward, line_of_sight(place)) < 0.0 ? outward : -outward;
	v_own = vec4(to_linear(paint.rgb), paint.a);
	// As in particles/drawing/passes/mesh.vert.
	vec3 view_ray = line_of_sight(place) * axes / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
#if MOVES_VERTICES
	view_ray.xz -= moved.lean * view_ray.y;
	view_ray *= float(DISPLACEMENT + VERTEX_CODE == 0 && (RIPPLE == 0 || abs(moved.ripple) >= 1.0));
#endif
	vec3 is_open = vec3(equal(vec3(length(face_neighbours[0]), length(face_neighbours[1]), length(face_neighbours[2])), vec3(0.0)));
	v_outline = view_ray == vec3(0.0) ? is_open : vec3(lessThanEqual(view_ray * face_neighbours * dot(face_normal, view_ray), vec3(0.0)));
#if LAMPS
	v_lamps = vec3(0.0);
	for (int lamp = 0; lamp < u_lamp_count; lamp++) {
		v_lamps += v_color.rgb * lamp_on_surface(lamp, place, v_normal);
	}
#endif
	vec2 at = 2.0 * uv - 1.0;
#elif RIBBON
	vec2 at;
	vec3 place = place_ribbon_corner(r, uv, at);
	flip = vec2(1.0);
	radii.y = 1e9;
#else
	Quad quad = particle_quad(p, from_eye, radius);
	r.centre += in_view(quad.shift);
	vec3 across = in_view(quad.across);
	vec3 along = in_view(quad.along);
	vec2 true_radii = max(vec2(length(across), length(along)), 1e-9) * pixels_in_a_metre(r);
	vec2 widened = max(SMALLEST_RADIUS / true_radii, 1.0);
	float pixel = 1.0 / max(min(true_radii.x, true_radii.y), SMALLEST_RADIUS);
	vec2 at = corner.xy * describe_sprite(r, across * flip.x, along * flip.y, pixel, 1.0 / (widened.x * widened.y));
	radii = vec2(length(across), length(along));
	vec3 place = r.centre + across * (at.x * widened.x) + along * (at.y * widened.y);
#endif
	v_at = vec4(at * flip, r.extras.x, overlap_of(around, radii, 1.0 / pixels_in_a_metre(r)));
	return vec4(place, DECAL > 0 ? 0.0 : r.extras.y);
}

#if REDOES
// This sets the varyings that there was no room for. See app/billow/engines/compiled/varyings.py.
void draw_given_corner() {
	vec2 uv = vec2(v_given[0].w, v_given[1].w);
	draw_corner(v_given[0].xyz, v_given[1].xyz, v_given[2].xyz, v_given[3], v_given[4], vec3(0.0), vec3(0.0, 0.0, 1.0), uv, vec4(1.0));
}

#include "generated/redo.glsl"
#endif

// A target calls this first for each pixel, once it has set the varyings. It works out those that are not handed over.
void begin_pixel() {
	o_color = vec4(0.0);
#if REDOES
	redo_particle();
#endif
#if SIX_WAY && LAMPS && !MESH
	v_sheet_axes = sheet_axes(v_quad[0], v_quad[1], line_of_sight(v_quad[2]));
#endif
}

// Returns the pixel's colour, premultiplied and in linear light.
vec4 draw_pixel() {
	main();
	vec4 color = o_color;
#if SRGB && !BENDS
	color.rgb = premultiplied_to_linear(color);
#endif
#if FADES
	color *= v_at.z > 0.0 ? eased(solid_gap * v_at.z) : 1.0;
#endif
	return color;
}

#if CRISP
// Pixel art keeps its exact colours.
vec3 dithered(vec3 levels, vec2 pixel, float steps) {
	return levels;
}
#endif

// Turns the colour of draw_pixel into one for a renderer that blends sRGB levels. `behind` is the level of
// the solid scene at this pixel, or a guess at it. `overlap` is v_at.w.
vec4 for_srgb_blending(vec4 color, vec3 behind, float overlap) {
#if SRGB
	// Billow blends this effect's levels too.
	return vec4(premultiplied_to_srgb(color), color.a);
#elif ADDS
	return added_as_levels(color.rgb, behind, overlap);
#else
	return laid_over_as_levels(color, behind, overlap);
#endif
}
