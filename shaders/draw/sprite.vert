// Covers a sprite with a point (CORNERS 1), a square or an octagon. The fragment shader does the rest from
// the pixel's position, so all three give the same picture.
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

// A sprite smaller than this would flicker between pixels, so it is drawn at this size, and fainter.
const float SMALLEST_RADIUS = 1.0;

void main() {
	int index = gl_VertexID / CORNERS;
	ivec2 slot = ivec2(index & ((1 << u_row_bits) - 1), index >> u_row_bits);
	vec4 screen = texelFetch(u_screen, slot, 0);
	vec4 color = texelFetch(u_colors, slot, 0);
#if OUTPUTS > 3
	vec4 turn = texelFetch(u_turns, slot, 0);
	vec4 rest = texelFetch(u_rests, slot, 0);
#else
	vec4 turn = vec4(0.0);
	vec4 rest = vec4(0.0);
#endif
	vec2 centre = (screen.xy * 0.5 + 0.5) * u_pixels;
	float true_radius = screen.z * 0.5 * u_pixels.y;
	float radius = max(true_radius, SMALLEST_RADIUS);
	float pixel = 1.0 / radius;
	color.a *= true_radius * true_radius * pixel * pixel;

	vec2 across = vec2(cos(turn.x), sin(turn.x));
	vec2 mirror = 1.0 - 2.0 * vec2(mod(turn.y, 2.0), floor(0.5 * turn.y));
	vec4 axes = vec4(across * mirror.x, vec2(-across.y, across.x) * mirror.y);
	vec2 to_sun = vec2(dot(axes.xy, u_to_sun.xy), dot(axes.zw, u_to_sun.xy));
	Traits traits = sprite_traits(Sprite(texelFetch(u_settings, slot, 0), pixel, turn.z, turn.w, rest.z, to_sun));
	v_centre = vec4(centre, rest.x, rest.y * pixel);
	v_axes = axes * pixel;
	v_color = vec4(color.rgb, u_blocking) * color.a;
	v_a = traits.a;
	v_b = traits.b;
	v_c = traits.c;

	float reach = radius + 0.5;
#if CORNERS == 1
	// A point vanishes when its centre leaves the screen. From the edge, it still covers what is left to see.
	vec2 corner = clamp(centre, vec2(0.25), u_pixels - 0.25);
	gl_PointSize = 2.0 * reach * (ROUND == 1 ? 1.0 : abs(across.x) + abs(across.y));
#else
	float around = (float(gl_VertexID % CORNERS) + 0.5) * (FULL_TURN / float(CORNERS));
	vec2 outline = vec2(cos(around), sin(around)) * reach / cos(0.5 * FULL_TURN / float(CORNERS));
	vec2 corner = centre + (ROUND == 1 ? outline : outline.x * across + outline.y * vec2(-across.y, across.x));
#endif
	gl_Position = vec4(corner / u_pixels * 2.0 - 1.0, screen.z > 0.0 ? 0.0 : 2.0, 1.0);
}
