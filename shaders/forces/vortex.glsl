void force_vortex(inout Push push, Particle p, float strength, float pull, float radius, vec3 centre, vec3 axis) {
	vec3 along = from_emitter(p, axis);
	vec3 away = push.offset - from_emitter(p, centre);
	away = (away - along * dot(away, along)) / radius;
	push.acceleration += (cross(along, away) * strength - away * pull) / max(dot(away, away), 1.0);
}
