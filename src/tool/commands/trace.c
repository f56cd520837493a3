#include "commands/commands.h"
#include "files.h"
#include "stage/scene.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float fraction(unsigned value, double whole) {
    return (float)(rint(value / whole * 1e5) / 1e5);
}

static void add_bytes(buffer *out, const char *key, const uint8_t *bytes, int count) {
    float values[4];
    for (int i = 0; i < count; i++) {
        values[i] = fraction(bytes[i], 255);
    }
    buffer_add_member(out, key, values, count);
}

/* What is zero is left out. */
static void add_paint(buffer *out, const ag_paint *paint) {
    add_bytes(out, "color", paint->color, 4);
    if (paint->add[0] || paint->add[1] || paint->add[2]) {
        add_bytes(out, "add_color", paint->add, 3);
    }
    if (paint->additive) {
        add_bytes(out, "additive", &paint->additive, 1);
    }
    if (paint->silhouette) {
        add_bytes(out, "silhouette", &paint->silhouette, 1);
    }
    if (paint->rotated) {
        buffer_add(out, ", \"rotated\": true");
    }
}

static void begin_entry(buffer *out, const char *key, const char *name) {
    buffer_add(out, out->data[out->size - 1] == '[' ? "{\"" : ", {\"");
    buffer_add(out, key);
    buffer_add(out, "\": ");
    buffer_add_string(out, name);
}

/* Each is left out at its default. */
static void add_repeats(buffer *out, const ag_run *run, const ag_detail *detail) {
    float tiles[2];
    float scroll[2];
    for (int i = 0; i < 2; i++) {
        tiles[i] = detail->tiles[i] != 0 ? detail->tiles[i] : 1;
        scroll[i] = detail->tiles[i] != 0 || run->kind == AG_RUN_MESHES ? detail->scroll[i] : 0;
    }
    if (tiles[0] != 1 || tiles[1] != 1) {
        buffer_add_member(out, "tiles", tiles, 2);
    }
    if (scroll[0] != 0 || scroll[1] != 0) {
        buffer_add_member(out, "scroll", scroll, 2);
    }
}

/* Likewise. */
static void add_finish(buffer *out, const ag_finish *finish) {
    const struct {
        const char *key;
        float value, usual;
    } members[] = {{"intensity", finish->intensity, 1},   {"soft", finish->soft, 0},
                   {"near_fade", finish->near_fade, 0},   {"depth_bias", finish->depth_bias, 0},
                   {"distortion", finish->distortion, 0}, {"lit", finish->lit, 0},
                   {"next_share", finish->next_share, 0}};
    for (int i = 0; i < COUNT_OF(members); i++) {
        if (members[i].value != members[i].usual) {
            buffer_add_member(out, members[i].key, &members[i].value, 1);
        }
    }
}

static void add_sprite(buffer *out, const ag_draw_list *list, const ag_run *run, int index) {
    const ag_sprite *sprite = &list->sprites[index];
    float uv[4];
    for (int i = 0; i < 4; i++) {
        uv[i] = fraction(sprite->uv[i], 65535);
    }
    begin_entry(out, "element", run->element);
    buffer_add_member(out, "position", sprite->position, 3);
    buffer_add_member(out, "size", sprite->size, 2);
    buffer_add_member(out, "rotation", &sprite->rotation, 1);
    add_paint(out, &sprite->paint);
    buffer_add_member(out, "uv", uv, 4);
    buffer_add_member(out, "order", &run->order, 1);
    if (run->axes == AG_AXES_DETAIL) {
        buffer_add_member(out, "right", list->details[index].right, 3);
        buffer_add_member(out, "up", list->details[index].up, 3);
        add_repeats(out, run, &list->details[index]);
    }
    if (run->has_finish) {
        add_finish(out, &list->details[index].finish);
    }
    if (run->kind == AG_RUN_MESHES || run->kind == AG_RUN_CAPTURES) {
        buffer_add_member(out, "depth", &list->details[index].depth, 1);
    }
    if (run->front_only) {
        buffer_add(out, ", \"back_faces\": false");
    }
    if (run->kind == AG_RUN_CAPTURES) {
        const ag_capture *capture = &list->captures[list->details[index].capture];
        buffer_add_member(out, "least", capture->least, 3);
        buffer_add_member(out, "most", capture->most, 3);
    }
    buffer_add(out, "}");
}

