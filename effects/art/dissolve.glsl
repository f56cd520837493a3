// Eats a sprite away texel by texel, from the head down. x: how much has gone, 0 to 1. y, z, w: the edge's colour.
vec4 effect(vec4 color) {
    vec2 texel = (floor(coord / texel_size) + 0.5) * texel_size;
    float lasts = 0.55 * texel.y + 0.45 * second(texel * vec2(2.0, 0.4)).r;
    float left = lasts - mix(-0.1, 0.95, params.x);
    vec3 edge = left < 0.05 ? vec3(1.0) : mix(params.yzw, color.rgb, step(0.16, left));
    return vec4(edge, left > 0.0 ? color.a : 0.0);
}
