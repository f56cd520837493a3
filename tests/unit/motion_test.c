/* How particles fly. */
#include "flight.h"

#include <math.h>
#include <string.h>

static void direction_is_normalised_and_turns_and_mirrors_but_gravity_does_not(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'direction':[30,40],'speed':10,'gravity':[0,-4],'offset':[1,0]"));
    p.pose.rotation = 90;
    p.pose.scale[0] = -2;
    assert_xy(fly(&p, 1, 10).position, -8, -2 - 6 - 2, 1e-4);
    test_end(&p);
}

static void gravity_and_drag_follow_their_equation_at_any_frame_rate(void **state) {
    (void)state;
    const double drags[] = {0.01, 2, 300};
    for (int i = 0; i < 6; i++) {
        double k = drags[i / 2], carried = (1 - exp(-k)) / k;
        test_play p = test_start(PARTICLE("'direction':[1,0],'speed':100,'gravity':[0,-50],'drag':%g"), k);
        assert_xy(fly(&p, 1, i % 2 ? 60 : 1).position, 100 * carried, -50 * (1 - carried) / k, 2e-3);
        test_end(&p);
    }
}

#define OWN_FRAME "'birth_offset':[1,2,3],'velocity':[4,0,1],'acceleration':[0,6,2],'gravity':[0,-4],"

static void a_particles_own_frame_turns_scales_and_mirrors_with_the_pose(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        bool is_local = i & 1, is_3d = i & 2;
        test_play p = test_start(is_3d ? PARTICLE_3D(OWN_FRAME "'space':'%s'") : PARTICLE(OWN_FRAME "'space':'%s'"),
                                 is_local ? "local" : "world");
        p.pose.rotation = 90;
        p.pose.scale[0] = -2;
        p.pose.scale[1] = 3;
        p.pose.scale[2] = 4;
        /* In its own frame it has come to (5, 5, 5), and has fallen by 2. */
        assert_xyz(fly(&p, 1, i & 4 ? 240 : 1).position, is_local ? -9 : -15, is_local ? -10 : -12, is_3d ? 20 : 0,
                   1e-3);
        test_end(&p);
    }
}

static void acceleration_in_the_world_keeps_the_way_of_its_birth(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'acceleration':[8,0]"));
    test_step(&p, 0);
    p.pose.rotation = 90;
    p.pose.scale[0] = 3;
    assert_xy(fly(&p, 1, 30).position, 4, 0, 1e-4);
    test_end(&p);
}

static void outward_is_away_from_the_emitter_by_the_birth_offset(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'birth_offset':[3,4,9],'outward':10"));
    assert_xyz(fly(&p, 1, 1).position, 9, 12, 0, 1e-4);
    test_end(&p);
}

#define ALONG_X                                                                                                        \
    "'offset':[0,0,0.5],'direction':[1,0],'speed':1,'birth_offset':[2,0],'velocity':[4,0],'acceleration':[16,0],"      \
    "'path':[16,0],'gravity':[0,-4],"

static void turn_takes_along_all_but_the_emitter_and_gravity(void **state) {
    (void)state;
    const struct {
        const char *text;
        double position[3], rotation;
    } cases[] = {{PARTICLE(ALONG_X "'turn':[30,40,90],'space':'%s'"), {0, 29, 0.5}, 90},
                 {PARTICLE_3D(ALONG_X "'turn':[0,0,-90],'space':'%s'"), {0, -33, 0.5}, -90},
                 {PARTICLE_3D(ALONG_X "'turn':[90,90,0],'space':'%s'"), {0, -2, -30.5}, 0}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        const double *wanted = cases[i / 2].position;
        test_play p = test_start(cases[i / 2].text, i % 2 ? "local" : "world");
        ag_sprite sprite = fly(&p, 1, 30);
        assert_xyz(sprite.position, wanted[0], wanted[1], wanted[2], 1e-3);
        assert_near(sprite.rotation, cases[i / 2].rotation, 1e-3);
        test_end(&p);
    }
}

static void a_turn_that_changes_steers_the_acceleration(void **state) {
    (void)state;
    const double pi = 3.14159265358979323846;
    for (int fps = 1; fps <= 256; fps *= 16) {
        test_play p =
            test_start(PARTICLE("'acceleration':[100,0],'turn':{'keys':[[0,[0,0,0]],[1,[0,0,180]]],'over':'age'}"));
        assert_xy(fly(&p, 1, fps).position, 200 / (pi * pi), 100 / pi, 0.02);
        test_end(&p);
    }
}

