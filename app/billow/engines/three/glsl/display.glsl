// Turns light into the levels of a canvas. It follows shaders/gpu/srgb.glsl, and the runtime defines IS_SRGB,
// PRIMARIES and any TONE_MAPPED.
#define DISPLAYED

vec3 as_levels(vec3 light) {
	return IS_SRGB == 0 ? clamp(light, 0.0, 1.0) : to_srgb(light);
}

vec3 as_light(vec3 levels) {
	return IS_SRGB == 0 ? levels : to_linear(levels);
}

// What a premultiplied colour is divided by before a curve: its alpha if it covers, and 1 if it only adds light.
float cover_of(vec4 color) {
	return max(mix(1.0, color.a, clamp(color.a / max(max(color.r, color.g), max(color.b, 1e-9)), 0.0, 1.0)), 1e-6);
}

// The light that the canvas shows for a premultiplied colour.
vec3 shown_light(vec4 color) {
#ifdef TONE_MAPPED
	color.rgb = TONE_MAPPED(color.rgb / cover_of(color)) * cover_of(color);
#endif
	return PRIMARIES * color.rgb;
}

// The colour to blend into the canvas's levels, as three.js's own materials do.
vec4 displayed(vec4 color) {
	return vec4(as_levels(shown_light(color) / cover_of(color)) * cover_of(color), color.a);
}
