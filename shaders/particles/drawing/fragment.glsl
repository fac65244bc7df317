// The part that all sprite fragment shaders share: the sprite's shape, material and heat at one pixel.
#define VARYING in
#include "gpu/srgb.glsl"
#include "particles/drawing/varyings.glsl"
#include "particles/drawing/recolor.glsl"
#include "particles/drawing/sprite.glsl"
#include "generated/sprite.glsl"
#include "render/light/scatter.glsl"
#include "render/light/daylight.glsl"
#include "render/light/lamps.glsl"
#include "render/light/smoke.glsl"
#include "particles/drawing/scene.glsl"
#include "particles/drawing/uvs.glsl"
#if DECAL
#include "particles/drawing/decal.glsl"
#endif
#ifdef FETCHES_MATERIAL
#include "particles/drawing/fetched_material.glsl"
#endif

#if MESH
vec3 seen_normal() {
#if MOVES_VERTICES && !defined(EXPORTED)
	return normalize(gl_FrontFacing ? v_normal : -v_normal);
#else
	return normalize(v_normal);
#endif
}
#endif

#if MATERIAL
#include "particles/drawing/material.glsl"
#include "gpu/hue.glsl"
#endif
#if SPRITE_UV
#include "particles/drawing/sprite_uv.glsl"
#endif
#if TEXTURED
#include "gpu/texturing.glsl"

uniform vec2 u_drawn_alphas;  // the range of the model's own alpha that this pass draws
#endif

uniform sampler2D u_heat_ramp;
uniform vec2 u_heat_scale;  // from the core to the share of the temperature

// Matches app/billow/particles/heat.py.
const float KELVINS_IN_A_TEXEL = 2.5;

// Where this pixel is in the sprite's own axes, and the ground's fade there or the share of a decal that shows.
vec3 place_in_sprite() {
#if DECAL
	vec3 at = place_in_decal();
#elif CORNERS == 1
	vec2 away = gl_FragCoord.xy - v_centre.xy;
	vec3 at = vec3(OUTPUTS > 4 ? vec2(dot(v_axes.xy, away), dot(v_axes.zw, away)) : away * v_axes.x, v_centre.z + v_centre.w * away.y);
#else
	vec3 at = v_at.xyz;
#endif
#if RIBBON
	at.x /= v_radius;
#endif
#if TILED && !defined(REPEATS_ITSELF)
	at.y = mod(at.y + 1.0, 2.0) - 1.0;
#endif
	return at;
}

// The offset that lighting uses. A ribbon has none along its length, where its points are lit one by one.
vec2 from_middle(vec2 at) {
	return RIBBON == 1 ? vec2(at.x, 0.0) : at;
}

#if STAGE && !DECAL
// The depth at which props begin to show this pixel.
float pixel_depth() {
#if BILLBOARD
	return v_depth.x;
#else
	return v_at.w;
#endif
}
#endif

#if FRESNEL || CONTACT || RIPPLE_GLOW
#include "particles/drawing/glows.glsl"
#endif

// Shifts a colour of the sprite, its material or its heat by the particle's hue.
vec3 hued(vec3 color) {
#if HUED_SURFACE
	return rotate_hue(color, v_values[1].w);
#else
	return color;
#endif
}

float kelvins_of(Texel texel) {
#if HOT
	return v_heat.a * (u_heat_scale.x + u_heat_scale.y * clamp(texel.core, 0.0, 1.2));
#else
	return 0.0;
#endif
}

vec3 heat_glow(Texel texel) {
#if HOT
	float kelvins = kelvins_of(texel);
	int last = textureSize(u_heat_ramp, 0).x - 1;
	return hued(texelFetch(u_heat_ramp, ivec2(min(int(kelvins / KELVINS_IN_A_TEXEL), last), 0), 0).rgb) * v_heat.rgb * texel.cover;
#else
	return vec3(0.0);
#endif
}

// The sprite's surface at one point, complete but not yet lit.
struct Surface {
	Texel texel;
	vec3 glow;  // added as it is
#if SIX_WAY
	SixWay sides;
#endif
};

