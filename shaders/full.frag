// Everything but ordinary sprites. Colours are premultiplied and sRGB-encoded, except where a snippet sees them.
out vec4 ag_fragment;

float ag_level;
vec4 ag_bounds;

vec4 ag_texel(sampler2D image, vec4 format, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    vec4 texel = texelFetch(image, ivec2(mod(at + 0.5, size)), 0);
    return format.ag_is_straight > 0.0 ? ag_premultiplied(texel) : texel;
}

// Filters after premultiplying, so that the colour of transparent texels leaves no fringe. Repeats.
vec4 ag_bilinear(sampler2D image, vec4 format, vec2 uv) {
    vec2 at = uv * vec2(textureSize(image, 0)) - 0.5;
    vec2 low = floor(at), share = at - low;
    return mix(mix(ag_texel(image, format, low), ag_texel(image, format, low + vec2(1.0, 0.0)), share.x),
               mix(ag_texel(image, format, low + vec2(0.0, 1.0)), ag_texel(image, format, low + 1.0), share.x),
               share.y);
}

vec2 ag_stored_texels(vec2 at) {
    return mix(ag_edges.xy, ag_edges.zw, ag_style.ag_rotated > 0.0 ? vec2(1.0 - at.y, at.x) : at);
}

vec2 ag_repeated(vec2 at) {
#if defined(AG_MESH) && defined(AG_TILED)
    ivec2 wrap = ag_part.ag_wrap * (1 - ivec2(ag_tiled));
    vec2 held = mix(clamp(at, 0.0, 1.0), 1.0 - abs(1.0 - mod(at, 2.0)), equal(wrap, ivec2(AG_WRAP_MIRROR)));
    return mix(held, fract(at), equal(wrap, ivec2(AG_WRAP_REPEAT)));
#elif defined(AG_MESH)
    return fract(at);
#elif defined(AG_STRIP)
    return vec2(fract(at.x), at.y);
#elif defined(AG_MIXED) && defined(AG_TILED)
    return at - floor(at) * max(ag_tiled, vec2(ag_source.ag_is_strip, 0.0));
#elif defined(AG_MIXED)
    return vec2(at.x - floor(at.x) * ag_source.ag_is_strip, at.y);
#elif defined(AG_TILED)
    return at - floor(at) * ag_tiled;
#else
    return at;
#endif
}

#ifndef AG_MIXED
vec4 ag_filter(vec2 uv, float level) {
    if (ag_format.ag_is_straight * ag_format.ag_is_smooth > 0.0)
        return ag_bilinear(ag_slots[0], ag_format, clamp(uv, 0.5 / ag_image.ag_size, 1.0 - 0.5 / ag_image.ag_size));
    vec4 texel = textureLod(ag_slots[0], uv, level);
    return ag_format.ag_is_straight > 0.0 ? ag_premultiplied(texel) : texel;
}
#endif

vec4 ag_look_up(vec2 texels) {
    vec2 uv = clamp(texels / ag_image.ag_size, ag_bounds.xy, ag_bounds.zw);
#ifdef AG_FINISH
    // A loop, so that the filter is compiled once.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < (ag_surface.ag_next_share > 0.0 ? 2 : 1); i++) {
        float weight = i == 0 ? 1.0 - ag_surface.ag_next_share : ag_surface.ag_next_share;
        sum += weight * ag_filter(uv + float(i) * ag_surface.ag_next_shift, ag_level);
    }
    return sum;
#else
    return ag_filter(uv, ag_level);
#endif
}

#ifdef AG_TILED
// A lookup stays inside the frame. Where two repeats meet, this filters between the frame's opposite edges, as GL does
// for a whole texture that repeats.
vec4 ag_look_across_seams(vec2 texels) {
    vec2 seams = (ag_style.ag_rotated > 0.0 ? ag_tiled.yx : ag_tiled) * ag_format.ag_is_smooth;
    vec2 low = min(ag_edges.xy, ag_edges.zw), high = max(ag_edges.xy, ag_edges.zw);
    vec2 margin = min(vec2(0.5 * exp2(ag_level)), 0.5 * (high - low));
    vec2 first = clamp(ag_bounds.xy * ag_image.ag_size, low + margin, high);
    vec2 last = clamp(ag_bounds.zw * ag_image.ag_size, low, high - margin);
    vec2 near = mix(texels, min(max(texels, first), last), seams), far = mix(first, last, lessThan(texels, first));
    vec2 share = min(abs(texels - near) / max(first - low + high - last, 1e-6), 1.0);

    vec4 sum = vec4(0.0);
    int lookups = share.y > 0.0 ? 4 : share.x > 0.0 ? 2 : 1;
    for (int i = 0; i < lookups; i++) {
        bvec2 is_far = bvec2(i & 1, i & 2);
        vec2 weights = mix(1.0 - share, share, is_far);
        sum += weights.x * weights.y * ag_look_up(mix(near, far, is_far));
    }
    return sum;
}
#endif

