/* A small game with Afterglow in it. Run it from the folder that holds effects/. effects.c is the part to read. */
#include "history.h"
#include "scenery.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct demo {
    ag_world *world;
    ag_gl *gl;
    effects effects;
    scenery scenery;
    canvas canvas;
    moment now;
    history history;
    autopilot pilot;
    bool by_hand, rewinding;
    bool stuck;            /* rewinding, with nothing left to go back to */
    unsigned held, tapped; /* a tap between two ticks still counts */
    ag_error report;
    double reported_at;
} demo;

static const struct {
    int key, other_key;
    unsigned button;
} keys[] = {
    {GLFW_KEY_LEFT, GLFW_KEY_A, BUTTON_LEFT},        {GLFW_KEY_RIGHT, GLFW_KEY_D, BUTTON_RIGHT},
    {GLFW_KEY_SPACE, GLFW_KEY_UP, BUTTON_JUMP},      {GLFW_KEY_X, GLFW_KEY_LEFT_SHIFT, BUTTON_DASH},
    {GLFW_KEY_C, GLFW_KEY_J, BUTTON_ATTACK},         {GLFW_KEY_TAB, GLFW_KEY_T, BUTTON_TRAIL},
    {GLFW_KEY_R, GLFW_KEY_BACKSPACE, BUTTON_REWIND},
};

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    demo *d = glfwGetWindowUserPointer(window);
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (key != keys[i].key && key != keys[i].other_key)
            continue;
        d->by_hand = true;
        d->held = action == GLFW_RELEASE ? d->held & ~keys[i].button : d->held | keys[i].button;
        d->tapped |= action == GLFW_PRESS ? keys[i].button : 0;
    }
}

static void on_report(void *user, const ag_error *report) {
    demo *d = user;
    d->report = *report;
    d->reported_at = glfwGetTime();
    fprintf(stderr, "%s\n", report->text);
}

static void tick(demo *d) {
    unsigned buttons = d->by_hand ? d->held | d->tapped : autopilot_buttons(&d->pilot, &d->now.game);
    d->rewinding = buttons & BUTTON_REWIND;
    if (d->now.game.hit_stop <= 1 || d->rewinding)
        d->tapped = 0;
    if (d->rewinding) {
        d->stuck = !history_pop(&d->history, d->world, &d->now);
        return;
    }
    history_push(&d->history, d->world, &d->now);
    d->now.before = d->now.game;
    game_step(&d->now.game, buttons);
    effects_follow(&d->effects, &d->now.playing, &d->now.game);
    ag_update(d->world, TICK);
}

static void draw_keys(demo *d) {
    static const struct {
        const char *key, *action;
        unsigned buttons;
    } help[] = {{"ARROWS", "run", BUTTON_LEFT | BUTTON_RIGHT},
                {"SPACE", "jump", BUTTON_JUMP},
                {"X", "dash", BUTTON_DASH},
                {"C", "attack", BUTTON_ATTACK},
                {"TAB", "next trail", BUTTON_TRAIL},
                {"R", "hold to rewind", BUTTON_REWIND},
                {"ESC", "quit", 0}};
    unsigned down = d->rewinding ? BUTTON_REWIND : d->now.game.buttons;
    float x = 96;
    canvas_box(&d->canvas, 0, 0, WIDTH, 16, 0x100c1cff);
    for (size_t i = 0; i < sizeof help / sizeof *help; i++) {
        x += canvas_text(&d->canvas, x, 10, down & help[i].buttons ? 0xffffffff : 0xffce4aff, help[i].key) + 3;
        x += canvas_text(&d->canvas, x, 10, down & help[i].buttons ? 0xffffffff : 0xa8a0c0ff, help[i].action) + 12;
    }
}

/* An error stays until the next report. */
static void draw_report(demo *d) {
    enum {
        LINE = 140
    };
    int length = (int)strlen(d->report.text), lines = (length + LINE - 1) / LINE;
    if (length == 0 || (d->report.status == AG_OK && glfwGetTime() > d->reported_at + 2))
        return;
    canvas_box(&d->canvas, 0, 16, WIDTH, (float)(lines * 7 + 5), d->report.status == AG_OK ? 0x206040ff : 0xa01830ff);
    for (int i = 0; i < lines; i++) {
        char line[LINE + 1];
        snprintf(line, sizeof line, "%.*s", LINE, d->report.text + i * LINE);
        canvas_text(&d->canvas, 8, (float)(18 + (lines - i) * 7), 0xffffffff, line);
    }
}