Surface surface_at(vec2 at) {
#ifdef FETCHES_MATERIAL
	fetch_material();
#endif
	Traits traits = Traits(v_a, v_b, v_c, 1.0);
	Surface surface;
	vec2 pushed = vec2(0.0);
#if MATERIAL && !BENDS
	pushed = distortion(at);
#endif
#if SPRITE_UV
	vec2 within = at + pushed;
	float in_sprite = map_sprite_uv(within);
#elif MESH || DECAL
	// The point is kept inside the sprite, so that neither rounding nor distortion opens a seam.
	vec2 within = clamp(at + pushed, -0.9999, 0.9999);
#else
	vec2 within = at + pushed;
#endif
	surface.texel = sprite_texel(traits, within);
	surface.glow = vec3(0.0);
#if SIX_WAY
	surface.sides = sprite_sides(traits, within, surface.texel);
	surface.texel.color = surface.sides.color;
#endif
#if SPRITE_UV
	keep(surface.texel, in_sprite);
	surface.texel.core *= in_sprite;
#if SIX_WAY
	surface.sides.glow *= in_sprite;
#endif
#endif
#if MESH
#if TEXTURED
	Textured own = textured(v_own, v_uvs, v_material);
	own.alpha *= own.alpha >= u_drawn_alphas.x && own.alpha < u_drawn_alphas.y ? 1.0 : 0.0;
	// Unlit, a face shows its colour at full strength, so only a brighter emission adds to it.
	surface.texel.color *= (LIT == 1 ? own.color : max(own.color, own.emitted)) * own.alpha;
	surface.texel.cover *= own.alpha;
#else
	surface.texel.color *= v_own.rgb * (LIT == 1 ? 1.0 : max(v_own.a, 1.0));
#endif
#endif
#if STYLED
	float whole = surface.texel.cover;
	apply_material(surface.texel, at + pushed, surface.glow);
#if FRESNEL || CONTACT || RIPPLE_GLOW
	add_glows(surface.texel, at, surface.glow);
#endif
#if SIX_WAY
	surface.sides.glow *= whole > 0.0 ? min(surface.texel.cover / whole, 1.0) : 1.0;
#endif
#endif
	surface.texel.color = hued(surface.texel.color);
#if DYES
	// The particle's own colour brings the new hue.
	surface.texel.color = vec3(brightest_channel(surface.texel.color));
#endif
	surface.glow = hued(surface.glow);
#if SIX_WAY
	surface.glow += v_color.rgb * hued(surface.sides.glow);
#endif
	surface.glow += heat_glow(surface.texel);
#if MESH
#if TEXTURED
	surface.glow += v_color.rgb * hued(own.emitted) * (surface.texel.cover * float(LIT));
#else
	surface.glow += v_color.rgb * surface.texel.color * (v_own.a * float(LIT));
#endif
#endif
#if MESH && SMOOTH_OUTLINE
	// The mesh's outline fades over one pixel, which anti-aliases it.
	vec3 corners = vec3(v_corner, 1.0 - v_corner.x - v_corner.y);
	vec3 slopes = sqrt(dFdx(corners) * dFdx(corners) + dFdy(corners) * dFdy(corners));
	vec3 inside = mix(vec3(1.0), corners / max(slopes, 1e-9), v_outline);
	float share = saturated(min(inside.x, min(inside.y, inside.z)));
	surface = Surface(Texel(surface.texel.color * share, surface.texel.cover * share, surface.texel.slope, surface.texel.core), surface.glow * share);
#endif
#if RECOLOR && (HOT || STYLED || MESH || SIX_WAY)
	surface.glow = recolored(surface.glow, NEW_COLOR);
#endif
	return surface;
}

// The particle's colour on the sprite's, premultiplied and not yet lit.
vec4 unlit_color(Texel texel) {
	vec4 color = v_color * vec4(texel.color, texel.cover);
#if RECOLORS_LIGHT
	color.rgb = recolored(color.rgb, NEW_COLOR);
#endif
	return color;
}

#if CLAMPED
uniform float u_blocking;

// A premultiplied colour, with its straight colour and its opacity each limited to 1.
vec4 clamped(vec4 color) {
	return vec4(min(color.rgb, color.a), color.a) / max(color.a, 1.0);
}
#endif

// Makes the two shares of a split sprite add up to the whole. The farther one makes up the difference: if
// the nearer did, an opaque core would come to the front all at once.
float split_gain(float alpha) {
#if SPLIT
	return 1.0 / max(1.0 - v_later * alpha, 1e-5);
#else
	return 1.0;
#endif
}
