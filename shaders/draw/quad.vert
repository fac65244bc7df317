// Covers a sprite that stands in the world, in perspective.
#include "draw/vertex.glsl"
#include "draw/camera.glsl"

uniform sampler2D u_centres;
uniform sampler2D u_acrosses;
uniform sampler2D u_alongs;

void main() {
	vec4 centre = fetch(u_centres);
	vec4 across = fetch(u_acrosses);
	vec4 along = fetch(u_alongs);
	vec4 turn = fetch(u_turns);
	vec2 lengths = max(vec2(length(across.xyz), length(along.xyz)), 1e-9);
	vec2 true_radii = lengths * u_focal.y * 0.5 * u_pixels.y / max(centre.z, NEAREST);
	vec2 widened = max(SMALLEST_RADIUS / true_radii, 1.0);
	float pixel = 1.0 / max(min(true_radii.x, true_radii.y), SMALLEST_RADIUS);
	vec4 axes = vec4(across.xy, along.xy) * (mirror(turn) / lengths).xxyy;
	float reach = describe_sprite(turn, fetch(u_rests), axes, pixel, 1.0 / (widened.x * widened.y));

	vec2 at = polygon_corner() * reach;
	vec4 corner = centre + across * (at.x * widened.x) + along * (at.y * widened.y);
	v_at = vec3(at * mirror(turn), corner.w);
	gl_Position = in_clip_space(corner.xyz);
}