static void draw_overlay(demo *d) {
    canvas *c = &d->canvas;
    char text[200];
    if (d->rewinding) {
        canvas_box(c, 0, 0, WIDTH, HEIGHT, 0x4060c030);
        canvas_box(c, 0, HEIGHT - 2, WIDTH * (float)d->history.count / HISTORY_TICKS, 2, 0x90c0ffff);
        canvas_text(c, 224, 236, 0xffffffff, "<< REWIND");
    }
    float width = canvas_text(c, 8, 262, 0xffce4aff, effects_trail_path(&d->now.playing));
    canvas_text(c, 14 + width, 262, 0xa8a0c0ff, "edit it and save");
    snprintf(text, sizeof text, "coins: %d    %d items in %d draw calls", d->now.game.score,
             ag_get_stats(d->world).items, ag_gl_get_stats(d->gl).draw_calls);
    canvas_text(c, 8, 253, 0xa8a0c0ff, text);
    if (!d->by_hand)
        canvas_text(c, 366, 262, 0xffffffff, "Playing itself: press a key below");
    draw_keys(d);
    draw_report(d);
}

/* The game and its effects are both drawn `share` of the way through the last tick. */
static void draw(demo *d, GLFWwindow *window, float share) {
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    int shown_width = width * HEIGHT < height * WIDTH ? width : height * WIDTH / HEIGHT;
    int shown_height = shown_width * HEIGHT / WIDTH;
    glViewport((width - shown_width) / 2, (height - shown_height) / 2, shown_width, shown_height);
    glClear(GL_COLOR_BUFFER_BIT);

    /* The demo keeps no GL state of its own, so its five draws need not ask for any. */
    ag_gl_begin(d->gl, AG_GL_RESET);
    ag_gl_begin(d->canvas.gl, AG_GL_RESET);
    const ag_draw_list *list = ag_build_draw_list_between(d->world, &d->canvas.camera, share);
    game shown = game_between(&d->now.before, &d->now.game, share);
    ag_pose hero = effects_hero_pose(&d->effects, &shown);
    scenery_draw(&d->scenery, &d->canvas, &shown);
    canvas_flush(&d->canvas);
    ag_gl_draw_orders(d->gl, list, -INFINITY, hero.order);
    canvas_pose(&d->canvas, &hero, 0);
    canvas_flush(&d->canvas);
    ag_gl_draw_orders(d->gl, list, hero.order, INFINITY);
    draw_overlay(d);
    canvas_flush(&d->canvas);
    ag_gl_end(d->canvas.gl);
    ag_gl_end(d->gl);
}

static bool start(demo *d, ag_error *error) {
    d->world = ag_world_create(&(ag_world_desc){.log = on_report, .user = d});
    d->gl = ag_gl_create(d->world, glfwGetProcAddress, error);
    d->canvas.gl = ag_gl_create(d->world, glfwGetProcAddress, error);
    if (!d->gl || !d->canvas.gl || !effects_load(&d->effects, d->world, error))
        return false;
    ag_watch(d->world, on_report, d);
    d->canvas.camera = ag_camera_2d(0, WIDTH, 0, HEIGHT);
    d->scenery = scenery_create(d->world);
    d->now.game = d->now.before = game_start();
    d->now.playing = effects_start(&d->effects, &d->now.game);
    return ag_gl_prepare(d->gl, error);
}

static void play(demo *d, GLFWwindow *window) {
    glfwSetWindowUserPointer(window, d);
    glfwSetKeyCallback(window, on_key);
    for (double played = glfwGetTime(); !glfwWindowShouldClose(window); glfwPollEvents()) {
        double now = glfwGetTime();
        played = fmax(played, now - 0.2);
        while (played + TICK <= now) {
            tick(d);
            played += TICK;
        }
        float share = (float)((now - played) / TICK);
        /* A restored tick is drawn from its end back to its start. */
        if (d->rewinding)
            share = d->stuck ? 0 : 1 - share;
        draw(d, window, share);
        glfwSwapBuffers(window);
    }
}

int main(void) {
    static demo d;
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS gives no other core context */
    GLFWwindow *window = glfwCreateWindow(2 * WIDTH, 2 * HEIGHT, "Afterglow", NULL, NULL);
    if (!window) {
        fputs("error: cannot open a window with OpenGL 3.3\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    ag_error error;
    bool started = start(&d, &error);
    if (started)
        play(&d, window);
    else
        fprintf(stderr, "%s\n", error.text);
    history_free(&d.history);
    ag_gl_destroy(d.canvas.gl);
    ag_gl_destroy(d.gl);
    ag_world_destroy(d.world);
    glfwTerminate();
    return !started;
}
