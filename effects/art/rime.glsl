// Spreads rime.png from its middle over a glaze, with wisps.png. x: how far it has spread, 0 to 1. y: how far it has thawed.
// z: how brightly it glows.
vec4 effect(vec4 color) {
    vec4 own = paint(vec4(1.0));
    vec3 grain = second(1.5 * coord).rgb;
    float ferns = frame(coord).a, radius = 2.0 * length(coord - 0.5);
    float behind = 1.25 * params.x - radius + 0.2 * (grain.r - 0.8) + 0.08 * ferns;
    float front = (1.0 - smoothstep(0.0, 0.22, behind)) * params.z;
    float glaze = (1.0 - smoothstep(0.45, 0.88, radius + 0.2 * (grain.r - 0.5))) * (0.55 + 0.4 * grain.b);
    float left = smoothstep(0.0, 0.3, 0.6 * grain.r + 0.25 * ferns + 0.4 * (1.0 - radius) + 0.3 - 1.5 * params.y);
    vec3 rgb = mix(own.rgb * own.rgb * (0.2 + 0.14 * grain.g), (0.35 + 0.65 * own.rgb) * (0.5 + 0.4 * params.z), ferns);
    return vec4(rgb + 0.6 * front * own.rgb, own.a * max(ferns, glaze) * smoothstep(0.0, 0.04, behind) * left);
}
