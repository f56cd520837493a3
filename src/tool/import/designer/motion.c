/* The gravity mode and the radius mode. */
#include "import/designer/parts.h"

#include <math.h>

/* A span of more than a turn covers some angles more often than others, unless it is whole turns. */
static bool is_whole_turns(span angle) {
    return width_of(angle) > 350 && fabsf(remainderf(width_of(angle), 360)) < 10;
}

static span simplest_angle(span angle) {
    return is_whole_turns(angle) ? (span){0, 360} : shifted(angle, -360 * roundf(middle_of(angle) / 360));
}

static void add_heading(const char *degrees, buffer *out) {
    buffer_format(out, "vec2(cos(radians(%s)), sin(radians(%s)))", degrees, degrees);
}

static void write_circling(const emitter *from, element_text *text) {
    buffer path = {0}, degrees = {0};
    add_change(text, &from->radius, 1, &path);
    add_draw(text, simplest_angle(from->angle), &degrees);
    if (!is_always(from->turning, 0)) {
        buffer_add(&degrees, " + age * ");
        add_draw(text, from->turning, &degrees);
    }
    buffer_add(&path, " * ");
    add_heading(degrees.data, &path);
    write_binding(text, "path", path.data);
    buffer_free(&path);
    buffer_free(&degrees);
}

static void write_direction(span angle, element_text *text) {
    if (width_of(angle) > 360) {
        buffer direction = {0}, degrees = {0};
        add_draw(text, angle, &degrees);
        add_heading(degrees.data, &direction);
        write_binding(text, "direction", direction.data);
        buffer_free(&direction);
        buffer_free(&degrees);
        return;
    }
    float spread = width_of(angle), radians = middle_of(angle) * (float)M_PI / 180;
    if (spread < 360 && fabsf(middle_of(angle) - 90) > 0.1f) {
        write_numbers(text, "direction", (const float[]){cosf(radians), sinf(radians)}, 2);
    }
    write_span(text, "spread", (span){spread, spread}, 0);
}

static void write_flight(import_job *job, const emitter *from, element_text *text) {
    bool has_extent = rounded(from->extent[0]) != 0 || rounded(from->extent[1]) != 0;
    bool falls = rounded(from->gravity[0]) != 0 || rounded(from->gravity[1]) != 0;
    bool swirls = !is_always(from->radial, 0) || !is_always(from->tangential, 0);
    if (has_extent) {
        write_word(text, "shape", "box");
        write_numbers(text, "extent", from->extent, 2);
    }
    write_span(text, "speed", from->speed, 0);
    if (!is_always(from->speed, 0)) {
        write_direction(simplest_angle(from->angle), text);
    }
    if (falls) {
        write_numbers(text, "gravity", from->gravity, 2);
    }
    write_span(text, "radial", from->radial, 0);
    write_span(text, "tangential", from->tangential, 0);
    if (swirls && !from->is_local) {
        job_note(
            job, NULL,
            "if the instance moves, `radial` and `tangential` act about where it is, not where it was at each birth");
    }
    if (from->faces_heading) {
        bool keeps_heading = !has_extent && from->speed.low > 0;
        buffer_format(text->out, ", \"%s\": true", keeps_heading ? "face_outward" : "align");
        if (!keeps_heading && (falls || swirls)) {
            job_note(job, NULL,
                     "with rotationIsDir, particles turn with their flight, and do not keep their first heading");
        }
    }
}

void write_motion(import_job *job, const emitter *from, element_text *text) {
    if (from->is_local) {
        write_word(text, "space", "local");
    }
    if (from->circles) {
        write_circling(from, text);
    } else {
        write_flight(job, from, text);
    }
}
