uniform vec3 u_right;
uniform vec3 u_up;
uniform vec3 u_forward;
uniform vec2 u_focal;

const float NEAREST = 0.02;

// Right, up and depth.
vec3 in_view(vec3 v) {
	return vec3(dot(v, u_right), dot(v, u_up), dot(v, u_forward));
}

vec4 in_clip_space(vec3 view) {
	return vec4(view.xy * u_focal, view.z - 2.0 * NEAREST, view.z);
}

// A centre and a radius in clip space that hold a ball, or the whole picture if the ball reaches the camera.
vec3 ball_on_screen(vec3 view, float radius) {
	vec2 slope = view.xy / max(view.z, NEAREST);
	float reach = radius * (1.0 + max(abs(slope.x), abs(slope.y))) / (view.z - radius);
	return view.z - radius > NEAREST ? vec3(slope * u_focal, reach * u_focal.y) : vec3(0.0, 0.0, 100.0);
}
