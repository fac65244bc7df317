// A puff is a ball of density from which noise is taken away, so the noise carves its outline. More is taken
// as it ages. The texture holds four unrelated fields of four octaves; drifting between them animates the
// billows for the price of one look-up.
uniform sampler2D u_noise;

const float BILLOWS_IN_TEXTURE = 6.0;
const float CARVING = 1.5;

Traits sprite_traits(Sprite s) {
	float noise_scale = s.settings.x;
	float noise_speed = s.settings.y;
	float soft_edge = s.settings.z;
	float erosion = s.settings.w;
	vec2 corner = fract(s.chance * vec2(61.0, 4093.0));
	float phase = (s.chance * 16.0 + 0.25 * s.age * noise_speed) * FULL_TURN;
	// The squares of these add up to 1, so the contrast holds while they change.
	vec4 weights = max(cos(phase + vec4(0.0, 0.25, 0.5, 0.75) * FULL_TURN), 0.0);
	float level = 1.0 - CARVING * (0.5 + 0.5 * dot(weights, vec4(1.0)));
	float eaten = 0.6 * erosion * s.life_fraction;
	float steepness = edge(s, 3.0 * soft_edge).x;
	return Traits(
		vec4(corner, 0.5 * noise_scale / BILLOWS_IN_TEXTURE, 0.0),
		weights * CARVING,
		vec4(level + 0.55 - eaten, steepness, 0.0, 0.0),
		vec4(s.to_sun * 0.16, 0.0, 0.0));
}

float puff_density(Traits t, vec2 at) {
	return t.c.x + dot(texture(u_noise, t.a.xy + at * t.a.z), t.b) - 1.25 * dot(at, at);
}

Texel sprite_texel(Traits t, vec2 at) {
	float density = puff_density(t, at);
	float cover = eased(density * t.c.y) * saturated(5.0 - 5.0 * dot(at, at));
	return Texel(vec3(cover), cover, 2.2 * (density - puff_density(t, at + t.d.xy)));
}
