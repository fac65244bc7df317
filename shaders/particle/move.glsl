// One step of motion. Forces and colliders act in the world, also on particles in local space.

vec3 to_world(Particle p, vec3 v) {
#if LOCAL_SPACE
	return rotated(frame_rotation(p), v);
#else
	return v;
#endif
}

vec3 from_world(Particle p, vec3 v) {
#if LOCAL_SPACE
	return unrotated(frame_rotation(p), v);
#else
	return v;
#endif
}

// (1 - e^-z) / z and (z - 1 + e^-z) / z², which lose all their digits near 0 unless taken as series.
vec2 drag_shares(float z) {
	float series = 0.5 - z * (1.0 / 6.0 - z * (1.0 / 24.0 - z * (1.0 / 120.0 - z * (1.0 / 720.0 - z / 5040.0))));
	float large = max(z, 0.5);
	float first = (1.0 - exp(-large)) / large;
	return z < 0.5 ? vec2(1.0 - z * series, series) : vec2(first, (1.0 - first) / large);
}

// Exact for forces that hold still over dt. The caller sets p.age to the middle of the step.
void move(inout Particle p, float dt) {
	Push push = Push(vec3(0.0), 0.0);
	apply_forces(push, p);
	vec3 acceleration = from_world(p, push.acceleration);
	vec2 shares = drag_shares(push.drag * dt) * dt;
	p.offset += p.velocity * shares.x + acceleration * (shares.y * dt);
	p.velocity += (acceleration - push.drag * p.velocity) * shares.x;
	p.angle += radians(look_spin(p)) * dt;
#if COLLIDES
	Body body = Body(frame_position(p), to_world(p, p.offset), to_world(p, p.velocity));
	apply_colliders(body, p);
	p.offset = from_world(p, body.offset);
	p.velocity = from_world(p, body.velocity);
#endif
}
