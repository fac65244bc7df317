// A particle at the moment shown: its stored state, plus a partial step that is never stored.
#include "sim/records.glsl"
#include "particle/move.glsl"
#include "particle/color.glsl"

uniform int u_step;
uniform float u_partial;
uniform vec3 u_anchor;  // from the camera
uniform uvec3 u_eye;    // in fixed point
uniform float u_reach;  // 0 is no limit

// Returns whether the particle is alive and within the camera's reach.
bool read_now(out Particle p, out vec3 from_eye) {
	ivec2 slot = ivec2(gl_FragCoord.xy);
	Birth birth;
	p = read_particle(slot, birth);
	float age = age_at(birth, u_step);
	float dt = max(u_partial + min(age, 0.0), 0.0);
	p.age = max(age, 0.0) + 0.5 * dt;
	read_live(p, 0);
	move(p, dt);
	p.age = age + u_partial;
	read_live(p, 1);
	from_eye = u_anchor + to_world(p, p.offset);
#if MOVING_BIRTHS
	from_eye += vec3(ivec3(record(slot, 1).xyz - u_eye)) / PLACES_IN_A_METRE;
#endif
	return p.age > 0.0 && p.age <= p.life && (u_reach == 0.0 || dot(from_eye, from_eye) <= u_reach * u_reach);
}
