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

static void put_circling(const emitter *from, element *into) {
    buffer path = {0}, degrees = {0};
    add_change(into, &from->radius, 1, &path);
    add_span(into, simplest_angle(from->angle), &degrees);
    if (!is_always(from->turning, 0)) {
        buffer_add(&degrees, " + age * ");
        add_span(into, from->turning, &degrees);
    }
    buffer_add(&path, " * ");
    add_heading(degrees.data, &path);
    put_binding(into, "path", path.data);
    buffer_free(&path);
    buffer_free(&degrees);
}

static void put_direction(span angle, element *into) {
    if (width_of(angle) > 360) {
        buffer direction = {0}, degrees = {0};
        add_span(into, angle, &degrees);
        add_heading(degrees.data, &direction);
        put_binding(into, "direction", direction.data);
        buffer_free(&direction);
        buffer_free(&degrees);
        return;
    }
    float spread = width_of(angle), radians = middle_of(angle) * (float)M_PI / 180;
    if (spread < 360 && fabsf(middle_of(angle) - 90) > 0.1f) {
        put_rounded(into, "direction", 2, (const float[]){cosf(radians), sinf(radians)});
    }
    put_rounded(into, "spread", 1, &spread);
}

static void put_flight(import_job *job, const emitter *from, element *into) {
    bool has_extent = rounded(from->extent[0]) != 0 || rounded(from->extent[1]) != 0;
    bool falls = rounded(from->gravity[0]) != 0 || rounded(from->gravity[1]) != 0;
    bool swirls = !is_always(from->radial, 0) || !is_always(from->tangential, 0);
    if (has_extent) {
        put_word(into, "shape", "box");
        put_rounded(into, "extent", 2, from->extent);
    }
    put_span(into, "speed", from->speed);
    if (!is_always(from->speed, 0)) {
        put_direction(simplest_angle(from->angle), into);
    }
    put_rounded(into, "gravity", 2, from->gravity);
    put_span(into, "radial", from->radial);
    put_span(into, "tangential", from->tangential);
    if (swirls && !from->is_local) {
        job_note(
            job, NULL,
            "if the instance moves, `radial` and `tangential` act about where it is, not where it was at each birth");
    }
    if (from->faces_heading) {
        bool keeps_heading = !has_extent && from->speed.low > 0;
        put_json(into, keeps_heading ? "face_outward" : "align", "true");
        if (!keeps_heading && (falls || swirls)) {
            job_note(job, NULL,
                     "with rotationIsDir, particles turn with their flight, and do not keep their first heading");
        }
    }
}

void put_motion(import_job *job, const emitter *from, element *into) {
    if (from->is_local) {
        put_word(into, "space", "local");
    }
    if (from->circles) {
        put_circling(from, into);
    } else {
        put_flight(job, from, into);
    }
}
