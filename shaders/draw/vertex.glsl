// What both vertex shaders for sprites do.
#define BETWEEN out
#include "draw/between.glsl"
#include "draw/sprite.glsl"
#include "generated/sprite.glsl"

uniform sampler2D u_screen;
uniform sampler2D u_colors;
uniform sampler2D u_settings;
uniform sampler2D u_turns;
uniform sampler2D u_rests;
uniform int u_row_bits;
uniform vec2 u_pixels;
uniform vec3 u_to_sun;
uniform float u_blocking;  // 1 for alpha blending, 0 for additive

// A sprite smaller than this, in pixels, would flicker, so it is drawn at this size, and fainter.
const float SMALLEST_RADIUS = 1.0;

vec4 fetch(sampler2D records) {
	int index = gl_VertexID / CORNERS;
	return texelFetch(records, ivec2(index & ((1 << u_row_bits) - 1), index >> u_row_bits), 0);
}

vec2 mirror(vec4 turn) {
	return 1.0 - 2.0 * vec2(mod(turn.y, 2.0), floor(0.5 * turn.y));
}

// This vertex of a polygon around the unit circle.
vec2 polygon_corner() {
	float around = (float(gl_VertexID % CORNERS) + 0.5) * (FULL_TURN / float(CORNERS));
	return vec2(cos(around), sin(around)) / cos(0.5 * FULL_TURN / float(CORNERS));
}

// `axes` are the sprite's own, as unit vectors on the screen. Returns its reach.
float describe_sprite(vec4 turn, vec4 rest, vec4 axes, float pixel, float faintness) {
	vec2 to_sun = vec2(dot(axes.xy, u_to_sun.xy), dot(axes.zw, u_to_sun.xy));
	Traits traits = sprite_traits(Sprite(fetch(u_settings), pixel, turn.z, turn.w, rest.z, to_sun));
	vec4 color = fetch(u_colors);
	v_color = vec4(color.rgb, u_blocking) * (color.a * faintness);
	v_a = traits.a;
	v_b = traits.b;
	v_c = traits.c;
	return traits.reach;
}
