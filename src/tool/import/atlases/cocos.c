/* cocos2d's .plist, in its formats 0 to 3. A rotated frame lies a quarter clockwise, and keeps its upright size. */
#include "files.h"
#include "import/atlases/sheet.h"
#include "import/formats.h"
#include "import/plist.h"

#include <stdlib.h>

/* Of text such as "{{2, 4}, {16, 8}}". Those that it lacks stay as they are. */
static void read_numbers(const xml *dict, const char *key, float *values, int count) {
    const char *text = plist_text(dict, key);
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        text += strspn(text, "{}, ");
        double value = strtod(text, &end);
        values[i] = end > text ? sheet_number(value) : values[i];
        text = end;
    }
}

static bool read_flag(const xml *dict, const char *key) {
    return plist_number(plist_find(dict, key), 0) != 0;
}

static sheet_frame read_frame(const xml *dict, int format) {
    float box[4] = {0}, offset[2] = {0}, whole[2] = {0};
    sheet_frame frame = {.has_pivot = plist_find(dict, "anchor") != NULL};
    if (format == 0) {
        static const char *const keys[] = {"x",       "y",       "width",         "height",
                                           "offsetX", "offsetY", "originalWidth", "originalHeight"};
        float *values[] = {box, box + 1, box + 2, box + 3, offset, offset + 1, whole, whole + 1};
        for (int i = 0; i < COUNT_OF(keys); i++) {
            read_numbers(dict, keys[i], values[i], 1);
        }
    } else {
        read_numbers(dict, format == 3 ? "textureRect" : "frame", box, 4);
        read_numbers(dict, "spriteSize", box + 2, 2);
        read_numbers(dict, format == 3 ? "spriteOffset" : "offset", offset, 2);
        read_numbers(dict, format == 3 ? "spriteSourceSize" : "sourceSize", whole, 2);
        frame.turns = format > 1 && read_flag(dict, format == 3 ? "textureRotated" : "rotated");
    }
    frame.x = box[0];
    frame.y = box[1];
    /* The offset is between the two centres. It and the anchor have y up. */
    for (int axis = 0; axis < 2; axis++) {
        frame.size[axis] = box[2 + axis];
        frame.whole[axis] = whole[axis] == 0 ? frame.size[axis] : whole[axis] < 0 ? -whole[axis] : whole[axis];
        frame.corner[axis] = (frame.whole[axis] - frame.size[axis]) / 2 + (axis ? -offset[axis] : offset[axis]);
    }
    read_numbers(dict, "anchor", frame.pivot, 2);
    frame.pivot[1] = 1 - frame.pivot[1];
    return frame;
}

bool import_cocos_atlas(import_job *job, const xml *root) {
    const xml *metadata = plist_find(root, "metadata"), *frames = plist_find(root, "frames");
    double format = plist_number(plist_find(metadata, "format"), 0);
    if (format < 0 || format > 3) {
        return fail(job->error, job->path, "it is an atlas of format %g, but cocos2d's are 0 to 3", format);
    }
    sheet made = {.job = job};
    sheet_add_page(&made, plist_text(metadata, "textureFileName"), read_flag(metadata, "premultiplyAlpha"), true);
    EACH_PLIST_KEY(key, frames) {
        sheet_frame frame = read_frame(key->next, (int)format);
        frame.name = key->text;
        if (plist_find(key->next, "triangles") && made.image && !made.has_failed) {
            job_note(job, frame.name, "its polygon is left out, so a neighbour may show in its rectangle");
        }
        sheet_add_frame(&made, &frame);
        const xml *aliases = plist_find(key->next, "aliases");
        EACH_XML(alias, aliases) {
            frame.name = alias->text;
            sheet_add_frame(&made, &frame);
        }
    }
    return sheet_finish(&made);
}
