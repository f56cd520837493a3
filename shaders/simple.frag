// Ordinary sprites: one lookup, painted.
out vec4 ag_fragment;

vec4 ag_texel(vec2 uv) {
#ifdef AG_MIXED
    return ag_filter(uv, ag_lookup.z);
#else
    vec4 texel = textureLod(ag_slots[0], uv, ag_lookup.z);
    return vec4(texel.rgb * max(texel.a, 1.0 - ag_format.ag_is_straight), texel.a);
#endif
}

void main() {
#ifdef AG_PLAIN
    ag_fragment = ag_texel(ag_lookup.xy) * ag_gain;
#else
    vec4 texel = ag_texel(clamp(ag_lookup.xy, ag_bounds.xy, ag_bounds.zw));
    vec4 color = vec4(ag_painted(texel), texel.a);
#ifdef AG_LINEAR
    color = ag_to_linear(color);
#endif
    ag_fragment = vec4(color.rgb, color.a * ag_lift.a) * ag_gain.a;
#endif
}
