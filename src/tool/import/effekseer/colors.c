#include "import/effekseer/colors.h"

#include "import/effekseer/curves.h"
#include "import/effekseer/reading.h"

#include <math.h>

#define FULL_HUE 252.0f /* of 255 */

enum {
    FIXED_COLOR,
    RANDOM_COLOR,
    EASED_COLOR,
    COLOR_CURVES,
    GRADIENT
};

enum {
    FADES_IN_LIFE = 1,
    FADES_AFTER_LIFE
};

/* ---- Colours ---- */

static value in_shares(value bytes) {
    for (int i = 0; i < 4; i++) {
        value_adjust(&bytes, i, 1 / 255.0f, 0);
    }
    return bytes;
}

value read_plain_color(const xml *source) {
    return in_shares(read_steady(NULL, source, 4, 255, 1));
}

color read_color(const node *of, const char *group, const char *name, float alpha) {
    static const char *const kinds[] = {"Fixed", "Random", "Easing", "FCurve", "Gradient"};
    const xml *grouped = group ? xml_find(of->drawing, group) : NULL;
    bool is_grouped = grouped || (group && of->project->version >= 1.7);
    int kind = is_grouped ? read_choice(grouped, "Type", 0) : read_choice(of->shape, name, 0);
    kind = kind >= 0 && kind <= GRADIENT ? kind : FIXED_COLOR;
    buffer path = {0};
    buffer_format(&path, "%s_%s", name, kinds[kind]);
    const xml *source = is_grouped ? xml_find(grouped, kinds[kind]) : xml_find(of->shape, path.data);
    buffer_free(&path);

    color made = {.is_hsv = (kind == RANDOM_COLOR || kind == EASED_COLOR) &&
                            read_choice(source, kind == EASED_COLOR ? "Start/ColorSpace" : "ColorSpace", 0)};
    made.channels = kind == EASED_COLOR    ? read_eased(NULL, source, 4, 255)
                    : kind == COLOR_CURVES ? read_curves(of, xml_find(source, "FCurve"), "RGBA", 255)
                    : kind == GRADIENT     ? read_gradient(source)
                                           : read_steady(NULL, source, 4, 255, 1);
    if (kind <= RANDOM_COLOR) {
        value own = read_steady(NULL, xml_find(source, "A"), 1, 255 * alpha, 1);
        made.channels.from.low[3] = own.from.low[0];
        made.channels.from.high[3] = own.from.high[0];
    }
    made.channels = in_shares(made.channels);
    /* Red and green would turn a distortion, which they only weaken in the original. */
    for (int i = 0; i < 3 && material_of(of) == DISTORTS; i++) {
        if (i < 2 && value_at_first(&made.channels, i) < 0.9f) {
            NOTE(of, "its colour does not weaken its distortion");
        }
        value_adjust(&made.channels, i, 0, 1);
        made.is_hsv = false;
    }
    return made;
}

void add_color_formula(element *of, color *given, buffer *out) {
    if (!given->is_hsv) {
        add_expression(of, &given->channels, out);
        return;
    }
    static const char *const pieces[][2] = {{"vec4(", "z"},
                                            {" * mix(1, saturate(abs(6 * fract(vec3(3, 2, 1) / 3 + ", "x"},
                                            {") - 3) - 1), ", "y"},
                                            {"), ", "w"}};
    for (int i = 0; i < COUNT_OF(pieces); i++) {
        value part = value_part(&given->channels, pieces[i][1]);
        value_adjust(&part, 0, i == 1 ? 255 / FULL_HUE : 1, 0);
        buffer_add(out, pieces[i][0]);
        add_expression(of, &part, out);
    }
    buffer_add(out, ")");
}

void put_color(element *into, const char *key, color *given) {
    if (!given->is_hsv) {
        put_value(into, key, &given->channels);
        return;
    }
    buffer expression = {0};
    add_color_formula(into, given, &expression);
    put_binding(into, key, expression.data);
    buffer_free(&expression);
}

static color own_color(const node *of) {
    if (of->figure == RING || of->figure == TRACK || of->figure == NO_FIGURE) {
        return (color){read_plain_color(NULL), false};
    }
    return read_color(of, of->figure == RIBBON ? NULL : "ColorAll", of->figure == MODEL ? "Color" : "ColorAll", 1);
}

