// Ice on the meshes of spells/crystals.py, with wisps.png. x: any number, for other flaws. y: how brightly it glows, 0 to 1.
vec4 effect(vec4 color) {
    float up = 1.0 - coord.y, across = fract(coord.x), face = fract(0.37 * floor(coord.x) + params.x);
    vec3 flaws = second(vec2(0.16 * coord.x + 0.3 * up, 0.7 * up) + params.x).rgb;
    float edge = smoothstep(0.38, 0.5, abs(across - 0.5)), cracks = smoothstep(0.55, 0.95, flaws.g);
    vec3 own = color.rgb, through = scene_color(vec2(face, flaws.r) - 0.5).rgb;
    vec3 rgb = mix(0.3 * own * own * own, 0.7 * own, smoothstep(0.1, 1.0, up + 0.5 * (flaws.r - 0.5) + 0.7 * (face - 0.5)));
    rgb += 0.25 * own * min(through, 1.0);
    float white = 0.6 * edge * (0.3 + up) + 0.16 * cracks + 0.6 * smoothstep(0.7, 1.05, up) + params.y * (0.3 + cracks + edge);
    return vec4(mix(rgb, 0.72 + 0.28 * own, min(white, 1.0)), color.a);
}
