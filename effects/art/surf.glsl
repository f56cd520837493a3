// Tears a ring into rays that trail from its outer circle, with wisps.png. x: how far it has frayed, 0 to 1. y: a whole number; more makes more rays.
vec4 effect(vec4 color) {
    vec3 rays = second(vec2(params.y * coord.x, 0.12 * coord.y + 0.15 * params.x)).rgb;
    float heat = 1.0 - coord.y + (rays.r + 0.5 * rays.b - 0.95) * (0.4 + coord.y) - 0.7 * params.x;
    float body = smoothstep(0.0, 1.0, heat) * smoothstep(0.0, 0.06, coord.y) * (1.0 - smoothstep(0.8, 1.0, coord.y));
    return vec4(mix(color.rgb * (0.4 + 0.6 * body), vec3(1.0), smoothstep(0.75, 1.1, heat)), color.a * body);
}
