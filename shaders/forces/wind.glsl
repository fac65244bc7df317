void force_wind(inout Push push, Particle p, float strength, vec3 direction) {
	push.acceleration += direction * strength;
}