static void max_speed_holds_a_fall(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'gravity':[60,-80],'max_speed':50"));
    assert_xy(fly(&p, 2, 60).position, 0.6 * 87.5, -0.8 * 87.5, 0.05);
    test_end(&p);
}

static void local_particles_move_with_the_instance_and_others_stay(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(TEST_ELEMENT("world", "particles", ONE_PARTICLE "'speed':10") "," TEST_ELEMENT(
        "local", "particles", ONE_PARTICLE "'speed':10,'space':'local'")));
    test_step(&p, 0);
    p.pose.rotation = 90;
    p.pose.scale[1] = 2;
    test_step_to(&p, 1, 100, 5);
    assert_xy(test_sprite(&p, "world", 0).position, 0, 10, 1e-4);
    assert_xy(test_sprite(&p, "world", 0).size, 8, 8, 0);
    assert_xy(test_sprite(&p, "local", 0).position, 80, 5, 1e-4);
    assert_xy(test_sprite(&p, "local", 0).size, 8, 16, 0);
    test_end(&p);
}

static void a_particle_inherits_a_share_of_the_velocity_at_its_birth(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'time':0.5,'count':1}],'lifetime':9,'inherit':0.25"));
    test_step(&p, 0);
    test_step_to(&p, 1, 80, -40);
    test_step(&p, 1.5);
    assert_xy(test_sprite(&p, NULL, 0).position, 40 + 2 * 20, -20 - 2 * 10, 1e-4);
    test_end(&p);
}

static void radial_force_pushes_from_the_emitter(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'radial':20"));
    test_step_to(&p, 0, 3, 4);
    test_step_to(&p, 0, 0, 0);
    assert_xy(fly(&p, 1, 60).position, 0.6 * 15, 0.8 * 15, 1e-3);
    test_end(&p);
}

static void tangential_force_turns_anticlockwise_about_its_axis(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'tangential':20"));
    test_step_to(&p, 0, 1000, 0);
    test_step_to(&p, 0, 0, 0);
    assert_xy(fly(&p, 1, 60).position, 1000, 10, 0.05);
    test_play deep = test_start(PARTICLE_3D("'tangential':20,'axis':[0,5,0]"));
    test_step_to(&deep, 0, 1000, 0);
    test_step_to(&deep, 0, 0, 0);
    assert_xyz(fly(&deep, 1, 60).position, 1000, 0, -10, 0.05);
    test_end(&p);
    test_end(&deep);
}

#define ATTRACTED "'attractor':{'bind':'c0','mode':'replace'},"

static void an_attractor_is_a_point_of_the_world_in_either_space(void **state) {
    (void)state;
    for (int local = 0; local < 2; local++) {
        test_play p = test_start(PARTICLE(ATTRACTED "'attraction':20,'space':'%s'"), local ? "local" : "world");
        p.pose.position[0] = 100;
        p.pose.rotation = 30;
        test_set(&p, "c0", 160, 80);
        assert_xy(fly(&p, 1, 60).position, 106, 8, 1e-3);
        test_end(&p);
    }
}

/* A pull of v * v / r keeps a circle. Ten seconds are more than three laps. */
static void an_orbit_keeps_its_radius(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_ONE("particles", "'bursts':[{'count':1}],'lifetime':99," ATTRACTED "'attraction':200,'speed':100"));
    test_set(&p, "c0", 50, 0);
    for (int second = 0; second < 10; second++) {
        ag_sprite sprite = fly(&p, 1, 60);
        assert_near(hypotf(sprite.position[0] - 50, sprite.position[1]), 50, 2.5);
    }
    test_end(&p);
}

/* Over one short step, a particle at rest moves in proportion to the force where it is. */
static void feel_turbulence(int dimensions, int strength, float push[2][3]) {
    test_play p =
        test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'particles','bursts':[{'count':1},"
                   "{'count':1}],'shape':'box','extent':[1,1,1],'turbulence':%d,'turbulence_size':100}]}",
                   dimensions, strength);
    test_step(&p, 0);
    ag_sprite before[2] = {test_sprite(&p, NULL, 0), test_sprite(&p, NULL, 1)};
    test_frames(&p, 1);
    for (int i = 0; i < 6; i++)
        push[i / 3][i % 3] = (test_sprite(&p, NULL, i / 3).position[i % 3] - before[i / 3].position[i % 3]) * 7200;
    test_end(&p);
}

