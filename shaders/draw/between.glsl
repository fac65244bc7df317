// What the vertex shader hands to the fragment shader.
#if CORNERS == 1
flat BETWEEN vec4 v_centre;  // in pixels, then the ground's fade there and per pixel up
flat BETWEEN vec4 v_axes;    // from pixels to the sprite's own axes
#else
#if BILLBOARD
noperspective
#endif
BETWEEN vec3 v_at;           // in the sprite's own axes, then the ground's fade
#endif
flat BETWEEN vec4 v_color;   // premultiplied
flat BETWEEN vec4 v_a;
flat BETWEEN vec4 v_b;
flat BETWEEN vec4 v_c;
