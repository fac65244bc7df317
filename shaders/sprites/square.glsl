Traits sprite_traits(Sprite s) {
	return Traits(vec4(edge_steepness(s, s.settings.x), 0.0, 0.0, 0.0), vec4(0.0), vec4(0.0), vec4(0.0));
}

Texel sprite_texel(Traits t, vec2 at) {
	vec2 inside = (1.0 - abs(at)) * t.a.x;
	return plain(eased(inside.x) * eased(inside.y));
}
