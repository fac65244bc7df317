// Covers a sprite that faces the camera with a point (CORNERS 1), a square or an octagon, which all give the
// same picture.
#include "draw/vertex.glsl"

void main() {
	vec4 screen = fetch(u_screen);
#if OUTPUTS > 3
	vec4 turn = fetch(u_turns);
	vec4 rest = fetch(u_rests);
#else
	vec4 turn = vec4(0.0);
	vec4 rest = vec4(0.0);
#endif
	vec2 centre = (screen.xy * 0.5 + 0.5) * u_pixels;
	float true_radius = screen.z * 0.5 * u_pixels.y;
	float radius = max(true_radius, SMALLEST_RADIUS);
	float pixel = 1.0 / radius;
	vec2 across = vec2(cos(turn.x), sin(turn.x));
	vec2 along = vec2(-across.y, across.x);
	vec4 axes = vec4(across, along) * mirror(turn).xxyy;
	float reach = radius * describe_sprite(turn, rest, axes, pixel, true_radius * true_radius * pixel * pixel);
#if CORNERS == 1
	v_centre = vec4(centre, rest.x, rest.y * pixel);
	v_axes = axes * pixel;
	// A point vanishes when its centre leaves the screen. From the edge, it still covers what is left to see.
	vec2 corner = clamp(centre, vec2(0.25), u_pixels - 0.25);
	gl_PointSize = 2.0 * reach * (ROUND == 1 ? 1.0 : abs(across.x) + abs(across.y));
#else
	vec2 outline = polygon_corner() * reach;
	vec2 away = ROUND == 1 ? outline : outline.x * across + outline.y * along;
	vec2 corner = centre + away;
	v_at = vec3(dot(axes.xy, away), dot(axes.zw, away), rest.y * away.y) * pixel + vec3(0.0, 0.0, rest.x);
#endif
	gl_Position = vec4(corner / u_pixels * 2.0 - 1.0, screen.z > 0.0 ? 0.0 : 2.0, 1.0);
}
