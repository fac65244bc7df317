void collider_floor(inout Body body, Particle p, float height) {
	float lowest = height - body.anchor.y;
	if (body.offset.y < lowest) {
		body.offset.y = lowest;
		body.velocity.y = max(body.velocity.y, 0.0);
	}
}
