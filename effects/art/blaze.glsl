// A licking flame, in the colours of heat. x: seconds; it repeats every 20. y: a seed. z: its fuel, from 0 to 1.
vec4 effect(vec4 color) {
    float up = 1.0 - coord.y;
    // Gas speeds up as it rises, so the eddies are drawn out towards the top.
    vec2 at = vec2(coord.x + params.y * 7.0, params.y * 3.0 - pow(up + 0.1, 0.7));
    float sway = second(at * vec2(0.3, 0.55) + vec2(0.0, params.x * 0.55)).r - 0.5;
    float curl = second(at * vec2(0.6, 0.9) + vec2(0.4 * sway, params.x * 1.05)).r - 0.5;
    float bend = (0.48 * sway + 0.3 * curl) * (0.15 + up);
    float tear = second(vec2(0.85 * (at.x + bend), 0.7 * at.y + params.x * 0.95)).g;
    float across = (coord.x - 0.5 + bend) / (0.44 - 0.33 * up);
    float body = (1.0 - across * across) * smoothstep(0.0, 0.2, up - 0.5 * pow(abs(coord.x - 0.5), 2.0)) * params.z;
    float heat = body * (1.22 - 0.72 * up) - smoothstep(0.1, 0.9, tear) * (0.8 + 0.3 * up) - 0.06 - 0.6 * pow(up, 5.0);
    heat -= 1.0 - smoothstep(-0.06, 0.14, min(0.5 - abs(coord.x - 0.5), coord.y));
    // A flame is a sheet, and brightest where it is seen edge on.
    float sheet = smoothstep(0.0, 0.06, heat) * (1.0 - smoothstep(0.06, 0.24, heat));
    float glow = heat + 0.16 * sheet;
    vec3 fire = mix(vec3(0.74, 0.26, 0.0), vec3(1.0, 0.52, 0.08), smoothstep(0.0, 0.36, glow));
    fire = mix(fire, vec3(1.0, 0.8, 0.42), smoothstep(0.3, 0.9, glow));
    float root = smoothstep(0.0, 0.1, up);
    return paint(vec4(fire, root * smoothstep(0.0, 0.1, heat) * (0.3 - 0.12 * up + 0.7 * smoothstep(0.0, 0.7, glow))));
}
