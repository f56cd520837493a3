// A torn blade of fire that stands on its sprite's foot, with wisps.png. x: how far it has burnt away, 0 to 1. y: any number, for other tears.
vec4 effect(vec4 color) {
    vec3 tears = second(vec2(0.6 * coord.x + params.y, 0.4 * coord.y + 0.5 * params.x + 7.0 * params.y)).rgb;
    float across = abs(2.0 * coord.x - 1.0), shape = sqrt(coord.y) * (1.0 - across);
    float heat = shape * (1.2 * tears.r + 0.4 * tears.b + 0.45 * tears.g) - 0.15 - 0.7 * params.x;
    vec3 rgb = mix(0.45 * color.rgb * color.rgb, color.rgb, smoothstep(0.1, 0.6, heat));
    return vec4(mix(rgb, vec3(1.0), smoothstep(0.6, 1.0, heat)), color.a * smoothstep(0.0, 0.2, heat));
}
