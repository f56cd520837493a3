/* How particles meet planes, the attractor's ball and the game's geometry. */
#include "flight.h"

#define FLOOR "'planes':[{'point':[0,-10]}],"
#define THROWN "'direction':[3,-4],'speed':50,"

/* It lands at x = 7.5 after 0.25 s, at 30 along and 40 down. */
static void a_bounce_keeps_a_share_and_friction_takes_its_toll(void **state) {
    (void)state;
    const int rates[] = {1, 7, 60};
    for (int i = 0; i < 3; i++) {
        test_play p = test_start(PARTICLE(FLOOR THROWN "'bounce':0.5,'friction':0.1"));
        assert_xy(fly(&p, 1, rates[i]).position, 7.5 + 0.75 * (30 - 6), -10 + 0.75 * 20, 1e-2);
        test_end(&p);
    }
}

static void a_dropped_particle_bounces_to_its_height_and_comes_to_rest(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE(FLOOR "'gravity':[0,-80],'bounce':0.5"));
    assert_xy(fly(&p, 0.75, 60).position, 0, -7.5, 0.02);
    for (int frame = 0; frame < 180; frame++)
        assert_true(fly(&p, TEST_FRAME, 60).position[1] >= -10.001f);
    assert_xy(test_sprite(&p, NULL, 0).position, 0, -10, 1e-3);
    test_end(&p);
}

static void a_bound_plane_kills(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE_3D("'direction':[0,0,1],'speed':60,'collision':'die',"
                                         "'planes':[{'point':{'bind':'c0','mode':'replace'},'normal':[0,0,-2]}]"));
    test_set(&p, "c0", 0, 0, 10.5f);
    test_frames(&p, 11);
    assert_int_equal(test_count(&p, NULL), 1);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 0);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void no_particle_is_seen_outside_a_box_of_planes(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'bursts':[{'count':100}],'lifetime':9,'speed':300,'spread':360,'bounce':1,"
                                         "'planes':[{'point':[0,-20]},{'point':[0,20],'normal':[0,-1]},"
                                         "{'point':[-20,0],'normal':[1,0]},{'point':[20,0],'normal':[-1,0]}]"));
    for (int frame = 0; frame < 120; frame++) {
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->sprite_count, 100);
        for (int i = 0; i < 100; i++)
            assert_xy(list->sprites[i].position, 0, 0, 20.01);
    }
    test_end(&p);
}

typedef struct floor_hook {
    int calls, sweeps;
    ag_instance instance;
} floor_hook;

/* The floor of FLOOR, in a game whose y points down and whose units are half the size. */
static void hit_floor(void *user, ag_sweep *sweeps, int count) {
    floor_hook *hook = user;
    hook->calls++;
    hook->sweeps += count;
    for (ag_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        hook->instance = sweep->instance;
        if (sweep->from[1] <= 20 && sweep->to[1] > 20) {
            sweep->fraction = (20 - sweep->from[1]) / (sweep->to[1] - sweep->from[1]);
            sweep->normal[1] = -1;
        }
    }
}

static void the_game_is_asked_in_batches_and_in_its_own_coordinates(void **state) {
    (void)state;
    floor_hook hook = {0};
    ag_world *world = ag_world_create(&(ag_world_desc){.y_down = true, .unit = 2, .collide = hit_floor, .user = &hook});
    test_play p = test_start_in(
        world, TEST_ONE("particles", THROWN "'bursts':[{'count':100}],'lifetime':9,'collide_with_game':true"));
    assert_xy(fly(&p, 1, 50).position, 2 * 30, -2 * (-10 + 0.75 * 20), 1e-2);
    assert_in_range(hook.sweeps, 5000, 5200);
    assert_in_range(hook.calls, 50, 104);
    assert_true(hook.instance.id == p.instance.id);
    test_end(&p);
}

static void the_attractors_ball_stops_even_a_fast_particle(void **state) {
    (void)state;
    const double steps[] = {TEST_FRAME, 0.25};
    for (int i = 0; i < 2; i++) {
        test_play p =
            test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'lifetime':9,'speed':1000,'direction':[1,0],"
                                             "'attractor':[205,0],'attractor_radius':5,'bounce':0.5"));
        test_step(&p, 0);
        for (long left = lround(0.5 / steps[i]); left > 0; left--)
            test_step(&p, steps[i]);
        /* It meets the ball at x = 200 after 0.2 s, and comes back at half its speed. */
        assert_xy(test_sprite(&p, NULL, 0).position, 200 - 0.3 * 500, 0, 0.01);
        test_end(&p);
    }
}

static void a_plane_stops_an_orbit_without_a_hit(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'birth_offset':[10,0],'orbit':-90,'planes':[{'point':[0,-6]}],'bounce':1,"
                                      "'collision':'die'"));
    ag_sprite sprite = fly(&p, 1, 60);
    assert_true(sprite.position[1] >= -6);
    assert_xy(sprite.position, 8, -6, 0.3); /* within a step */
    test_end(&p);
}

static void a_current_carries_no_particle_through_a_plane(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'bursts':[{'count':50}],'lifetime':9,'shape':'line','extent':[500,0],"
                                         "'turbulence_speed':90,'planes':[{'point':[0,-3]}]"));
    fly(&p, 2, 60);
    float highest = 0;
    for (int i = 0; i < 50; i++) {
        assert_true(test_sprite(&p, NULL, i).position[1] > -3.01f);
        highest = fmaxf(highest, test_sprite(&p, NULL, i).position[1]);
    }
    assert_true(highest > 20);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_keeps_a_share_and_friction_takes_its_toll),
        cmocka_unit_test(a_dropped_particle_bounces_to_its_height_and_comes_to_rest),
        cmocka_unit_test(a_bound_plane_kills),
        cmocka_unit_test(no_particle_is_seen_outside_a_box_of_planes),
        cmocka_unit_test(the_game_is_asked_in_batches_and_in_its_own_coordinates),
        cmocka_unit_test(the_attractors_ball_stops_even_a_fast_particle),
        cmocka_unit_test(a_plane_stops_an_orbit_without_a_hit),
        cmocka_unit_test(a_current_carries_no_particle_through_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
