/* Plays one effect in a world of its own, and reads its draw list. */
#pragma once

#include "support.h"

#define TEST_FRAME (1.0 / 60)

/* Effect text. TEST_ONE's element is called "e". */
#define TEST_EFFECT(elements) "{'version':1,'elements':[" elements "]}"
#define TEST_EFFECT_3D(elements) "{'version':1,'dimensions':3,'elements':[" elements "]}"
#define TEST_ELEMENT(name, type, keys) "{'name':'" name "','type':'" type "'," keys "}"
#define TEST_ONE(type, keys) TEST_EFFECT(TEST_ELEMENT("e", type, keys))
#define TEST_ONE_3D(type, keys) TEST_EFFECT_3D(TEST_ELEMENT("e", type, keys))

typedef struct test_play {
    ag_world *world;
    ag_effect effect;
    ag_instance instance;    /* kept, with seed 1 */
    ag_pose pose;            /* given to the instance before each update */
    const ag_camera *camera; /* for its draw lists; NULL at first */
} test_play;

/* The instance has had no update yet. The text is a format, as for test_load. */
#define test_start(...) test_start_in(ag_world_create(NULL), __VA_ARGS__)
test_play test_start_in(ag_world *world, const char *format, ...);
test_play test_start_effect(ag_world *world, ag_effect effect);
void test_end(test_play *play); /* destroys the world */

void test_step(test_play *play, double dt);
void test_frames(test_play *play, int count);
void test_step_to(test_play *play, double dt, double x, double y);

/* Sets the first components of a constant or register. */
#define test_set(play, name, ...)                                                                                      \
    test_set_values(play, name, (const float[]){__VA_ARGS__},                                                          \
                    (int)(sizeof((const float[]){__VA_ARGS__}) / sizeof(float)))
void test_set_values(test_play *play, const char *name, const float *values, int count);

double test_clock(const test_play *play);

/* Each builds a new draw list. Sprites are counted in drawing order: those of one element, or with NULL, all. */
const ag_draw_list *test_draw(test_play *play);
int test_count(test_play *play, const char *element);
ag_sprite test_sprite(test_play *play, const char *element, int index);

/* The largest difference between matching numbers, with a step of a colour as 0.001. Infinite if runs differ. */
double test_difference(const ag_draw_list *a, const ag_draw_list *b);

/* Of the run's record, or of the vertex that its index names. */
const ag_finish *test_finish(const ag_draw_list *list, const ag_run *run, int index);

/* Of two or three floats. */
#define assert_xy(pair, x, y, tolerance)                                                                               \
    test_check_vector(pair, (const double[]){x, y}, 2, tolerance, #pair, __FILE__, __LINE__)
#define assert_xyz(vector, x, y, z, tolerance)                                                                         \
    test_check_vector(vector, (const double[]){x, y, z}, 3, tolerance, #vector, __FILE__, __LINE__)
#define assert_byte(byte, share) assert_near(byte, 255 * (share), 0.51)

void test_check_vector(const float *actual, const double *expected, int count, double tolerance, const char *name,
                       const char *file, int line);
