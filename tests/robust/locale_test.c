/* Under a decimal comma, effects, takes and messages are read and written as they are under a point. */
#include "scene.h"
#include "support.h"

#include <afterglow/tools.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct outcome {
    uint64_t hash;
    char *take;
    double dt;
    ag_error refusal;
} outcome;

static outcome run_in(const char *locale, const char *point) {
    assert_non_null(setlocale(LC_ALL, locale));
    assert_string_equal(localeconv()->decimal_point, point);
    outcome made = {0};
    ag_world *world = ag_world_create(NULL);
    ag_instance instance = ag_spawn(world, ag_effect_load(world, BUSY_EFFECT, NULL), NULL);
    assert_true(ag_record_start(world, instance, test_scratch("take.jsonl").text, NULL));
    made.hash = play_scene(world, instance, 10);
    assert_true(ag_record_stop(world, NULL));
    made.take = test_read(test_scratch("take.jsonl").text, NULL);

    ag_take take = {0};
    assert_true(ag_take_apply(world, instance, &take, made.take, strcspn(made.take, "\n"), NULL));
    made.dt = take.dt;
    test_try_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'particles', 'turbulence_size': 0}]}",
                  &made.refusal);
    ag_world_destroy(world);
    return made;
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    outcome comma = run_in("de_DE", ","), point = run_in("C", ".");
    assert_int_equal(comma.hash, point.hash);
    assert_string_equal(comma.take, point.take);
    assert_near(comma.dt, 0.04, 1e-12);
    assert_contains(comma.refusal.text, "at least 0.0001");
    free(comma.take);
    free(point.take);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
