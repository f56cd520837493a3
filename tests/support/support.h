/* Helpers for tests, on the public API. Includes cmocka. A helper that cannot do its job fails the running test. */
#pragma once

#include "jobs.h"

#include <afterglow/afterglow.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* ---- Checks ---- */

/* A NaN is near nothing. */
#define assert_near(actual, expected, tolerance)                                                                       \
    test_check_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__, __LINE__)
#define assert_contains(text, part) test_check_contains(text, part, __FILE__, __LINE__)

void test_check_near(double actual, double expected, double tolerance, const char *name, const char *file, int line);
void test_check_contains(const char *text, const char *part, const char *file, int line);

/* ---- Effects in C strings, where ' stands for " ---- */

/* The text with each ' turned to ". The caller frees it. */
char *test_json(const char *text);

/* Takes a printf format. Fails the test with the loader's message if the effect does not load. */
ag_effect test_load(ag_world *world, const char *format, ...);
void test_reload(ag_world *world, ag_effect effect, const char *format, ...);

/* For text that may be refused. Its name in messages is "test.json". */
ag_effect test_try_load(ag_world *world, const char *text, ag_error *error);

/* ---- Files. All names are UTF-8, on Windows too ---- */

typedef struct test_path {
    char text[1024];
} test_path;

/* A path in this process's scratch folder, which is removed at exit. "" gives the folder itself. */
test_path test_scratch(const char *name);

/* These take a name in the scratch folder, make the folders on the way to it, and return its path. Each write gives
 * the file a later time than the last, so that hot reload sees it without a wait. */
test_path test_write(const char *name, const void *bytes, size_t size);
test_path test_write_json(const char *name, const char *text); /* ' stands for " */

void test_remove(const char *name);
void test_rename(const char *from, const char *to); /* replaces `to`, as an editor's save does */

/* Takes any path. The bytes are followed by a zero, and the caller frees them. `size` may be NULL. */
char *test_read(const char *path, size_t *size);

/* ---- An allocator that counts, and fails when told to ---- */

typedef struct test_allocator {
    long calls;   /* to allocate, failed ones too */
    long live;    /* blocks not yet released */
    long fail_at; /* the call that brings `calls` to this returns NULL; 0 for none */
    bool failed;  /* that call has come */
} test_allocator;

ag_allocator test_allocator_hook(test_allocator *allocator);

/* Gives one triangle for any file, so that effects with meshes load where afterglow::meshes is not built. */
bool test_read_any_mesh(const ag_mesh_request *request, ag_error *error);
