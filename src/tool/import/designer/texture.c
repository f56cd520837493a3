/* The texture, from inside the file or beside it. */
#include "files.h"
#include "import/bytes.h"
#include "import/designer/parts.h"
#include "import/names.h"
#include "import/picture.h"

/* Passes over line ends and padding, as the runtimes do. */
static void add_from_base64(const char *text, buffer *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, count = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (digit) {
            bits = (bits & 0xff) << 6 | (unsigned)(digit - digits);
            count += 6;
        }
        if (count >= 8) {
            count -= 8;
            buffer_add_bytes(out, &(uint8_t){(uint8_t)(bits >> count)}, 1);
        }
    }
}

static bool decode_embedded(import_job *job, const char *data, const char *name, picture *image) {
    buffer packed = {0}, content = {0};
    buffer_add(&packed, "");
    add_from_base64(data, &packed);
    const char *mistake = inflate_bytes(packed.data, packed.size, &content);
    if (mistake) {
        job_note(job, NULL, "the embedded texture %s", mistake);
    }
    bool ok = !mistake && picture_decode(image, job, name, &content);
    buffer_free(&packed);
    buffer_free(&content);
    return ok;
}

static bool decode_file(import_job *job, const char *name, picture *image) {
    buffer content = {0};
    bool ok = job_read(job, NULL, "texture", name, &content) && picture_decode(image, job, name, &content);
    buffer_free(&content);
    return ok;
}

/* cocos2d prefers the named file to the embedded one. Starling leaves the texture to the game, and its editors name
 * every one "texture.png", so there the embedded one wins, and a file may be called as the .pex is. */
static bool find_texture(import_job *job, const emitter *from, buffer *name, picture *image) {
    bool is_embedded = *from->texture_data, is_named = *from->texture_name;
    bool is_there = is_named && has_named_file(job->path, from->texture_name);
    if (!is_embedded && !is_there && (find_namesake(job, "_particle.png", name) || find_namesake(job, ".png", name))) {
        job_note(job, NULL, "the texture \"%.200s\" is missing, so \"%s\" is used", from->texture_name, name->data);
        return decode_file(job, name->data, image);
    }
    buffer_add(name, is_named ? from->texture_name : file_name(job->path));
    bool tries_file = is_embedded ? is_there && !from->is_starling : is_named;
    return (tries_file && decode_file(job, name->data, image)) ||
           (is_embedded && decode_embedded(job, from->texture_data, name->data, image));
}

void put_picture(import_job *job, const emitter *from, bool is_dimmed, element *into) {
    buffer name = {0};
    picture image = {0};
    const char *kept = NULL;
    if (find_texture(job, from, &name, &image)) {
        if (is_dimmed) {
            picture_weigh_by_alpha(&image, false);
        }
        kept = picture_keep(&image, job, name.data);
    }
    put_word(into, "texture", kept ? kept : "builtin:glow");
    if (!kept) {
        job_note(job, NULL, "it has no texture to show, so builtin:glow stands in");
    } else if (from->is_starling && image.pixels.width != image.pixels.height) {
        /* cocos2d squeezes any picture into a square. */
        put_rounded(into, "scale", 2, (const float[]){1, (float)image.pixels.height / (float)image.pixels.width});
    }
    picture_free(&image);
    buffer_free(&name);
}
