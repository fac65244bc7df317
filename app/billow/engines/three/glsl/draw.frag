// Shades one pixel of a slot. DISPLAYED is defined when it is drawn straight onto a canvas.
in vec4 x_place;
out vec4 x_color;
#ifdef AS_POINTS
flat in vec4 x_point;
#endif

#if READS_DEPTH
uniform sampler2D u_depth;
uniform vec4 u_depth_map;      // the scale and offset from the viewport's pixels to that texture, or 0 without one
uniform mat4 u_unprojection;   // from those pixels and a stored depth to the camera's space
uniform float u_far_depth;

vec3 solid_at(vec2 pixel) {
	float stored = u_depth_map.x > 0.0 ? textureLod(u_depth, pixel * u_depth_map.xy + u_depth_map.zw, 0.0).r : u_far_depth;
#ifdef LOG_DEPTH
	vec4 seen = u_unprojection * vec4(pixel, in_perspective() ? 0.5 : stored, 1.0);
	seen.w = in_perspective() ? -seen.z / (exp2(stored / u_log_depth) - 1.0) : seen.w;
#else
	vec4 seen = u_unprojection * vec4(pixel, stored, 1.0);
#endif
	return vec3(seen.xy, -seen.z) / (max(seen.w, 1e-9) * u_camera.w);
}

// The shorter step to a neighbour, which does not cross an outline.
vec3 along_solid(vec3 solid, vec2 pixel, vec2 way) {
	way *= max(1.0 / (vec2(textureSize(u_depth, 0)) * max(u_depth_map.xy, 1e-9)), 1.0);
	vec3 ahead = solid_at(pixel + way) - solid;
	vec3 behind = solid - solid_at(pixel - way);
	return normalize(abs(ahead.z) < abs(behind.z) ? ahead : behind);
}
#endif

void main() {
	look();
$receive
	b_begin_pixel();
	float fog = x_place.w;
	vec3 place = x_place.xyz;
#ifdef AS_POINTS
	// The varyings are those of the sprite's corner (1, 1). This turns and scales the pixel to the same axes.
	vec2 away = gl_FragCoord.xy - x_point.xy;
	vec2 arm = x_point.zw / dot(x_point.zw, x_point.zw);
	vec2 corner = vec2(dot(away, vec2(arm.x + arm.y, arm.y - arm.x)), dot(away, vec2(arm.x - arm.y, arm.x + arm.y)));
	v_at.xy *= corner;
	place.xy += 2.0 * away / (u_viewport.zw * u_focal) * (in_perspective() ? place.z : 1.0);
#endif
#if READS_DEPTH
	vec2 pixel = gl_FragCoord.xy - u_viewport.xy;
	vec3 solid = solid_at(pixel);
	vec3 normal = vec3(0.0);
	if (b_is_near_solid(place, solid)) {
		normal = cross(along_solid(solid, pixel, vec2(1.0, 0.0)), along_solid(solid, pixel, vec2(0.0, 1.0)));
	}
	b_meet_solid(place, solid, normal);
#endif
#if PROJECTS
	fog = fog_at(solid);
#endif
	vec4 color = b_draw_pixel();
#ifdef AS_POINTS
	color = max(abs(corner.x), abs(corner.y)) <= 1.0 ? color : vec4(0.0);
#endif
#if SOLID
	if (color.a < 0.004) {
		discard;
	}
#endif
#ifdef LOG_DEPTH
	gl_FragDepth = log_depth(place, gl_FragCoord.z);
#endif
#if BENDS
	x_color = color * (1.0 - fog);
#elif MULTIPLIES
	x_color = vec4(1.0 - color.rgb * (1.0 - fog), 1.0);
#ifdef DISPLAYED
	x_color.rgb = as_levels(x_color.rgb);
#endif
#else
	x_color = in_fog(color, fog);
#ifdef DISPLAYED
	x_color = displayed(x_color);
#endif
#endif
}