void put_middle_color(const node *of, element *into) {
    color middle = of->figure == RING ? read_color(of, NULL, "CenterColor", 1)
                                      : read_color(of, "TrailColorCenterMiddle", "ColorCenterMiddle", 1);
    put_color(into, "color", &middle);
}

/* ---- Fades ---- */

typedef struct fade {
    float frames, slopes[2];
} fade;

static fade read_fade(const node *of, const char *name, const char *type) {
    fade made = {0};
    if (read_choice(of->material, type, 0) && of->figure != NO_FIGURE) {
        made.frames = fmaxf(read_number(xml_find(of->material, name), "Frame", 1), 0);
    }
    read_slopes(xml_find(of->material, name), made.slopes);
    return made;
}

float fade_after_life(const node *of) {
    return read_choice(of->material, "FadeOutType", 0) == FADES_AFTER_LIFE
               ? read_fade(of, "FadeOut", "FadeOutType").frames
               : 0;
}

bool ends_unseen(const node *of) {
    value channels = own_color(of).channels;
    return read_fade(of, "FadeOut", "FadeOutType").frames > 0 || (channels.kind == EASED && channels.to.high[3] == 0);
}

static void add_key(buffer *out, const element *of, float frame, float life, int opacity, const float *slopes) {
    buffer_add(out, out->data[out->size - 1] == '[' ? "[" : ", [");
    (of->life_frames > 0 ? add_frames : add_rounded)(out, of->life_frames > 0 ? frame : frame / life);
    buffer_format(out, ", %d", opacity);
    if (slopes && (slopes[0] != 1 || slopes[1] != 1)) {
        buffer_add(out, ", ");
        buffer_add_numbers(out, slopes, 2);
    }
    buffer_add(out, "]");
}

static void put_fades_as_keys(element *into, fade in, fade out, float end) {
    buffer json = {0};
    buffer_add(&json, "{\"keys\": [");
    if (in.frames > 0) {
        add_key(&json, into, 0, end, 0, in.slopes);
        add_key(&json, into, in.frames, end, 1, NULL);
    }
    if (out.frames > 0) {
        add_key(&json, into, end - out.frames, end, 1, out.slopes);
        add_key(&json, into, end, end, 0, NULL);
    }
    buffer_add(&json, into->life_frames > 0 ? "], \"over\": \"age\"}" : "]}");
    put_json(into, "opacity", json.data);
    buffer_free(&json);
}

/* For fades that overlap, or whose end differs from item to item. */
static void put_fades_as_formula(element *into, fade in, fade out, float end) {
    buffer formula = {0}, share = {0};
    if (in.frames > 0) {
        buffer_add(&share, "age / ");
        add_rounded(&share, in.frames / FRAME_RATE);
        add_eased(&formula, share.data, in.slopes);
    }
    if (out.frames > 0) {
        buffer_set(&share, "(", 1);
        if (into->life_frames > 0) {
            add_rounded(&share, end / FRAME_RATE);
        }
        buffer_add(&share, into->life_frames > 0 ? " - age) / " : "lifetime - age) / ");
        add_rounded(&share, out.frames / FRAME_RATE);
        buffer_add(&formula, in.frames > 0 ? " * " : "");
        add_eased(&formula, share.data, (float[]){out.slopes[1], out.slopes[0]});
    }
    put_binding(into, "opacity", formula.data);
    buffer_free(&formula);
    buffer_free(&share);
}

void put_paint(const node *of, element *into) {
    color own = own_color(of);
    put_color(into, "color", &own);
    fade in = read_fade(of, "FadeIn", "FadeInType"), out = read_fade(of, "FadeOut", "FadeOutType");
    if (in.frames == 0 && out.frames == 0) {
        return;
    }
    float end = fade_after_life(of) > 0 ? of->lifetime.from.high[0] : value_at_first(&of->life, 0);
    if ((into->life_frames > 0 || value_is_fixed(&of->life)) && in.frames + out.frames <= end) {
        put_fades_as_keys(into, in, out, end);
    } else {
        put_fades_as_formula(into, in, out, end);
    }
}
