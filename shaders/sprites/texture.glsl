uniform sampler2D u_picture;  // premultiplied, in linear light
uniform vec2 u_fit;           // the particle's side over the picture's width and height

Traits sprite_traits(Sprite s) {
	return Traits(vec4(edge(s, 0.0), 0.0, 0.0), vec4(0.0), vec4(0.0));
}

Texel sprite_texel(Traits t, vec2 at) {
	vec2 inside = 1.0 / u_fit - abs(at);
	vec4 texel = texture(u_picture, at * u_fit * vec2(0.5, -0.5) + 0.5);
	texel *= inside_edge(t.a.xy, inside.x) * inside_edge(t.a.xy, inside.y);
	return Texel(texel.rgb, texel.a, 0.0);
}
