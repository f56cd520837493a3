#include "tuner/window.h"

#include "files.h"

#include <math.h>
#include <string.h>

#define SETTLE_FRAMES 3 /* a popup takes this many to find its size and show */

typedef enum event_type {
    MOVE,
    WHEEL,
    BUTTON,
    KEY,
    CHARACTER
} event_type;

typedef struct event {
    event_type type;
    int code;
    bool down;
    float x, y;
} event;

static void queue(GLFWwindow *glfw, event happened) {
    window *frame = glfwGetWindowUserPointer(glfw);
    buffer_add_bytes(&frame->events, &happened, sizeof happened);
}

static void on_move(GLFWwindow *glfw, double x, double y) {
    queue(glfw, (event){.type = MOVE, .x = (float)x, .y = (float)y});
}

static void on_wheel(GLFWwindow *glfw, double x, double y) {
    queue(glfw, (event){.type = WHEEL, .x = (float)x, .y = (float)y});
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    (void)modifiers;
    if (button < 3) {
        queue(glfw, (event){.type = BUTTON, .code = button, .down = action == GLFW_PRESS});
    }
}

/* GLFW names keys by their place on a US keyboard; shortcuts go by the letter. */
static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers) {
    (void)modifiers;
    const char *name = glfwGetKeyName(key, scancode);
    key = name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + name[0] - 'a' : key;
    key = key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : key;
    /* Holding a step key steps on, unless the frames are behind. */
    const window *frame = glfwGetWindowUserPointer(glfw);
    bool repeats = (key == GLFW_KEY_COMMA || key == GLFW_KEY_PERIOD) && frame->events.size == 0;
    if (key > 0 && key < UI_KEY_COUNT && (action != GLFW_REPEAT || repeats)) {
        queue(glfw, (event){.type = KEY, .code = key, .down = action != GLFW_RELEASE});
    }
}

static void on_character(GLFWwindow *glfw, unsigned character) {
    queue(glfw, (event){.type = CHARACTER, .code = (int)character});
}

static void on_drop(GLFWwindow *glfw, int count, const char *paths[]) {
    window *frame = glfwGetWindowUserPointer(glfw);
    for (int i = 0; i < count; i++) {
        buffer_add_bytes(&frame->dropped, paths[i], strlen(paths[i]) + 1);
    }
    frame->busy_frames = SETTLE_FRAMES;
}

static bool refuse(const char *what, ag_error *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return fail(error, "afterglow", "%s (%s). `afterglow render EFFECT --out FILE.webp` needs no display.", what,
                reason ? reason : "no reason given");
}

bool window_open(window *frame, const options *given, ag_error *error) {
    *frame = (window){.fixed_scale = (float)given->ui_scale, .busy_frames = SETTLE_FRAMES, .input.mouse = {-1, -1}};
    if (!glfwInit()) {
        return refuse("there is no display to open a window on", error);
    }
    int room[2] = {1440, 860};
    float scale = 1;
    if (glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &room[0], &room[1]);
        glfwGetMonitorContentScale(glfwGetPrimaryMonitor(), &scale, NULL);
    }
    float unit = IS_MACOS ? scale : 1; /* macOS measures windows in points, and the others in pixels */
    scale = frame->fixed_scale > 0 ? frame->fixed_scale : scale;
    float width = given->width ? (float)given->width / unit : fminf(1440 * scale / unit, (float)room[0]);
    float height = given->height ? (float)given->height / unit : fminf(860 * scale / unit, (float)room[1]);
    frame->glfw = open_gl_window((int)ceilf(width), (int)ceilf(height), true);
    if (!frame->glfw) {
        return refuse("the display gives no OpenGL 3.3 window", error);
    }
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(frame->glfw, frame);
    glfwSetCursorPosCallback(frame->glfw, on_move);
    glfwSetScrollCallback(frame->glfw, on_wheel);
    glfwSetMouseButtonCallback(frame->glfw, on_button);
    glfwSetKeyCallback(frame->glfw, on_key);
    glfwSetCharCallback(frame->glfw, on_character);
    glfwSetDropCallback(frame->glfw, on_drop);
    return true;
}

/* GLFW stays initialised until the process ends: unloading Mesa strands its memory, which reads as a leak. */
void window_close(window *frame) {
    if (frame->glfw) {
        glfwDestroyWindow(frame->glfw);
    }
    for (int i = 0; i < UI_CURSOR_COUNT; i++) {
        if (frame->cursors[i]) {
            glfwDestroyCursor(frame->cursors[i]);
        }
    }
    buffer_free(&frame->events);
    buffer_free(&frame->dropped);
}

