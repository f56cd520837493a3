/* Dear ImGui's widgets, for C. Sizes are points: pixels divided by the window's scale. A width of 0 or less is that
 * much short of the space left. An `id` tells a widget from its neighbours; `text` is shown just as it is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define UI_KEY_COUNT 512
#define UI_ROW 24.0f /* the height of a button */
#define UI_GAP 5.0f

/* 0xrrggbbaa */
#define UI_TEXT 0xdde1ebffu
#define UI_DIM 0x868ea3ffu
#define UI_ACCENT 0xffb454ffu
#define UI_BOUND 0x6fd3e8ffu
#define UI_ERROR 0xff7b85ffu
#define UI_PANEL 0x1c1f29ffu
#define UI_WELL 0x12141bffu
#define UI_LINE 0x323748ffu

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef struct ui_input {
    float width, height, scale, seconds;
    float mouse[2], wheel;
    bool buttons[3], keys[UI_KEY_COUNT]; /* by GLFW's numbers */
    bool control, shift;                 /* on macOS, `control` is Command */
    uint32_t typed[64];
    int typed_count;
} ui_input;

/* A place to draw by hand, and what the mouse does there. */
typedef struct ui_area {
    ui_rect rect;
    float mouse[2], moved[2], wheel;
    bool hovered, pressed, held, held_other, double_clicked, right_clicked;
    float dragged[2]; /* from where the left button went down, while `held` or `released` */
    bool released;
} ui_area;

typedef enum ui_cursor {
    UI_ARROW,
    UI_HAND,
    UI_ACROSS,
    UI_UP_DOWN,
    UI_TYPING,
    UI_CURSOR_COUNT
} ui_cursor;

static inline uint32_t ui_faded(uint32_t color, float opacity) {
    return (color & ~255u) | (uint32_t)((float)(color & 255) * opacity);
}

static inline bool ui_contains(ui_rect rect, const float point[2]) {
    return point[0] >= rect.x && point[0] < rect.x + rect.width && point[1] >= rect.y &&
           point[1] < rect.y + rect.height;
}

/* Hears of each widget that is in sight. */
typedef void ui_observer(void *user, const char *path, ui_rect rect);

void ui_open(void *glfw_window, ui_observer *observe, void *user);
void ui_close(void);
void ui_begin_frame(const ui_input *input);
ui_cursor ui_end_frame(void);
void ui_set_cursor(ui_cursor shape); /* for this frame */

/* Nonzero, and the same, for as long as one drag or one piece of typing lasts. */
uint32_t ui_gesture(void);
bool ui_is_held(const char *id);
void ui_end_gesture(void);
bool ui_wants_keys(void);
void ui_focus_next(void); /* the next field takes the keys */
bool ui_has_popup(void);
void ui_close_popups(void); /* but not a dialog */

/* ---- Layout ---- */

/* A `fill` of 0 also makes it bare: no padding and no scrolling. */
void ui_begin_panel(const char *id, ui_rect rect, uint32_t fill);
void ui_end_panel(void);
void ui_begin_list(const char *id, float height); /* an id that begins with # is left out of widgets' paths */
void ui_end_list(void);
void ui_push(const char *id);
void ui_push_index(int index);
void ui_pop(void);
void ui_same_line(void);
void ui_column(float x); /* on the same line; from the right if negative */
void ui_indent(float amount);
void ui_space(float height);
float ui_room(void);
float ui_room_below(void);
void ui_scroll_by(float points); /* the present panel or list */
void ui_scroll_here(void);       /* to the widget before, if it is out of sight */
void ui_begin_faint(bool disabled);
void ui_end_faint(void);

void ui_open_popup(const char *id);
bool ui_begin_popup(const char *id);
bool ui_begin_dialog(const char *id, bool open);
void ui_end_popup(void);

/* ---- Widgets. Those that return a bool return true on a click or a change ---- */

void ui_text(uint32_t color, const char *text);
void ui_label(uint32_t color, const char *text, float width); /* in line with buttons, and cut to fit */
void ui_paragraph(uint32_t color, const char *text);
void ui_heading(const char *text);
void ui_tip(const char *text);     /* for the widget before */
void ui_tip_now(const char *text); /* at the mouse */
ui_area ui_last_area(void);        /* of the widget before, so that any can be dragged */
bool ui_button(const char *id, const char *text, float width, bool lit);
bool ui_row(const char *id, const char *text, const char *note, float width, bool selected);
bool ui_menu_item(const char *text, bool ticked);
bool ui_checkbox(const char *id, bool *value);
bool ui_begin_combo(const char *id, const char *text, float width); /* end with ui_end_popup */
bool ui_drag(const char *id, float *value, float speed, const float limits[2], const char *format, float width);
bool ui_slider(const char *id, float *value, const float limits[2], const char *format, float width);
bool ui_swatch(const char *id, float color[4]); /* opens a colour picker */

/* Returns the new text when typing ends, or with `live` at each change; else NULL. It lasts until the next call. */
const char *ui_text_field(const char *id, const char *text, const char *hint, float width, bool live);

/* As ui_text_field, but it wraps and grows, and offers those of `names` that could finish the word being typed. */
const char *ui_code_field(const char *id, const char *text, const char *const *names, int name_count, float width);

/* ---- Drawing, in the current panel ---- */

ui_area ui_canvas(const char *id, float width, float height);
void ui_name(const char *id, ui_rect rect); /* tells the observer of a part of a canvas */
void ui_begin_clip(ui_rect rect);
void ui_end_clip(void);
void ui_box(ui_rect rect, uint32_t color, float rounding, float thickness); /* filled if that is 0 */
void ui_polygon(const float *xy, int corners, uint32_t color);              /* convex, and filled */
float ui_text_width(const char *text);
void ui_print_in(ui_rect rect, float align, uint32_t color, const char *text); /* cut to fit; 0 is left, and 1 right */
void ui_fill(ui_rect rect, uint32_t left, uint32_t right);
void ui_line(float x0, float y0, float x1, float y1, uint32_t color, float thickness);
void ui_dot(float x, float y, float radius, uint32_t color);
void ui_print(float x, float y, uint32_t color, const char *text);
void ui_image(ui_rect rect, unsigned gl_texture, const float uv[4]); /* left, top, right, bottom; NULL for all */

/* `draw` is called inside ui_end_frame, over what is drawn so far. */
void ui_custom(void (*draw)(void *user), void *user);

#ifdef __cplusplus
}
#endif
