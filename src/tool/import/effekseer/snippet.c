#include "import/effekseer/snippet.h"

const char *clock_of(const element *of) {
    return of->kind == AG_KIND_RIBBON ? "time" : "age";
}

void add_glsl_number(buffer *out, float number) {
    size_t start = out->size;
    add_rounded(out, number);
    buffer_add(out, strpbrk(out->data + start, ".e") ? "" : ".0");
}

static void put_params(element *into, snippet *pixels) {
    value corner = value_part(&pixels->corner, "xy00"), threshold = value_part(&pixels->threshold, "000x");
    /* Only the base can be a curve. */
    bool is_corner_base = corner.kind == KEYED || value_is_always(&threshold, 0);
    value *other = is_corner_base ? &threshold : &corner;
    buffer added = {0};
    buffer_add(&added, "");
    if (!value_is_always(other, 0)) {
        add_expression(into, other, &added);
    }
    if (pixels->corner_offset.size > 0 || pixels->has_clock) {
        buffer_format(&added, "%svec4(%s, %s, 0)", added.size > 0 ? " + " : "",
                      pixels->corner_offset.size > 0 ? pixels->corner_offset.data : "0, 0",
                      pixels->has_clock ? clock_of(into) : "0");
    }
    put_sum(into, "shader_params", is_corner_base ? &corner : &threshold, added.data);
    buffer_free(&added);
}

void put_snippet(const node *of, element *into, snippet *pixels) {
    if (pixels->reading.size == 0 && pixels->painting.size == 0) {
        return;
    }
    buffer source = {0}, name = {0};
    if (pixels->has_layers) {
        buffer_add(&source, "// One of the images in the second texture, by its corner and size there.\n"
                            "vec4 layer(vec4 box, vec2 at) {\n"
                            "    return second((box.xy + at * box.zw) / second_size);\n"
                            "}\n\n");
    }
    buffer_add(&source, "vec4 effect(vec4 color) {\n");
    if (pixels->reading.size > 0) {
        buffer_format(&source, "    vec2 at = coord;\n%s    color = paint(frame(at));\n", pixels->reading.data);
    }
    buffer_add_bytes(&source, pixels->painting.data, pixels->painting.size);
    buffer_add(&source, "    return color;\n}\n");
    buffer_format(&name, "%s.glsl", of->name);
    put_word(into, "shader", job_keep_file(of->project->job, name.data, &source));
    put_params(into, pixels);
    buffer_free(&source);
    buffer_free(&name);
}

void snippet_free(snippet *pixels) {
    buffer_free(&pixels->reading);
    buffer_free(&pixels->painting);
    buffer_free(&pixels->corner_offset);
}
