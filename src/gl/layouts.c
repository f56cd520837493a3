/* The shaders get five sorts of macro:
 *     ag_sprite_size(sprite)    a field of a record, from the array of vectors that holds it: sprite[1].xy
 *     ag_mode.ag_writes_depth   a field of a uniform vector: ag_mode.z
 *     ag_material_format(2)     a vector of a material: ag_materials[7]
 *     ag_meeting_box            likewise: ag_meeting[2]
 *     AG_INPUT_UV               a number */
#include "layouts.h"

#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(ag_sprite) % AG_TEXEL_SIZE == 0 && sizeof(ag_detail) % AG_TEXEL_SIZE == 0,
               "a record is whole texels");
_Static_assert(offsetof(ag_detail, finish) + sizeof(ag_finish) == sizeof(ag_detail) &&
                   sizeof(ag_finish) % AG_TEXEL_SIZE == 0,
               "a finish is a detail's last texels");
_Static_assert(sizeof(ag_vertex) == sizeof(ag_sprite), "a mixed batch fetches either in the same way");
_Static_assert(AG_TEXELS_OF(ag_gl_piece) == AG_INSTANCE_VECTORS && sizeof(ag_gl_patch) == sizeof(ag_gl_piece),
               "pieces and patches have the same inputs");
_Static_assert(offsetof(ag_figure_vertex, color) == 8 && offsetof(ag_figure_vertex, uv) == 12,
               "figure.glsl reads these words");
_Static_assert(AG_PAINT_COLUMNS == 3, "the shaders hold an ag_paint in a mat3x4");

/* Counted in components, of which a vector has four. No field may lie across two vectors. */
typedef struct field {
    const char *name;
    size_t first, count;
} field;

#define PLACE(type, member, unit) offsetof(type, member) / (unit), sizeof(((type *)0)->member) / (unit)
#define WORDS(type, member) ((field){#type "_" #member, PLACE(type, member, 4)})
#define BYTES(type, member) ((field){#type "_" #member, PLACE(type, member, 1)})
#define UNIFORM(type, member) ((field){"ag_" #member, PLACE(type, member, 4)})

#define APPEND(text, ...) snprintf((text) + strlen(text), AG_LAYOUTS_SIZE - strlen(text), __VA_ARGS__)
#define QUOTED(value) #value
#define APPEND_LITERAL(text, name) APPEND(text, "#define " #name " " QUOTED(name) "\n")
#define APPEND_INTEGER(text, name) APPEND(text, "#define " #name " %d\n", name)
#define APPEND_VECTOR(text, member)                                                                                    \
    APPEND(text, "#define ag_material_" #member "(number) ag_materials[(number) * AG_MATERIAL_VECTORS + %d]\n",        \
           (int)(offsetof(ag_gl_material, member) / AG_TEXEL_SIZE))

#define APPEND_MEETING(text, member)                                                                                   \
    APPEND(text, "#define ag_meeting_" #member " ag_meeting[%d].%.*s\n",                                               \
           (int)(offsetof(ag_gl_meeting, member) / AG_TEXEL_SIZE), (int)(sizeof(((ag_gl_meeting *)0)->member) / 4),    \
           &components[offsetof(ag_gl_meeting, member) / 4 % 4])

static const char components[] = "xyzw";

static void write_records(char *text) {
    const field fields[] = {
        WORDS(ag_sprite, position),
        WORDS(ag_sprite, rotation),
        WORDS(ag_sprite, size),
        WORDS(ag_sprite, uv),
        WORDS(ag_sprite, paint),
        WORDS(ag_sprite, border),
        WORDS(ag_detail, right),
        WORDS(ag_detail, depth),
        WORDS(ag_detail, up),
        WORDS(ag_detail, params),
        WORDS(ag_detail, scroll),
        WORDS(ag_detail, tiles),
        WORDS(ag_finish, intensity),
        WORDS(ag_finish, soft),
        WORDS(ag_finish, near_fade),
        WORDS(ag_finish, depth_bias),
        WORDS(ag_finish, distortion),
        WORDS(ag_finish, lit),
        WORDS(ag_finish, next_share),
        WORDS(ag_finish, next_uv),
        BYTES(ag_paint, color),
        BYTES(ag_paint, add),
        BYTES(ag_paint, additive),
        BYTES(ag_paint, silhouette),
        BYTES(ag_paint, rotated),
        BYTES(ag_paint, rim),
        BYTES(ag_paint, shade),
        WORDS(ag_vertex, position),
        WORDS(ag_vertex, paint),
        {"ag_vertex_u", PLACE(ag_vertex, uv[0], 4)},
        {"ag_vertex_v", PLACE(ag_vertex, uv[1], 4)},
    };
    for (const field *f = fields; f < fields + sizeof fields / sizeof *fields; f++)
        APPEND(text, "#define %s(record) record[%d].%.*s\n", f->name, (int)(f->first / 4), (int)f->count,
               &components[f->first % 4]);
    APPEND(text, "#define AG_SPRITE_TEXELS %d\n", AG_TEXELS_OF(ag_sprite));
    APPEND(text, "#define AG_DETAIL_TEXELS %d\n", AG_TEXELS_OF(ag_detail));
    APPEND(text, "#define AG_MATERIAL_VECTORS %d\n", AG_TEXELS_OF(ag_gl_material));
    APPEND(text, "#define AG_FINISH_TEXELS %d\n", AG_TEXELS_OF(ag_finish));
    APPEND(text, "#define AG_MEETING_VECTORS %d\n", AG_TEXELS_OF(ag_gl_meeting));
    APPEND_MEETING(text, dividend);
    APPEND_MEETING(text, divisor);
    APPEND_MEETING(text, box);
    APPEND_MEETING(text, lens);
    APPEND_MEETING(text, sun);
    APPEND_MEETING(text, light);
    APPEND_MEETING(text, ambient);
    APPEND_MEETING(text, has_depth);
    APPEND_VECTOR(text, image);
    APPEND_VECTOR(text, format);
    APPEND_VECTOR(text, place);
}

