// How a fragment meets the game's scene, for finishes and snippets. Distances are ahead of the eye, in the game's units.
uniform vec4 ag_meeting[AG_MEETING_VECTORS];
uniform sampler2D ag_scene_color;
uniform sampler2D ag_scene_depth;

// On the game's target, also while it is drawn in a cell.
vec2 ag_pixel() {
#ifdef AG_PIECE
    if (ag_canvas.ag_has_cells > 0.0)
        return gl_FragCoord.xy - ag_of_copy.ag_cell_shift + ag_meeting_box.xy;
#endif
    return gl_FragCoord.xy;
}

float ag_distance(vec2 pixel, float depth) {
    vec4 at = vec4(pixel, depth, 1.0);
    return dot(ag_meeting_dividend, at) / max(dot(ag_meeting_divisor, at), 1e-12);
}

ivec2 ag_in_view(vec2 pixel) {
    return ivec2(clamp(pixel, ag_meeting_box.xy, ag_meeting_box.zw));
}

float ag_scene_distance(vec2 pixel) {
    if (ag_meeting_has_depth == 0.0)
        return 1e12;
    return ag_distance(pixel, texelFetch(ag_scene_depth, ag_in_view(pixel), 0).r);
}

vec2 ag_in_pixels(vec2 units, float distance) {
    return units * ag_meeting_lens.ag_pixels_per_unit / (ag_meeting_lens.ag_has_perspective > 0.0 ? distance : 1.0);
}

// The scene that many pixels away, filtered, as the target holds it. With `keeps_depth`, what is nearer than `distance`
// is not fetched, since it lies in front.
vec3 ag_scene_beside(vec2 offset, bool keeps_depth, float distance) {
    vec2 here = ag_pixel(), at = here + offset - 0.5, low = floor(at), share = at - low;
    // It looks a pixel further too, since a multisampled edge has colour where its one depth says that it is not.
    for (int i = 0; i < 8 && keeps_depth; i++)
        if (ag_scene_distance(low + 1.0 + (vec2(i & 1, i >> 1 & 1) - 0.5) * (i < 4 ? 1.0 : 3.0)) < distance)
            return texelFetch(ag_scene_color, ag_in_view(here), 0).rgb;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 is_far = vec2(i & 1, i >> 1), weights = mix(1.0 - share, share, is_far);
        sum += weights.x * weights.y * texelFetch(ag_scene_color, ag_in_view(low + is_far + 0.5), 0).rgb;
    }
    return sum;
}

#ifdef AG_FINISH
// A gain in linear light. On encoded colours, a power of it comes close.
vec4 ag_brightened(vec4 color, vec3 gain) {
    if (ag_target.ag_is_linear > 0.0)
        return min(ag_to_linear(color) * vec4(gain, 1.0), 65000.0);
    color.rgb *= pow(max(gain, 1e-20), vec3(1.0 / 2.2));
    // The target cuts each channel off at 1 before it blends, which would turn a warm multiply green.
    float most = ag_mode.ag_heeds_additive != 0 ? 1.0 : max(max(color.r, color.g), max(color.b, 1.0));
    return vec4(color.rgb / most, color.a);
}

// From a premultiplied, encoded colour at that depth to what is blended with the target.
vec4 ag_meet_scene(vec4 color, vec3 light, float depth) {
    vec2 pixel = ag_pixel();
    float distance = ag_distance(pixel, depth);
    if (ag_contact.ag_soft > 0.0)
        color *= clamp((ag_scene_distance(pixel) - distance) / ag_contact.ag_soft, 0.0, 1.0);
    if (ag_contact.ag_near_fade > 0.0)
        color *= clamp((distance - ag_meeting_lens.ag_near_plane) / ag_contact.ag_near_fade, 0.0, 1.0);
    if (ag_mode.ag_distorts == 0)
        return ag_brightened(color, light * ag_contact.ag_intensity);
    // Where it hardly shifts, it gives way to any other distortion that it overlaps.
    vec2 offset = ag_in_pixels((2.0 * color.rg - color.a) * ag_contact.ag_distortion, distance);
    float cover = min(2.0 * length(offset), 1.0);
    return vec4(ag_scene_beside(offset, ag_mode.ag_distorts == AG_DISTORTS_IN_DEPTH, distance), 1.0) * cover;
}
#endif