static void add_ribbon(buffer *out, const ag_draw_list *list, const ag_run *run) {
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (int i = run->first; i < run->first + run->count; i++) {
        first = list->indices[i] < first ? list->indices[i] : first;
        last = list->indices[i] > last ? list->indices[i] : last;
    }
    begin_entry(out, "element", run->element);
    buffer_add_member(out, "order", &run->order, 1);
    buffer_format(out, ", \"triangles\": %d, \"vertices\": [", run->count / 3);
    for (uint32_t i = first; i <= last; i++) {
        buffer_add(out, i > first ? ", {\"position\": " : "{\"position\": ");
        buffer_add_numbers(out, list->vertices[i].position, 3);
        buffer_add_member(out, "uv", list->vertices[i].uv, 2);
        add_paint(out, &list->vertices[i].paint);
        if (run->has_finish) {
            add_finish(out, &list->finishes[i]);
        }
        buffer_add(out, "}");
    }
    buffer_add(out, "]}");
}

static void add_runs(buffer *out, const char *key, const ag_draw_list *list, ag_run_kind kind) {
    buffer_format(out, ", \"%s\": [", key);
    for (int r = 0; r < list->run_count; r++) {
        const ag_run *run = &list->runs[r];
        if (run->kind == kind && kind == AG_RUN_STRIPS) {
            add_ribbon(out, list, run);
        } else if (run->kind == kind) {
            for (int i = run->first; i < run->first + run->count; i++) {
                add_sprite(out, list, run, i);
            }
        }
    }
    buffer_add(out, "]");
}

static void add_events(buffer *out, const ag_world *world) {
    static const char *const types[] = {"cue", "collision", "finished"};
    int count = 0;
    const ag_event *events = ag_get_events(world, &count);
    buffer_add(out, ", \"events\": [");
    for (int i = 0; i < count; i++) {
        begin_entry(out, "type", types[events[i].type]);
        buffer_add(out, ", \"name\": ");
        buffer_add_string(out, events[i].name);
        buffer_add_member(out, "position", events[i].position, 3);
        if (events[i].type == AG_EVENT_COLLISION) {
            buffer_add_member(out, "normal", events[i].normal, 3);
        }
        buffer_add_member(out, "value", &events[i].value, 1);
        buffer_add_member(out, "ago", &events[i].ago, 1);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

static bool answer(const scene *play, buffer *out, ag_error *error) {
    ag_instance_info info = {0};
    ag_inspect_instance(play->world, play->instance, &info);
    const ag_draw_list *list = scene_draw_list(play, NULL);
    buffer_set(out, "", 0);
    buffer_format(out, "{\"time\": %.12g, \"alive\": %s", info.time,
                  ag_is_alive(play->world, play->instance) ? "true" : "false");
    add_runs(out, "items", list, AG_RUN_SPRITES);
    add_runs(out, "meshes", list, AG_RUN_MESHES);
    add_runs(out, "figures", list, AG_RUN_CAPTURES);
    add_runs(out, "ribbons", list, AG_RUN_STRIPS);
    add_events(out, play->world);
    buffer_add(out, "}\n");
    return (fwrite(out->data, 1, out->size, stdout) == out->size && fflush(stdout) == 0) ||
           fail(error, "afterglow", "cannot write the trace: %s", strerror(errno));
}

/* With its line end, if it has one. */
static bool read_line(FILE *input, buffer *line) {
    buffer_set(line, "", 0);
    for (int letter = 0; letter != '\n' && (letter = getc(input)) != EOF;) {
        buffer_add_bytes(line, &(char){(char)letter}, 1);
    }
    return line->size > 0;
}

static bool answer_lines(scene *play, FILE *input, ag_error *error) {
    buffer out = {0};
    buffer line = {0};
    bool ok = true;
    if (play->given.watch) {
        ag_watch(play->world, print_report, NULL);
    }
    while (ok && read_line(input, &line)) {
        int frame = play->frame;
        if (play->given.watch) {
            ag_reload_changed(play->world);
        }
        size_t kept = scene_trim_cut(play, play->take.name, play->take.line + 1, line.data, line.size);
        ok = scene_feed(play, line.data, kept, error) && (play->frame == frame || answer(play, &out, error));
    }
    ok = ok && (feof(input) || fail(error, play->take.name, "cannot read it: %s", strerror(errno)));
    buffer_free(&line);
    buffer_free(&out);
    return ok;
}

bool run_trace(const options *given, ag_error *error) {
    FILE *input = given->input && strcmp(given->input, "-") != 0 ? fopen(given->input, "rb") : stdin;
    if (!input) {
        return fail(error, given->input, "cannot read it: %s", strerror(errno));
    }
    scene play;
    buffer path = {0};
    bool ok = scene_open(&play, given, print_report, NULL, error) && scene_load_effect(&play, &path, error) &&
              answer_lines(&play, input, error);
    scene_close(&play);
    buffer_free(&path);
    fclose(input);
    return ok;
}
