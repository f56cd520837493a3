/* Nodes, the children of particles, and what they follow. */
#include "match.h"
#include "play.h"

#include <afterglow/tools.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NODE(name, keys) TEST_ELEMENT(name, "node", keys) ","
#define CARD(keys) TEST_ELEMENT("card", "billboard", "'size':10," keys)
#define ROCKET(keys) TEST_ELEMENT("rocket", "particles", "'bursts':[{'count':1}],'direction':[1,0]," keys) ","

static const double degree = 3.14159265358979323846 / 180;

static void play_for(test_play *p, double seconds) {
    test_step(p, 0);
    test_frames(p, (int)lround(seconds * 60));
}

static void nodes_add_up_to_any_depth(void **state) {
    (void)state;
    char text[4096] = "{'name':'n0','type':'node'}";
    for (int i = 1; i < 32; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 ",{'name':'n%d','type':'node','parent':'n%d','offset':[1,0],'rotation':%d,'order':1}", i, i - 1,
                 i == 10 ? 90 : 0);
    test_play p = test_start(TEST_EFFECT("%s," CARD("'parent':'n31'")), text);
    test_step_to(&p, 0, 100, 0);
    assert_xy(test_sprite(&p, "card", 0).position, 110, 21, 1e-4);
    assert_near(test_draw(&p)->runs->order, 31, 0);
    test_end(&p);
}

static void a_mirrored_pose_mirrors_a_node(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(NODE("arm", "'offset':[10,0],'rotation':30,'scale':2")
                                             CARD("'parent':'arm','offset':[5,0],'rotation':10")));
    p.pose.scale[0] = -1;
    test_step(&p, 0);
    ag_sprite card = test_sprite(&p, "card", 0);
    assert_xy(card.position, -10 - 10 * cos(30 * degree), 5, 1e-4);
    assert_xy(card.size, -20, 20, 0);
    assert_near(card.rotation, -40, 1e-4);
    test_end(&p);
}

static void a_node_turns_its_children_as_a_model_turns(void **state) {
    (void)state;
    for (int mirror = 0; mirror < 4; mirror++) {
        test_play p = test_start(TEST_EFFECT_3D(
            NODE("n", "'angles':[20,50,-70],'rotation':35")
                TEST_ELEMENT("child", "model", "'parent':'n','depth_sort':false") "," TEST_ELEMENT(
                    "twin", "model",
                    "'angles':[20,50,-70],'rotation':35,'depth_sort':false") "," TEST_ELEMENT("tip", "billboard",
                                                                                              "'parent':'n','offset':["
                                                                                              "1,0,0],'depth_sort':"
                                                                                              "false")));
        p.pose.rotation = 15;
        memcpy(p.pose.orientation, (float[]){0.1f, 0.7f, 0.1f, 0.7f}, sizeof p.pose.orientation);
        p.pose.scale[mirror % 3] = mirror < 3 ? -1 : 1;
        test_step(&p, 0);
        const ag_draw_list *list = test_draw(&p);
        for (int model = 0; model < 2; model++) {
            double turn = list->sprites[model].rotation * degree, x[3];
            for (int i = 0; i < 3; i++)
                x[i] = list->sprites[model].size[0] *
                       (list->details[model].right[i] * cos(turn) + list->details[model].up[i] * sin(turn));
            assert_xyz(list->sprites[2].position, x[0], x[1], x[2], 1e-5);
        }
        test_end(&p);
    }
}

static void births_lie_on_a_spinning_parents_arc(void **state) {
    (void)state;
    const char *const spins[] = {"720", "{'bind':'c0.x','mode':'replace'}"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(TEST_EFFECT(NODE("arm", "'spin':%s") NODE("hand", "'parent':'arm','offset':[50,0]")
                                                 TEST_ELEMENT("e", "particles", "'parent':'hand','rate':100")),
                                 spins[i]);
        test_set(&p, "c0", 720);
        test_step(&p, 0);
        test_step(&p, 0.5);
        assert_int_equal(test_count(&p, "e"), 51);
        for (int n = 0; n <= 50; n++)
            assert_xy(test_sprite(&p, "e", n).position, 50 * cos(7.2 * n * degree), 50 * sin(7.2 * n * degree), 2e-3);
        test_end(&p);
    }
}

