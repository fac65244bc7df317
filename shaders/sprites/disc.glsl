Traits sprite_traits(Sprite s) {
	return Traits(vec4(edge_steepness(s, s.settings.x), 0.0, 0.0, 0.0), vec4(0.0), vec4(0.0), vec4(0.0));
}

Texel sprite_texel(Traits t, vec2 at) {
	return plain(eased((1.0 - length(at)) * t.a.x));
}
