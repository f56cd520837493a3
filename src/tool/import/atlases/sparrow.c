/* Sparrow's and Starling's XML. A rotated frame lies a quarter clockwise. */
#include "import/atlases/sheet.h"
#include "import/formats.h"

#define DIGITS "0123456789"
#define ANIMATE_DIGITS 4

static float number(const xml *node, const char *name) {
    return sheet_number(xml_number(node, name, 0));
}

static bool is_frame(const xml *node) {
    return strcmp(node->name, "SubTexture") == 0;
}

/* To Starling, `width` and `height` are those in the image. Some packers write those of the upright picture. */
static sheet_frame read_frame(const xml *node, bool sizes_are_upright) {
    sheet_frame frame = {.name = xml_text(node, "name", ""),
                         .x = number(node, "x"),
                         .y = number(node, "y"),
                         .turns = number(node, "rotated") != 0};
    int across = frame.turns && !sizes_are_upright;
    frame.size[across] = number(node, "width");
    frame.size[!across] = number(node, "height");
    bool is_trimmed = number(node, "frameWidth") > 0 && number(node, "frameHeight") > 0;
    for (int axis = 0; axis < 2; axis++) {
        frame.corner[axis] = is_trimmed ? -number(node, axis ? "frameY" : "frameX") : 0;
        frame.whole[axis] = is_trimmed ? number(node, axis ? "frameHeight" : "frameWidth") : frame.size[axis];
    }
    return frame;
}

/* The frames that would then leave the image, or their own whole frame. */
static int count_misfits(const sheet *made, const xml *root, bool sizes_are_upright) {
    int count = 0;
    EACH_XML(node, root) {
        sheet_frame frame = read_frame(node, sizes_are_upright);
        count += !sheet_holds(made, &frame) || frame.corner[0] + frame.size[0] > frame.whole[0] ||
                 frame.corner[1] + frame.size[1] > frame.whole[1];
    }
    return count;
}

/* Frames that follow one another in the file, and whose names differ only in their numbers. */
typedef struct series {
    buffer stem, frames;
    float pivot[2]; /* in pixels; Adobe Animate writes it on the first frame alone */
} series;

/* Animate puts four digits straight after a name that may itself end in one, as in "attack20001". */
static size_t stem_size(const char *name) {
    size_t size = strlen(name);
    for (int i = 0; i < ANIMATE_DIGITS && size > 0 && strchr(DIGITS, name[size - 1]); i++) {
        size--;
    }
    return size;
}

/* The library makes the other animations by itself, but would join "attack1" to "attack2". */
static void end_series(sheet *made, series *run, string_table *named) {
    bool ends_in_digit = run->stem.size > 0 && strchr(DIGITS, run->stem.data[run->stem.size - 1]);
    if (ends_in_digit && run->frames.size > 0 && table_add(named, run->stem.data)) {
        buffer_add(&made->animations, made->animations.size > 0 ? ", " : "");
        buffer_add_string(&made->animations, run->stem.data);
        buffer_format(&made->animations, ": [%s]", run->frames.data);
    }
    buffer_free(&run->stem);
    buffer_free(&run->frames);
    *run = (series){0};
}

static void add_to_series(sheet *made, series *run, const xml *node, sheet_frame frame) {
    if (xml_find(node, "pivotX") || xml_find(node, "pivotY")) {
        run->pivot[0] = number(node, "pivotX");
        run->pivot[1] = number(node, "pivotY");
    }
    frame.has_pivot = (run->pivot[0] != 0 || run->pivot[1] != 0) && frame.whole[0] > 0 && frame.whole[1] > 0;
    for (int axis = 0; frame.has_pivot && axis < 2; axis++) {
        frame.pivot[axis] = run->pivot[axis] / frame.whole[axis];
    }
    if (number(node, "flipX") != 0 || number(node, "flipY") != 0) {
        job_note(made->job, frame.name, "flipX and flipY are left out");
    }
    if (sheet_add_frame(made, &frame)) {
        buffer_add(&run->frames, run->frames.size > 0 ? ", " : "");
        buffer_add_string(&run->frames, frame.name);
    }
}

bool import_sparrow_atlas(import_job *job, const xml *root) {
    sheet made = {.job = job};
    sheet_add_page(&made, xml_text(root, "imagePath", ""), false, true);
    bool sizes_are_upright = count_misfits(&made, root, true) < count_misfits(&made, root, false);
    if (sizes_are_upright && made.image) {
        job_note(job, NULL, "the sizes of rotated frames are taken to be upright, since Starling's way does not fit");
    }
    series run = {0};
    string_table named = {0};
    for (const xml *node = root->first; node && !made.has_failed; node = node->next) {
        if (!is_frame(node)) {
            continue;
        }
        sheet_frame frame = read_frame(node, sizes_are_upright);
        size_t size = stem_size(frame.name);
        if (!run.stem.data || run.stem.size != size || memcmp(run.stem.data, frame.name, size) != 0) {
            end_series(&made, &run, &named);
            buffer_set(&run.stem, frame.name, size);
        }
        add_to_series(&made, &run, node, frame);
    }
    end_series(&made, &run, &named);
    table_free(&named);
    return sheet_finish(&made);
}
