// What the vertex shaders share: the camera, and the records of draw.h, read from an integer texture.
uniform mat4 ag_view_projection;
uniform vec4 ag_eye; // a point, or with w = 0 the direction towards an orthographic camera

void ag_set_paint(mat3x4 paint) {
    vec4 color = ag_paint_color(paint);
    float silhouette = ag_paint_silhouette(paint);
    ag_gain = vec4(color.rgb * (1.0 - silhouette), color.a);
    ag_lift = vec4(color.rgb * silhouette + ag_paint_add(paint),
                   1.0 - ag_paint_additive(paint) * float(ag_mode.ag_heeds_additive));
}

// Frames lie on texel edges, which 16 bits miss by a little.
vec4 ag_frame_edges(vec4 uv) {
    vec4 texels = mix(uv, vec4(uv.x, 1.0 - uv.y, uv.z, 1.0 - uv.w), ag_format.ag_is_bottom_up) * ag_image.ag_size.xyxy;
    vec4 nearest = floor(texels + 0.5);
    return mix(texels, nearest, lessThanEqual(abs(texels - nearest), ag_image.ag_size.xyxy / 65535.0));
}

#ifdef AG_MIXED
uniform vec4 ag_materials[AG_MOST_MATERIALS * AG_MATERIAL_VECTORS];
#endif
uniform usampler2D ag_records;
uniform ivec4 ag_page;

uvec4 ag_fetch(int texel) {
    return texelFetch(ag_records, ivec2(texel & ((1 << ag_page.ag_row_shift) - 1), texel >> ag_page.ag_row_shift), 0);
}

vec4 ag_shorts(uvec2 words) {
    return vec4(ivec4((words.xxyy >> uvec4(0u, 16u, 0u, 16u)) & 65535u)) / 65535.0;
}

#ifdef AG_FINISH
float ag_bias;

#ifdef AG_MIXED
int ag_normal_material;
#define AG_GIVEN_PLACE ag_place
#else
#define ag_normal_material (AG_SLOTS - 1)
#define AG_GIVEN_PLACE ag_material_place(0)
#endif

// Sets the varyings of the ag_finish that begins at that texel, for a picture with those edges.
void ag_read_finish(int first_texel, vec4 edges) {
    ag_contact = vec4(1.0, 0.0, 0.0, 0.0);
    ag_surface = ag_bumps = vec4(0.0);
    ag_bias = 0.0;
#ifdef AG_MIXED
    if (int(ag_place.ag_finish) == AG_UNFINISHED)
        return;
#endif
    uvec4 words[AG_FINISH_TEXELS];
    vec4 finish[AG_FINISH_TEXELS];
    for (int i = 0; i < AG_FINISH_TEXELS; i++) {
        words[i] = ag_fetch(first_texel + i);
        finish[i] = uintBitsToFloat(words[i]);
    }
    ag_contact = vec4(ag_finish_intensity(finish), ag_finish_soft(finish), ag_finish_near_fade(finish),
                      ag_finish_distortion(finish));
    ag_bias = ag_finish_depth_bias(finish);
#ifndef AG_PATCH
    vec2 shift = ag_frame_edges(ag_shorts(uvec2(ag_finish_next_uv(words)))).xy - edges.xy;
    ag_surface = vec4(ag_finish_lit(finish), ag_finish_next_share(finish), shift / ag_image.ag_size);
    if (int(AG_GIVEN_PLACE.ag_finish) != AG_WITH_NORMAL_MAP)
        return;
    vec4 place = ag_material_place(ag_normal_material);
    bool is_flipped = ag_material_format(ag_normal_material).ag_is_bottom_up != ag_format.ag_is_bottom_up;
    ag_bumps = vec4(place.ag_slot > 0.0 ? vec2(-place.ag_slot) : place.ag_origin,
                    ag_material_image(ag_normal_material).ag_size * vec2(1.0, is_flipped ? -1.0 : 1.0));
#endif
}

int ag_finish_of_record(int index) {
    return ag_page.ag_first_detail_texel + (index + 1) * AG_DETAIL_TEXELS - AG_FINISH_TEXELS;
}
#endif

