#include "import/effekseer/images.h"

#include "import/image.h"
#include "import/names.h"

#include <assert.h>
#include <math.h>

bool load_texture(const node *of, const char *path, picture *image) {
    buffer content = {0};
    import_job *job = of->project->job;
    bool ok = job_read(job, of->name, "texture", path, &content) && picture_decode(image, job, path, &content);
    buffer_free(&content);
    return ok;
}

texture *recall_texture(project *all, const char *key) {
    if (table_add(&all->texture_keys, key)) {
        all->textures = resize(all->textures, (size_t)all->texture_keys.count, sizeof *all->textures);
        all->textures[all->texture_keys.count - 1] = (texture){0};
    }
    return &all->textures[table_find(&all->texture_keys, key)];
}

bool measure_texture(const node *of, const char *path, float size[2]) {
    texture *known = recall_texture(of->project, path);
    picture image = {0};
    if (known->size[0] == 0 && load_texture(of, path, &image)) {
        known->size[0] = (float)image.pixels.width;
        known->size[1] = (float)image.pixels.height;
    }
    picture_free(&image);
    memcpy(size, known->size, sizeof known->size);
    return size[0] > 0;
}

decoded_image blank_image(int width, int height) {
    size_t size = 4 * (size_t)width * (size_t)height;
    return (decoded_image){{zeroed(size + 1, 1), size, size + 1}, width, height};
}

/* The texel that lies `share` of the way along one side of the cutting. */
static size_t texel_at(const cutting *cut, int axis, float share, int count) {
    float whole = floorf(cut->corner[axis] + cut->size[axis] * share), repeats = floorf(whole / (float)count);
    return (size_t)fminf(fmaxf(cut->holds ? whole : whole - repeats * (float)count, 0), (float)count - 1);
}

void copy_texels(const decoded_image *from, const cutting *cut, decoded_image *to, int top) {
    assert(cut->sides[0] <= to->width && top + cut->sides[1] <= to->height);
    for (int y = 0; y < cut->sides[1]; y++) {
        char *next = to->rgba.data + 4 * (size_t)(top + y) * (size_t)to->width;
        for (int x = 0; x < cut->sides[0]; x++, next += 4) {
            float across = ((float)x + 0.5f) / (float)cut->sides[0], down = ((float)y + 0.5f) / (float)cut->sides[1];
            size_t column = texel_at(cut, 0, cut->is_turned ? down : across, from->width);
            size_t row = texel_at(cut, 1, cut->is_turned ? 1 - across : down, from->height);
            memcpy(next, from->rgba.data + 4 * (row * (size_t)from->width + column), 4);
        }
    }
}

const char *keep_made_image(const node *of, const char *path, const char *ending, decoded_image *image) {
    buffer name = {0}, png = {0};
    buffer_set(&name, path, (size_t)(extension_of(path) - path));
    buffer_add(&name, ending);
    add_png((const uint8_t *)image->rgba.data, image->width, image->height, &png);
    const char *kept = job_keep_file(of->project->job, name.data, &png);
    buffer_free(&name);
    buffer_free(&png);
    buffer_free(&image->rgba);
    return kept;
}
