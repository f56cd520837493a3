#define _XOPEN_SOURCE 700
#include "support.h"

#include "assets/file.h"

#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

static ag_memory memory;

static void assert_reads(ag_file_system *files, const char *path, const char *expected) {
    ag_error error;
    size_t size = 0;
    char *text = ag_file_read(files, path, 1 << 20, &size, &error);
    assert_string_equal(text ? text : error.text, expected);
    assert_int_equal(size, strlen(expected));
    ag_free(&memory, text);
}

static void assert_refused(ag_file_system *files, const char *path, const char *cause) {
    ag_error error;
    size_t size;
    assert_null(ag_file_read(files, path, 1 << 20, &size, &error));
    assert_contains(error.text, cause);
}

static void paths_join_and_tidy(void **state) {
    (void)state;
    static const char *const cases[][3] = {{NULL, "./a//b.png", "a/b.png"},
                                           {"fx/fire.json", "art\\smoke.png", "fx/art/smoke.png"},
                                           {"fx\\fire.json", "../art/a.png", "art/a.png"},
                                           {"fire.json", "../../a/../b.png", "../../b.png"},
                                           {"/games/fx/fire.json", "../a.png", "/games/a.png"},
                                           {"fx/fire.json", "/a.png", "/a.png"},
                                           {"fx/fire.json", "G:\\art\\a.png", "G:/art/a.png"},
                                           {NULL, "\\\\server\\art\\a.png", "//server/art/a.png"},
                                           {NULL, "a/..", "."},
                                           {NULL, "..a/b..", "..a/b.."}};
    char path[AG_MAX_PATH], long_name[AG_MAX_PATH] = {0};
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        assert_true(ag_path_join(path, cases[i][0], cases[i][1], NULL));
        assert_string_equal(path, cases[i][2]);
    }
    memset(long_name, 'a', sizeof long_name - 1);
    assert_true(ag_path_join(path, NULL, long_name, NULL));
    assert_false(ag_path_join(path, "a/b", long_name, NULL));
    assert_false(ag_path_join(path, "a/b", "", NULL));
}

static void names_are_utf8(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory};
    test_path path = test_scratch("\xe7\x82\x8e \xc3\xa9.txt");
    FILE *file = ag_file_create(path.text, NULL);
    fputs("a\r\nb\n", file);
    fclose(file);
    char *written = test_read(path.text, NULL);
    assert_reads(&files, path.text, written);
    assert_string_equal(written, "a\r\nb\n");
    free(written);
    ag_error error;
    assert_null(ag_file_create(test_scratch("nowhere/take.jsonl").text, &error));
    assert_contains(error.text, "cannot write");
}

static void a_large_file_is_refused_unread(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory};
    static const char bytes[(1 << 20) + 1];
    uint64_t before = memory.allocations;
    assert_refused(&files, test_write("large", bytes, sizeof bytes).text, "limit of 1 MiB");
    assert_int_equal(memory.allocations, before);
}

static void nothing_escapes_the_root(void **state) {
    (void)state;
    test_path secret = test_write("mod-other/secret", "secret", 6), root = test_scratch("mod");
    test_write("mod/art/mine", "mine", 4);
    ag_file_system files = {.memory = &memory, .root = root.text};
    assert_reads(&files, "fx/../art\\mine", "mine");
    assert_refused(&files, "art", "not a regular file");
    assert_refused(&files, "../mod-other/secret", "outside the root");
    assert_refused(&files, "art\\..\\..\\mod-other\\secret", "outside the root");
    assert_refused(&files, secret.text, "outside the root");
#ifndef _WIN32
    assert_int_equal(symlink(secret.text, test_scratch("mod/file").text), 0);
    assert_int_equal(symlink("../mod-other", test_scratch("mod/folder").text), 0);
    assert_int_equal(symlink("art/mine", test_scratch("mod/inner").text), 0);
    assert_refused(&files, "file", "outside the root");
    assert_refused(&files, "folder/secret", "outside the root");
    assert_reads(&files, "inner", "mine");
    test_remove("mod/file");
    test_remove("mod/folder");
#endif
}

static void stamps_follow_saves(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory};
    test_path path = test_scratch("watched");
    uint64_t missing = ag_file_stamp(&files, path.text);
    test_write("watched", "one", 3);
    uint64_t first = ag_file_stamp(&files, path.text);
    assert_true(first != missing && first == ag_file_stamp(&files, path.text));
    test_write("watched.tmp", "two", 3);
    test_rename("watched.tmp", "watched");
    assert_true(ag_file_stamp(&files, path.text) != first);
    test_remove("watched");
    assert_true(ag_file_stamp(&files, path.text) == missing);
}

static int64_t read_archive(void *user, const char *path, void *buffer, size_t capacity) {
    if (strcmp(path, "data/a.txt") != 0)
        return -1;
    if (capacity >= 5)
        memcpy(buffer, user, 5);
    return 5;
}

static uint64_t stamp_archive(void *user, const char *path) {
    (void)user;
    return strlen(path);
}

static void the_hook_replaces_the_disk(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory, .hook = {read_archive, stamp_archive, "hello"}, .root = "data/"};
    assert_reads(&files, ".\\b\\..\\a.txt", "hello");
    assert_int_equal(ag_file_stamp(&files, "a.txt"), strlen("data/a.txt"));
    assert_refused(&files, "../data/a.txt", "outside the root");
    files.root = NULL;
    assert_refused(&files, test_write("real", "real", 4).text, "archive");
}

#ifdef __linux__
static void pipes_and_devices_are_refused(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory};
    assert_int_equal(mkfifo(test_scratch("pipe.png").text, 0600), 0);
    assert_refused(&files, test_scratch("pipe.png").text, "not a regular file");
    assert_refused(&files, "/dev/null", "not a regular file");
}

static void a_wrong_letter_case_is_named(void **state) {
    (void)state;
    ag_file_system files = {.memory = &memory};
    test_write("Art/Smoke.PNG", "x", 1);
    assert_refused(&files, test_scratch("art/smoke.png").text, "letter case");
    assert_refused(&files, test_scratch("art/smoke.png").text, "Art/Smoke.PNG");
}
#endif

int main(void) {
    memory = ag_memory_make((ag_allocator){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_join_and_tidy),
        cmocka_unit_test(names_are_utf8),
        cmocka_unit_test(a_large_file_is_refused_unread),
        cmocka_unit_test(nothing_escapes_the_root),
        cmocka_unit_test(stamps_follow_saves),
        cmocka_unit_test(the_hook_replaces_the_disk),
#ifdef __linux__
        cmocka_unit_test(pipes_and_devices_are_refused),
        cmocka_unit_test(a_wrong_letter_case_is_named),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
