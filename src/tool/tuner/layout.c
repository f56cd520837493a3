/* Where the panels go, and the seams between them that can be dragged. */
#include "tuner/tuner.h"

#include <math.h>

#define BAR 42.0f  /* the height of the top bar, and of the time controls */
#define TABS 28.0f /* and of the dock's tabs */
#define SEAM 5.0f
#define LEAST_SIDE 200.0f
#define LEAST_VIEW 120.0f

enum {
    OUTLINE_WIDTH,
    INSPECTOR_WIDTH,
    DOCK_HEIGHT
};

/* A small window squeezes a panel, which gets its size back when there is room again. */
static float size_of(const tuner *t, int panel, float usual, float least, float most) {
    float wanted = t->panel_sizes[panel] > 0 ? t->panel_sizes[panel] : usual;
    return floorf(fmaxf(fminf(fmaxf(wanted, least), most), 1));
}

/* `edge` is the window's side that the panel lies against. A double click gives the usual size. */
static void seam(tuner *t, const char *id, int panel, ui_rect rect, float edge) {
    int axis = panel == DOCK_HEIGHT;
    ui_begin_panel(id, rect, 0);
    ui_area area = ui_canvas("seam", rect.width, rect.height);
    if (area.hovered || area.held) {
        ui_set_cursor(axis ? UI_UP_DOWN : UI_ACROSS);
        ui_box(rect, 0xffb45470, 0, 0);
    }
    if (area.double_clicked) {
        t->panel_sizes[panel] = 0;
    } else if (area.held && area.moved[axis] != 0) {
        float size = panel == OUTLINE_WIDTH ? area.mouse[axis] : edge - area.mouse[axis];
        t->panel_sizes[panel] = fmaxf(size - SEAM / 2, 1);
    }
    ui_end_panel();
}

static void dock(tuner *t, ui_rect rect) {
    static const struct {
        const char *name;
        void (*panel)(tuner *t, ui_rect rect);
    } tabs[] = {[DOCK_TIMELINE] = {"Timeline", timeline_panel},
                [DOCK_CURVE] = {"Curve", curve_panel},
                [DOCK_BROWSER] = {"Art", browser_panel}};
    ui_begin_panel("dock", (ui_rect){rect.x, rect.y, rect.width, TABS}, 0);
    for (int i = 0; i < COUNT_OF(tabs); i++) {
        ui_area tab = ui_canvas(tabs[i].name, 92, TABS);
        bool is_open = t->dock == (dock_tab)i;
        t->dock = tab.pressed ? (dock_tab)i : t->dock;
        ui_box(tab.rect, is_open ? UI_PANEL : 0, 0, 0);
        ui_print_in(tab.rect, 0.5f, is_open ? UI_ACCENT : tab.hovered ? UI_TEXT : UI_DIM, tabs[i].name);
        ui_same_line();
    }
    ui_end_panel();
    if (rect.height > TABS + UI_ROW) {
        tabs[t->dock].panel(t, (ui_rect){rect.x, rect.y + TABS, rect.width, rect.height - TABS});
    }
}

void draw_panels(tuner *t) {
    float width = t->window.input.width, height = t->window.input.height, top = BAR + 1, tall = height - top;
    float sides = width - LEAST_VIEW - 2 * SEAM;
    float left = size_of(t, OUTLINE_WIDTH, fminf(292, width * 0.24f), LEAST_SIDE, sides - LEAST_SIDE);
    float right = size_of(t, INSPECTOR_WIDTH, fminf(420, width * 0.34f), LEAST_SIDE, sides - left);
    float below = size_of(t, DOCK_HEIGHT, fminf(260, height * 0.3f), TABS, tall - BAR - SEAM - LEAST_VIEW);
    float x = left + SEAM, middle = fmaxf(1, width - right - SEAM - x), foot = height - below - SEAM - BAR;
    inspector_panel(t, (ui_rect){width - right, top, right, tall});
    outline_panel(t, (ui_rect){0, top, left, tall});
    transport_panel(t, (ui_rect){x, foot, middle, BAR});
    dock(t, (ui_rect){x, height - below, middle, below});
    viewport_panel(t, (ui_rect){x, top, middle, fmaxf(1, foot - top)});
    seam(t, "left", OUTLINE_WIDTH, (ui_rect){left, top, SEAM, tall}, 0);
    seam(t, "right", INSPECTOR_WIDTH, (ui_rect){x + middle, top, SEAM, tall}, width);
    seam(t, "low", DOCK_HEIGHT, (ui_rect){x, foot + BAR, middle, SEAM}, height);
    top_bar(t, (ui_rect){0, 0, width, BAR});
    dialogs(t);
}
