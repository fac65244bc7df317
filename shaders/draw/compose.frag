// Lays up to four sheets of particles over the stage, and encodes the result, in one pass.
#include "common/srgb.glsl"

uniform sampler2D u_stage;
uniform sampler2D u_sheet0;
uniform sampler2D u_sheet1;
uniform sampler2D u_sheet2;
uniform sampler2D u_sheet3;
uniform vec2 u_pixels;

out vec4 o_color;

vec4 over(vec4 below, sampler2D sheet, int divisor) {
	vec4 above = divisor == 1 ? texelFetch(sheet, ivec2(gl_FragCoord.xy), 0) : texture(sheet, gl_FragCoord.xy / u_pixels);
	return above + below * (1.0 - above.a);
}

void main() {
	vec4 color = over(vec4(0.0), u_sheet0, DIVISOR0);
#ifdef DIVISOR1
	color = over(color, u_sheet1, DIVISOR1);
#endif
#ifdef DIVISOR2
	color = over(color, u_sheet2, DIVISOR2);
#endif
#ifdef DIVISOR3
	color = over(color, u_sheet3, DIVISOR3);
#endif
	// The stage is there already.
	if (color == vec4(0.0)) {
		discard;
	}
#if STAGE
	color.rgb += to_linear(texelFetch(u_stage, ivec2(gl_FragCoord.xy), 0).rgb) * (1.0 - color.a);
#endif
	o_color = vec4(to_srgb(color.rgb), 1.0);
}
