/* The .atlas of libGDX and Spine, old and new. A line with a colon is a field of the last line without one. That names
 * a page if it is the first, or follows a blank line, and otherwise a region. */
#include "import/atlases/sheet.h"
#include "import/bytes.h"
#include "import/formats.h"

#include <math.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACES " \t"

typedef struct entry {
    buffer name; /* empty before the first, and after a blank line */
    bool is_page, is_premultiplied, has_size;
    float box[4];    /* with the upright size; of a page, only that */
    float margin[4]; /* what is trimmed at the left and the bottom, and the whole size */
    float degrees, index;
    buffer dropped; /* the fields that a sheet has no place for */
} entry;

typedef struct reader {
    sheet made;
    entry now;
    int line;
} reader;

static void end_region(reader *in) {
    entry *region = &in->now;
    import_job *job = in->made.job;
    if (region->index >= 0) {
        buffer_format(&region->name, "_%.0f", region->index);
    }
    /* The file's degrees are anticlockwise. */
    sheet_frame frame = {.name = region->name.data,
                         .x = region->box[0],
                         .y = region->box[1],
                         .turns = (int)(-lroundf(region->degrees / 90) & 3)};
    bool has_whole = region->margin[2] != 0 || region->margin[3] != 0;
    for (int axis = 0; axis < 2; axis++) {
        frame.size[axis] = region->box[2 + axis];
        frame.whole[axis] = has_whole ? region->margin[2 + axis] : frame.size[axis];
    }
    frame.corner[0] = region->margin[0];
    frame.corner[1] = frame.whole[1] - frame.size[1] - region->margin[1];
    if (!region->has_size || fmodf(region->degrees, 90) != 0) {
        sheet_fail(&in->made, "the region \"%.100s\" %s", frame.name,
                   region->has_size ? "is not turned by right angles" : "has no size");
        return;
    }
    if (region->dropped.size > 0 && in->made.image) {
        job_note(job, frame.name, "left out: %s", region->dropped.data);
    }
    sheet_add_frame(&in->made, &frame);
}

static void end_page(reader *in) {
    sheet *made = &in->made;
    const float *size = in->now.box + 2;
    sheet_add_page(made, in->now.name.data, in->now.is_premultiplied, false);
    if (made->image && size[0] > 0 && (size[0] != (float)made->width || size[1] != (float)made->height)) {
        job_note(made->job, NULL, "%s is %d by %d pixels and not %.0f by %.0f, so its frames may show the wrong ones",
                 made->image, made->width, made->height, size[0], size[1]);
    }
}

static void end_entry(reader *in) {
    if (in->now.is_page) {
        end_page(in);
    } else if (in->now.name.size > 0) {
        end_region(in);
    }
    buffer_free(&in->now.name);
    buffer_free(&in->now.dropped);
    in->now = (entry){.index = -1};
}

static void read_numbers(reader *in, const char *key, const char *text, float *values, int count) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        double value = strtod(text, &end);
        if (end == text || !isfinite(value)) {
            sheet_fail(&in->made, "line %d: `%s` needs %d number%s", in->line, key, count, count > 1 ? "s" : "");
            return;
        }
        values[i] = sheet_number(value);
        text = end + strspn(end, SPACES ",");
    }
}

static void read_region_field(reader *in, const char *key, const char *text) {
    entry *region = &in->now;
    const struct {
        const char *key;
        float *values;
        int count;
    } fields[] = {{"xy", region->box, 2},        {"size", region->box + 2, 2},    {"bounds", region->box, 4},
                  {"offset", region->margin, 2}, {"orig", region->margin + 2, 2}, {"offsets", region->margin, 4},
                  {"index", &region->index, 1},  {"rotate", &region->degrees, 1}};
    if (strcmp(key, "rotate") == 0) {
        text = compare_caseless(text, "true") == 0 ? "90" : compare_caseless(text, "false") == 0 ? "0" : text;
    }
    region->has_size = region->has_size || strcmp(key, "size") == 0 || strcmp(key, "bounds") == 0;
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (strcmp(key, fields[i].key) == 0) {
            read_numbers(in, key, text, fields[i].values, fields[i].count);
            return;
        }
    }
    buffer_format(&region->dropped, "%s%s%s", region->dropped.size > 0 ? ", " : "", key,
                  strcmp(key, "split") == 0 ? " (of a nine-patch)" : "");
}

static void read_page_field(reader *in, const char *key, const char *text) {
    if (strcmp(key, "pma") == 0) {
        in->now.is_premultiplied = strcmp(text, "true") == 0;
    } else if (strcmp(key, "size") == 0) {
        read_numbers(in, key, text, in->now.box + 2, 2);
    } else if (strcmp(key, "filter") == 0 && !strstr(text, "Linear")) {
        job_note(in->made.job, NULL, "a sheet has no filter; give the elements that show it \"filter\": \"pixel\"");
    } else if (strcmp(key, "repeat") == 0 && strcmp(text, "none") != 0) {
        job_note(in->made.job, NULL, "`repeat` is left out; an element's `tiles` repeats a frame");
    } else if (strcmp(key, "scale") == 0 && strtod(text, NULL) != 1) {
        job_note(in->made.job, NULL, "`scale` is left out, so frames have the size of their pixels");
    }
}

static char *trimmed(char *text) {
    size_t size = strlen(text);
    while (size > 0 && strchr(SPACES, text[size - 1])) {
        text[--size] = '\0';
    }
    return text + strspn(text, SPACES);
}

static void read_line(reader *in, char *line) {
    char *colon = strchr(line, ':');
    bool follows_entry = in->now.name.size > 0;
    if (!colon) {
        end_entry(in);
        buffer_add(&in->now.name, trimmed(line));
        in->now.is_page = !follows_entry && in->now.name.size > 0;
        return;
    }
    *colon = '\0';
    const char *key = trimmed(line), *text = trimmed(colon + 1);
    if (in->now.is_page) {
        read_page_field(in, key, text);
    } else if (follows_entry) {
        read_region_field(in, key, text);
    }
}

bool import_libgdx_atlas(import_job *job, const buffer *text) {
    reader in = {.made = {.job = job}};
    buffer line = {0};
    const char *start = text->data + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    for (const char *at = start; *at && !in.made.has_failed;) {
        size_t size = strcspn(at, "\r\n");
        buffer_set(&line, "", 0);
        add_clean_text(&line, at, size);
        in.line++;
        read_line(&in, line.data);
        at += size + (at[size] != '\0') + (at[size] == '\r' && at[size + 1] == '\n');
    }
    end_entry(&in);
    buffer_free(&line);
    return sheet_finish(&in.made);
}