vec4 ag_sample(vec2 at) {
#ifdef AG_TILED
    vec4 texel = ag_look_across_seams(ag_stored_texels(at));
#else
    vec4 texel = ag_look_up(ag_stored_texels(at));
#endif
    texel = ag_format.ag_is_srgb > 0.0 ? ag_to_srgb(texel) : texel;
#ifdef AG_FIGURE
    texel *= ag_premultiplied(ag_vertex_color); // before the paint, so that a silhouette is one colour
#endif
    return texel;
}

float ag_facing() {
#ifdef AG_MESH
    if (dot(ag_normal, ag_normal) > 0.0)
        return dot(normalize(ag_normal), normalize(ag_to_eye));
#endif
    return 1.0;
}

vec4 ag_paint(vec4 texel) {
    vec4 color = vec4(ag_painted(texel), texel.a) * ag_gain.a;
#ifdef AG_MESH
    float facing = abs(ag_facing());
    float edge = 1.0 - facing * facing;
#ifndef AG_FIGURE
    color *= ag_premultiplied(ag_vertex_color);
#endif
    color.rgb *= 1.0 - AG_SHADE_DARKNESS * ag_style.ag_shade * (1.0 - facing);
    color.rgb = mix(color.rgb, vec3(color.a), AG_RIM_GLOW * ag_style.ag_rim * edge * edge * edge * edge);
    color *= mix(1.0, edge * edge, ag_style.ag_rim);
#endif
    return color;
}

#ifdef AG_FINISH
vec3 ag_unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// With x to the picture's right, y to its top and z out of it. `rate` is how fast the stored uv changes on the screen.
vec3 ag_read_normal(vec2 at, vec2 rate) {
    vec2 size = abs(ag_bumps.zw), uv = ag_stored_texels(at) / ag_image.ag_size;
    uv.y = ag_bumps.w < 0.0 ? 1.0 - uv.y : uv.y;
    float last = min(log2(min(size.x, size.y)) - 2.0, 3.0) * ag_format.ag_is_smooth;
    int level = int(max(min(log2(max(max(rate.x * size.x, rate.y * size.y), 1.0)), last), 0.0));
    vec2 next = ag_surface.ag_next_shift * vec2(1.0, sign(ag_bumps.w));
    vec4 texel = vec4(0.0);
    for (int i = 0; i < (ag_surface.ag_next_share > 0.0 ? 2 : 1); i++, uv += next) {
        float weight = i == 0 ? 1.0 - ag_surface.ag_next_share : ag_surface.ag_next_share;
#ifdef AG_MIXED
        texel += weight * ag_read(-ag_bumps.x, ag_bumps.xy, size, uv, level);
#else
        texel += weight * textureLod(ag_slots[AG_SLOTS - 1], uv, float(level));
#endif
    }
    // A reversed `uv` mirrors the surface with its picture.
    vec2 mirror = sign(ag_edges.zw - ag_edges.xy) * vec2(1.0, 1.0 - 2.0 * ag_format.ag_is_bottom_up);
    vec3 normal = texel.a > 0.0 ? 2.0 * texel.rgb / texel.a - 1.0 : vec3(0.0, 0.0, 1.0);
    return normal * vec3(ag_style.ag_rotated > 0.0 ? mirror.yx : mirror, 1.0);
}

// The light that falls on this fragment. The picture's axes in the world come from the slopes between pixels.
vec3 ag_lighting() {
    vec3 across = dFdx(ag_spot), up = dFdy(ag_spot);
    vec2 coord_across = dFdx(ag_coord), coord_up = dFdy(ag_coord), at = ag_repeated(ag_coord);
    vec2 rate = fwidth(ag_stored_texels(ag_coord)) / ag_image.ag_size;
    if (ag_surface.ag_lit == 0.0)
        return vec3(1.0);
    float turn = sign(coord_across.x * coord_up.y - coord_across.y * coord_up.x);
    mat3 axes = mat3(ag_unit(across * coord_up.y - up * coord_across.y) * turn,
                     ag_unit(across * coord_up.x - up * coord_across.x) * turn,
                     ag_unit(cross(ag_unit(across), ag_unit(up))) * ag_meeting_sun.ag_handedness);
    bool is_solid = true;
    vec3 normal = vec3(0.0, 0.0, 1.0);
#ifdef AG_MESH
    if (dot(ag_normal, ag_normal) > 0.0)
        axes[2] = ag_unit(ag_normal) * (dot(ag_normal, axes[2]) < 0.0 ? -1.0 : 1.0);
#else
    // A sprite is taken for a ball and a strip for a tube, of stuff that light reaches round.
    normal.xy = vec2(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y);
#if defined(AG_STRIP)
    normal.x = 0.0;
#elif defined(AG_MIXED)
    normal.x *= 1.0 - ag_source.ag_is_strip;
#endif
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.04));
    is_solid = ag_bumps.z > 0.0;
