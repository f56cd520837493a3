// Lays a copy's cell over the scene, with AG_DEPTH at the depths that the cell has. Also keeps a redrawn picture.
out vec4 ag_fragment;

void main() {
    vec4 color = texelFetch(ag_slots[0], ivec2(ag_coord), 0);
    float depth = gl_FragCoord.z;
#ifdef AG_DEPTH
    if (color.a == 0.0 || (ag_mode.ag_writes_depth != 0 && color.a * ag_gain.r < 1.0 / 255.0))
        discard;
    gl_FragDepth = depth = texelFetch(ag_slots[1], ivec2(ag_coord), 0).r;
#endif
    if (ag_format.ag_is_straight > 0.0)
        color = ag_premultiplied(color);
    if (ag_format.ag_is_srgb > 0.0)
        color = ag_to_srgb(color);
#ifdef AG_FINISH
    color = ag_meet_scene(color * ag_gain.r, vec3(1.0), depth);
#else
    color = ag_for_target(color) * ag_gain.r;
#endif
    ag_fragment = vec4(color.rgb, color.a * ag_gain.a);
}
