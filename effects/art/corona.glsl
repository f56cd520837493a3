// A circle of whirling fire at 0.7 of its sprite, with wisps.png. x: seconds; it repeats every 20.
vec4 effect(vec4 color) {
    vec2 at = (2.0 * coord - 1.0) / 0.7;
    float away = length(at) - 1.0, turn = atan(at.y, at.x) / 6.2831853, t = params.x;
    float broad = second(vec2(2.0 * turn + 0.7 * t + 0.6 * away, 0.7 * away - 0.35 * t)).r;
    vec3 fine = second(vec2(3.0 * turn + 1.3 * t + 1.5 * away, 1.8 * away + 0.2 * broad - 0.6 * t)).rgb;
    float off = away + 0.07 * (broad - 0.5), reach = off > 0.0 ? off / 0.4 : -off / 0.13;
    float tongues = smoothstep(0.0, 0.7, broad * 0.7 + 0.4 * fine.g + 0.25 * fine.r - 0.1 - reach);
    float core = exp(-abs(off) * (85.0 - 70.0 * broad)) * (0.6 + fine.r);
    vec3 rgb = mix(0.5 * color.rgb * color.rgb, 0.75 * color.rgb, tongues * tongues);
    return vec4(mix(rgb, vec3(1.0), smoothstep(0.3, 1.0, core)), color.a * max(tongues, min(core, 1.0)) * (1.0 - smoothstep(0.3, 0.42, away)));
}