static void orbit_carries_anticlockwise_around_the_emitter_at_any_frame_rate(void **state) {
    (void)state;
    for (int i = 0; i < 16; i++) {
        bool is_local = i & 1;
        float unit = i & 2 ? 4 : 1, up = i & 2 ? -1 : 1, facing = i & 4 ? -1 : 1;
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.unit = unit, .y_down = up < 0}),
                                    PARTICLE("'offset':[5,7],'birth_offset':[3,4],'orbit':450,'space':'%s'"),
                                    is_local ? "local" : "world");
        p.pose.position[0] = 100 * unit;
        p.pose.scale[0] = facing;
        /* A quarter turn takes (3, 4) to (-4, 3). A mirror reverses it only in local space. */
        double x = is_local ? -4 * facing : -4, y = is_local ? 3 : 3 * facing;
        assert_xy(fly(&p, 1, i & 8 ? 240 : 1).position, unit * (100 + 5 * facing + x), unit * up * (7 + y), 2e-3);
        test_end(&p);
    }
}

static void in_3d_orbit_is_about_an_axis_that_turns_with_local_particles(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double position[3];
    } cases[] = {{"", {0, 10, 2}},
                 {",'space':'local'", {-2, 0, -10}},
                 {",'axis':[5,0,0]", {-2, 0, 10}},
                 {",'axis':[0,0,0]", {-2, 10, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double *wanted = cases[i].position;
        test_play p = test_start(PARTICLE_3D("'birth_offset':[10,2,0],'orbit':90%s"), cases[i].keys);
        p.pose.rotation = 90;
        assert_xyz(fly(&p, 1, 30).position, wanted[0], wanted[1], wanted[2], 1e-3);
        test_end(&p);
    }
}

static void an_orbit_sums_a_changing_constant_and_leaves_no_velocity(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'birth_offset':[10,0],'stretch':1,'orbit':{'bind':'c0.x','mode':'replace'}"));
    test_step(&p, 0);
    for (int frame = 0; frame < 60; frame++) {
        test_set(&p, "c0", frame % 2 ? 700 : -520);
        test_frames(&p, 1);
        assert_xy(test_sprite(&p, NULL, 0).size, 8, 8, 0);
    }
    test_set(&p, "c0", 0);
    assert_xy(fly(&p, 1, 60).position, 0, 10, 1e-3);
    test_end(&p);
}

/* A steady velocity v moves the centre of an orbit of w radians a second by v / w. */
static void a_particle_keeps_its_own_velocity_in_an_orbit(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'velocity':[0,314.159],'orbit':180"));
    assert_xy(fly(&p, 1, 30).position, -200, 0, 0.3);
    test_end(&p);
}

/* With the attractor far away, a particle that starts across the way to it at speed v keeps e^-ht of that, and gains
 * v (1 - e^-2ht) / 2 along it. */
static void homing_turns_towards_a_point_of_the_world_and_slows_in_the_turn(void **state) {
    (void)state;
    double across = 100 * (1 - exp(-3)) / 3, along = 50 * (1 - (1 - exp(-6)) / 6);
    for (int i = 0; i < 32; i++) {
        bool is_3d = i & 1;
        float unit = i & 2 ? 4 : 1, up = i & 2 ? -1 : 1;
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.unit = unit, .y_down = up < 0}),
                                    is_3d ? PARTICLE_3D(ATTRACTED "'velocity':[0,100],'homing':3,'space':'%s'")
                                          : PARTICLE(ATTRACTED "'velocity':[0,100],'homing':3,'space':'%s'"),
                                    i & 4 ? "local" : "world");
        p.pose.scale[0] = i & 8 ? -1 : 1;
        test_set(&p, "c0", 3e6f, 0, 4e6f);
        assert_xyz(fly(&p, 1, i & 16 ? 240 : 30).position, unit * along * (is_3d ? 0.6 : 1), unit * up * across,
                   is_3d ? unit * along * 0.8 : 0, 0.05 * unit);
        test_end(&p);
    }
}

/* The effect's frames are so long that a second is one step. */
static void homing_takes_a_small_angle_down_by_e_and_never_overshoots(void **state) {
    (void)state;
    for (int homing = 1; homing <= 30; homing += 29) {
        test_play p = test_start("{'version':1,'frame_rate':1,'elements':[{'name':'e','type':'particles'," ONE_PARTICLE
                                 "'velocity':[100,10],'align':true,'attractor':[1e6,0],'homing':%d}]}",
                                 homing);
        double first = fly(&p, 0, 1).rotation;
        assert_near(first - fly(&p, 1, 1).rotation, 5.71 * (1 - exp(-homing)), 0.02);
        test_end(&p);
    }
}

