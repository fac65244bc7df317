Traits sprite_traits(Sprite s) {
	return Traits(vec4(edge(s, s.settings.x), 0.0, 0.0), vec4(0.0), vec4(0.0), 1.0);
}

Texel sprite_texel(Traits t, vec2 at) {
	return plain(inside_edge(t.a.xy, 1.0 - length(at)));
}