static void a_node_ends_and_repeats_its_children(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(NODE("n", "'start':0.1,'duration':0.2,'loop':0.5")
                                             CARD("'parent':'n','opacity':{'keys':[[0,1],[1,0]]}") "," TEST_ELEMENT(
                                                 "e", "particles", "'parent':'n','rate':50,'lifetime':9")));
    play_for(&p, 0.2);
    assert_byte(test_sprite(&p, "card", 0).paint.color[3], 0.5);
    test_step(&p, 0.35);
    assert_int_equal(test_count(&p, "card"), 0);
    assert_int_equal(test_count(&p, "e"), 10);
    test_step(&p, 1.1);
    assert_int_equal(test_count(&p, "e"), 33);
    assert_int_equal(test_count(&p, "card"), 1);
    ag_stop(p.world, p.instance);
    test_step(&p, 9.1);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void an_instance_finishes_with_its_nodes_children(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        NODE("n", "'spin':9") TEST_ELEMENT("e", "particles", "'parent':'n','bursts':[{'time':0.1}],'lifetime':0.1")));
    for (int life = 0; life < 2; life++) {
        play_for(&p, 11 / 60.0);
        assert_true(ag_is_alive(p.world, p.instance));
        assert_int_equal(test_count(&p, "e"), 10);
        test_frames(&p, 1);
        assert_false(ag_is_alive(p.world, p.instance));
        ag_restart(p.world, p.instance);
    }
    test_end(&p);
}

static void a_nodes_switch_and_colour_are_live(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        NODE("n", "'enabled':{'bind':'c0.x','mode':'replace'},'opacity':{'bind':'c0.y','mode':'replace'}")
            NODE("m", "'parent':'n'")
                CARD("'parent':'m'") "," TEST_ELEMENT("e", "particles", "'parent':'m','rate':60,'lifetime':9")));
    test_set(&p, "c0", 1, 1);
    play_for(&p, 0.1);
    test_set(&p, "c0", 0, 0.5f);
    test_frames(&p, 5);
    assert_int_equal(test_count(&p, "card"), 0);
    assert_int_equal(test_count(&p, "e"), 7);
    assert_byte(test_sprite(&p, "e", 0).paint.color[3], 0.5);
    test_end(&p);
}

#define CHANGING                                                                                                       \
    "'spin':100,'scale':{'keys':[[0,1],[1,3]],'over':'time'},'opacity':{'keys':[[0,1],[1,0]],'over':'time'}"
#define FOLLOWS "'parent':'p','start':0.21,'follow':{'rotation':'%s','scale':'%s','color':'%s'}"

/* Each shows a sprite called "card" of size 10, which is born at 0.21. */
static const char *const followers[] = {
    CARD(FOLLOWS), NODE("n", FOLLOWS) CARD("'parent':'n'"),
    TEST_ELEMENT("card", "particles", "'size':10,'space':'local','bursts':[{'count':1}]," FOLLOWS "%s")};

static void follow_takes_now_or_at_birth_or_never(void **state) {
    (void)state;
    const char *const modes[] = {"always", "birth", "never"};
    const double times[] = {0.5, 0.21, 0};
    for (int i = 0; i < 2 * 3 * 27; i++) {
        int from_node = i % 2, follower = i / 2 % 3, turn = i / 6 % 3, scale = i / 18 % 3, color = i / 54;
        char child[512];
        snprintf(child, sizeof child, followers[follower], modes[turn], modes[scale], modes[color],
                 from_node ? "" : ",'on':'birth'");
        test_play p = test_start(TEST_EFFECT("{'name':'p',%s," CHANGING "},%s"),
                                 from_node ? "'type':'node'" : "'type':'particles','bursts':[{'count':1}]", child);
        play_for(&p, 0.5);
        ag_sprite card = test_sprite(&p, "card", 0);
        assert_near(card.rotation, 100 * times[turn], 1e-3);
        assert_near(card.size[0], 10 + 20 * times[scale], 1e-3);
        assert_byte(card.paint.color[3], 1 - times[color]);
        test_end(&p);
    }
}

