// Turns each particle into a sprite on the screen. Drawing then needs to know nothing of the emitter.
#include "sim/now.glsl"

uniform vec3 u_right;
uniform vec3 u_up;
uniform vec3 u_forward;
uniform vec2 u_focal;

const float NEAREST = 0.02;

layout(location = 0) out vec4 o_screen;  // centre and radius (of the height) in clip space, and depth
layout(location = 1) out vec4 o_color;
layout(location = 2) out vec4 o_settings;
#if OUTPUTS > 3
layout(location = 3) out vec4 o_turn;    // angle, mirror bits, a random number, age
layout(location = 4) out vec4 o_rest;    // the ground's fade at the centre and per radius up, life fraction
uniform float u_eye_height;
#endif

void main() {
	Particle p;
	vec3 from_eye;
	bool shown = read_now(p, from_eye);
	float depth = dot(from_eye, u_forward);
	float radius = 0.5 * look_size(p);
	vec2 scale = u_focal / max(depth, NEAREST);
	vec2 centre = vec2(dot(from_eye, u_right), dot(from_eye, u_up)) * scale;
	o_color = particle_color(p);
	shown = shown && depth > NEAREST && o_color.a > 0.0 && all(lessThan(abs(centre), 1.0 + 1.42 * radius * scale));
	o_screen = shown ? vec4(centre, radius * scale.y, depth) : vec4(0.0);
	o_settings = sprite_settings(p);
#if OUTPUTS > 3
	float mirrors = float(chance(p, 0x2545f491u) < look_flip_x(p)) + 2.0 * float(chance(p, 0x4f6cdd1du) < look_flip_y(p));
	o_turn = vec4(p.angle, mirrors, chance(p, 0x6c8e9cf5u), p.age);
	float fade = look_depth_fade(p) > 0.0 ? look_depth_fade(p) : 1e3;
	o_rest = vec4((u_eye_height + from_eye.y) * fade, radius * u_up.y * fade, life_fraction(p), 0.0);
#endif
}
