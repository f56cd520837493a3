#include "mixing.h"

#include "assets.h"
#include "geometry.h"
#include "records.h"

/* This many quads repay a draw call of their own, which needs no corners and has a cheaper shader. */
#define MANY_QUADS 2048

#define RECENT_SIZE 128

_Static_assert(AG_INDEX_BITS + AG_MATERIAL_BITS + AG_SOURCE_BITS < 32 && AG_SOURCE_STRIP < 1 << AG_SOURCE_BITS,
               "a corner is one word");

/* A material that the batch has, as the bits that it gives a corner. */
typedef struct recent {
    uint32_t texture, normal_map, bits;
} recent;

/* One mixed batch in the making. */
typedef struct mixer {
    ag_gl *gl;
    ag_gl_materials *materials;
    recent recents[RECENT_SIZE]; /* by texture, filter and finish. A clash only adds a material twice */
} mixer;

ag_gl_grade ag_gl_grade_of(const ag_draw_list *list, const ag_run *run, int count) {
    if (run->has_finish)
        return AG_GRADE_FINISHED;
    if (run->kind == AG_RUN_STRIPS || run->axes != AG_AXES_DETAIL)
        return AG_GRADE_USUAL;
    for (int i = run->first; i < run->first + count; i++)
        if (list->details[i].tiles[0] != 0 || list->details[i].tiles[1] != 0)
            return AG_GRADE_TILED;
    return AG_GRADE_USUAL;
}

static bool is_short(ag_run_kind kind, int count) {
    return count < (kind == AG_RUN_STRIPS ? 6 * MANY_QUADS : MANY_QUADS);
}

static inline bool can_join(const ag_run *first, const ag_run *run) {
    return run->kind != AG_RUN_MESHES && !run->shader.id && is_short(run->kind, run->count) &&
           ag_gl_blend_of(run) == ag_gl_blend_of(first) && run->depth_test == first->depth_test &&
           run->depth_write == first->depth_write;
}

static bool can_mix_list(const ag_gl *gl, const ag_draw_list *list) {
    return list->sprite_count <= 1 << AG_INDEX_BITS && list->vertex_count <= 1 << AG_INDEX_BITS &&
           ag_gl_fits_one_page(gl, list);
}

bool ag_gl_may_mix_strips(const ag_gl *gl, const ag_draw_list *list) {
    for (int i = 1; list->index_count > 0 && i < list->run_count; i++) {
        const ag_run *a = &list->runs[i - 1], *b = &list->runs[i];
        if ((a->kind == AG_RUN_STRIPS || b->kind == AG_RUN_STRIPS) && can_join(a, a) && can_join(a, b) &&
            ag_find_batch(a, 2, AG_SPLIT_RECORDS).run_count == 1)
            return can_mix_list(gl, list);
    }
    return false;
}

#define SOURCE_SHIFT (AG_INDEX_BITS + AG_MATERIAL_BITS)
#define LEVELS_BY_PIXEL ((uint32_t)AG_LEVELS_BY_PIXEL << (SOURCE_SHIFT + AG_SOURCE_BITS))
#define IS_KNOWN 1u /* in place of a corner's index */

static unsigned recent_place(const ag_run *run) {
    return ((unsigned)AG_ASSET_INDEX(run->texture) * 2 + run->smooth + run->has_finish * RECENT_SIZE / 2u) %
           RECENT_SIZE;
}

/* False if the batch has no room for the run's material, or the run cannot be drawn. */
static bool find_bits(mixer *m, const ag_run *run, uint32_t *bits) {
    recent *found = &m->recents[recent_place(run)];
    if (!found->bits || found->texture != run->texture.id || found->normal_map != run->normal_map.id) {
        const ag_gl_texture *texture = ag_gl_find_texture(m->gl, run->texture);
        int material = texture ? ag_gl_add_material(m->gl, m->materials, texture, run->smooth) : -1;
        if (material < 0 || (run->has_finish && !ag_gl_add_finish(m->gl, m->materials, material, run)))
            return false;
        bool is_full = run->depth_write || ag_gl_needs_full_shading(texture, run->smooth);
        *found = (recent){run->texture.id, run->normal_map.id,
                          (uint32_t)material << AG_INDEX_BITS | (is_full ? LEVELS_BY_PIXEL : 0) | IS_KNOWN};
    }
    uint32_t source = run->kind == AG_RUN_STRIPS ? AG_SOURCE_STRIP : (uint32_t)run->axes;
    *bits = (found->bits & ~IS_KNOWN) | source << SOURCE_SHIFT | (source >= AG_AXES_DETAIL ? LEVELS_BY_PIXEL : 0);
    return true;
}