static void never_leaves_out_all_nodes_but_not_the_pose(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT(NODE("a", "'rotation':90,'color':'#ff0000'") NODE("b", "'parent':'a','rotation':45,'offset':[4,0]")
                        CARD("'parent':'b','offset':[1,0],'follow':{'rotation':'never','color':'never'}")));
    p.pose.rotation = 180;
    test_step(&p, 0);
    ag_sprite card = test_sprite(&p, "card", 0);
    assert_xy(card.position, -1, -4, 1e-5);
    assert_near(card.rotation, 180, 0);
    assert_byte(card.paint.color[1], 1);
    test_end(&p);
}

static void none_leaves_out_the_pose_too(void **state) {
    (void)state;
    const char *const parents[] = {"'type':'node'", "'type':'particles','bursts':[{'count':1}],'space':'local'"};
    const char *const children[] = {"'type':'billboard'", "'type':'particles','bursts':[{'count':1}]",
                                    "'type':'particles','bursts':[{'count':1}],'space':'local'"};
    for (int i = 0; i < 12; i++) {
        test_play p = test_start(
            "{'version':1,'dimensions':%d,'elements':[" NODE(
                "top", "'scale':2,'opacity':0.5") "{'name':'parent','parent':'top',%s,'offset':[1,0],'rotation':20,'"
                                                  "scale':5,'color':'#808080'},"
                                                  "{'name':'child','parent':'parent',%s%s,'size':10,'offset':[3,4],"
                                                  "'follow':{'rotation':'none','scale':'none','color':'none'}}]}",
            2 + i / 6, parents[i % 2], children[i / 2 % 3], i % 2 && i / 2 % 3 ? ",'on':'birth'" : "");
        p.pose.rotation = 90;
        p.pose.scale[0] = -3;
        if (i >= 6) /* half a turn about y, which leaves the parent where it is */
            memcpy(p.pose.orientation, (float[]){0, 1, 0, 0}, sizeof p.pose.orientation);
        play_for(&p, 0.1);
        ag_sprite child = test_sprite(&p, "child", 0);
        assert_xyz(child.position, 3, 4 - 6, 0, 1e-4);
        assert_xy(child.size, 10, 10, 0);
        assert_near(child.rotation, 0, 0);
        assert_memory_equal(child.paint.color, "\xff\xff\xff\xff", 4);
        test_end(&p);
    }
}

static void siblings_that_follow_never_and_none_differ(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        NODE("n", "'scale':5") "{'name':'never','type':'billboard','parent':'n','size':1,'follow':{'scale':'never'}},"
                               "{'name':'none','type':'billboard','parent':'n','size':1,'follow':{'scale':'none'}}"));
    p.pose.scale[0] = 2;
    test_set(&p, "style.scale", 3);
    test_step(&p, 0);
    assert_xy(test_sprite(&p, "never", 0).size, 6, 3, 0);
    assert_xy(test_sprite(&p, "none", 0).size, 3, 3, 0);
    test_end(&p);
}

static void turn_and_scale_z_reach_children(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT_3D(NODE("n", "'scale':2,'scale_z':3") ROCKET("'parent':'n','turn':[0,90,0],'scale_z':5")
                           CARD("'parent':'rocket','offset':[1,0,1],'follow':{'rotation':'always','scale':'always'}")));
    test_step(&p, 0);
    assert_xyz(test_sprite(&p, "card", 0).position, 15, 0, -2, 1e-4);
    test_end(&p);
}

