#include "world/take_figure.h"

#include "assets/json_values.h"
#include "world/take_pose.h"

#define VERTEX_NUMBERS 8 /* x, y, u, v, and four bytes of colour */

/* ---- Writing ---- */

static void write_text(void *file, const char *text) {
    fputs(text, file);
}

static void write_numbers(FILE *file, bool follows, const float *values, int count) {
    fputs(follows ? ",[" : "[", file);
    for (int i = 0; i < count; i++) {
        ag_json_write_float(write_text, file, values[i]);
        fputc(i + 1 < count ? ',' : ']', file);
    }
}

/* A member and its comma. One that the game lent with no name is the bare prefix. */
static void write_asset(const ag_world *world, FILE *file, const char *key, ag_asset asset) {
    const ag_asset_info *info = ag_store_info(world->store, asset);
    if (!info)
        return;
    fprintf(file, "\"%s\":", key);
    ag_json_write_string(write_text, file, info->path[0] ? info->path : AG_GAME_PREFIX);
    fputc(',', file);
}

static void write_meshes(const ag_world *world, FILE *file, const ag_figure *figure) {
    fputs("\"meshes\":[", file);
    for (int i = 0; i < figure->mesh_count; i++) {
        fputs(i ? ",{" : "{", file);
        write_asset(world, file, "mesh", figure->meshes[i].mesh);
        write_asset(world, file, "texture", figure->meshes[i].texture);
        bool is_skinned = ag_store_info(world->store, figure->meshes[i].mesh)->mesh.skin != NULL;
        fprintf(file, "\"bone\":%d}", is_skinned ? -1 : figure->meshes[i].bone);
    }
    fputs("],\"bones\":[", file);
    for (int bone = 0; bone < figure->bone_count; bone++) {
        float matrix[16];
        for (int i = 0; i < 16; i++) {
            float given = figure->bones[16 * bone + i];
            matrix[i] = i % 4 < 3 ? ag_from_game(world->simulation.game, AG_AS_PLACE, i % 4, given) : given;
        }
        write_numbers(file, bone > 0, matrix, 16);
    }
    fputc(']', file);
}

static void write_batch(const ag_world *world, FILE *file, const ag_figure_batch *batch) {
    write_asset(world, file, "texture", batch->texture);
    fputs("\"vertices\":[", file);
    for (int i = 0; i < batch->vertex_count; i++) {
        const ag_figure_vertex *vertex = &batch->vertices[i];
        float numbers[VERTEX_NUMBERS];
        for (int axis = 0; axis < 2; axis++) {
            numbers[axis] = ag_from_game(world->simulation.game, AG_AS_PLACE, axis, vertex->position[axis]);
            numbers[2 + axis] = vertex->uv[axis];
        }
        for (int c = 0; c < 4; c++)
            numbers[4 + c] = vertex->color[c];
        write_numbers(file, i > 0, numbers, VERTEX_NUMBERS);
    }
    fputs("],\"indices\":[", file);
    for (int i = 0; i < batch->index_count; i++)
        fprintf(file, "%s%d", i ? "," : "", batch->indices[i]);
    fputc(']', file);
}

void ag_take_write_figure(const ag_world *world, FILE *file, const ag_figure *figure) {
    fputc('{', file);
    if (figure && figure->mesh_count > 0)
        write_meshes(world, file, figure);
    for (int i = 0; figure && i < figure->batch_count; i++) {
        fputs(i ? ",{" : "\"batches\":[{", file);
        write_batch(world, file, &figure->batches[i]);
        fputs(i + 1 < figure->batch_count ? "}" : "}]", file);
    }
    fputc('}', file);
}

/* ---- Reading ---- */

typedef struct reader {
    ag_world *world;
    const ag_take *take;
    ag_error *error;
    bool failed;
} reader;

typedef bool entry_reader(reader *r, const ag_json *json, void *entry);

/* NULL for a list that is left out or empty, and after any failure. */
static void *read_list(reader *r, const ag_json *object, const char *key, int most, size_t size, entry_reader *read,
                       int *count) {
    const ag_json *list = r->failed ? NULL : ag_json_member(object, key);
    if (list && (list->type != AG_JSON_ARRAY || list->count > most))
        r->failed = !ag_json_fail(r->error, list, "expected a list of at most %d", most);
    if (!list || r->failed || list->count == 0)
        return NULL;
    char *entries = ag_arena_alloc(&r->world->figures_of_takes, (size_t)list->count * size);
    if (!entries) {
        r->failed = !ag_fail_memory(r->error, r->take->name);
        return NULL;
    }
    for (const ag_json *json = list->child; json && !r->failed; json = json->next)
        r->failed = !read(r, json, entries + (size_t)(*count)++ * size);
    return r->failed ? NULL : entries;
}

