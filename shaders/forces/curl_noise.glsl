#include "particle/curl.glsl"

void force_curl_noise(inout Push push, Particle p, float strength, float scale, float speed) {
	push.acceleration += curl_field(push.position / scale, p.time * speed) * strength;
}