static void write_uniforms(char *text) {
    const field fields[] = {
        UNIFORM(ag_gl_target, half_size),
        UNIFORM(ag_gl_target, is_linear),
        UNIFORM(ag_gl_target, nudge),
        UNIFORM(ag_gl_lens, pixels_per_unit),
        UNIFORM(ag_gl_lens, near_plane),
        UNIFORM(ag_gl_lens, has_perspective),
        UNIFORM(ag_gl_sun, to_light),
        UNIFORM(ag_gl_sun, handedness),
        UNIFORM(ag_gl_mode, distorts),
        UNIFORM(ag_gl_patch, finished_record),
        UNIFORM(ag_gl_place, finish),
        UNIFORM(ag_gl_page, first_finish_texel),
        UNIFORM(ag_gl_page, row_shift),
        UNIFORM(ag_gl_page, first_vertex_texel),
        UNIFORM(ag_gl_page, first_detail_texel),
        UNIFORM(ag_gl_range, first_record),
        UNIFORM(ag_gl_range, record_count),
        UNIFORM(ag_gl_range, quads_per_instance),
        UNIFORM(ag_gl_mode, has_details),
        UNIFORM(ag_gl_mode, heeds_additive),
        UNIFORM(ag_gl_mode, writes_depth),
        UNIFORM(ag_gl_part, wrap),
        UNIFORM(ag_gl_part, first_side),
        UNIFORM(ag_gl_part, winding),
        UNIFORM(ag_gl_canvas, has_cells),
        UNIFORM(ag_gl_canvas, figure_row_shift),
        UNIFORM(ag_gl_piece, start),
        UNIFORM(ag_gl_piece, count),
        UNIFORM(ag_gl_piece, bone),
        UNIFORM(ag_gl_piece, shift),
        UNIFORM(ag_gl_piece, opacity),
        UNIFORM(ag_gl_piece, setback),
        UNIFORM(ag_gl_patch, strength),
        UNIFORM(ag_gl_patch, additive),
        {"ag_record_number", PLACE(ag_gl_piece, record, 4)},
        UNIFORM(ag_gl_image, size),
        UNIFORM(ag_gl_image, last_whole_level),
        UNIFORM(ag_gl_image, last_frame_level),
        UNIFORM(ag_gl_format, is_straight),
        UNIFORM(ag_gl_format, is_bottom_up),
        UNIFORM(ag_gl_format, is_srgb),
        UNIFORM(ag_gl_format, is_smooth),
        UNIFORM(ag_gl_place, origin),
        UNIFORM(ag_gl_place, slot),
    };
    for (const field *f = fields; f < fields + sizeof fields / sizeof *fields; f++)
        APPEND(text, "#define %s %.*s\n", f->name, (int)f->count, &components[f->first % 4]);
}

void ag_gl_write_layouts(char text[AG_LAYOUTS_SIZE]) {
    text[0] = '\0';
    write_records(text);
    write_uniforms(text);
    APPEND_INTEGER(text, AG_INPUT_POSITION);
    APPEND_INTEGER(text, AG_INPUT_UV);
    APPEND_INTEGER(text, AG_INPUT_NORMAL);
    APPEND_INTEGER(text, AG_INPUT_COLOR);
    APPEND_INTEGER(text, AG_INPUT_PARAMS);
    APPEND_INTEGER(text, AG_INPUT_PAINT);
    APPEND_INTEGER(text, AG_INPUT_CORNER);
    APPEND_INTEGER(text, AG_INPUT_BONES);
    APPEND_INTEGER(text, AG_INPUT_WEIGHTS);
    APPEND_INTEGER(text, AG_INPUT_INSTANCE);
    APPEND_INTEGER(text, AG_INPUT_CELL);
    APPEND_INTEGER(text, AG_INPUT_COPY);
    APPEND_INTEGER(text, AG_DISTORTS_IN_DEPTH);
    APPEND_INTEGER(text, AG_NEAR_SIDES_ONLY);
    APPEND_INTEGER(text, AG_UNFINISHED);
    APPEND_INTEGER(text, AG_WITH_NORMAL_MAP);
    APPEND_INTEGER(text, AG_SKINNED);
    APPEND_INTEGER(text, AG_BONE_TEXELS);
    APPEND_INTEGER(text, AG_INDEX_BITS);
    APPEND_INTEGER(text, AG_MATERIAL_BITS);
    APPEND_INTEGER(text, AG_SOURCE_BITS);
    APPEND_INTEGER(text, AG_LEVELS_BY_PIXEL);
    APPEND_INTEGER(text, AG_SOURCE_STRIP);
    APPEND_INTEGER(text, AG_MOST_MATERIALS);
    APPEND_INTEGER(text, AG_AXES_CAMERA);
    APPEND_INTEGER(text, AG_AXES_DETAIL);
    APPEND_INTEGER(text, AG_WRAP_REPEAT);
    APPEND_INTEGER(text, AG_WRAP_MIRROR);
    APPEND_LITERAL(text, AG_SHADE_DARKNESS);
    APPEND_LITERAL(text, AG_RIM_GLOW);
}
