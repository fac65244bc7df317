// Straight, unlit colour in linear light, and opacity.
vec4 particle_color(Particle p) {
	return vec4(look_color(p) * look_color_over_life(p) * look_random_color(p) * look_brightness(p), look_opacity(p));
}
