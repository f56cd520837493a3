// A jet on a cone, whose point is downstream. x: seconds; it repeats every 10. y: how strongly shock diamonds show.
vec4 effect(vec4 color) {
    float streaks = second(vec2(coord.x * 2.0, coord.y * 0.3 + params.x * 1.7)).r;
    float diamonds = 1.0 - params.y * (0.5 + 0.5 * sin(coord.y * 34.0));
    float body = smoothstep(0.0, 0.8, coord.y + 0.9 * (streaks - 0.55)) * (1.0 - smoothstep(0.88, 1.0, coord.y));
    return vec4(color.rgb + 0.5 * pow(coord.y, 4.0), color.a * body * diamonds);
}
