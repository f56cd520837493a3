/* Periods, rates and times that the game keeps changing, and clocks that have run for a long time. */
#include "match.h"
#include "play.h"

#include <math.h>

#define BOUND "{'bind':'c0.x','mode':'replace'}"
#define HOUR 3600.0
#define WEEK (7 * 24 * HOUR)

static int count_cues(const test_play *p) {
    int count, cues = 0;
    const ag_event *events = ag_get_events(p->world, &count);
    for (int i = 0; i < count; i++)
        cues += events[i].type == AG_EVENT_CUE;
    return cues;
}

/* Cues, and items that were born. */
static int beats_in(test_play *p, double dt) {
    int before = ag_get_stats(p->world).items;
    test_step(p, dt);
    return count_cues(p) + ag_get_stats(p->world).items - before;
}

static void wait(test_play *p, float value, double seconds) {
    test_set(p, "c0.x", value);
    test_step(p, 0);
    test_step(p, seconds);
}

static const char *const beaters[] = {
    TEST_ONE("cue", "'loop':" BOUND),
    TEST_ONE("particles", "'lifetime':1e4,'bursts':[{'count':1}],'loop':" BOUND),
    TEST_ONE("particles", "'lifetime':1e4,'bursts':[{'count':1,'every':" BOUND "}]"),
    TEST_ONE("particles", "'lifetime':1e4,'rate':{'bind':'1 / c0.x','mode':'replace'}"),
    TEST_ONE("afterimage", "'lifetime':1e4,'interval':" BOUND),
    TEST_EFFECT("{'name':'a','type':'particles','lifetime':1e4,'bursts':[{'count':1}]},{'name':'b','type':'particles',"
                "'parent':'a','on':'flight','lifetime':1e4,'rate':{'bind':'1 / c0.x','mode':'replace'}}"),
};

static void a_period_that_wavers_beats_as_its_pace_sums_up(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof beaters / sizeof *beaters; i++) {
        test_play p = test_start("%s", beaters[i]);
        wait(&p, 1, HOUR + 0.25);
        double phase = 0.25;
        int beats = 0;
        for (int frame = 0; frame < 1200; frame++) {
            float period = (float)(0.7 + 0.3 * cos(frame / 50.0));
            test_set(&p, "c0.x", period);
            beats += beats_in(&p, TEST_FRAME);
            phase += TEST_FRAME / period;
            assert_in_range(beats, (int)(phase - 1e-3), (int)(phase + 1e-3));
        }
        assert_true(beats > 25);
        test_end(&p);
    }
}

static void a_period_that_leaps_keeps_its_phase(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof beaters / sizeof *beaters; i++) {
        test_play p = test_start("%s", beaters[i]);
        wait(&p, 10, 5);
        test_set(&p, "c0.x", 1);
        assert_int_equal(beats_in(&p, 0.49), 0);
        assert_int_equal(beats_in(&p, 0.02), 1);
        assert_int_equal(beats_in(&p, 0.98), 0);
        assert_int_equal(beats_in(&p, 0.02), 1);
        test_end(&p);
    }
}

static void the_life_of_a_round_is_its_phase(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'size':{'keys':[[0,0],[1,100]]},'loop':" BOUND));
    wait(&p, 10, 5);
    test_set(&p, "c0.x", 1);
    for (int frame = 1; frame < 90; frame++) {
        test_step(&p, 0.013);
        assert_near(test_sprite(&p, NULL, 0).size[0], fmod(50 + 1.3 * frame, 100), 0.01);
    }
    test_end(&p);
}

static void a_time_that_moves_fires_once(void **state) {
    (void)state;
    const char *const once[] = {
        TEST_ONE("cue", "'start':" BOUND),
        TEST_ONE("particles", "'lifetime':9,'bursts':[{'count':1}],'start':" BOUND),
        TEST_ONE("particles", "'lifetime':9,'duration':0.01,'bursts':[{'count':1}],'start':" BOUND),
        TEST_ONE("particles", "'lifetime':9,'bursts':[{'count':1,'time':" BOUND "}]"),
        TEST_ONE("afterimage", "'lifetime':9,'interval':99,'start':" BOUND),
        TEST_EFFECT(
            "{'name':'a','type':'particles','lifetime':9,'bursts':[{'count':1}]},{'name':'b','type':'particles',"
            "'parent':'a','on':'flight','rate':0,'lifetime':9,'bursts':[{'count':1,'time':" BOUND "}]}"),
    };
    /* Slowly and faster than the clock, both ways; to and fro across it; and from afar into the past. */
    const double drifts[] = {-0.3, 0.3, -3, 0, 0}, swings[] = {0, 0, 0, 0.4, 0};
    for (size_t i = 0; i < sizeof once / sizeof *once; i++) {
        for (int way = 0; way < 5; way++) {
            test_play p = test_start("%s", once[i]);
            wait(&p, 99, 0);
            int beats = 0;
            bool reached = false;
            for (int frame = 1; frame < 150; frame++) {
                double time = way == 4 ? (frame < 100 ? 50 : 0.1)
                                       : 1.003 + drifts[way] * frame / 60 + swings[way] * sin(frame * 1.1);
                test_set(&p, "c0.x", (float)time);
                beats += beats_in(&p, TEST_FRAME);
                reached |= time <= frame / 60.0;
                assert_int_equal(beats, reached);
            }
            test_end(&p);
        }
    }
}

