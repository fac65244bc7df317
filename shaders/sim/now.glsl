// A particle at the moment shown: its stored state, plus a partial step that is never stored.
#include "sim/records.glsl"
#include "particle/move.glsl"
#include "particle/appearance.glsl"

uniform int u_step;
uniform float u_partial;
uniform vec3 u_anchor;     // from the camera, in the particles' space
uniform uvec3 u_eye;       // in fixed point
uniform float u_reach;     // 0 is no limit
uniform float u_share;     // of the particles, by rank, that are shown
uniform float u_unseen;    // the seconds since the last frame of a playback, or 0
uniform vec3 u_wrap;

struct Sighting {
	bool alive;
	bool shown;
	vec3 from_eye;
	vec3 wrapped_by;
	float fade;
};

// Caps, budgets and distance hide the highest ranks first.
float rank(Particle p) {
	return chance(p, 0x3c6ef372u);
}

Sighting read_now(out Particle p) {
	ivec2 slot = ivec2(gl_FragCoord.xy);
	Birth birth;
	p = read_particle(slot, birth);
	read_live(p, 0);
	float dt = enter_step(p, birth, u_step, u_partial);
	if (dt > 0.0) {
		move(p, dt, 0.0);
	}
	p.age = age_at(birth, u_step) + u_partial;
	if (p.age > p.end && p.age <= u_unseen) {
		// It was born and died between two frames.
		p.age = 0.5 * p.end;
	}
	read_live(p, 1);
	vec3 place = u_anchor + p.offset;
#if MOVING_BIRTHS
	place += vec3(ivec3(record(slot, 1).xyz - u_eye)) / PLACES_IN_A_METRE;
#endif
	Sighting seen = Sighting(p.age > 0.0 && p.age <= p.end, false, to_world(p, place), vec3(0.0), 1.0);
#if WRAPS
	vec3 boxes = seen.from_eye * sign(u_wrap) / max(u_wrap, 1e-6);
	vec3 inside = clamp((0.5 - abs(boxes - floor(boxes + 0.5))) * 10.0, 0.0, 1.0);
	seen.wrapped_by = -floor(boxes + 0.5) * u_wrap;
	seen.from_eye += seen.wrapped_by;
	seen.fade = inside.x * inside.y * inside.z;
#endif
	bool near = u_reach == 0.0 || dot(seen.from_eye, seen.from_eye) <= u_reach * u_reach;
	seen.shown = seen.alive && near && rank(p) < u_share;
	return seen;
}