// The depth bias slides a vertex along its ray, by the share of the way to the eye that it is of `centre`'s. So a flat
// thing stays flat, and is still clipped where it passes behind the camera.
void ag_place_finished(vec3 centre, vec3 spot) {
#ifdef AG_FINISH
    float share = ag_bias / max(length(ag_eye.xyz - centre * ag_eye.w), 2.0 * ag_eye.w * abs(ag_bias) + 1e-18);
    vec4 slide = (ag_view_projection * ag_eye - gl_Position * ag_eye.w) * share;
    // It stops short of the near and far planes.
    vec2 room = gl_Position.w + vec2(1.0, -1.0) * gl_Position.z, used = -slide.w - vec2(1.0, -1.0) * slide.z;
    vec2 most = mix(vec2(1.0), 0.99 * room / max(used, 1e-18), greaterThan(min(room, used), vec2(0.0)));
    gl_Position += slide * min(min(most.x, most.y), 1.0);
    ag_spot = spot;
#endif
}

#ifdef AG_HAS_STRIPS
void ag_put_strip_vertex(int index, vec3 position, vec2 uv, mat3x4 paint) {
    gl_Position = ag_view_projection * vec4(position, 1.0);
    ag_set_paint(paint);
    ag_coord = uv;
    ag_edges = ag_frame_edges(vec4(0.0, 0.0, 1.0, 1.0));
    ag_style = vec4(0.0);
#ifdef AG_TILED
    ag_tiled = vec2(0.0);
#endif
#ifdef AG_FINISH
    ag_read_finish(ag_page.ag_first_finish_texel + index * AG_FINISH_TEXELS, ag_edges);
#endif
    ag_place_finished(position, position);
}
#endif

#if !defined(AG_STRIP) && !defined(AG_PATCH)
uniform ivec4 ag_range;
uniform mat2x3 ag_axes; // the batch's, or in a mixed one the camera's

// An ag_sprite or an ag_vertex.
struct ag_record {
    uvec4 texels[AG_SPRITE_TEXELS];
};

struct ag_item {
    vec3 position;
    mat3 axes; // turned and scaled
    vec4 edges;
    bool rotated;
    vec4 border;
    vec2 scroll, tiles;
};