static bool read_asset(reader *r, const ag_json *object, const char *key, ag_asset_kind kind, ag_asset *asset) {
    return ag_take_read_asset(r->world, r->take, ag_json_member(object, key), kind, asset, r->error);
}

static bool read_mesh(reader *r, const ag_json *json, void *entry) {
    static const char *const keys[] = {"mesh", "texture", "bone", NULL};
    ag_figure_mesh *part = entry;
    float number = -1;
    if (!ag_json_expect_keys(json, keys, r->error))
        return false;
    const ag_json *bone = ag_json_member(json, "bone");
    if (bone && !ag_json_whole(bone, -1, AG_MAX_BONES - 1, &number, r->error))
        return false;
    part->bone = (int)number;
    return read_asset(r, json, "mesh", AG_ASSET_MESH, &part->mesh) &&
           read_asset(r, json, "texture", AG_ASSET_TEXTURE, &part->texture);
}

static bool read_bone(reader *r, const ag_json *json, void *entry) {
    float *matrix = entry;
    if (!ag_json_numbers(json, 16, 16, -AG_LARGEST_POSE, AG_LARGEST_POSE, matrix, r->error))
        return false;
    for (int i = 0; i < 16; i++)
        matrix[i] = i % 4 < 3 ? ag_to_game(r->world->simulation.game, AG_AS_PLACE, i % 4, matrix[i]) : matrix[i];
    return true;
}

static bool read_vertex(reader *r, const ag_json *json, void *entry) {
    float numbers[VERTEX_NUMBERS] = {0, 0, 0, 0, 255, 255, 255, 255};
    if (!ag_json_numbers(json, 2, VERTEX_NUMBERS, -AG_LARGEST_POSE, AG_LARGEST_POSE, numbers, r->error))
        return false;
    ag_figure_vertex *vertex = entry;
    for (int axis = 0; axis < 2; axis++) {
        vertex->position[axis] = ag_to_game(r->world->simulation.game, AG_AS_PLACE, axis, numbers[axis]);
        vertex->uv[axis] = numbers[2 + axis];
    }
    for (int c = 0; c < 4; c++) {
        if (!ag_json_check_range(json, numbers[4 + c], 0, 255, r->error))
            return false;
        vertex->color[c] = (uint8_t)numbers[4 + c];
    }
    return true;
}

static bool read_index(reader *r, const ag_json *json, void *entry) {
    float number;
    if (!ag_json_whole(json, 0, UINT16_MAX, &number, r->error))
        return false;
    *(uint16_t *)entry = (uint16_t)number;
    return true;
}

static bool read_batch(reader *r, const ag_json *json, void *entry) {
    static const char *const keys[] = {"texture", "vertices", "indices", NULL};
    ag_figure_batch *batch = entry;
    r->failed = !ag_json_expect_keys(json, keys, r->error) ||
                !read_asset(r, json, "texture", AG_ASSET_TEXTURE, &batch->texture);
    batch->vertices = read_list(r, json, "vertices", AG_MAX_FIGURE_VERTICES, sizeof *batch->vertices, read_vertex,
                                &batch->vertex_count);
    batch->indices =
        read_list(r, json, "indices", AG_MAX_FIGURE_INDICES, sizeof *batch->indices, read_index, &batch->index_count);
    return !r->failed;
}

bool ag_take_read_figure(ag_world *world, const ag_take *take, const ag_json *object, ag_figure *figure,
                         ag_error *error) {
    static const char *const keys[] = {"meshes", "bones", "batches", NULL};
    reader r = {world, take, error, !ag_json_expect_keys(object, keys, error)};
    *figure = (ag_figure){0};
    figure->meshes =
        read_list(&r, object, "meshes", AG_MAX_FIGURE_MESHES, sizeof *figure->meshes, read_mesh, &figure->mesh_count);
    figure->bones = read_list(&r, object, "bones", AG_MAX_BONES, sizeof(float[16]), read_bone, &figure->bone_count);
    figure->batches = read_list(&r, object, "batches", AG_MAX_FIGURE_BATCHES, sizeof *figure->batches, read_batch,
                                &figure->batch_count);
    return !r.failed;
}
