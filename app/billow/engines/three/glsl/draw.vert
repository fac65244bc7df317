// Places one vertex of one slot.
uniform sampler2DArray u_outputs;
uniform isampler2D u_order;
uniform sampler2D u_vertices;
uniform bool u_is_sorted;
uniform int u_shift;
uniform vec3 u_ring;   // the first slot in use, how many are, and how many there are
uniform vec2 u_batch;  // the first of those that is drawn, and how many an instance has
out vec4 x_place;      // with the fog there
#ifdef AS_POINTS
flat out vec4 x_point; // the sprite's centre, and the way to its corner, in pixels
#endif

ivec2 texel_of(int index) {
	return ivec2(index & ((1 << u_shift) - 1), index >> u_shift);
}

vec4 vertex_page(int vertex, int page) {
	int index = vertex * VERTEX_PAGES + page;
	return page < VERTEX_PAGES ? texelFetch(u_vertices, ivec2(index % VERTEX_ROW, index / VERTEX_ROW), 0) : vec4(0.0);
}

vec2 pixel_of(vec3 place) {
	vec4 clip = projected(place);
	return (0.5 * clip.xy / clip.w + 0.5) * u_viewport.zw;
}

void main() {
#ifdef AS_POINTS
	int slot = gl_VertexID;
	gl_PointSize = 1.0;
#else
	int slot = int(u_batch.x) + gl_InstanceID * int(u_batch.y) + gl_VertexID / VERTICES;
#endif
#if SORTS
	slot = u_is_sorted ? texelFetch(u_order, texel_of(slot), 0).y : slot;
#endif
	slot += int(u_ring.x);
	ivec2 texel = texel_of(slot >= int(u_ring.z) ? slot - int(u_ring.z) : slot);
	vec4 identity = texelFetch(u_outputs, ivec3(texel, 0), 0);
	gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
	if (identity.y > 0.0) {
		vec4 moment = texelFetch(u_outputs, ivec3(texel, 1), 0);
		vec4 color = texelFetch(u_outputs, ivec3(texel, 2), 0);
		vec4 motion = texelFetch(u_outputs, ivec3(texel, 3), 0);
		vec3 centre = vec3(identity.w, moment.w, texelFetch(u_outputs, ivec3(texel, 4), 0).x);
		int vertex = gl_VertexID % VERTICES;
#ifdef AS_POINTS
		vec4 corner = vec4(1.0, 1.0, 0.0, 1.0);
		vec4 normal = vec4(0.0, 0.0, 1.0, 1.0);
#elif VERTEX_PAGES
		vec4 corner = vertex_page(vertex, 0);
		vec4 normal = vertex_page(vertex, 1);
#else
		vec4 corner = vec4(vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0, 0.0, vertex & 1);
		vec4 normal = vec4(0.0, 0.0, 1.0, vertex >> 1);
#endif
#if OUTLINED
		v_corner = vec2(equal(ivec2(vertex % 3), ivec2(0, 1)));
#endif
#if IS_MODEL
		face_normal = vertex_page(vertex, 3).xyz;
		face_neighbours = mat3(vertex_page(vertex, 4).xyz, vertex_page(vertex, 5).xyz, vertex_page(vertex, 6).xyz);
#endif
#if UV_SLOPES
		face_u_slope = vertex_page(vertex, 9).xyz;
		face_v_slope = vertex_page(vertex, 10).xyz;
#endif
		look();
		vec4 place = b_draw_corner(identity.xyz, moment.xyz, centre - u_camera.xyz, color, motion, corner.xyz, normal.xyz, vec2(corner.w, normal.w), vertex_page(vertex, 2));
#ifdef AS_POINTS
		vec2 corner_pixel = pixel_of(place.xyz);
		place.xy = ((centre - u_camera.xyz) * u_axes).xy;
		vec2 middle = pixel_of(place.xyz);
		vec2 arm = corner_pixel - middle;
		x_point = vec4(middle + u_viewport.xy, arm);
#endif
		// The depth offset moves it along the line of sight.
		float depth = max(place.z - place.w, min(place.z, 0.1));
		place.xyz = in_perspective() && place.z > 0.0 ? place.xyz * (depth / place.z) : vec3(place.xy, place.z - place.w);
		gl_Position = projected(place.xyz);
#ifdef AS_POINTS
		// The point is a whole number of pixels wide, and lies on the grid, since some drivers round it so anyway.
		float half_side = ROUND == 1 ? length(arm) * sqrt(0.5) : max(abs(arm.x), abs(arm.y));
		vec2 first = ceil(middle - half_side - 0.5);
		vec2 sides = floor(middle + half_side + 0.5) - first;
		gl_PointSize = max(max(sides.x, sides.y), 1.0);
		// A point vanishes when its centre leaves the screen. From the edge, it still covers what is left to see.
		vec2 wanted = first + 0.5 * gl_PointSize;
		vec2 shown = clamp(wanted, vec2(0.25), u_viewport.zw - 0.25);
		bool is_seen = all(lessThan(abs(shown - wanted), vec2(0.5 * gl_PointSize)));
		gl_Position.xy = (is_seen ? shown / u_viewport.zw * 2.0 - 1.0 : vec2(2.0)) * gl_Position.w;
#endif
#if PROJECTS
		// A decal's rectangle only marks pixels, so the camera's near and far planes must not cut it.
		gl_Position.z = 0.5 * gl_Position.w;
#endif
		x_place = vec4(place.xyz, fog_at(place.xyz));
		// Only blending in sRGB needs the overlap, and without it the compiler leaves out the survey's texture.
		v_at.w = 0.0;
#if TEXTURED
		v_uvs = vertex_page(vertex, 7);
		v_material = vertex_page(vertex, 8);
#endif
$send
	}
}
