// A puff is a ball of density from which noise is taken away, so the noise carves its outline. More is taken
// as it ages. The noise is one look-up in a texture of four octaves: it slides under a lens, which makes the
// billows roll, and through a warp that turns, which makes them change shape.
uniform sampler2D u_noise;

const float BILLOWS_IN_TEXTURE = 7.0;

Traits sprite_traits(Sprite s) {
	float span = 0.5 * s.settings.x / BILLOWS_IN_TEXTURE;
	float time = s.age * s.settings.y;
	float soft_edge = s.settings.z;
	float erosion = s.settings.w;
	vec2 corner = fract(s.chance * vec2(61.0, 4093.0) + vec2(0.0, 0.45 * time / BILLOWS_IN_TEXTURE));
	float phase = s.chance * 100.0 + 1.7 * time;
	float eaten = 0.6 * erosion * s.life_fraction;
	return Traits(
		vec4(corner, 0.8 * span, 0.3 * span),
		vec4(vec2(cos(phase), sin(phase)) * 0.4 * span, s.to_sun * 0.17 * span),
		vec4(1.25 - eaten, edge(s, 3.0 * soft_edge).x, s.to_sun),
		sqrt(1.0 - eaten / 1.25));
}

float billow(vec2 place) {
	return 1.9 * texture(u_noise, place).r - 1.35;
}

Texel sprite_texel(Traits t, vec2 at) {
	float outward = dot(at, at);
	vec2 place = t.a.xy + at * (t.a.z + t.a.w * outward) + t.b.xy * (at.x * at.y);
	float here = billow(place);
	float ball = t.c.x - 1.25 * outward;
	float cover = eased(min((ball + here) * t.c.y, 2.4 * ball));
	float facing = 1.7 * (here - billow(place + t.b.zw)) + 1.5 * dot(at, t.c.zw);
	return Texel(vec3(cover), cover, facing);
}
