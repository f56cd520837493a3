// What the three vertex shaders share: the camera, and the records of draw.h, read from integer textures.
uniform mat4 ag_view_projection;
uniform vec4 ag_target; // half the viewport's size in pixels; 1 if sRGB; -1 if the camera mirrors, else 1
uniform ivec4 ag_mode;  // each 0 or 1: has details, heeds ag_paint.additive, writes depth

void ag_set_paint(vec4 color, vec4 add, float silhouette) {
    ag_gain = vec4(color.rgb * (1.0 - silhouette), color.a);
    ag_lift = vec4(color.rgb * silhouette + add.rgb, 1.0 - add.a * float(ag_mode.y));
}

// Frames lie on texel edges, which 16 bits miss by a little.
vec4 ag_frame_edges(vec4 uv) {
    vec4 texels = mix(uv, vec4(uv.x, 1.0 - uv.y, uv.z, 1.0 - uv.w), ag_format.y) * ag_image.xyxy;
    vec4 nearest = floor(texels + 0.5);
    return mix(texels, nearest, lessThanEqual(abs(texels - nearest), ag_image.xyxy / 65535.0));
}

#ifndef AG_STRIP
uniform usampler2D ag_sprites;
uniform usampler2D ag_details;
uniform ivec4 ag_range; // the first record, the count, quads in an instance, log2 of the records in a row
uniform mat2x3 ag_axes;

struct ag_item {
    vec3 position;
    mat3 axes; // turned and scaled
    vec4 edges;
    vec4 style; // silhouette, rotated, rim, shade
    vec4 border;
    vec2 scroll;
};

vec4 ag_bytes(uint word) {
    return vec4(ivec4((uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u)) / 255.0;
}

uvec4 ag_fetch(usampler2D records, int texels, int index, int texel) {
    int column = index & ((1 << ag_range.w) - 1);
    return texelFetch(records, ivec2(column * texels + texel, index >> ag_range.w), 0);
}

// Also sets the varyings that come straight from the record.
ag_item ag_read_item(int number) {
    int index = ag_range.x + number;
    vec4 place = uintBitsToFloat(ag_fetch(ag_sprites, 3, index, 0));
    uvec4 picture = ag_fetch(ag_sprites, 3, index, 1);
    uvec4 paint = ag_fetch(ag_sprites, 3, index, 2);
#ifdef AG_PLAIN
    // Known values, so that the compiler drops the work on them.
    paint &= uvec4(0xffffffffu, 0xff000000u, 0u, 0u);
    vec4 edges = vec4(0.0, ag_format.y, 1.0, 1.0 - ag_format.y) * ag_image.xyxy;
#else
    vec4 edges = ag_frame_edges(vec4(ivec4((picture.zzww >> uvec4(0u, 16u, 0u, 16u)) & 65535u)) / 65535.0);
#endif

    ag_item item;
    item.position = place.xyz;
    item.edges = edges;
    item.style = ag_bytes(paint.z);
    item.border = ag_bytes(paint.w);
    item.scroll = vec2(0.0);
    ag_set_paint(ag_bytes(paint.x), ag_bytes(paint.y), item.style.x);

    vec4 right = vec4(ag_axes[0], 0.0);
    vec3 up = ag_axes[1];
#ifndef AG_SIMPLE
    ag_edges = item.edges;
    ag_style = vec4(item.style.yzw, 0.0);
    ag_params = vec4(0.0);
    if (ag_mode.x != 0) {
        right = uintBitsToFloat(ag_fetch(ag_details, 4, index, 0));
        up = uintBitsToFloat(ag_fetch(ag_details, 4, index, 1).xyz);
        ag_params = uintBitsToFloat(ag_fetch(ag_details, 4, index, 2));
        item.scroll = uintBitsToFloat(ag_fetch(ag_details, 4, index, 3).xy);
    }
#endif
    float angle = radians(place.w - 360.0 * floor(place.w / 360.0 + 0.5));
    float c = cos(angle), s = sin(angle);
    vec2 size = uintBitsToFloat(picture.xy);
    item.axes = mat3((right.xyz * c + up * s) * size.x, (up * c - right.xyz * s) * size.y,
                     cross(right.xyz, up) * right.w);
    return item;
}
#endif
