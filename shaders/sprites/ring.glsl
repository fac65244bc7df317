Traits sprite_traits(Sprite s) {
	return Traits(vec4(edge_steepness(s, s.settings.x), s.settings.y, 0.0, 0.0), vec4(0.0), vec4(0.0), vec4(0.0));
}

Texel sprite_texel(Traits t, vec2 at) {
	float inside = 1.0 - length(at);
	return plain(eased(inside * t.a.x) - eased((inside - t.a.y) * t.a.x));
}