static void a_latched_position_keeps_local_particles_where_their_parent_was(void **state) {
    (void)state;
    const char *const parents[] = {"'type':'node','offset':{'keys':[[0,[0,0]],[1,[0,40]]],'over':'time'}",
                                   "'type':'particles','bursts':[{'count':1}],'speed':40,'lifetime':9"};
    for (int i = 0; i < 12; i++) {
        int fps = i / 4 == 0 ? 1 : i / 4 == 1 ? 30 : 240;
        bool y_down = i & 2;
        test_play p = test_start_in(
            ag_world_create(&(ag_world_desc){.y_down = y_down}),
            TEST_EFFECT("{'name':'parent',%s}," NODE(
                "n", "'parent':'parent','spin':90") "{'name':'e','type':'particles','parent':'n','space':'local','rate'"
                                                    ":7,'lifetime':9,'offset':[2,0],"
                                                    "'position':{'bind':'position','mode':'replace','latch':true}}"),
            parents[i & 1]);
        for (int frame = 0; frame <= fps; frame++)
            test_step_to(&p, frame ? 1.0 / fps : 0, 70.0 * frame / fps, 0);
        assert_int_equal(test_count(&p, "e"), 8);
        for (int n = 0; n < 8; n++) /* they still turn with it */
            assert_xy(test_sprite(&p, "e", n).position, i & 1 ? 0 : 10 * n, (y_down ? -1 : 1) * (40 * n / 7.0 + 2),
                      1e-3);
        test_end(&p);
    }
}

#define BOUND_UP                                                                                                       \
    "{'name':'e','type':'particles','parent':'parent','bursts':[{'count':1}],'ends_with_parent':true,'lifetime':2,"    \
    "'speed':10,'path':{'keys':[[0,[0,0]],[1,[100,0]]]}%s},"                                                           \
    "{'name':'puff','type':'particles','parent':'e','bursts':[{'count':1}],'lifetime':9,'speed':1}"

static void particles_can_end_with_their_parent_in_the_middle_of_their_life(void **state) {
    (void)state;
    const struct {
        const char *parents, *keys;
    } cases[] = {
        {NODE("parent", "'duration':0.5"), ""},
        {NODE("top", "'duration':0.5") NODE("parent", "'parent':'top'"), ",'space':'local'"},
        {NODE("parent", "'duration':0.5"), ",'part':1"},
        {TEST_ELEMENT("parent", "particles", "'bursts':[{'count':1}],'lifetime':0.5") ",", ",'on':'birth'"},
    };
    const int rates[] = {1, 7, 30, 240};
    for (size_t i = 0; i < 4 * sizeof cases / sizeof *cases; i++) {
        test_play p = test_start(TEST_EFFECT("%s" BOUND_UP), cases[i / 4].parents, cases[i / 4].keys);
        for (int frame = 0, fps = rates[i % 4]; frame <= fps; frame++) {
            test_step(&p, frame ? 1.0 / fps : 0);
            assert_int_equal(test_count(&p, "e"), 2 * frame < fps);
        }
        assert_xy(test_sprite(&p, "puff", 0).position, 25, 5 + 0.5, 1e-3);
        test_end(&p);
    }
}

static void a_restart_ends_such_particles_where_they_are(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(NODE("parent", "'duration':5") BOUND_UP), "");
    play_for(&p, 0.5);
    ag_restart(p.world, p.instance);
    test_step(&p, 0.25);
    assert_int_equal(test_count(&p, "e"), 1);
    assert_xy(test_sprite(&p, "puff", 0).position, 25, 5 + 0.25, 1e-3);
    test_end(&p);
}

static void a_reload_that_ties_particles_to_their_parent_keeps_their_life(void **state) {
    (void)state;
    const char *format =
        TEST_EFFECT(NODE("n", "'duration':1") "{'name':'e','type':'particles','parent':'n','bursts':[{'count':1}],"
                                              "'lifetime':2,'size':{'keys':[[0,0],[1,8]]},'ends_with_parent':%s}");
    test_play p = test_start(format, "false");
    play_for(&p, 0.5);
    for (int i = 0; i < 3; i++) {
        test_reload(p.world, p.effect, format, i % 2 ? "false" : "true");
        assert_xy(test_sprite(&p, "e", 0).size, 2, 2, 1e-4);
    }
    test_frames(&p, 30);
    assert_int_equal(test_count(&p, "e"), 0);
    test_end(&p);
}