static void homing_follows_constants_that_change_in_every_update(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE(ATTRACTED "'velocity':[100,0],'homing':{'bind':'c1.x','mode':'replace'}"));
    test_step(&p, 0);
    for (int frame = 0; frame < 60; frame++) { /* it is steered only while the attractor lies ahead */
        test_set(&p, "c0", frame % 2 ? 500 : 0, frame % 2 ? 0 : 500);
        test_set(&p, "c1", frame % 2 ? 30 : 0);
        test_frames(&p, 1);
    }
    assert_xy(test_sprite(&p, NULL, 0).position, 100, 0, 1e-2);
    test_set(&p, "c0", 100, 500);
    assert_xy(fly(&p, 1, 60).position, 103.3, 49.2, 0.5);
    test_end(&p);
}

static void homing_alone_moves_nothing_and_halts_what_flies_straight_away(void **state) {
    (void)state;
    test_play resting = test_start(PARTICLE("'homing':5,'attractor':[50,0]")),
              leaving = test_start(PARTICLE("'homing':5,'speed':100"));
    assert_xy(fly(&resting, 2, 60).position, 0, 0, 0);
    assert_xy(fly(&leaving, 2, 60).position, 0, 10, 0.05);
    test_end(&resting);
    test_end(&leaving);
}

static void turbulence_is_a_smooth_field_of_its_strength(void **state) {
    (void)state;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        float weak[2][3], strong[2][3];
        feel_turbulence(dimensions, 100, weak);
        feel_turbulence(dimensions, 200, strong);
        assert_in_range(lroundf(fabsf(weak[0][0]) + fabsf(weak[0][1])), 5, 400);
        assert_int_equal(weak[0][2] != 0, dimensions == 3);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(weak[1][axis], weak[0][axis], 10);
            assert_near(strong[0][axis], 2 * weak[0][axis], 0.1);
        }
    }
}

static void in_2d_a_current_has_the_swirls_of_turbulence_and_leaves_no_velocity(void **state) {
    (void)state;
    const char *text = PARTICLE("'offset':[7,9],'turbulence_size':1000,'turbulence_rate':0,%s");
    test_play pushed = test_start(text, "'turbulence':4"),
              carried = test_start(text, "'turbulence_speed':{'keys':[[0,2],[1,0]],'over':'age','ease':'step'}");
    ag_sprite wanted = fly(&pushed, 1, 60);
    assert_true(hypotf(wanted.position[0] - 7, wanted.position[1] - 9) > 0.2);
    assert_xy(fly(&carried, 3, 60).position, wanted.position[0], wanted.position[1], 0.01);
    test_end(&pushed);
    test_end(&carried);
}

enum {
    CLOUD = 1000
};

/* The mean distance from a particle to its nearest neighbour. */
static double spacing_of(const ag_sprite *cloud) {
    double sum = 0;
    for (int i = 0; i < CLOUD; i++) {
        float nearest = INFINITY;
        for (int k = 0; k < CLOUD; k++) {
            float square = k == i ? INFINITY : 0;
            for (int axis = 0; axis < 3; axis++) {
                float apart = cloud[i].position[axis] - cloud[k].position[axis];
                square += apart * apart;
            }
            nearest = square < nearest ? square : nearest;
        }
        sum += sqrtf(nearest);
    }
    return sum / CLOUD;
}

static void a_current_has_about_its_speed_and_gathers_no_particles(void **state) {
    (void)state;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        test_play p = test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'particles','lifetime':9,"
                                 "'bursts':[{'count':%d}],'shape':'box','extent':[60,60,60],'depth_sort':false,"
                                 "'turbulence_speed':10,'turbulence_size':10,'turbulence_rate':0}]}",
                                 dimensions, CLOUD);
        static ag_sprite first[CLOUD];
        test_step(&p, 0);
        memcpy(first, test_draw(&p)->sprites, sizeof first);
        test_frames(&p, 1);
        const ag_sprite *moved = test_draw(&p)->sprites;
        double speed = 0;
        for (int i = 0; i < CLOUD; i++) {
            const float *from = first[i].position, *to = moved[i].position;
            speed += hypotf(hypotf(to[0] - from[0], to[1] - from[1]), to[2] - from[2]) * 60.0 / CLOUD;
        }
        fly(&p, 5, 60);
        assert_true(spacing_of(test_draw(&p)->sprites) > 0.9 * spacing_of(first));
        assert_near(speed, dimensions == 3 ? 15 : 10, 1);
        test_end(&p);
    }
}

static void spin_adds_up_and_mirrors(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'rotation':10,'spin':{'bind':'c0.x','mode':'replace'}"));
    test_set(&p, "c0.x", 90);
    assert_near(fly(&p, 0.5, 60).rotation, 55, 1e-2);
    test_set(&p, "c0.x", -20);
    assert_near(fly(&p, 0.5, 60).rotation, 45, 1e-2);
    test_play mirrored = test_start(PARTICLE("'spin':90"));
    mirrored.pose.scale[0] = -1;
    assert_near(fly(&mirrored, 0.5, 60).rotation, -45, 1e-2);
    test_end(&p);
    test_end(&mirrored);
}

