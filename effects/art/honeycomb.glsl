// Hexagonal cells on a sphere. x: seconds; it repeats every 25. y: how far a ripple has run, 0 to 1.
// z: the ripple's strength.
vec4 effect(vec4 color) {
    // Mercator's projection keeps the cells regular.
    const float pi = 3.14159265;
    const vec2 period = vec2(1.0, 1.7320508);
    float around = 20.0;
    vec2 at = around * vec2(coord.x, log(tan(clamp(coord.y, 0.02, 0.98) * pi / 2.0)) / (2.0 * pi));
    vec2 a = mod(at, period) - period / 2.0, b = mod(at - period / 2.0, period) - period / 2.0;
    vec2 inside = dot(a, a) < dot(b, b) ? a : b, cell = (at - inside) / around;
    float wall = smoothstep(0.42, 0.49, max(abs(inside.x), dot(abs(inside), period / 2.0)));
    float twinkle = smoothstep(0.62, 0.85, second(cell * 3.0 + vec2(0.0, params.x * 0.12)).r);
    float ripple = params.z * (1.0 - smoothstep(0.0, 0.16, abs(cell.y - mix(-0.45, 0.45, params.y))));
    float light = wall * (0.3 + ripple) + 0.22 * twinkle + 0.5 * ripple;
    return vec4(color.rgb + 0.5 * ripple, color.a * light * (1.0 - smoothstep(0.38, 0.5, abs(coord.y - 0.5))));
}
