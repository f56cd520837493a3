/* A world that takes its short cuts against one that takes the general way. */
#include "match.h"
#include "play.h"
#include "world/world.h"

#include <math.h>

static ag_world *make_world(bool skips_short_cuts) {
    ag_world *world = test_match_world((ag_world_desc){0});
    world->simulation.skips_short_cuts = skips_short_cuts;
    return world;
}

/* Ballistic particles are not stepped, so their places and turns differ by rounding. All else is the same to the bit.
 */
static void assert_same_lists(const ag_draw_list *fast, const ag_draw_list *general) {
    assert_int_equal(fast->run_count, general->run_count);
    assert_int_equal(fast->sprite_count, general->sprite_count);
    for (int i = 0; i < fast->sprite_count; i++) {
        ag_sprite sprite = general->sprites[i];
        for (int axis = 0; axis < 3; axis++) {
            assert_near(sprite.position[axis], fast->sprites[i].position[axis], 2e-3);
            sprite.position[axis] = fast->sprites[i].position[axis];
        }
        assert_near(remainderf(sprite.rotation - fast->sprites[i].rotation, 360), 0, 0.02);
        sprite.rotation = fast->sprites[i].rotation;
        assert_memory_equal(&sprite, &fast->sprites[i], sizeof sprite);
    }
}

static const char *const effects[] = {
    TEST_ONE("particles",
             "'rate':{'bind':'200 * c0.x','mode':'replace'},'speed':50,'spread':90,'gravity':[0,-90],'lifetime':0.4"),
    TEST_ONE("particles",
             "'rate':77,'duration':0.3,'loop':0.5,'start':0.1,'enabled':{'bind':'c0.x > 0.2','mode':'replace'}"),
    TEST_ONE("particles",
             "'bursts':[{'count':5,'time':0.05}],'lifetime':2,'speed':20,'order':{'bind':'c0.x > 0.9','mode':'add'}"),
    TEST_ONE("particles", "'rate':20,'speed':90,'spread':360,'drag':3,'gravity':[5,-90],'spin':{'min':-700,'max':700}"),
    TEST_ONE("particles", "'rate':90,'speed':90,'spread':360,'drag':0.01,'gravity':[0,-50],'lifetime':2"),
    TEST_ONE("particles", "'rate':30,'speed':90,'spread':360,'drag':12,'align':true,'lifetime':1.5"),
    TEST_ONE("particles",
             "'rate':30,'space':'local','velocity':[9,40],'acceleration':[30,-5],'turn':[0,0,40],'drag':1"),
    TEST_EFFECT("{'name':'n','type':'node','duration':0.4,'loop':0.5},{'name':'e','type':'particles','parent':'n',"
                "'rate':60,'speed':50,'spin':90,'ends_with_parent':true,'opacity':{'keys':[[0,1],[1,0]]}}"),
    TEST_ONE("afterimage", "'interval':'3f','count':4"),
    TEST_ONE("afterimage", "'interval':{'bind':'c0.x / 10','mode':'replace'},'duration':0.4,'loop':0.7"),
};

static int play_both(const char *effect, uint32_t seed) {
    test_play plays[2] = {test_start_in(make_world(false), "%s", effect),
                          test_start_in(make_world(true), "%s", effect)};
    int shown = 0;
    for (int frame = 0; frame < 400; frame++) {
        int call = test_random(&seed, 60), value = test_random(&seed, 100);
        double dt = seed % 8 ? TEST_FRAME : test_random(&seed, 90) / 1000.0;
        for (test_play *p = plays; p < plays + 2; p++) {
            if (call < 3)
                (call == 0 ? ag_stop : call == 1 ? ag_restart : ag_clear)(p->world, p->instance);
            if (call == 3)
                ag_spawn(p->world, p->effect, NULL);
            if (call == 4)
                ag_set_time_scale(p->world, p->instance, (float)(value % 4) / 2);
            if (call > 45)
                test_set(p, "c0.x", (float)value / 100);
            test_step_to(p, dt, frame, 0);
        }
        assert_same_lists(test_draw(&plays[0]), test_draw(&plays[1]));
        shown += test_count(&plays[0], NULL);
    }
    test_end(&plays[0]);
    test_end(&plays[1]);
    return shown;
}

static void short_cuts_change_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof effects / sizeof *effects; i++) {
        int shown = 0;
        for (uint32_t seed = 1; seed <= 10; seed++)
            shown += play_both(effects[i], seed);
        assert_true(shown > 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_cuts_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