static void a_rider_follows_a_particles_heading(void **state) {
    (void)state;
    const char *const ways[] = {"[3,4,0]", "[-2,1,2]", "[0,0,1]"};
    const double units[][3] = {{0.6, 0.8, 0}, {-2 / 3.0, 1 / 3.0, 2 / 3.0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++) {
        int dimensions = i == 0 ? 2 : 3;
        test_play p = test_start(
            "{'version':1,'dimensions':%d,'elements':[" TEST_ELEMENT(
                "p", "particles",
                "'bursts':[{'count':1}],'speed':10,'direction':%s,'%s':true") "," CARD("'parent':'p','offset':[2,0,"
                                                                                       "0],'follow':{'rotation':'"
                                                                                       "always'}") "]}",
            dimensions, ways[i % 3], i < 3 ? "align" : "face_outward");
        play_for(&p, 0.5);
        assert_xyz(test_sprite(&p, "card", 0).position, 7 * units[i % 3][0], 7 * units[i % 3][1], 7 * units[i % 3][2],
                   1e-4);
        test_end(&p);
    }
}

static void a_sub_emitter_sees_its_parent_as_it_was(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT(ROCKET("'spin':360,'lifetime':2,'color':{'keys':[[0,'#000000'],[0.5,'#ff0000']]}") TEST_ELEMENT(
            "e", "particles",
            "'parent':'rocket','on':'flight','rate':40,'offset':[9,0],'follow':{'rotation':'birth','color':'birth'}")));
    test_step(&p, 0);
    test_step(&p, 0.6);
    for (int n = 0; n < 24; n++) {
        assert_xy(test_sprite(&p, "e", n).position, 9 * cos(9 * n * degree), 9 * sin(9 * n * degree), 1e-3);
        assert_near(test_sprite(&p, "e", n).paint.color[0], 255 * n / 40.0, 0.6);
    }
    test_end(&p);
}

static void every_kind_rides_and_goes_with_its_particle(void **state) {
    (void)state;
    const char *const kinds[] = {"'billboard'",
                                 "'model'",
                                 "'ring'",
                                 "'ribbon','form':'beam'",
                                 "'ribbon','form':'sword','lifetime':0.05",
                                 "'afterimage','lifetime':0.05",
                                 "'clones','delay':0.01"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        test_play p = test_start(
            TEST_EFFECT(ROCKET("'speed':1000,'lifetime':0.5") "{'name':'e','parent':'rocket','type':%s}"), kinds[i]);
        play_for(&p, 0.4);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->run_count, 2);
        assert_near(list->vertex_count ? list->vertices->position[0] : test_sprite(&p, "e", 0).position[0], 400, 35);
        test_frames(&p, 12);
        assert_false(ag_is_alive(p.world, p.instance));
        test_end(&p);
    }
}

static void riders_know_their_particles_number_and_life(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT(TEST_ELEMENT("p", "particles", "'bursts':[{'count':4}],'lifetime':2") "," NODE(
            "n", "'parent':'p','rotation':{'bind':'360 * index / count','mode':'replace'}")
                        CARD("'parent':'n','offset':{'bind':'vec2(10 * life + index, 0)','mode':'replace'}")));
    play_for(&p, 1);
    assert_xy(test_sprite(&p, "card", 1).position, 0, 6, 1e-4);
    assert_xy(test_sprite(&p, "card", 2).position, -7, 0, 1e-4);
    test_end(&p);
}

static void particles_under_a_riding_node_have_numbers_of_their_own(void **state) {
    (void)state;
    const char *const keys[] = {"'offset':{'bind':'vec2(index, count)','mode':'replace'}",
                                "'path':{'bind':'vec2(index, count)','mode':'replace'},'space':'local'"};
    for (int i = 0; i < 2; i++) {
        test_play p =
            test_start(TEST_EFFECT(TEST_ELEMENT("p", "particles", "'bursts':[{'count':2}]") "," NODE(
                           "n", "'parent':'p','offset':{'bind':'vec2(100 * index, 0)','mode':'replace'}")
                                       TEST_ELEMENT("e", "particles", "'parent':'n','bursts':[{'count':3}],%s")),
                       keys[i]);
        play_for(&p, 0.1);
        for (int parent = 0; parent < 2; parent++)
            for (int own = 0; own < 3; own++)
                assert_xy(test_sprite(&p, "e", 3 * parent + own).position, 100 * parent + own, 3, 1e-4);
        test_end(&p);
    }
}

