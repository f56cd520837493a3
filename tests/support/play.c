#include "play.h"

#include <afterglow/tools.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

test_play test_start_effect(ag_world *world, ag_effect effect) {
    test_play play = {.world = world, .effect = effect, .pose = ag_default_pose()};
    play.instance = ag_spawn(world, effect, &(ag_spawn_desc){.seed = 1, .keep = true});
    assert_true(play.instance.id);
    return play;
}

test_play test_start_in(ag_world *world, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof text - 1);
    return test_start_effect(world, test_load(world, "%s", text));
}

void test_end(test_play *play) {
    ag_world_destroy(play->world);
}

void test_step(test_play *play, double dt) {
    assert_true(ag_set_pose(play->world, play->instance, &play->pose));
    ag_update(play->world, dt);
}

void test_frames(test_play *play, int count) {
    for (int i = 0; i < count; i++)
        test_step(play, TEST_FRAME);
}

void test_step_to(test_play *play, double dt, double x, double y) {
    play->pose.position[0] = (float)x;
    play->pose.position[1] = (float)y;
    test_step(play, dt);
}

void test_set_values(test_play *play, const char *name, const float *values, int count) {
    ag_constant constant = ag_constant_find(play->world, play->effect, name);
    assert_true(ag_set_vector(play->world, play->instance, constant, values, count));
}

double test_clock(const test_play *play) {
    ag_instance_info info;
    assert_true(ag_inspect_instance(play->world, play->instance, &info));
    return info.time;
}

const ag_draw_list *test_draw(test_play *play) {
    return ag_build_draw_list(play->world, play->camera);
}

static int sprites_of(const ag_run *run, const char *element) {
    return run->kind != AG_RUN_STRIPS && (!element || strcmp(run->element, element) == 0) ? run->count : 0;
}

int test_count(test_play *play, const char *element) {
    const ag_draw_list *list = test_draw(play);
    int count = 0;
    for (int i = 0; i < list->run_count; i++)
        count += sprites_of(&list->runs[i], element);
    return count;
}

ag_sprite test_sprite(test_play *play, const char *element, int index) {
    const ag_draw_list *list = test_draw(play);
    int skipped = 0;
    for (const ag_run *run = list->runs; run < list->runs + list->run_count; run++) {
        if (index < skipped + sprites_of(run, element))
            return list->sprites[run->first + index - skipped];
        skipped += sprites_of(run, element);
    }
    fail_msg("no sprite %d among the %d of %s", index, skipped, element ? element : "the list");
    return (ag_sprite){0};
}

static void compare(double *largest, const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++)
        *largest = isnan(a[i] - b[i]) ? INFINITY : fmax(*largest, fabs((double)a[i] - b[i]));
}

static void compare_paint(double *largest, const ag_paint *a, const ag_paint *b) {
    for (size_t i = 0; i < sizeof *a; i++)
        *largest = fmax(*largest, fabs(0.001 * (((const uint8_t *)a)[i] - ((const uint8_t *)b)[i])));
}

static void compare_sprites(double *largest, const ag_sprite *a, const ag_sprite *b) {
    compare(largest, a->position, b->position, 3);
    compare(largest, &a->rotation, &b->rotation, 1);
    compare(largest, a->size, b->size, 2);
    compare_paint(largest, &a->paint, &b->paint);
    for (int i = 0; i < 4; i++)
        *largest = fmax(*largest, fabs((a->uv[i] - b->uv[i]) / 65535.0));
}

static void compare_details(double *largest, const ag_detail *a, const ag_detail *b) {
    compare(largest, a->right, b->right, 3);
    compare(largest, a->up, b->up, 3);
    compare(largest, &a->depth, &b->depth, 1);
    compare(largest, a->params, b->params, 4);
    compare(largest, a->scroll, b->scroll, 2);
    compare(largest, a->tiles, b->tiles, 2);
}

static void compare_vertices(double *largest, const ag_vertex *a, const ag_vertex *b) {
    compare(largest, a->position, b->position, 3);
    compare(largest, a->uv, b->uv, 2);
    compare(largest, a->params, b->params, 4);
    compare_paint(largest, &a->paint, &b->paint);
}

static void compare_finishes(double *largest, const ag_finish *a, const ag_finish *b) {
    compare(largest, (const void *)a, (const void *)b, offsetof(ag_finish, next_uv) / sizeof(float));
    for (int i = 0; i < 2; i++)
        *largest = fmax(*largest, fabs((a->next_uv[i] - b->next_uv[i]) / 65535.0));
}

const ag_finish *test_finish(const ag_draw_list *list, const ag_run *run, int index) {
    assert_true(run->has_finish && index < run->count);
    int at = run->first + index;
    return run->kind == AG_RUN_STRIPS ? &list->finishes[list->indices[at]] : &list->details[at].finish;
}

double test_difference(const ag_draw_list *a, const ag_draw_list *b) {
    if (a->run_count != b->run_count)
        return INFINITY;
    double largest = 0;
    for (int r = 0; r < a->run_count; r++) {
        const ag_run *one = &a->runs[r], *other = &b->runs[r];
        if (one->kind != other->kind || one->count != other->count || one->axes != other->axes ||
            one->blend != other->blend || strcmp(one->element, other->element) != 0)
            return INFINITY;
        compare(&largest, &one->order, &other->order, 1);
        for (int i = one->first; i < one->first + one->count; i++) {
            if (one->kind == AG_RUN_STRIPS)
                compare_vertices(&largest, &a->vertices[a->indices[i]], &b->vertices[b->indices[i]]);
            else
                compare_sprites(&largest, &a->sprites[i], &b->sprites[i]);
            if (one->kind != AG_RUN_STRIPS && one->axes == AG_AXES_DETAIL)
                compare_details(&largest, &a->details[i], &b->details[i]);
            /* One that is written at its defaults has none, and one that is bound has. */
            static const ag_finish none = {.intensity = 1};
            compare_finishes(&largest, one->has_finish ? test_finish(a, one, i - one->first) : &none,
                             other->has_finish ? test_finish(b, other, i - one->first) : &none);
        }
    }
    return largest;
}

void test_check_vector(const float *actual, const double *expected, int count, double tolerance, const char *name,
                       const char *file, int line) {
    for (int i = 0; i < count; i++)
        test_check_near(actual[i], expected[i], tolerance, name, file, line);
}
