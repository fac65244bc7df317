// A particle, and what modules work on. The files in particle/, shapes/, forces/ and colliders/ keep to
// the GLSL that Godot accepts: no implicit conversions, and no globals that change.
#include "common/math.glsl"
#include "generated/layout.glsl"

struct Particle {
	uint key;       // seeds its random numbers
	float age;
	float life;
	vec3 offset;    // from where the emitter was at its birth; in local space, in the emitter's frame
	vec3 velocity;
	float angle;    // radians
	TERMS
};

// Where a shape starts a particle, and the unit vector along which it sends it.
struct Outset {
	vec3 position;
	vec3 direction;
};

// The sum of the forces: velocity changes by acceleration - drag * velocity.
struct Push {
	vec3 acceleration;
	float drag;
};

// A particle in the world, as colliders see it: it is at anchor + offset.
struct Body {
	vec3 anchor;
	vec3 offset;
	vec3 velocity;
};

// From 0 up to 1, and fixed for one particle and purpose.
float chance(Particle p, uint purpose) {
	return float(int(scrambled(p.key + purpose) >> 8u)) / 16777216.0;
}

float life_fraction(Particle p) {
	return saturated(p.age / max(p.life, 1e-9));
}

float between(vec2 range, float share) {
	return range.x + (range.y - range.x) * share;
}

// Rises from 0, at x = place.x, to 1, with the slope place.y.
float ramp(float x, vec2 place) {
	return saturated((x - place.x) * place.y);
}

float curve_piece(float x, vec2 place, vec3 cubic) {
	float u = ramp(x, place);
	return u * (cubic.x + u * (cubic.y + u * cubic.z));
}