static void stretch_lies_along_the_velocity(void **state) {
    (void)state;
    test_play p = test_start(PARTICLE("'direction':[1,0],'speed':30,'gravity':[0,-40],'size':[4,2],'stretch':0.1"));
    ag_sprite sprite = fly(&p, 1, 10);
    assert_xy(sprite.size, 4 + 5, 2, 1e-4);
    assert_near(sprite.rotation, -53.1301, 1e-2);
    test_play aligned = test_start(PARTICLE("'direction':[-1,1],'speed':30,'align':true"));
    assert_near(fly(&aligned, 1, 1).rotation, 135, 1e-2);
    assert_xy(test_sprite(&aligned, NULL, 0).size, 8, 8, 0);
    test_end(&p);
    test_end(&aligned);
}

static void a_point_is_in_the_files_coordinates_until_the_game_sets_it(void **state) {
    (void)state;
    test_play p =
        test_start_in(ag_world_create(&(ag_world_desc){.y_down = true, .unit = 2}),
                      "{'version':1,'constants':{'arm':{'register':'c0.xy','default':[10,4]},"
                      "'reach':{'register':'c1.x','default':1}},'elements':[{'name':'e','type':'billboard',"
                      "'position':{'bind':'position.xy + reach * arm * vec2(facing, 1)','mode':'replace'}}]}");
    test_step_to(&p, 0, 100, 50);
    assert_xy(test_sprite(&p, NULL, 0).position, 120, 42, 1e-4);
    p.pose.scale[0] = -3;
    test_set(&p, "reach", 2);
    test_step(&p, 0);
    assert_xy(test_sprite(&p, NULL, 0).position, 60, 34, 1e-4);
    test_set(&p, "arm", 10, 4);
    test_step(&p, 0);
    assert_xy(test_sprite(&p, NULL, 0).position, 80, 58, 1e-4);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direction_is_normalised_and_turns_and_mirrors_but_gravity_does_not),
        cmocka_unit_test(gravity_and_drag_follow_their_equation_at_any_frame_rate),
        cmocka_unit_test(a_particles_own_frame_turns_scales_and_mirrors_with_the_pose),
        cmocka_unit_test(acceleration_in_the_world_keeps_the_way_of_its_birth),
        cmocka_unit_test(outward_is_away_from_the_emitter_by_the_birth_offset),
        cmocka_unit_test(turn_takes_along_all_but_the_emitter_and_gravity),
        cmocka_unit_test(a_turn_that_changes_steers_the_acceleration),
        cmocka_unit_test(max_speed_holds_a_fall),
        cmocka_unit_test(local_particles_move_with_the_instance_and_others_stay),
        cmocka_unit_test(a_particle_inherits_a_share_of_the_velocity_at_its_birth),
        cmocka_unit_test(radial_force_pushes_from_the_emitter),
        cmocka_unit_test(tangential_force_turns_anticlockwise_about_its_axis),
        cmocka_unit_test(an_attractor_is_a_point_of_the_world_in_either_space),
        cmocka_unit_test(an_orbit_keeps_its_radius),
        cmocka_unit_test(orbit_carries_anticlockwise_around_the_emitter_at_any_frame_rate),
        cmocka_unit_test(in_3d_orbit_is_about_an_axis_that_turns_with_local_particles),
        cmocka_unit_test(an_orbit_sums_a_changing_constant_and_leaves_no_velocity),
        cmocka_unit_test(a_particle_keeps_its_own_velocity_in_an_orbit),
        cmocka_unit_test(homing_turns_towards_a_point_of_the_world_and_slows_in_the_turn),
        cmocka_unit_test(homing_takes_a_small_angle_down_by_e_and_never_overshoots),
        cmocka_unit_test(homing_follows_constants_that_change_in_every_update),
        cmocka_unit_test(homing_alone_moves_nothing_and_halts_what_flies_straight_away),
        cmocka_unit_test(turbulence_is_a_smooth_field_of_its_strength),
        cmocka_unit_test(in_2d_a_current_has_the_swirls_of_turbulence_and_leaves_no_velocity),
        cmocka_unit_test(a_current_has_about_its_speed_and_gathers_no_particles),
        cmocka_unit_test(spin_adds_up_and_mirrors),
        cmocka_unit_test(stretch_lies_along_the_velocity),
        cmocka_unit_test(a_point_is_in_the_files_coordinates_until_the_game_sets_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
