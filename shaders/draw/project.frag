// Turns each particle into a sprite on the screen. Drawing then needs to know nothing of the emitter.
#include "sim/now.glsl"
#include "draw/camera.glsl"
#if !BILLBOARD
#include "draw/facing.glsl"
#endif

uniform float u_eye_height;
uniform bool u_by_height;

layout(location = 0) out vec4 o_screen;  // centre and radius (of the height) in clip space, and the sort key
layout(location = 1) out vec4 o_color;
layout(location = 2) out vec4 o_settings;
#if OUTPUTS > 3
layout(location = 3) out vec4 o_turn;    // angle, mirror bits, a random number, age
layout(location = 4) out vec4 o_rest;    // the ground's fade at the centre and per radius up, life fraction
#endif
#if !BILLBOARD
layout(location = 5) out vec4 o_centre;  // these three are in the camera's axes, with the ground's fade in w
layout(location = 6) out vec4 o_across;
layout(location = 7) out vec4 o_along;
#endif

void main() {
	Particle p;
	Sighting seen = read_now(p);
	vec3 place = in_view(seen.from_eye);
	float radius = 0.5 * particle_size(p);
	float height = u_eye_height + seen.from_eye.y;
	// Without a fade the ground cuts, just below what lies flat on it.
	float fade = look_depth_fade(p) > 0.0 ? look_depth_fade(p) : 1e3;
	float above = height * fade + (look_depth_fade(p) > 0.0 ? 0.0 : 1.5);
	float order = u_by_height ? height : log2(max(place.z, NEAREST));
#if BILLBOARD
	vec3 screen = vec3(place.xy * u_focal, radius * u_focal.y) / max(place.z, NEAREST);
	bool in_front = place.z > NEAREST;
#else
	Quad quad = particle_quad(p, seen.from_eye, radius);
	o_centre = vec4(place + in_view(quad.shift), above + quad.shift.y * fade);
	o_across = vec4(in_view(quad.across), quad.across.y * fade);
	o_along = vec4(in_view(quad.along), quad.along.y * fade);
	radius = max(length(quad.across + quad.along), length(quad.across - quad.along));
	vec3 screen = ball_on_screen(o_centre.xyz, radius);
	bool in_front = o_centre.z + radius > NEAREST;
#endif
	o_color = particle_color(p) * vec4(1.0, 1.0, 1.0, seen.fade);
	bool in_picture = all(lessThan(abs(screen.xy), 1.0 + 1.42 * screen.z * u_focal / u_focal.y));
	bool shown = seen.shown && in_front && in_picture && o_color.a > 0.0 && screen.z > 0.0;
	o_screen = shown ? vec4(screen.xy, min(screen.z, 1e4), order) : vec4(0.0);
	o_settings = sprite_settings(p);
#if OUTPUTS > 3
	float mirrors = float(chance(p, 0x2545f491u) < look_flip_x(p)) + 2.0 * float(chance(p, 0x4f6cdd1du) < look_flip_y(p));
	o_turn = vec4(p.angle, mirrors, chance(p, 0x6c8e9cf5u), p.age);
	o_rest = vec4(above, radius * u_up.y * fade, life_fraction(p), 0.0);
#endif
}
