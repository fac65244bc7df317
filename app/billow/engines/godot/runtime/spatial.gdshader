// Written by Billow, from the shaders that its viewport runs. Exporting again replaces this file.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, shadows_disabled, $modes;

$defines
#define IN_SRGB (CURRENT_RENDERER == RENDERER_COMPATIBILITY)

uniform float u_scale = 1.0;
uniform vec3 u_zero;
// The Mobile renderer divides all colours by this, even those that multiply.
uniform float u_headroom = 1.0;
#if IN_SRGB || BENDS
uniform sampler2D u_screen : hint_screen_texture, filter_linear, repeat_disable;
#endif
#if READS_DEPTH
uniform sampler2D u_depth : hint_depth_texture, filter_nearest, repeat_disable;
#endif

$code

#if IN_SRGB
// The Compatibility renderer goes to linear light and back by two rough curves, which together lose faint
// colours. This undoes them, to a third of one of its 1,024 levels. Its PREMUL_ALPHA_FACTOR, which would avoid
// them, does not compile.
vec3 as_albedo(vec3 level) {
	vec3 x = level * (1.07564921 - 0.03288664 * level) + 0.02269383 / (level + 0.26) - 0.06045548;
	return x * step(vec3(1e-4), level);
}
#else
vec3 as_albedo(vec3 light) {
	return light;
}
#endif

#if READS_DEPTH
// The solid surface at a pixel, as the draw program has places: in metres, and with depth along z.
vec3 solid_at(vec2 uv, mat4 unprojection) {
	float stored = textureLod(u_depth, uv, 0.0).r;
#if IN_SRGB
	stored = stored * 2.0 - 1.0;
#endif
	vec4 place = unprojection * vec4(uv * 2.0 - 1.0, stored, 1.0);
	return vec3(place.xy, -place.z) / (place.w * u_scale);
}

// The shorter step to a neighbour, which does not cross an outline.
vec3 along_solid(vec3 solid, vec2 uv, vec2 pixel, mat4 unprojection) {
	vec3 ahead = solid_at(uv + pixel, unprojection) - solid;
	vec3 behind = solid - solid_at(uv - pixel, unprojection);
	return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}
#endif

#if MODEL
vec3 unpacked_face(float number) {
	return mod(floor(number / vec3(65536.0, 256.0, 1.0)), 256.0) - 128.0;
}
#endif

void look(inout Shared s, mat4 camera, mat4 projection, vec2 pixels) {
	bool in_perspective = projection[3][3] == 0.0;
	vec2 focal = abs(vec2(projection[0][0], projection[1][1])) * (in_perspective ? 1.0 : u_scale);
	b_look_through(s, (camera[3].xyz - u_zero) / u_scale, mat3(camera), focal, in_perspective, pixels);
}

void vertex() {
	Shared s;
	look(s, INV_VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE);
	bool in_perspective = s.u_lens.x > 0.0;
	vec3 from_eye = MODEL_MATRIX[2].xyz - s.u_eye;
#if UV_SLOPES && TEXTURED
	s.face_u_slope = CUSTOM2.xyz;
	s.face_v_slope = CUSTOM3.xyz;
#elif UV_SLOPES
	s.face_u_slope = CUSTOM0.xyz;
	s.face_v_slope = CUSTOM1.xyz;
#endif
#if MODEL
#if UV_SLOPES && TEXTURED
	// No channel is left. A displaced model's outline is only its open edges, and this says that it has none.
	vec4 faces = vec4(1.0);
#elif UV_SLOPES || TEXTURED
	vec4 faces = CUSTOM2;
#else
	vec4 faces = CUSTOM0;
#endif
	s.face_normal = unpacked_face(faces.x);
	s.face_neighbours = mat3(unpacked_face(faces.y), unpacked_face(faces.z), unpacked_face(faces.w));
#endif
#if OUTLINED
	// The corners are in reverse order, since Godot's front faces are clockwise.
	s.v_corner = vec2(float(VERTEX_ID % 3 == 2), float(VERTEX_ID % 3 == 1));
#endif
	vec4 place = vec4(0.0);
	if (MODEL_MATRIX[0].y > 0.0) {
		// A model's colours are in its second UVs, since COLOR is the particle's.
		vec4 paint = vec4(floor(UV2.x / 65536.0), mod(floor(UV2.x / 256.0), 256.0), mod(UV2.x, 256.0), UV2.y * 255.0) / 255.0;
		place = b_draw_corner(s, MODEL_MATRIX[0].xyz, MODEL_MATRIX[1].xyz, from_eye, COLOR, INSTANCE_CUSTOM, VERTEX, NORMAL, UV, paint);
		float depth = max(place.z - place.w, min(place.z, 0.1));
		place.xyz = in_perspective && place.z > 0.0 ? place.xyz * (depth / place.z) : vec3(place.xy, place.z - place.w);
	}
	VERTEX = vec3(place.xy, -place.z) * u_scale;
	NORMAL = vec3(0.0, 0.0, 1.0);
#if TEXTURED
	s.v_uvs = CUSTOM0;
	s.v_material = CUSTOM1;
#endif
$send
}

void fragment() {
	Shared s;
	look(s, INV_VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE);
$receive
	b_begin_pixel(s);
#if READS_DEPTH
	vec3 place = vec3(VERTEX.xy, -VERTEX.z) / u_scale;
	vec3 solid = solid_at(SCREEN_UV, INV_PROJECTION_MATRIX);
	vec3 normal = vec3(0.0);
	if (b_is_near_solid(s, place, solid)) {
		vec3 across = along_solid(solid, SCREEN_UV, vec2(1.0 / VIEWPORT_SIZE.x, 0.0), INV_PROJECTION_MATRIX);
		vec3 up = along_solid(solid, SCREEN_UV, vec2(0.0, 1.0 / VIEWPORT_SIZE.y), INV_PROJECTION_MATRIX);
		normal = cross(normalize(across), normalize(up));
	}
	b_meet_solid(s, place, solid, normal);
#endif
	vec4 color = b_draw_pixel(s);
#if SOLID
	if (color.a < 0.004) {
		discard;
	}
#endif
#if MULTIPLIES
	ALBEDO = OUTPUT_IS_SRGB ? b_encoded(1.0 - color.rgb) : (1.0 - color.rgb) * u_headroom;
#elif BENDS
	ALBEDO = as_albedo(texture(u_screen, SCREEN_UV + color.xy).rgb);
	ALPHA = min(length(color.xy * VIEWPORT_SIZE), 1.0);
#else
#if IN_SRGB
	color = b_for_srgb_blending(color, min(textureLod(u_screen, SCREEN_UV, 0.0).rgb, vec3(1.0)), v_at.w);
	ALBEDO = as_albedo(b_dithered(color.rgb, FRAGCOORD.xy, 1023.0));
#else
#if CURRENT_RENDERER == RENDERER_MOBILE
	// Where it has headroom, it keeps ten bits of linear light.
	color.rgb = u_headroom > 1.0 ? b_dithered(color.rgb, FRAGCOORD.xy, 1023.0 / u_headroom) : color.rgb;
#endif
	// Fog is mixed into a straight colour.
	float strength = clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
	ALBEDO = color.rgb / strength;
	PREMUL_ALPHA_FACTOR = strength;
#endif
	ALPHA = color.a;
#endif
}
