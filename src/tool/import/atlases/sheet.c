#include "import/atlases/sheet.h"

#include "files.h"
#include "import/names.h"
#include "import/picture.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>

/* The library's. */
#define MOST_PAGES 256
#define MOST_FRAMES 65536

void sheet_fail(sheet *made, const char *format, ...) {
    char words[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    made->has_failed = made->has_failed || !fail(made->job->error, made->job->path, "%s", words);
}

static bool has_room(sheet *made, int count, int limit, const char *what) {
    if (count == limit) {
        sheet_fail(made, "it has more than the limit of %d %s", limit, what);
    }
    return !made->has_failed;
}

static void close_page(sheet *made) {
    buffer_add(&made->pages, made->frames_in_page > 0 ? "]}" : "");
    made->frames_in_page = 0;
    made->image = NULL;
}

static void keep_loss(sheet *made) {
    const string_table *notes = &made->job->notes;
    made->loss = made->loss || notes->count == 0 ? made->loss : notes->strings[notes->count - 1];
}

void sheet_add_page(sheet *made, const char *name, bool is_premultiplied, bool may_be_namesake) {
    import_job *job = made->job;
    close_page(made);
    if (!has_room(made, made->page_count++, MOST_PAGES, "images")) {
        return;
    }
    buffer namesake = {0}, content = {0};
    picture image = {0};
    /* A .pvr.ccz is of no use, but often has a PNG beside it. */
    bool is_of_use = *name && !contains_caseless(last_part(name), ".pvr") && has_named_file(job->path, name);
    if (may_be_namesake && !is_of_use && find_namesake(job, ".png", &namesake)) {
        if (*name) {
            job_note(job, NULL, "\"%s\" is used in place of \"%.200s\"", namesake.data, name);
        }
        name = namesake.data;
    }
    if (!*name) {
        job_note(job, NULL, "it names no image, and no PNG beside it is called as it is");
    } else if (job_read(job, NULL, "image", name, &content) && picture_decode(&image, job, name, &content)) {
        if (is_premultiplied) {
            picture_weigh_by_alpha(&image, true);
        }
        made->image = picture_keep(&image, job, name);
        made->width = image.pixels.width;
        made->height = image.pixels.height;
    }
    if (!made->image) {
        keep_loss(made);
    }
    picture_free(&image);
    buffer_free(&namesake);
    buffer_free(&content);
}

bool sheet_holds(const sheet *made, const sheet_frame *frame) {
    float across = frame->size[frame->turns % 2], down = frame->size[1 - frame->turns % 2];
    return fminf(fminf(frame->x, frame->y), fminf(across, down)) >= 0 && frame->x + across <= (float)made->width &&
           frame->y + down <= (float)made->height;
}

/* `letters` names each of the values. */
static void add_object(buffer *out, const char *key, const char *letters, const float *values) {
    buffer_format(out, ", \"%s\": {", key);
    for (int i = 0; letters[i]; i++) {
        buffer_format(out, "%s\"%c\": ", i > 0 ? ", " : "", letters[i]);
        buffer_add_number(out, sheet_number(values[i]));
    }
    buffer_add(out, "}");
}

static void add_frame(const sheet_frame *frame, buffer *out) {
    const float *size = frame->size, *corner = frame->corner;
    buffer_add(out, "\"filename\": ");
    buffer_add_string(out, frame->name);
    add_object(out, "frame", "xywh", (const float[]){frame->x, frame->y, size[0], size[1]});
    buffer_add(out, frame->turns % 2 ? ", \"rotated\": true" : "");
    buffer_add(out, frame->turns >= 2 ? ", \"upside_down\": true" : "");
    if (corner[0] != 0 || corner[1] != 0 || frame->whole[0] != size[0] || frame->whole[1] != size[1]) {
        add_object(out, "spriteSourceSize", "xywh", (const float[]){corner[0], corner[1], size[0], size[1]});
        add_object(out, "sourceSize", "wh", (const float[]){fabsf(frame->whole[0]), fabsf(frame->whole[1])});
    }
    if (frame->has_pivot) {
        add_object(out, "pivot", "xy", frame->pivot);
    }
}

bool sheet_add_frame(sheet *made, const sheet_frame *frame) {
    assert(frame->turns >= 0 && frame->turns < 4);
    if (!has_room(made, made->frame_count++, MOST_FRAMES, "frames") || !made->image) {
        return false;
    }
    if (!sheet_holds(made, frame)) {
        job_note(made->job, frame->name, "left out, since it lies outside %s, which is %d by %d pixels", made->image,
                 made->width, made->height);
        keep_loss(made);
        return false;
    }
    buffer *out = &made->pages;
    if (made->frames_in_page++ == 0) {
        buffer_add(out, out->size > 0 ? ", {\"image\": " : "{\"image\": ");
        buffer_add_string(out, made->image);
        buffer_add(out, ", \"frames\": [{");
    } else {
        buffer_add(out, ", {");
    }
    add_frame(frame, out);
    job_add_comment(made->job, frame->name, out);
    buffer_add(out, "}");
    return true;
}

bool sheet_finish(sheet *made) {
    import_job *job = made->job;
    close_page(made);
    bool ok = made->pages.size > 0 && !made->has_failed;
    if (ok) {
        buffer_format(&job->json, "{\"textures\": [%s]", made->pages.data);
        if (made->animations.size > 0) {
            buffer_format(&job->json, ", \"animations\": {%s}", made->animations.data);
        }
        buffer_add(&job->json, "}");
    } else if (!made->has_failed && !job->is_past_limit) {
        bool has_reason = made->frame_count > 0 && made->loss;
        fail(job->error, job->path, "it has no frames%s%s", has_reason ? " to show: " : "",
             has_reason ? made->loss : "");
    }
    buffer_free(&made->pages);
    buffer_free(&made->animations);
    return ok;
}

float sheet_number(double value) {
    return (float)(round(fmax(fmin(value, 1e6), -1e6) * 10000) / 10000);
}
