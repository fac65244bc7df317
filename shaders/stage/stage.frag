// The backdrop and the ground, found along each pixel's ray.
#include "common/math.glsl"
#include "common/srgb.glsl"

uniform vec2 u_pixels;
uniform vec3 u_right;
uniform vec3 u_up;
uniform vec3 u_forward;
uniform vec2 u_focal;
uniform vec3 u_place;  // the camera's height, and where it is within the grid's pattern
uniform vec3 u_top;
uniform vec3 u_horizon;
uniform vec3 u_ground;
uniform float u_grid;

out vec4 o_color;

const float HAZE_DISTANCE = 150.0;

// Lines a pixel wide, which fade before they crowd.
float lines(vec2 place, vec2 pixel) {
	vec2 cover = clamp(1.0 - abs(fract(place + 0.5) - 0.5) / pixel, 0.0, 1.0) * clamp(1.0 - 4.0 * pixel, 0.0, 1.0);
	return max(cover.x, cover.y);
}

void main() {
	vec2 screen = (gl_FragCoord.xy / u_pixels * 2.0 - 1.0) / u_focal;
	vec3 ray = normalize(u_forward + u_right * screen.x + u_up * screen.y);
	float low = 1.0 - abs(ray.y);
	vec3 color = mix(u_top, u_horizon, low * low * low);
#if GROUND
	float reach = u_place.y / max(-ray.y, 1e-5);
	vec2 place = u_place.xz + ray.xz * reach;
	vec2 pixel = fwidth(place) + 1e-6;
	float line = max(0.6 * lines(place, pixel), lines(place * 0.1, pixel * 0.1));
	float clear = HAZE_DISTANCE / (HAZE_DISTANCE + reach);
	color = ray.y < 0.0 ? mix(u_horizon, u_ground * (1.0 + 2.0 * u_grid * line), clear * clear) : color;
#endif
	// Dither by less than one level, so that the sky shows no bands.
	float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
	o_color = vec4(to_srgb(color) + grain * (0.9 / 255.0), 1.0);
}
