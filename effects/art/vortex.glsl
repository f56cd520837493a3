// A whirling tunnel that fills 0.7 of its sprite, with wisps.png. x: seconds; it repeats every 20. yzw: the colour of its far end.
vec4 effect(vec4 color) {
    vec2 at = (2.0 * coord - 1.0) / 0.7;
    float radius = length(at), turn = atan(at.y, at.x) / 6.2831853, deep = log(radius + 0.04), t = params.x;
    float clouds = second(vec2(turn - 0.3 * deep + 0.1 * t, 0.45 * deep + 0.2 * t)).r;
    float veins = second(vec2(turn - 0.5 * deep + 0.25 * t, 0.55 * deep + 0.1 * clouds + 0.3 * t)).g;
    float dust = second(vec2(2.0 * turn - 0.7 * deep + 0.3 * t, 0.9 * deep + 0.35 * t)).b;
    float wall = smoothstep(0.15, 1.05, radius), arms = smoothstep(0.3, 0.85, 0.7 * clouds + 0.3 * dust);
    vec3 own = color.rgb, dark = own * own, far = params.yzw, murk = far * far;
    vec3 rgb = dark * (0.06 + 0.22 * wall) + mix(murk, own, wall) * arms * (0.3 + 0.25 * wall);
    rgb += mix(far, own, wall) * veins * veins * dust * (0.4 + 0.5 * wall);
    rgb *= 0.25 + 0.75 * smoothstep(0.1, 0.5, radius);
    rgb *= 1.0 - 0.45 * smoothstep(0.7, 0.95, radius);
    rgb += far * (exp(-16.0 * radius) * 1.5 + 0.6 * arms * exp(-5.0 * radius));
    return vec4(rgb, color.a * (1.0 - smoothstep(0.97, 1.02, radius)));
}
