// Runs u_steps whole steps from u_step. A newborn takes the remainder of its step, and the dead are left.
#include "sim/records.glsl"
#include "sim/store.glsl"
#include "particle/move.glsl"

uniform int u_step;
uniform int u_steps;

void main() {
	Birth birth;
	Particle p = read_particle(ivec2(gl_FragCoord.xy), birth);
	int end = min(u_step + u_steps, birth.step + int(p.life * u_rate) + 2);
	for (int step = max(u_step, birth.step); step < end; step++) {
		float age = age_at(birth, step);
		float dt = 1.0 / u_rate + min(age, 0.0);
		p.age = max(age, 0.0) + 0.5 * dt;
		read_live(p, step - u_step);
		move(p, dt);
	}
	store(p);
}
