/* A small game that is the same on every machine: fighters that move, spawn effects and steer them at random. Its
 * state is one plain struct, so a test rolls it back by assignment. */
#pragma once

#include <afterglow/afterglow.h>

#define TEST_EVERY_KIND_2D "tests/support/every_kind.json"
#define TEST_EVERY_KIND_3D "tests/support/every_kind_3d.json"

enum {
    TEST_EFFECTS = 3,
    TEST_FIGHTERS = 8
};

typedef struct test_match {
    ag_effect effects[TEST_EFFECTS]; /* the two files, and a short hit spark */
    ag_instance fighters[TEST_FIGHTERS];
    uint32_t random;
    int frame;
    double dt; /* of each update; 0 for a jittery mix */
} test_match;

/* Also gives the world a floor at a y of -15, for "collide_with_game". */
ag_world *test_match_world(ag_world_desc desc);
test_match test_match_start(ag_world *world, uint32_t seed);

/* Plays one frame. Returns a hash of the handles, the events and what a 2D or a 3D camera sees. */
uint64_t test_match_step(ag_world *world, test_match *match);

/* Gives an instance that fighter's pose of that frame. Odd fighters have three parts. */
void test_move(ag_world *world, ag_instance instance, int fighter, int frame);

/* From 0 to below `count`. */
int test_random(uint32_t *state, int count);

uint64_t test_hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* These leave out pointers, padding, the list's `serial` and an event's `replayed`. */
uint64_t test_hash_list(uint64_t hash, const ag_draw_list *list);
uint64_t test_hash_event(uint64_t hash, const ag_event *event);
