#include "import/picture.h"

#include "files.h"
#include "import/image.h"
#include "import/names.h"

#include <math.h>

bool picture_decode(picture *image, import_job *job, const char *name, const buffer *content) {
    buffer remark = {0};
    bool ok = make_readable_image(content, &image->file, &remark) && try_image(&image->file, &image->pixels);
    job_note_file(job, NULL, "texture", name, &remark);
    buffer_free(&remark);
    return ok;
}

void picture_weigh_by_alpha(picture *image, bool divides) {
    uint8_t *rgba = (uint8_t *)image->pixels.rgba.data;
    bool has_changed = false;
    for (size_t i = 0; i < image->pixels.rgba.size; i++) {
        float alpha = (float)rgba[i | 3] / 255, value = rgba[i];
        if (i % 4 < 3 && alpha > 0 && alpha < 1 && value > 0) {
            rgba[i] = (uint8_t)fminf(roundf(divides ? value / alpha : value * alpha), 255);
            has_changed = true;
        }
    }
    if (has_changed) {
        buffer_set(&image->file, "", 0);
        add_png(rgba, image->pixels.width, image->pixels.height, &image->file);
    }
}

const char *picture_keep(const picture *image, import_job *job, const char *name) {
    return job_keep_image(job, NULL, name, &image->file);
}

void picture_free(picture *image) {
    buffer_free(&image->file);
    buffer_free(&image->pixels.rgba);
    *image = (picture){0};
}

bool find_namesake(const import_job *job, const char *ending, buffer *name) {
    const char *own = file_name(job->path);
    buffer wanted = {0};
    buffer_set(&wanted, own, (size_t)(extension_of(own) - own));
    buffer_add(&wanted, ending);
    bool is_there = has_named_file(job->path, wanted.data);
    if (is_there) {
        buffer_add(name, wanted.data);
    }
    buffer_free(&wanted);
    return is_there;
}
