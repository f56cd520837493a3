// Opens every shader. The renderer defines one of AG_SPRITE, AG_MESH and AG_STRIP, or AG_MIXED for sprites and strips
// of many materials. It adds AG_SNIPPET, or AG_SIMPLE for sprites that need one texture lookup and nothing else, and to
// that AG_PLAIN for runs that are `plain`. AG_SLOTS counts the textures that are bound.
// AG_TILED is for sprites and meshes that have `tiles`, or a texture that is clamped or mirrored.
// AG_FINISH is for runs that have one. AG_LINEAR is for simple sprites on a target that holds linear light.
// AG_PIECE is for sprites and meshes that are part of a copy; piece.vert lists their forms. AG_PATCH stands alone.
// Before this come the macros of src/gl/layouts.c, which name the fields of records and of uniform vectors.
// Names begin with ag_ to keep clear of snippets.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;

uniform vec4 ag_target;
uniform ivec4 ag_mode;

#ifdef AG_VERTEX
#define AG_VARYING out
#else
#define AG_VARYING in
#endif

#if defined(AG_STRIP) || (defined(AG_MIXED) && !defined(AG_SIMPLE))
#define AG_HAS_STRIPS
#endif

// What a plain sprite has no use for is not passed on, which halves the varyings.
#ifdef AG_PLAIN
#define AG_UNLESS_PLAIN
#else
#define AG_UNLESS_PLAIN flat AG_VARYING
#endif

// A premultiplied texel t becomes t.rgb * ag_gain.rgb + t.a * ag_lift.rgb.
#ifdef AG_HAS_STRIPS
AG_VARYING vec4 ag_gain;
AG_VARYING vec4 ag_lift;
AG_VARYING vec4 ag_params;
#else
flat AG_VARYING vec4 ag_gain; // a: opacity
AG_UNLESS_PLAIN vec4 ag_lift; // a: how much of what lies behind is covered; 0 is additive
#endif

#ifdef AG_SIMPLE
AG_VARYING vec3 ag_lookup; // uv and mipmap level
AG_UNLESS_PLAIN vec4 ag_bounds;
#else
AG_VARYING vec2 ag_coord;      // 0 to 1 from the picture's top left, and on through its repeats
flat AG_VARYING vec4 ag_edges; // of the frame, in stored texels
flat AG_VARYING vec4 ag_style;
#define ag_rotated x
#define ag_rim y
#define ag_shade z
#define ag_side w // to draw: 1 front, -1 back, 0 both
#if defined(AG_SPRITE) || defined(AG_MESH)
flat AG_VARYING vec4 ag_params;
#endif
#ifdef AG_TILED
flat AG_VARYING vec2 ag_tiled; // 1 along an axis where the record has `tiles`
#endif
#endif

#ifdef AG_FINISH
#ifdef AG_HAS_STRIPS
AG_VARYING vec4 ag_contact;
AG_VARYING vec4 ag_surface;
#else
flat AG_VARYING vec4 ag_contact;
flat AG_VARYING vec4 ag_surface;
#endif
#define ag_intensity x // these four are of ag_contact
#define ag_soft y
#define ag_near_fade z
#define ag_distortion w
#define ag_lit x
#define ag_next_share y
#define ag_next_shift zw // of the stored uv
AG_VARYING vec3 ag_spot; // in the world, from any origin, since only its slopes count
// The normal map's origin in the atlas, or minus its slot; and its size: 0 for none, the height negative if it is
// stored the other way up from the picture.
flat AG_VARYING vec4 ag_bumps;
#endif

#ifdef AG_MESH
AG_VARYING vec4 ag_vertex_color;
AG_VARYING vec3 ag_normal;
AG_VARYING vec3 ag_to_eye;
uniform ivec4 ag_part;
#endif

#ifdef AG_PIECE
flat AG_VARYING vec4 ag_cell;
flat AG_VARYING vec3 ag_of_copy;
#define ag_cell_shift xy
#define ag_copy_opacity z
uniform vec4 ag_canvas;
#endif

#ifdef AG_MIXED
flat AG_VARYING vec4 ag_image;
flat AG_VARYING vec4 ag_format;
flat AG_VARYING vec4 ag_place;
flat AG_VARYING vec2 ag_source;
#define ag_is_strip x
#define ag_quad_level y // of the mipmaps, or -1 if each pixel finds its own
#else
uniform vec4 ag_materials[AG_SLOTS * AG_MATERIAL_VECTORS];
#define ag_image ag_material_image(0)
#define ag_format ag_material_format(0)
#endif

// The texels that a frame touches, as its least and greatest corner.
vec4 ag_texel_box(vec4 edges) {
    vec2 low = floor(min(edges.xy, edges.zw));
    return vec4(low, max(ceil(max(edges.xy, edges.zw)), low + 1.0));
}

bool ag_is_whole(vec4 box) {
    return box == vec4(0.0, 0.0, ag_image.ag_size);
}

// Stops at four texels across, so that a shape stays a shape.
float ag_mipmap_level(vec4 box, float texels_per_pixel) {
    float last = floor(log2(min(box.z - box.x, box.w - box.y) + 0.5)) - 2.0;
    last = min(last, ag_is_whole(box) ? ag_image.ag_last_whole_level : ag_image.ag_last_frame_level);
    return max(min(log2(max(texels_per_pixel, 1.0)) - 0.5, last), 0.0);
}

// The uvs between which filtering at that level reads nothing from outside the box.
vec4 ag_safe_bounds(vec4 box, float level) {
    float texel = float(1 << int(ceil(level)));
    vec4 centres = vec4(ceil(box.xy / texel) + 0.5, floor(box.zw / texel) - 0.5) * texel;
    return ag_is_whole(box) ? vec4(0.0, 0.0, 1.0, 1.0) : centres / ag_image.ag_size.xyxy;
}

#ifndef AG_VERTEX
uniform sampler2D ag_slots[AG_SLOTS];

vec4 ag_premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 ag_straight(vec4 color) {
    return vec4(color.a > 0.0 ? color.rgb / color.a : vec3(0.0), color.a);
}

vec4 ag_to_linear(vec4 color) {
    vec3 c = ag_straight(color).rgb;
    return vec4(mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045))) * color.a, color.a);
}

vec4 ag_to_srgb(vec4 color) {
    vec3 c = ag_straight(color).rgb;
    vec3 curve = 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308))) * color.a, color.a);
}

vec4 ag_for_target(vec4 color) {
    return ag_target.ag_is_linear > 0.0 ? ag_to_linear(color) : color;
}

// From and to premultiplied colour, before opacity. Added colour stops at white.
vec3 ag_painted(vec4 texel) {
    return min(texel.rgb * ag_gain.rgb + texel.a * ag_lift.rgb, max(texel.rgb, texel.a));
}
#endif