#endif
    if (ag_bumps.z > 0.0)
        normal = ag_read_normal(at, rate);
    float facing = dot(ag_unit(axes * normal), ag_meeting_sun.ag_to_light), round_about = 0.5 + 0.5 * facing;
    vec3 light = ag_meeting_ambient + ag_meeting_light.rgb * (is_solid ? max(facing, 0.0) : round_about * round_about);
    return mix(vec3(1.0), light, ag_surface.ag_lit);
}
#endif

#ifdef AG_SNIPPET
// What docs/shaders.md promises a snippet.
#define ag_second ag_slots[1]
#define ag_second_format ag_material_format(1)

vec2 coord;
vec2 texel_size;
vec2 second_size;
vec4 params;

vec4 frame(vec2 at) {
    at = ag_repeated(at);
    return at == clamp(at, 0.0, 1.0) ? ag_straight(ag_sample(at)) : vec4(0.0);
}

vec4 paint(vec4 texel) {
    return ag_straight(ag_paint(ag_premultiplied(texel)));
}

vec4 second(vec2 at) {
    vec2 stored = ag_second_format.ag_is_bottom_up > 0.0 ? vec2(at.x, 1.0 - at.y) : at;
    vec4 texel = ag_bilinear(ag_second, ag_second_format, stored);
    return ag_straight(ag_second_format.ag_is_srgb > 0.0 ? ag_to_srgb(texel) : texel);
}

vec4 second_texel(int x, int y) {
    return second((clamp(vec2(x, y), vec2(0.0), second_size - 1.0) + 0.5) / second_size);
}

float surface_facing() {
    return ag_facing();
}

float ag_ceiling = 1.0; // a snippet may give back as much light as it reads

vec4 scene_color(vec2 offset) {
    vec2 pixels = ag_in_pixels(offset, ag_distance(ag_pixel(), gl_FragCoord.z));
    vec4 color = vec4(ag_scene_beside(pixels, false, 0.0), 1.0);
    color = ag_target.ag_is_linear > 0.0 ? ag_to_srgb(max(color, 0.0)) : color;
    ag_ceiling = max(max(ag_ceiling, color.r), max(color.g, color.b));
    return color;
}

float scene_gap() {
    return ag_scene_distance(ag_pixel()) - ag_distance(ag_pixel(), gl_FragCoord.z);
}

vec4 effect(vec4 color);

vec4 ag_run_snippet(vec4 color) {
    vec2 size = max(abs(ag_edges.zw - ag_edges.xy), 1.0);
    coord = ag_coord;
    texel_size = 1.0 / (ag_style.ag_rotated > 0.0 ? size.yx : size);
    second_size = vec2(textureSize(ag_second, 0));
    params = ag_params;
    color = effect(ag_straight(color));
    return ag_premultiplied(clamp(color, vec4(0.0), vec4(vec3(ag_ceiling), 1.0)));
}
#endif

void main() {
    vec4 box = ag_texel_box(ag_edges);
    vec2 texels = ag_stored_texels(ag_coord);
    ag_level = ag_mipmap_level(box, max(length(dFdx(texels)), length(dFdy(texels))));
#ifdef AG_MIXED
    ag_level = ag_source.ag_quad_level < 0.0 ? ag_level : ag_source.ag_quad_level;
#endif
    ag_bounds = ag_safe_bounds(box, ag_level);

    vec4 texel = ag_sample(ag_repeated(ag_coord)), color = ag_paint(texel);
#ifdef AG_SNIPPET
    color = ag_run_snippet(color);
#endif
    float solidity = color.a;
#ifdef AG_FINISH
    vec3 light = ag_lighting(); // before any pixel is discarded, since it needs its neighbours
#endif
#ifdef AG_PIECE
    if (ag_canvas.ag_has_cells > 0.0) {
        if (gl_FragCoord.xy != clamp(gl_FragCoord.xy, ag_cell.xy, ag_cell.zw))
            discard;
#if defined(AG_MESH) && !defined(AG_TRIANGLES)
        // The nearest surface hides the others, however faintly it is painted.
        solidity = texel.a * ag_vertex_color.a;
#else
        color /= max(color.a, ag_of_copy.ag_copy_opacity);
#endif
    }
#elif defined(AG_MESH)
    if (ag_style.ag_side == (gl_FrontFacing ? -1.0 : 1.0))
        discard;
#endif
    if (ag_mode.ag_writes_depth != 0 && solidity < 1.0 / 255.0)
        discard;
#if defined(AG_FINISH) && defined(AG_PIECE)
    // The rest of a cell's finish is its patch's.
    color = ag_canvas.ag_has_cells > 0.0 ? ag_brightened(color, light) : ag_meet_scene(color, light, gl_FragCoord.z);
#elif defined(AG_FINISH)
    color = ag_meet_scene(color, light, gl_FragCoord.z);
#else
    color = ag_for_target(color);
#endif
    ag_fragment = vec4(color.rgb, color.a * ag_lift.a);
}
