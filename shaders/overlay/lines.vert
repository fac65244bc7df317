// Guides over the picture: a texel for each end of each line, relative to the camera.
#include "draw/camera.glsl"

uniform sampler2D u_ends;

void main() {
	gl_Position = in_clip_space(in_view(texelFetch(u_ends, ivec2(gl_VertexID & 1023, gl_VertexID >> 10), 0).xyz));
}
