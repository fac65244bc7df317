// Written by Billow, from the shaders that its viewport runs. Exporting again replaces this file.
shader_type canvas_item;
render_mode unshaded, skip_vertex_transform, $modes;

$defines

// Pixels in a metre, in the world and on the screen.
uniform float u_scale = 1.0;
uniform float u_zoom = 1.0;
uniform vec2 u_zero;
uniform vec2 u_view_size = vec2(2.0);
uniform sampler2D u_screen : hint_screen_texture, filter_linear, repeat_disable;

$code

void vertex() {
	Shared s;
	b_look_through(s, vec3(0.0), mat3(1.0), 2.0 * u_zoom / u_view_size, false, u_view_size);
	vec4 place = vec4(0.0);
	if (MODEL_MATRIX[0].y > 0.0) {
		vec3 corner = vec3(2.0 * UV.x - 1.0, 1.0 - 2.0 * UV.y, 0.0);
		place = b_draw_corner(s, vec3(MODEL_MATRIX[0].xy, 0.0), vec3(MODEL_MATRIX[1].xy, 0.0), vec3(MODEL_MATRIX[3].xy, 0.0), COLOR, INSTANCE_CUSTOM, corner, corner, UV, vec4(1.0));
	}
	VERTEX = vec2(place.x, -place.y) * u_scale + u_zero;
$send
}

void fragment() {
	Shared s;
	b_look_through(s, vec3(0.0), mat3(1.0), 2.0 * u_zoom / u_view_size, false, 1.0 / SCREEN_PIXEL_SIZE);
$receive
	b_begin_pixel(s);
	vec4 color = b_draw_pixel(s);
#if MULTIPLIES
	COLOR = vec4(b_encoded(1.0 - color.rgb), 1.0);
#elif BENDS
	COLOR = vec4(texture(u_screen, SCREEN_UV + color.xy).rgb, min(length(color.xy / SCREEN_PIXEL_SIZE), 1.0));
#else
	color = b_for_srgb_blending(color, min(textureLod(u_screen, SCREEN_UV, 0.0).rgb, vec3(1.0)), v_at.w);
	COLOR = vec4(b_dithered(color.rgb, FRAGCOORD.xy, 1023.0), color.a);
#endif
}
