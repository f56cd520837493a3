/* ag_inspect_frame, against where items are drawn. */
#include "play.h"

#include <afterglow/tools.h>

#include <string.h>

static const ag_param_info *row_of(ag_kind kind, const char *name) {
    int i = 0;
    while (strcmp(ag_param_at(i)->name, name) != 0 || !(ag_param_at(i)->kinds >> kind & 1))
        i++;
    return ag_param_at(i);
}

static bool inspect(test_play *p, int element, const char *name, int entry, ag_frame_info *frame) {
    ag_element_info info;
    assert_true(ag_inspect_element(p->world, p->effect, element, &info));
    return ag_inspect_frame(p->world, p->instance, element, row_of(info.kind, name), entry, frame);
}

static ag_frame_info frame_of(test_play *p, int element, const char *name, int entry) {
    ag_frame_info frame;
    assert_true(inspect(p, element, name, entry, &frame));
    return frame;
}

static void assert_drawn_at(ag_sprite sprite, ag_frame_info frame, float x, float y, float z) {
    for (int i = 0; i < 3; i++)
        assert_near(sprite.position[i],
                    frame.origin[i] + x * frame.axes[0][i] + y * frame.axes[1][i] + z * frame.axes[2][i], 2e-3);
}

static void particles_are_born_in_the_frame(void **state) {
    (void)state;
    for (int run = 0; run < 4; run++) {
        bool is_3d = run & 1;
        test_play p =
            test_start("{'version':1,'dimensions':%d,'elements':["
                       "{'name':'arm','type':'node','offset':[5,1],'spin':100,'tumble':[40,70,0],'scale':[2,0.5]},"
                       "{'name':'hand','type':'node','parent':'arm','offset':[3,2],'rotation':30,'scale':1.5},"
                       "{'name':'e','type':'particles','parent':'hand','offset':[1,-2],'space':'%s','shape':'line',"
                       "'extent':[4,6,8],'spots':2,'bursts':[{'time':0.5,'count':2}],'depth_sort':false}]}",
                       is_3d ? 3 : 2, run & 2 ? "local" : "world");
        p.pose.scale[0] = -2;
        p.pose.rotation = 20;
        assert_true(ag_set_float(p.world, p.instance, AG_STYLE_SCALE, 3));
        for (int frame = 0; test_count(&p, "e") == 0; frame++)
            test_step_to(&p, TEST_FRAME, frame, 7);
        ag_frame_info frame = frame_of(&p, 2, "offset", 0);
        assert_false(frame.is_stand_in);
        assert_drawn_at(test_sprite(&p, "e", 0), frame, -2, -3, is_3d ? -4 : 0);
        assert_drawn_at(test_sprite(&p, "e", 1), frame, 2, 3, is_3d ? 4 : 0);
        test_end(&p);
    }
}

static void a_billboard_keeps_the_turn_of_its_birth(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'arm','type':'node','rotation':40,'spin':100},"
                                         "{'name':'e','type':'billboard','parent':'arm','follow':{'rotation':'birth'},"
                                         "'duration':2,'offset':{'keys':[[0,[10,0]],[1,[30,5]]]}}"));
    test_frames(&p, 30);
    assert_drawn_at(test_sprite(&p, "e", 0), frame_of(&p, 1, "offset", 0), 0, 0, 0);
    test_end(&p);
}

static void points_lie_in_the_world(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'e','type':'particles','offset':{'min':[0,0],'max':[4,2]},"
                                         "'rate':1,'planes':[{},{'point':[13,0]}]},"
                                         "{'name':'b','type':'ribbon','form':'beam','tip':[5,0]}"));
    p.pose.rotation = 90;
    assert_true(ag_set_float(p.world, p.instance, AG_STYLE_SCALE, 2));
    test_step_to(&p, TEST_FRAME, 10, 0);
    assert_xy(frame_of(&p, 0, "offset", 0).origin, 8, 4, 1e-4);
    assert_xy(frame_of(&p, 0, "attractor", 0).origin, 10, 0, 1e-4);
    assert_xy(frame_of(&p, 0, "point", 1).origin, 16, 0, 1e-4);
    assert_xy(frame_of(&p, 0, "point", 1).axes[0], 2, 0, 1e-4);
    assert_xy(frame_of(&p, 1, "tip", 0).origin, 10, 10, 1e-4);
    assert_xy(frame_of(&p, 1, "to", 0).origin, 10, 10, 1e-4);
    assert_false(inspect(&p, 0, "point", 2, &(ag_frame_info){0}));
    assert_false(inspect(&p, 0, "gravity", 0, &(ag_frame_info){0}));
    assert_false(inspect(&p, 0, "offset", 0, NULL));
    test_end(&p);
}

static void a_parent_may_give_no_frame(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'late','type':'node','start':0.5},"
                                         "{'name':'e','type':'particles','parent':'late','rate':9},"
                                         "{'name':'sub','type':'particles','parent':'e','bursts':[{}]}"));
    test_frames(&p, 2);
    assert_false(inspect(&p, 1, "offset", 0, &(ag_frame_info){0}));
    test_frames(&p, 40);
    assert_false(frame_of(&p, 1, "offset", 0).is_stand_in);
    assert_true(frame_of(&p, 2, "offset", 0).is_stand_in);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_are_born_in_the_frame), cmocka_unit_test(a_billboard_keeps_the_turn_of_its_birth),
        cmocka_unit_test(points_lie_in_the_world), cmocka_unit_test(a_parent_may_give_no_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