static void a_burst_that_is_made_up_for_is_new(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'lifetime':0.1,'bursts':[{'count':3}],'start':" BOUND));
    wait(&p, 99, 50);
    test_set(&p, "c0.x", 1);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 3);
    test_end(&p);
}

static void a_reload_fires_no_burst_twice_and_none_that_is_past(void **state) {
    (void)state;
    const char *format = TEST_ONE("particles", "'lifetime':9,'bursts':[{'count':1,'time':%g}%s]");
    test_play p = test_start(format, 0.5, "");
    wait(&p, 0, 1);
    test_reload(p.world, p.effect, format, 1.5, ",{'count':10,'time':0.2},{'count':100,'time':0.3,'every':1}");
    test_frames(&p, 60);
    assert_int_equal(test_count(&p, NULL), 101);
    test_end(&p);
}

static void rates_of_items_are_summed(void **state) {
    (void)state;
    test_play ghost = test_start(TEST_ONE("afterimage", "'interval':99,'lifetime':9,'drift':" BOUND));
    test_play card =
        test_start(TEST_ONE("billboard", "'texture':'builtin:disc','grid':[16,1],'play':'loop','fps':" BOUND));
    test_play *both[] = {&ghost, &card};
    for (int i = 0; i < 2; i++) {
        wait(both[i], 2, 1.25);
        test_set(both[i], "c0.x", 8);
        test_frames(both[i], 30);
        test_set(both[i], "c0.x", 0);
        test_frames(both[i], 30);
    }
    assert_xy(test_sprite(&ghost, NULL, 0).position, 6.5, 6.5, 1e-4);
    assert_near(test_sprite(&card, NULL, 0).uv[0], 65535 * 6 / 16.0, 1);
    test_end(&ghost);
    test_end(&card);
}

static void a_binding_can_multiply_a_flipbooks_own_pace(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE(
        "billboard", "'texture':'builtin:disc','grid':[16,1],'play':'once','fps':{'bind':'c0.x','mode':'multiply'}"));
    wait(&p, 0.5f, 1.1);
    assert_near(test_sprite(&p, NULL, 0).uv[0], 65535 * 5 / 16.0, 1);
    test_end(&p);
}

static void an_integral_sums_a_constant(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT("{'name':'live','type':'billboard','size':{'bind':'integral(c0.xy + 1)','mode':'replace'}},"
                    "{'name':'born','type':'particles','rate':2,'lifetime':9,'offset':{'bind':'integral(c0.x)','mode':'"
                    "replace'}}"));
    wait(&p, 2, 1.25);
    test_set(&p, "c0.x", -4);
    test_step(&p, 0.5);
    assert_xy(test_sprite(&p, "live", 0).size, 2.25, 1.75, 1e-5);
    const double born_at[] = {0, 1, 2, 1.5};
    for (int i = 0; i < 4; i++)
        assert_near(test_sprite(&p, "born", i).position[0], born_at[i], 1e-5);
    ag_error error;
    assert_false(
        test_try_load(p.world, TEST_ONE("billboard", "'size':{'bind':'integral(age)','mode':'add'}"), &error).id);
    assert_contains(error.text, "cannot hold time, age, life, lifetime, random");
    test_end(&p);
}

static void clones_lag_as_far_as_a_binding_asks(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("clones", "'count':4,'delay':" BOUND));
    test_set(&p, "c0.x", 1.5f);
    for (int frame = 0; frame <= 420; frame++)
        test_step_to(&p, TEST_FRAME, frame, 0);
    for (int i = 0; i < 4; i++)
        assert_near(test_sprite(&p, NULL, i).position[0], 60 + 90 * i, 1e-3);
    test_end(&p);
}

static void sampled_clones_step_at_a_changing_rate(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("clones", "'count':1,'delay':0,'sample_rate':" BOUND));
    wait(&p, 5, HOUR + 0.1);
    double samples = 0.5, shown = 0;
    int steps = 0;
    for (int frame = 1; frame <= 600; frame++) {
        test_set(&p, "c0.x", 5 + (float)frame / 120);
        test_step_to(&p, TEST_FRAME, frame, 0);
        samples += (5 + frame / 120.0) / 60;
        steps += fabs(test_sprite(&p, NULL, 0).position[0] - shown) > 1;
        shown = test_sprite(&p, NULL, 0).position[0];
    }
    assert_int_equal(steps, (int)samples);
    test_end(&p);
}

