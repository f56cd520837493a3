#include "materials.h"

#include "assets.h"

void ag_gl_clear_materials(const ag_gl *gl, ag_gl_materials *materials, bool has_atlas) {
    materials->count = 0;
    materials->has_atlas = has_atlas;
    materials->slot_count = has_atlas;
    if (has_atlas)
        materials->slots[0] = (ag_gl_unit){gl->atlas.name, gl->samplers[AG_SAMPLER_LINEAR]};
}

int ag_gl_add_material(const ag_gl *gl, ag_gl_materials *materials, const ag_gl_texture *texture, bool smooth) {
    bool from_atlas = texture->in_atlas && materials->has_atlas;
    if (materials->count == AG_MOST_MATERIALS || (!from_atlas && materials->slot_count == AG_MOST_SLOTS))
        return -1;
    smooth &= texture != &gl->white;
    /* The game's textures may lack mipmaps. Past a level of odd size, texels straddle the frames of a sheet. */
    bool mipmaps = smooth && texture->owned;
    int even_levels = 0;
    while (mipmaps && ((texture->width | texture->height) >> even_levels & 1) == 0)
        even_levels++;
    int slot = from_atlas ? 0 : materials->slot_count++, filtered = mipmaps ? AG_SAMPLER_MIPMAPS : AG_SAMPLER_LINEAR;
    if (!from_atlas)
        materials->slots[slot] = (ag_gl_unit){texture->name, gl->samplers[smooth ? filtered : AG_SAMPLER_NEAREST]};
    materials->all[materials->count] =
        (ag_gl_material){.image = {.size = {(float)texture->width, (float)texture->height},
                                   .last_whole_level = mipmaps ? 16 : 0,
                                   .last_frame_level = (float)even_levels},
                         .format = {.is_straight = texture->straight,
                                    .is_bottom_up = texture->bottom_up,
                                    .is_srgb = texture->srgb,
                                    .is_smooth = smooth},
                         .place = {.origin = {(float)texture->x, (float)texture->y}, .slot = (float)slot}};
    return materials->count++;
}

bool ag_gl_add_finish(const ag_gl *gl, ag_gl_materials *materials, int first, const ag_run *run) {
    const ag_gl_texture *normals = ag_gl_find_texture(gl, run->normal_map);
    bool has_normals = normals && normals != &gl->white;
    materials->all[first].place.finish = has_normals ? AG_WITH_NORMAL_MAP : AG_FINISHED;
    if (has_normals) /* the map is filtered as its picture is, even a blank one */
        materials->all[first].format.is_smooth = run->smooth;
    return (!has_normals && materials->has_atlas) ||
           ag_gl_add_material(gl, materials, has_normals ? normals : &gl->white, run->smooth) >= 0;
}

void ag_gl_set_materials(const ag_gl *gl, ag_gl_materials *materials, const ag_gl_texture *texture, const ag_run *run,
                         bool has_snippet) {
    ag_gl_clear_materials(gl, materials, false);
    ag_gl_add_material(gl, materials, texture, run->smooth);
    if (has_snippet) {
        const ag_gl_texture *second = ag_gl_find_texture(gl, run->shader_texture);
        ag_gl_add_material(gl, materials, second ? second : &gl->white, false);
    }
    if (run->has_finish)
        ag_gl_add_finish(gl, materials, 0, run);
}