void window_set_cursor(window *frame, ui_cursor shape) {
    static const int shapes[UI_CURSOR_COUNT] = {GLFW_ARROW_CURSOR, GLFW_HAND_CURSOR, GLFW_HRESIZE_CURSOR,
                                                GLFW_VRESIZE_CURSOR, GLFW_IBEAM_CURSOR};
    if (shape != frame->cursor) {
        frame->cursor = shape;
        frame->cursors[shape] = frame->cursors[shape] ? frame->cursors[shape] : glfwCreateStandardCursor(shapes[shape]);
        glfwSetCursor(frame->glfw, frame->cursors[shape]);
    }
}

static bool is_typing(const ui_input *input, const event *next) {
    return next->type == CHARACTER || (next->type == KEY && next->code < GLFW_KEY_ESCAPE && !input->control);
}

/* Returns whether the frame can take more events after this one. */
static bool apply(window *frame, const event *next, float to_points) {
    ui_input *input = &frame->input;
    switch (next->type) {
    case MOVE:
        input->mouse[0] = next->x * to_points;
        input->mouse[1] = next->y * to_points;
        return true;
    case WHEEL:
        input->wheel += next->y + (input->shift ? next->x : 0); /* with Shift, macOS turns the wheel sideways */
        return true;
    case BUTTON:
        input->buttons[next->code] = next->down;
        return false;
    case CHARACTER:
        input->typed[input->typed_count++] = (uint32_t)next->code;
        return input->typed_count < COUNT_OF(input->typed);
    default:
        input->keys[next->code] = next->down;
        input->control = IS_MACOS ? input->keys[GLFW_KEY_LEFT_SUPER] || input->keys[GLFW_KEY_RIGHT_SUPER]
                                  : input->keys[GLFW_KEY_LEFT_CONTROL] || input->keys[GLFW_KEY_RIGHT_CONTROL];
        input->shift = input->keys[GLFW_KEY_LEFT_SHIFT] || input->keys[GLFW_KEY_RIGHT_SHIFT];
        frame->pressed = next->down ? next->code : frame->pressed;
        return ui_wants_keys() && is_typing(input, next);
    }
}

/* A frame takes a run of movement, a run of typing, or one button or key. */
static void take_events(window *frame, float to_points) {
    size_t used = 0;
    bool moving = false;
    for (bool more = true; more && used < frame->events.size; used += sizeof(event)) {
        event next;
        memcpy(&next, frame->events.data + used, sizeof next);
        bool moves = next.type == MOVE || next.type == WHEEL;
        if (used > 0 && !(moving ? moves : is_typing(&frame->input, &next))) {
            break;
        }
        moving = moves;
        more = apply(frame, &next, to_points);
    }
    buffer_splice(&frame->events, 0, used, "", 0);
    frame->last_key = frame->pressed ? frame->pressed : frame->last_key;
    /* Time spent in the queue must not break a double click or start a key repeating. */
    frame->input.seconds = (float)(used > 0 ? fmin(frame->seconds, 1.0 / 60) : frame->seconds);
    frame->busy_frames = used > 0 ? SETTLE_FRAMES : frame->busy_frames - (frame->busy_frames > 0);
}

/* Not every driver waits for the monitor when it swaps. */
static void wait_for_turn(const window *frame, bool moving) {
    const GLFWvidmode *mode = glfwGetPrimaryMonitor() ? glfwGetVideoMode(glfwGetPrimaryMonitor()) : NULL;
    double period = 0.9 / (mode && mode->refreshRate > 0 ? mode->refreshRate : 60);
    double rest = (moving || frame->busy_frames > 0 ? period : 0.2) - (glfwGetTime() - frame->last_frame);
    if (rest > 0 && frame->events.size == 0) {
        glfwWaitEventsTimeout(rest);
    } else {
        glfwPollEvents();
    }
}

void window_next_frame(window *frame, bool moving) {
    ui_input *input = &frame->input;
    int pixels[2];
    int width = 0;
    wait_for_turn(frame, moving);
    glfwGetFramebufferSize(frame->glfw, &pixels[0], &pixels[1]);
    glfwGetWindowSize(frame->glfw, &width, NULL);
    glfwGetWindowContentScale(frame->glfw, &input->scale, NULL);
    input->scale = frame->fixed_scale > 0 ? frame->fixed_scale : input->scale;
    input->width = (float)pixels[0] / input->scale;
    input->height = (float)pixels[1] / input->scale;
    frame->seconds = glfwGetTime() - frame->last_frame;
    frame->last_frame = glfwGetTime();
    input->wheel = 0;
    input->typed_count = 0;
    frame->pressed = 0;
    take_events(frame, width > 0 ? input->width / (float)width : 1);
}

bool window_is_settled(const window *frame) {
    return frame->busy_frames == 0;
}
