// How a mixed batch's pixels read their textures: from the atlas, which is slot 0, or from a slot of their own.

// The atlas has a texture's mipmaps in a column to its right, and only ever filters within one of them.
vec4 ag_read_atlas(vec2 origin, vec2 whole_size, vec2 uv, int level) {
    ivec2 whole = ivec2(whole_size);
    vec2 size = vec2(whole >> level), at = uv * size;
    origin += vec2(min(level, 1) * whole.x, whole.y - (whole.y >> max(level - 1, 0)));
    at = clamp(ag_format.ag_is_smooth > 0.0 ? at : floor(at) + 0.5, vec2(0.5), size - 0.5);
    return textureLod(ag_slots[0], (origin + at) / vec2(textureSize(ag_slots[0], 0)), 0.0);
}

// Only a constant may choose among samplers.
#define AG_TRY_SLOT(number) if (slot == float(number)) return textureLod(ag_slots[number], uv, float(level));

vec4 ag_read(float slot, vec2 origin, vec2 size, vec2 uv, int level) {
#if AG_SLOTS > 1
    AG_TRY_SLOT(1)
#endif
#if AG_SLOTS > 2
    AG_TRY_SLOT(2) AG_TRY_SLOT(3) AG_TRY_SLOT(4) AG_TRY_SLOT(5) AG_TRY_SLOT(6) AG_TRY_SLOT(7)
#endif
    return ag_read_atlas(origin, size, uv, level);
}

// Blends two mipmaps, or four texels of straight alpha. It is a loop so that the choice of slot is compiled once.
vec4 ag_filter(vec2 uv, float level) {
    bool is_straight = AG_SLOTS > 1 && ag_format.ag_is_straight > 0.0; // the atlas never is
    bool by_texel = is_straight && ag_format.ag_is_smooth > 0.0;
    vec2 at = uv * ag_image.ag_size - 0.5, share = by_texel ? fract(at) : vec2(fract(level), 0.0);
    int lookups = share.y > 0.0 ? 4 : share.x > 0.0 ? 2 : 1, i = 0;
    vec4 sum = vec4(0.0);
    do {
        vec2 is_far = vec2(i & 1, i >> 1), weights = mix(1.0 - share, share, is_far);
        vec2 centre = (floor(at) + is_far + 0.5) / ag_image.ag_size;
        vec4 texel = ag_read(ag_place.ag_slot, ag_place.ag_origin, ag_image.ag_size, by_texel ? centre : uv,
                             by_texel ? 0 : int(level) + i);
        sum += weights.x * weights.y * (is_straight ? ag_premultiplied(texel) : texel);
    } while (++i < lookups);
    return sum;
}
