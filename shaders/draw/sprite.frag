#define BETWEEN in
#include "draw/between.glsl"
#include "draw/sprite.glsl"
#include "generated/sprite.glsl"

uniform vec3 u_sun;
uniform vec3 u_sky;
uniform vec3 u_to_sun;

out vec4 o_color;

void main() {
#if CORNERS == 1
	vec2 away = gl_FragCoord.xy - v_centre.xy;
	vec2 at = OUTPUTS > 3 ? vec2(dot(v_axes.xy, away), dot(v_axes.zw, away)) : away * v_axes.x;
	float above_ground = v_centre.z + v_centre.w * away.y;
#else
	vec2 at = v_at.xy;
	float above_ground = v_at.z;
#endif
	Texel texel = sprite_texel(Traits(v_a, v_b, v_c, 1.0), at);
	o_color = v_color * vec4(texel.color, texel.cover);
#if LIT
	o_color.rgb *= u_sky + u_sun * saturated(0.55 + 0.15 * u_to_sun.z + 0.5 * texel.facing);
#endif
#if GROUND
	o_color *= eased(above_ground);
#endif
}
