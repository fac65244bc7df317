// Writes a particle's state back to the pool.
layout(location = 0) out vec4 o_place;
layout(location = 1) out vec4 o_motion;

void store(Particle p) {
	o_place = vec4(p.offset, p.angle);
	o_motion = vec4(p.velocity, p.life);
}
