/* Undo, saving, and edits from outside: no path loses anyone's work. */
#include "files.h"
#include "support.h"
#include "tuner/document.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static ag_world *world;
static document file;
static ag_error error;

static test_path open_with(const char *name, const char *text) {
    test_path path = test_write_json(name, text);
    assert_true(document_open(&file, world, path.text, &error));
    return path;
}

static void edit(const char *value, uint32_t gesture) {
    assert_true(json_replace(&file.draft, file.shown.root->child, value));
    document_commit(&file, gesture);
}

static void expect_file(const char *name, const char *text) {
    char *content = test_read(test_scratch(name).text, NULL);
    assert_string_equal(content, text);
    free(content);
}

static void one_drag_is_one_step_of_undo(void **state) {
    (void)state;
    open_with("undo.json", "[0]");
    edit("1", 7);
    edit("2", 7);
    document_commit(&file, 0);
    edit("3", 7);
    document_undo(&file);
    assert_string_equal(file.shown.text.data, "[2]");
    document_undo(&file);
    assert_false(document_is_edited(&file));
    document_redo(&file);
    assert_string_equal(file.shown.text.data, "[2]");
    edit("4", 0);
    document_redo(&file);
    assert_string_equal(file.shown.text.data, "[4]");
}

static void saving_keeps_the_link_and_the_permissions(void **state) {
    (void)state;
    struct stat status;
    test_path real = test_write_json("real.json", "[0]");
    test_path link = test_scratch("link.json");
    assert_int_equal(chmod(real.text, 0640), 0);
    assert_int_equal(symlink("real.json", link.text), 0);
    assert_true(document_open(&file, world, link.text, &error));
    edit("1", 0);
    assert_true(document_save(&file, &error));
    expect_file("real.json", "[1]");
    assert_true(lstat(link.text, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(real.text, &status) == 0 && (status.st_mode & 0777) == 0640);
}

static void a_save_that_runs_out_of_room_keeps_the_old_file(void **state) {
    (void)state;
    struct rlimit old;
    open_with("full/a.json", "[0]");
    edit("123456789", 0);
    getrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, old.rlim_max});
    bool saved = document_save(&file, &error);
    setrlimit(RLIMIT_FSIZE, &old);
    assert_false(saved);
    assert_contains(error.text, "cannot write");
    assert_true(document_is_edited(&file));
    expect_file("full/a.json", "[0]");
    test_remove("full/a.json");
    assert_int_equal(rmdir(test_scratch("full").text), 0); /* no temporary file is left */
}

static void an_outside_edit_shows_and_can_be_undone(void **state) {
    (void)state;
    open_with("outside.json", "[0]");
    test_write_json("outside.json", "[5]");
    assert_true(document_poll(&file));
    assert_string_equal(file.shown.text.data, "[5]");
    assert_false(document_is_edited(&file));
    document_undo(&file);
    assert_string_equal(file.shown.text.data, "[0]");
}

static void a_conflict_loses_neither_side(void **state) {
    (void)state;
    buffer copy = {0};
    open_with("both.json", "[0]");
    test_write_json("both.json.mine1", "older");
    edit("1", 0);
    test_write_json("both.json", "[2]");
    assert_false(document_save(&file, &error));
    assert_true(document_resolve(&file, false, &copy, &error));
    expect_file("both.json", "[2]");
    expect_file("both.json.mine1", "older");
    expect_file("both.json.mine2", "[1]");
    assert_string_equal(file.shown.text.data, "[2]");

    edit("3", 0);
    test_write_json("both.json", "[4]");
    assert_true(document_resolve(&file, true, &copy, &error));
    expect_file("both.json", "[3]");
    expect_file("both.json.theirs1", "[4]");
    buffer_free(&copy);
}

static void a_deleted_file_counts_as_unsaved(void **state) {
    (void)state;
    open_with("gone.json", "[0]");
    test_remove("gone.json");
    document_poll(&file);
    assert_true(document_is_edited(&file));
    assert_true(document_save(&file, &error));
    expect_file("gone.json", "[0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_drag_is_one_step_of_undo),
        cmocka_unit_test(saving_keeps_the_link_and_the_permissions),
        cmocka_unit_test(a_save_that_runs_out_of_room_keeps_the_old_file),
        cmocka_unit_test(an_outside_edit_shows_and_can_be_undone),
        cmocka_unit_test(a_conflict_loses_neither_side),
        cmocka_unit_test(a_deleted_file_counts_as_unsaved),
    };
    world = ag_world_create(NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    document_close(&file);
    ag_world_destroy(world);
    return failed;
}