vec4 ag_bytes(uint word) {
    return vec4(ivec4((uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u)) / 255.0;
}

mat3x4 ag_unpack_paint(uvec3 words) {
    return mat3x4(ag_bytes(words.x), ag_bytes(words.y), ag_bytes(words.z));
}

ag_record ag_fetch_record(int first_texel, int index) {
    ag_record record;
    for (int i = 0; i < AG_SPRITE_TEXELS; i++)
        record.texels[i] = ag_fetch(first_texel + index * AG_SPRITE_TEXELS + i);
    return record;
}

// Also sets the varyings that come straight from the record.
ag_item ag_unpack_item(ag_record sprite, int index, mat2x3 axes, bool has_details) {
    mat3x4 stored = ag_unpack_paint(ag_sprite_paint(sprite.texels));

    ag_item item;
#ifdef AG_PLAIN
    // Known values, so that the compiler drops the arithmetic on them.
    mat3x4 paint = mat3x4(0.0);
    ag_paint_color(paint) = ag_paint_color(stored);
    ag_paint_additive(paint) = ag_paint_additive(stored);
    item.edges = vec4(0.0, ag_format.ag_is_bottom_up, 1.0, 1.0 - ag_format.ag_is_bottom_up) * ag_image.ag_size.xyxy;
#else
    mat3x4 paint = stored;
    item.edges = ag_frame_edges(ag_shorts(ag_sprite_uv(sprite.texels)));
#endif
    item.position = uintBitsToFloat(ag_sprite_position(sprite.texels));
    item.rotated = ag_paint_rotated(paint) > 0.0;
    item.border = ag_bytes(ag_sprite_border(sprite.texels));
    item.scroll = item.tiles = vec2(0.0);
    ag_set_paint(paint);

    vec3 right = axes[0], up = axes[1];
    float depth = 0.0;
#ifndef AG_SIMPLE
    ag_edges = item.edges;
    ag_style.ag_rotated = ag_paint_rotated(paint);
    ag_style.ag_rim = ag_paint_rim(paint);
    ag_style.ag_shade = ag_paint_shade(paint);
    ag_style.ag_side = 0.0;
    ag_params = vec4(0.0);
    if (has_details) {
        vec4 detail[AG_DETAIL_TEXELS - AG_FINISH_TEXELS];
        for (int i = 0; i < AG_DETAIL_TEXELS - AG_FINISH_TEXELS; i++)
            detail[i] = uintBitsToFloat(ag_fetch(ag_page.ag_first_detail_texel + index * AG_DETAIL_TEXELS + i));
        right = ag_detail_right(detail);
        up = ag_detail_up(detail);
        depth = ag_detail_depth(detail);
        ag_params = ag_detail_params(detail);
        item.scroll = fract(ag_detail_scroll(detail));
        item.tiles = ag_detail_tiles(detail);
    }
#endif
#ifdef AG_FINISH
    ag_read_finish(ag_finish_of_record(index), item.edges);
#endif
#ifdef AG_TILED
    ag_tiled = vec2(notEqual(item.tiles, vec2(0.0)));
    item.tiles += 1.0 - ag_tiled;
#else
    item.tiles = vec2(1.0);
#endif
    float rotation = uintBitsToFloat(ag_sprite_rotation(sprite.texels));
    float angle = radians(rotation - 360.0 * floor(rotation / 360.0 + 0.5));
    float c = cos(angle), s = sin(angle);
    vec2 size = uintBitsToFloat(ag_sprite_size(sprite.texels));
    item.axes = mat3((right * c + up * s) * size.x, (up * c - right * s) * size.y, cross(right, up) * depth);
    return item;
}

// Of a batch whose runs are alike.
ag_item ag_read_item(int number) {
    int index = ag_range.ag_first_record + number;
    return ag_unpack_item(ag_fetch_record(0, index), index, ag_axes, ag_mode.ag_has_details != 0);
}
#endif

// At half-pixel positions, texel edges would fall on pixel centres and rounding would tear the art.
void ag_nudge_corner() {
    gl_Position.xy -= (1.0 - ag_format.ag_is_smooth) * gl_Position.w * ag_target.ag_nudge / ag_target.ag_half_size;
}

#ifdef AG_MESH
// A `setback` moves it away from the eye, which changes only its depth.
void ag_put_mesh_vertex(ag_item item, vec3 position, vec3 normal, vec2 uv, vec4 color, float setback) {
    mat3 axes = item.axes;
    vec3 place = item.position + axes * position;
    ag_to_eye = ag_eye.xyz - place * ag_eye.w;
    if (setback > 0.0)
        place -= ag_to_eye * setback / max(length(ag_to_eye), 1e-18);
    gl_Position = ag_view_projection * vec4(place, 1.0);
    ag_place_finished(item.position, place - item.position);
    ag_coord = uv * item.tiles + item.scroll;
    ag_vertex_color = color;

    // Cofactors keep normals upright under uneven scales, even a scale of 0.
    vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    ag_normal = turned / max(length(turned), 1e-18);
}
#endif

#if defined(AG_SPRITE) || defined(AG_MIXED)
float ag_pixels_along(vec4 centre, vec4 axis) {
    return max(length((axis.xy - centre.xy * axis.w / centre.w) / centre.w * ag_target.ag_half_size), 1e-6);
}

// Puts out a corner, from 0 to 3, of a sprite. Returns the mipmap level that suits its size.
float ag_put_corner(ag_item item, int number) {
    vec4 centre = ag_view_projection * vec4(item.position, 1.0);
    vec4 across = ag_view_projection * vec4(item.axes[0], 0.0);
    vec4 up = ag_view_projection * vec4(item.axes[1], 0.0);

    vec4 box = ag_texel_box(item.edges);
    vec2 pixels = vec2(ag_pixels_along(centre, across), ag_pixels_along(centre, up));
    vec2 density = (box.zw - box.xy) / (item.rotated ? pixels.yx : pixels);
    float level = ag_mipmap_level(box, max(density.x, density.y));

#if defined(AG_SNIPPET) || defined(AG_PLAIN)
    vec4 border = vec4(0.0);
#else
    // A mipmap spreads the picture into its border.
    float spread = level > 0.0 ? 3.0 * exp2(level) : 0.0;
    vec4 border = max(item.border - spread / (box.zw - box.xy).xyxy, 0.0);
#endif
    vec2 corner = vec2(number & 1, number >> 1);
    vec2 stored = mix(border.xy, max(1.0 - border.zw, border.xy), corner);
    vec2 coord = item.rotated ? vec2(stored.y, 1.0 - stored.x) : stored;
    gl_Position = centre + across * (coord.x - 0.5) + up * (0.5 - coord.y);
    ag_place_finished(item.position, item.axes * vec3(coord.x, -coord.y, 0.0));
    ag_nudge_corner();

#ifdef AG_SIMPLE
    ag_lookup = vec3(mix(item.edges.xy, item.edges.zw, stored) / ag_image.ag_size, level);
    ag_bounds = ag_safe_bounds(box, level);
#elif defined(AG_TILED)
    ag_coord = coord * item.tiles + item.scroll * ag_tiled;
#else
    ag_coord = coord;
#endif
#ifdef AG_PLAIN
    ag_gain = vec4(ag_gain.rgb, ag_lift.a) * ag_gain.a;
#endif
    return level;
}
#endif
