// Opens fissure.png from left to right, and cools it. x: how far it has run, 0 to 1. y: its heat, 0 to 1.
vec4 effect(vec4 color) {
    vec4 texel = frame(coord), own = paint(vec4(1.0));
    float behind = params.x - coord.x, flicker = second(coord * vec2(2.0, 0.7) - 0.4 * params.y).r;
    float heat = texel.r * (params.y * (0.5 + flicker) + 0.6 * (1.0 - smoothstep(0.0, 0.2, behind)));
    vec3 rgb = mix(own.rgb * own.rgb, own.rgb, min(heat, 1.0)) * smoothstep(0.0, 0.75, heat);
    return vec4(mix(rgb, vec3(1.0), smoothstep(0.7, 1.3, heat)), own.a * texel.a * smoothstep(0.0, 0.03, behind));
}