static void what_repeats_is_as_smooth_after_a_week(void **state) {
    (void)state;
    const char *const waves[] = {"noise(7 * time)",        "sin(9 * time + 1)",      "cos(age / 0.2) * 2",
                                 "noise(2, 3 - time * 5)", "abs(fract(time) - 0.5)", "abs(mod(time * 3, 4) - 2)",
                                 "sin(integral(c0.x))"};
    for (size_t i = 0; i < sizeof waves / sizeof *waves; i++) {
        test_play p = test_start(TEST_ONE("billboard", "'size':{'bind':'%s','mode':'replace'}"), waves[i]);
        /* An epoch of the clock ends in the middle. */
        wait(&p, 6, WEEK - 0.5);
        double last = test_sprite(&p, NULL, 0).size[0];
        int still = 0;
        for (int frame = 0; frame < 240; frame++) {
            test_step(&p, 1 / 240.0);
            double size = test_sprite(&p, NULL, 0).size[0];
            assert_near(size, last, 0.1);
            still += size == last;
            last = size;
        }
        assert_in_range(still, 0, 2);
        test_end(&p);
    }
}

static void births_see_their_exact_time_after_a_week(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'rate':100,'lifetime':0.2,'offset':{'bind':'fract(time)','mode':'add'}"));
    wait(&p, 0, WEEK);
    test_step(&p, 0.505);
    for (int i = 0; i < 20; i++)
        assert_near(test_sprite(&p, NULL, i).position[0], 0.31 + i / 100.0, 1e-4);
    test_end(&p);
}

static void the_campfire_flickers_smoothly_after_a_week(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    test_play p = test_start_effect(world, ag_effect_load(world, "effects/campfire.json", NULL));
    test_step(&p, 0);
    test_step(&p, WEEK + 1);
    float light = 0, flames = 0;
    for (int frame = 0; frame < 60; frame++) {
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        const ag_run *run = list->runs;
        while (!run->shader.id)
            run++;
        if (frame > 0)
            assert_near(list->details[run->first].params[0], flames + TEST_FRAME, 1e-4);
        assert_true(list->sprites[0].size[0] != light);
        flames = list->details[run->first].params[0];
        light = list->sprites[0].size[0];
    }
    test_end(&p);
}

static void an_off_beat_stays_between_the_beats(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'lub','type':'cue','loop':" BOUND "},{'name':'dub','type':'cue','loop':" BOUND
                               ",'start':{'bind':'c0.x / 2','mode':'replace'}}"));
    wait(&p, 1, 0.6);
    uint32_t random = 1;
    int beats = 0;
    for (int frame = 0; frame < 3000; frame++) {
        test_set(&p, "c0.x", 0.3f + (float)test_random(&random, 100) / 100);
        test_frames(&p, 1);
        assert_in_range(count_cues(&p), 0, 1);
        if (count_cues(&p))
            assert_string_equal(ag_get_events(p.world, NULL)->name, beats++ % 2 ? "dub" : "lub");
    }
    assert_true(beats > 100);
    test_end(&p);
}

static void each_parent_draws_its_own_delay(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT("{'name':'a','type':'particles','bursts':[{'count':400}]},{'name':'b','type':'particles',"
                    "'parent':'a','on':'birth','lifetime':9,'bursts':[{'count':1,'time':{'min':0,'max':1}}]}"));
    wait(&p, 0, 0.25);
    assert_in_range(test_count(&p, "b"), 70, 130);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_period_that_wavers_beats_as_its_pace_sums_up),
        cmocka_unit_test(a_period_that_leaps_keeps_its_phase),
        cmocka_unit_test(the_life_of_a_round_is_its_phase),
        cmocka_unit_test(a_time_that_moves_fires_once),
        cmocka_unit_test(a_burst_that_is_made_up_for_is_new),
        cmocka_unit_test(a_reload_fires_no_burst_twice_and_none_that_is_past),
        cmocka_unit_test(rates_of_items_are_summed),
        cmocka_unit_test(a_binding_can_multiply_a_flipbooks_own_pace),
        cmocka_unit_test(an_integral_sums_a_constant),
        cmocka_unit_test(clones_lag_as_far_as_a_binding_asks),
        cmocka_unit_test(sampled_clones_step_at_a_changing_rate),
        cmocka_unit_test(what_repeats_is_as_smooth_after_a_week),
        cmocka_unit_test(births_see_their_exact_time_after_a_week),
        cmocka_unit_test(the_campfire_flickers_smoothly_after_a_week),
        cmocka_unit_test(an_off_beat_stays_between_the_beats),
        cmocka_unit_test(each_parent_draws_its_own_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
