// A blade's streaked crescent on a ring that has a height, with wisps.png.
// x: where its head is along the arc. y: how far it has frayed, 0 to 1.
// z: any number, for other streaks. w: 1 keeps the texture's colours, for a wake that distorts.
vec4 effect(vec4 color) {
    float tail = 0.45 * params.y, along = clamp((coord.x - tail) / max(params.x - tail, 0.01), 0.0, 1.0);
    float width = max(sin(3.14159 * pow(along, 1.6)), 0.0), inward = coord.y / (width + 0.001);
    float broad = second(vec2(0.2 * coord.x - 0.12 * params.y, 0.8 * coord.y + params.z)).r;
    float fine = second(vec2(0.13 * coord.x - 0.1 * params.y + params.z, 1.3 * coord.y)).b;
    float streaks = 0.5 * (broad + fine), inside = smoothstep(0.0, 0.025, coord.y) * smoothstep(0.0, 0.08, width);
    float heat = (1.0 - inward) * (0.5 + 0.5 * along) + 1.5 * (streaks - 0.55) * min(0.3 + 2.5 * inward, 1.0) - 0.95 * params.y;
    float body = smoothstep(0.0, 0.45, heat) * inside * (1.0 - smoothstep(0.8, 1.0, inward));
    if (params.w > 0.0)
        return vec4(color.rgb, color.a * width * sin(3.14159 * coord.y) * (1.0 - params.y));
    float edge = (1.0 - smoothstep(0.05, 0.17, inward)) * (1.0 - smoothstep(0.1, 0.75, params.y)) * along;
    vec3 rgb = mix(0.42 * color.rgb * color.rgb, 0.75 * color.rgb, smoothstep(0.2, 0.9, heat));
    return vec4(mix(rgb, vec3(1.0), edge), color.a * max(body, edge * inside));
}