static void a_cue_comes_where_each_event_fell(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        TEST_ELEMENT("p", "particles", "'rate':10,'duration':0.25,'speed':100,'lifetime':0.33") "," TEST_ELEMENT(
            "bang", "cue", "'parent':'p','on':'death'")));
    test_step(&p, 0);
    test_step(&p, 5);
    int count;
    const ag_event *events = ag_get_events(p.world, &count);
    assert_int_equal(count, 4);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(events[i].instance.id, p.instance.id);
        assert_xy(events[i].position, 0, 33, 1e-3);
        assert_near(events[i].ago, 5 - 0.33 - 0.1 * i, 1e-5);
    }
    assert_int_equal(events[3].type, AG_EVENT_FINISHED);
    test_end(&p);
}

static void events_go_on_after_a_stop_but_not_for_ever(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        ROCKET("'lifetime':0.2") NODE("n", "'parent':'rocket','on':'death'") CARD("'parent':'n'") "," TEST_ELEMENT(
            "flash", "billboard",
            "'parent':'n','start':0.1,'duration':0.2") "," TEST_ELEMENT("e", "particles",
                                                                        "'parent':'n','bursts':[{}],'rate':30")));
    test_step(&p, 0);
    ag_stop(p.world, p.instance);
    test_frames(&p, 24);
    assert_int_equal(test_count(&p, "card"), 0);
    assert_int_equal(test_count(&p, "flash"), 1);
    assert_int_equal(test_count(&p, "e"), 11);
    test_frames(&p, 50);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void clear_and_destroy_reach_all_children(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT(NODE("n", "'spin':1") TEST_ELEMENT("p", "particles", "'parent':'n','rate':10") "," CARD(
            "'parent':'p'") "," TEST_ELEMENT("mark", "billboard", "'parent':'p','on':'birth'")));
    play_for(&p, 0.25);
    assert_int_equal(test_count(&p, NULL), 9);
    ag_clear(p.world, p.instance);
    test_frames(&p, 3);
    assert_int_equal(test_count(&p, NULL), 3);
    ag_destroy(p.world, p.instance);
    assert_int_equal(test_count(&p, NULL), 0);
    ag_update(p.world, 0);
    assert_int_equal(ag_get_stats(p.world).items, 0);
    test_end(&p);
}

static void a_character_is_carried_as_a_whole(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(NODE("n", "'offset':[0,20],'rotation':90,'scale':2")
                                             TEST_ELEMENT("e", "afterimage", "'parent':'n'")));
    ag_pose parts[2] = {ag_default_pose(), ag_default_pose()};
    parts[0].scale[0] = parts[1].scale[0] = -1;
    parts[1].position[0] = -5;
    parts[1].rotation = 10;
    ag_set_pose_parts(p.world, p.instance, parts, 2);
    ag_update(p.world, 0);
    ag_sprite hand = test_sprite(&p, "e", 1);
    assert_xy(test_sprite(&p, "e", 0).position, 0, 20, 0);
    assert_xy(hand.position, 0, 30, 1e-4);
    assert_xy(hand.size, -64, 64, 0);
    assert_near(hand.rotation, -80, 1e-4);
    test_end(&p);
}

static void children_that_a_reload_adds_join_those_that_play(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(ROCKET("'speed':10") TEST_ELEMENT("n", "node", "'start':0.1,'duration':9")));
    play_for(&p, 0.5);
    test_reload(p.world, p.effect,
                TEST_EFFECT(ROCKET("'speed':10") NODE("n", "'start':0.1,'duration':9")
                                CARD("'parent':'rocket'") "," TEST_ELEMENT(
                                    "e", "particles", "'parent':'n','bursts':[{'count':5},{'time':0.45,'count':2}]")));
    test_frames(&p, 6);
    assert_xy(test_sprite(&p, "card", 0).position, 6, 0, 1e-4);
    assert_int_equal(test_count(&p, "e"), 2);
    test_end(&p);
}

static void count_reports(void *user, const ag_error *report) {
    assert_contains(report->text, "children of \"p\" were dropped");
    ++*(int *)user;
}

