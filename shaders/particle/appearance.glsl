// A particle's size and colour, before the stage lights it.

// Keeps saturation and value. The square root makes equal turns look about equal.
vec3 turn_hue(vec3 linear, float turns) {
	vec3 c = sqrt(max(linear, vec3(0.0)));
	float most = max(c.r, max(c.g, c.b));
	float spread = most - min(c.r, min(c.g, c.b));
	vec3 sixths = (c.gbr - c.brg) / max(spread, 1e-9) + vec3(0.0, 2.0, 4.0);
	float hue = (most == c.r ? sixths.r : (most == c.g ? sixths.g : sixths.b)) + 6.0 * turns;
	vec3 away = abs(mod(vec3(hue) + vec3(3.0, 1.0, 5.0), 6.0) - 3.0);
	c = most - spread * clamp(away - 1.0, 0.0, 1.0);
	return c * c;
}

// Straight colour in linear light, and opacity.
vec4 particle_color(Particle p) {
	vec3 color = look_color(p) * look_color_over_life(p) * look_random_color(p) * birth_tint(p);
#if CAPTURES
	color *= pick_patch(p, DOTS == 1).color;
#endif
#if HUED
	color = turn_hue(color, look_hue(p) / 360.0);
#endif
	return vec4(max(color * look_brightness(p) * p.tint.rgb, vec3(0.0)), saturated(look_opacity(p) * p.tint.a));
}

// Full width.
float particle_size(Particle p) {
#if GROWS
	return clamp(look_size(p) * p.grown.x + p.grown.y, 0.0, growth_limit(p)) * max(p.scale, 0.0);
#else
	return look_size(p) * max(p.scale, 0.0);
#endif
}
