// A particle at the instant of its birth.
#include "particle/scatter.glsl"

void spawn(inout Particle p) {
	p.life = launch_life(p);
	p.angle = radians(look_angle(p));
	Outset start = outset(p);
#if AIMED
	start.direction = launch_direction(p);
#endif
	p.offset = start.position + outlet(p);
	p.velocity = in_cone(p, 0x52dce729u, start.direction, radians(launch_spread(p))) * launch_speed(p);
#if !LOCAL_SPACE
	p.offset = rotated(frame_rotation(p), p.offset);
	p.velocity = rotated(frame_rotation(p), p.velocity);
#endif
}