static void inner_instances_have_a_budget(void **state) {
    (void)state;
    int reports = 0;
    ag_world *world = ag_world_create(&(ag_world_desc){.max_instances = 80, .log = count_reports, .user = &reports});
    test_play p = test_start_in(
        world, TEST_EFFECT(TEST_ELEMENT("p", "particles", "'bursts':[{'count':100}]") "," CARD("'parent':'p'")));
    test_frames(&p, 3);
    assert_int_equal(test_count(&p, "card"), 70);
    assert_int_equal(ag_get_stats(world).dropped_items, 30);
    assert_int_equal(reports, 1);
    assert_true(ag_spawn(world, p.effect, NULL).id);
    test_end(&p);
}

static void a_long_update_plays_only_what_is_left(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(NODE("a", "'loop':0.5") NODE("b", "'parent':'a','loop':0.1") TEST_ELEMENT(
        "p", "particles",
        "'parent':'b','rate':50,'lifetime':0.2") "," CARD("'parent':'p','on':'death','duration':0.1")));
    test_step(&p, 0);
    test_step(&p, 1e6);
    assert_int_equal(test_count(&p, "p"), 10);
    assert_int_equal(test_count(&p, "card"), 5);
    assert_true(ag_get_stats(p.world).memory < 4 << 20);
    test_end(&p);
}

static void a_missile_keeps_its_flame_behind_it_whichever_way_the_pose_faces(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(ROCKET("'speed':60,'align':true")
                                             CARD("'parent':'rocket','offset':[-4,1],'follow':{'rotation':'always'}")));
    p.pose.scale[0] = -1;
    play_for(&p, 0.25);
    assert_xy(test_sprite(&p, "card", 0).position, -11, 1, 1e-4);
    p.pose.scale[0] = 1;
    test_frames(&p, 15);
    assert_xy(test_sprite(&p, "card", 0).position, -26, 1, 1e-4);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_add_up_to_any_depth),
        cmocka_unit_test(a_mirrored_pose_mirrors_a_node),
        cmocka_unit_test(a_node_turns_its_children_as_a_model_turns),
        cmocka_unit_test(births_lie_on_a_spinning_parents_arc),
        cmocka_unit_test(a_node_ends_and_repeats_its_children),
        cmocka_unit_test(an_instance_finishes_with_its_nodes_children),
        cmocka_unit_test(a_nodes_switch_and_colour_are_live),
        cmocka_unit_test(follow_takes_now_or_at_birth_or_never),
        cmocka_unit_test(never_leaves_out_all_nodes_but_not_the_pose),
        cmocka_unit_test(none_leaves_out_the_pose_too),
        cmocka_unit_test(siblings_that_follow_never_and_none_differ),
        cmocka_unit_test(turn_and_scale_z_reach_children),
        cmocka_unit_test(a_latched_position_keeps_local_particles_where_their_parent_was),
        cmocka_unit_test(particles_can_end_with_their_parent_in_the_middle_of_their_life),
        cmocka_unit_test(a_restart_ends_such_particles_where_they_are),
        cmocka_unit_test(a_reload_that_ties_particles_to_their_parent_keeps_their_life),
        cmocka_unit_test(a_rider_follows_a_particles_heading),
        cmocka_unit_test(a_sub_emitter_sees_its_parent_as_it_was),
        cmocka_unit_test(every_kind_rides_and_goes_with_its_particle),
        cmocka_unit_test(riders_know_their_particles_number_and_life),
        cmocka_unit_test(particles_under_a_riding_node_have_numbers_of_their_own),
        cmocka_unit_test(a_cue_comes_where_each_event_fell),
        cmocka_unit_test(events_go_on_after_a_stop_but_not_for_ever),
        cmocka_unit_test(clear_and_destroy_reach_all_children),
        cmocka_unit_test(a_character_is_carried_as_a_whole),
        cmocka_unit_test(children_that_a_reload_adds_join_those_that_play),
        cmocka_unit_test(inner_instances_have_a_budget),
        cmocka_unit_test(a_long_update_plays_only_what_is_left),
        cmocka_unit_test(a_missile_keeps_its_flame_behind_it_whichever_way_the_pose_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