/* These two return how many quads they wrote. */
static int write_sprites(uint32_t *corners, const ag_run *run, uint32_t bits) {
    uint32_t word = bits | (uint32_t)run->first;
    int count = run->count;
    for (int i = 0; i < count; i++, word++, corners += 4)
        corners[0] = corners[1] = corners[2] = corners[3] = word;
    return count;
}

/* Two triangles that meet as a quad's do become one. Any other gets a quad whose second half has no area. */
static int write_strips(uint32_t *corners, const ag_draw_list *list, const ag_run *run, uint32_t bits) {
    int quads = 0;
    for (int i = run->first, end = i + run->count; i + 3 <= end; quads++, corners += 4) {
        const uint32_t *index = list->indices + i;
        bool is_quad = i + 6 <= end && index[3] == index[2] && index[4] == index[1];
        corners[0] = bits | index[0];
        corners[1] = bits | index[2];
        corners[2] = bits | index[1];
        corners[3] = bits | index[is_quad ? 5 : 2];
        i += is_quad ? 6 : 3;
    }
    return quads;
}

/* Where orders differ, most runs are one flat sprite of a material that the batch has. This takes as many of those as
 * come next and have room, with the fewest tests, and returns how many. */
static int write_singles(const mixer *m, const ag_run *first, const ag_run *runs, int most, uint32_t *corners) {
    const ag_run like = *first; /* a copy, which writes to `corners` cannot change */
    int count = 0;
    for (; count < most; count++, corners += 4) {
        const ag_run *run = &runs[count];
        recent found = m->recents[recent_place(run)];
        if (run->count != 1 || run->kind != AG_RUN_SPRITES || run->axes == AG_AXES_DETAIL || !can_join(&like, run) ||
            !found.bits || found.texture != run->texture.id)
            break;
        uint32_t word = (found.bits & ~IS_KNOWN) | (uint32_t)run->axes << SOURCE_SHIFT | (uint32_t)run->first;
        corners[0] = corners[1] = corners[2] = corners[3] = word;
    }
    return count;
}

ag_gl_mix ag_gl_mix_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *run, const ag_run *end, ag_batch alike,
                         ag_gl_materials *materials) {
    const ag_run *first = run, *unlike = run + alike.run_count;
    if (unlike == end || !is_short(first->kind, alike.count) || !can_join(first, first) || !can_join(first, unlike) ||
        !can_mix_list(gl, list))
        return (ag_gl_mix){0};
    mixer m = {.gl = gl, .materials = materials};
    ag_gl_clear_materials(gl, materials, true);
    int quads = 0;
    ag_gl_abilities needs = {0};
    for (; run < end && can_join(first, run); run++) {
        bool is_strip = run->kind == AG_RUN_STRIPS;
        int most = quads + (is_strip ? run->count / 3 : run->count);
        uint32_t bits;
        if (run->count <= 0)
            continue;
        if ((is_strip && !gl->mixes_strips) ||
            (most >= gl->corners.capacity && !ag_gl_grow_corners(gl, quads, most + MANY_QUADS)) ||
            !find_bits(&m, run, &bits))
            break;
        needs.full_shading |= (bits & LEVELS_BY_PIXEL) != 0;
        ag_gl_grade grade = ag_gl_grade_of(list, run, run->count);
        needs.grade = grade > needs.grade ? grade : needs.grade;
        uint32_t *corners = gl->corners.words + (size_t)quads * 4;
        quads += is_strip ? write_strips(corners, list, run, bits) : write_sprites(corners, run, bits);
        int later = (int)(end - run) - 1, room = gl->corners.capacity - quads - 1;
        int singles =
            write_singles(&m, first, run + 1, later < room ? later : room, gl->corners.words + (size_t)quads * 4);
        run += singles;
        quads += singles;
    }
    needs.slots = materials->slot_count;
    needs.linear_light = gl->guest.surface.is_linear;
    return run > unlike && quads > 0 ? (ag_gl_mix){(int)(run - first), quads, needs} : (ag_gl_mix){0};
}
