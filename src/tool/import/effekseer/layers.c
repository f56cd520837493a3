#include "import/effekseer/layers.h"

#include "import/effekseer/colors.h"
#include "import/effekseer/curves.h"
#include "import/effekseer/images.h"
#include "import/effekseer/reading.h"
#include "import/effekseer/windows.h"

#include <math.h>

enum {
    SHIFT,
    MASK,
    OVERLAY_SHIFT,
    OVERLAY,
    OVERLAY_MASK,
    LAYER_COUNT
};

enum {
    FIXED_CUTOFF,
    FOUR_POINT_CUTOFF,
    EASED_CUTOFF,
    CUTOFF_CURVE
};

/* A snippet has one more texture, so the images lie in that one under another, each in a border of one texel. */
typedef struct layer {
    const xml *settings; /* NULL if it is not used */
    const char *path;
    float size[2];
    cutting cut;
    int top;
} layer;

/* ---- The images ---- */

static void find_layers(const node *of, layer layers[LAYER_COUNT]) {
    const xml *overlay = advanced_setting(of, "BlendTextureParams", "EnableBlendTexture");
    const xml *settings[LAYER_COUNT] = {
        [SHIFT] = advanced_setting(of, "UVDistortionTextureParam", "EnableUVDistortion"),
        [MASK] = advanced_setting(of, "AlphaTextureParam", "EnableAlphaTexture"),
        [OVERLAY_SHIFT] = read_choice(overlay, "EnableBlendUVDistortionTexture", 0)
                              ? xml_find(overlay, "BlendUVDistortionTextureParam")
                              : NULL,
        [OVERLAY] = xml_find(overlay, "BlendTextureParam"),
        [OVERLAY_MASK] =
            read_choice(overlay, "EnableBlendAlphaTexture", 0) ? xml_find(overlay, "BlendAlphaTextureParam") : NULL};
    for (int i = 0; i < LAYER_COUNT; i++) {
        layer *one = &layers[i];
        *one = (layer){.path = xml_text(settings[i], "Texture", "")};
        one->settings = *one->path && measure_texture(of, one->path, one->size) ? settings[i] : NULL;
        one->cut.holds = read_choice(one->settings, "Wrap", 0);
        for (int axis = 0; axis < 2 && one->settings; axis++) {
            float side = fminf(one->size[axis], LONGEST_SIDE), border = one->size[axis] / side;
            one->cut.corner[axis] = -border;
            one->cut.size[axis] = one->size[axis] + 2 * border;
            one->cut.sides[axis] = (int)side + 2;
        }
        if (fmaxf(one->size[0], one->size[1]) > LONGEST_SIDE || read_choice(one->settings, "Filter", 1) == 0) {
            NOTE(of, "the images of its layers are smoothed, and at most %d pixels a side", LONGEST_SIDE);
        }
    }
}

/* Returns the name of the image that holds them all, or NULL if there are none. */
static const char *stack_layers(const node *of, layer layers[LAYER_COUNT]) {
    buffer key = {0};
    int width = 0, height = 0;
    for (layer *one = layers; one < layers + LAYER_COUNT; one++) {
        one->top = height;
        height += one->cut.sides[1];
        width = one->cut.sides[0] > width ? one->cut.sides[0] : width;
        buffer_format(&key, "\n%d%s", one->cut.holds, one->settings ? one->path : "");
    }
    texture *known = recall_texture(of->project, key.data);
    buffer_free(&key);
    if (known->name || height == 0) {
        return known->name;
    }
    decoded_image stack = blank_image(width, height);
    const char *last_path = "";
    for (const layer *one = layers; one < layers + LAYER_COUNT; one++) {
        picture image = {0};
        if (one->settings && load_texture(of, one->path, &image)) {
            copy_texels(&image.pixels, &one->cut, &stack, one->top);
            last_path = one->path;
        }
        picture_free(&image);
    }
    return known->name = keep_made_image(of, last_path, "_layers.png", &stack);
}

/* ---- The statements ---- */

static void add_look_up(const node *of, element *into, const layer *one, const char *shift, snippet *pixels,
                        buffer *out) {
    window shown = read_window(of, one->settings, one->size);
    buffer_format(out, "layer(vec4(1, %d, %d, %d), ", one->top + 1, one->cut.sides[0] - 2, one->cut.sides[1] - 2);
    add_place_in(of, into, &shown, shift, pixels, out);
    buffer_add(out, ")");
}

/* Returns `name`, or NULL if there is no such layer. */
static const char *add_shift(const node *of, element *into, const layer *one, const char *name, snippet *pixels,
                             buffer *out) {
    if (!one->settings) {
        return NULL;
    }
    float strength = read_number(one->settings, "UVDistortionIntensity", 0.01f);
    buffer_format(out, "    vec2 %s = (2.0 * ", name);
    add_look_up(of, into, one, NULL, pixels, out);
    buffer_add(out, ".rg - 1.0) * ");
    add_vector(out, 2, (float[]){strength, -strength});
    buffer_add(out, ";\n");
    return name;
}

static void add_mask(const node *of, element *into, const layer *one, const char *masked, const char *shift,
                     snippet *pixels) {
    if (one->settings) {
        buffer_format(&pixels->painting, "    vec4 %s_mask = ", masked);
        add_look_up(of, into, one, shift, pixels, &pixels->painting);
        buffer_format(&pixels->painting, ";\n    %s.a *= %s_mask.r * %s_mask.a;\n", masked, masked, masked);
    }
}

/* Adds, subtracts or multiplies, as the editor numbers them from `first`. */
static char operator_for(const xml *source, const char *name, int first) {
    return "+-*"[(int)fminf(fmaxf(read_number(source, name, 0) - (float)first, 0), 2)];
}

static void add_overlay(const node *of, element *into, const layer layers[LAYER_COUNT], snippet *pixels) {
    buffer *out = &pixels->painting;
    const char *shift = add_shift(of, into, &layers[OVERLAY_SHIFT], "overlay_shift", pixels, out);
    buffer_add(out, "    vec4 overlay = ");
    add_look_up(of, into, &layers[OVERLAY], shift, pixels, out);
    buffer_add(out, ";\n");
    add_mask(of, into, &layers[OVERLAY_MASK], "overlay", shift, pixels);
    if (read_choice(layers[OVERLAY].settings, "BlendType", 0) == 0) {
        buffer_add(out, "    color.rgb = mix(color.rgb, overlay.rgb, overlay.a);\n");
    } else {
        buffer_format(out, "    color.rgb %c= overlay.rgb * overlay.a;\n",
                      operator_for(layers[OVERLAY].settings, "BlendType", 1));
    }
}

static void add_falloff(const node *of, const xml *falloff, buffer *out) {
    const xml *facing = xml_find(falloff, "BeginColor");
    value black = read_steady(NULL, facing, 4, 0, 1 / 255.0f);
    black.from.low[3] = read_number(facing, "A", 255) / 255;
    buffer_add(out, "    vec4 falloff = mix(");
    add_vector(out, 4, read_plain_color(xml_find(falloff, "EndColor")).from.low);
    buffer_add(out, ", ");
    add_vector(out, 4, black.from.low);
    buffer_add(out, ", pow(max(surface_facing(), 0.0), ");
    add_glsl_number(out, fmaxf(read_number(falloff, "Pow", 1), 1));
    buffer_format(out, "));\n    color = vec4(color.rgb %c falloff.rgb, color.a * falloff.a);\n",
                  operator_for(falloff, "ColorBlendType", 0));
    NOTE(of, of->figure == MODEL ? "its falloff is measured towards the camera's place, and not along its view"
                                 : "its falloff takes it to face the camera");
}

static value read_four_points(const node *of, const xml *source) {
    static const char *const names[] = {"BeginThreshold", "No2Threshold", "No3Threshold", "EndThreshold"};
    value rise = read_steady(NULL, xml_find(source, "TransitionFrameNum"), 1, 0, 1),
          fall = read_steady(NULL, xml_find(source, "TransitionFrameNum2"), 1, 0, 1), made = {.width = 1};
    float life = value_at_first(&of->life, 0), risen = fminf(fmaxf(value_at_first(&rise, 0) / life, 0.001f), 0.998f);
    value_key keys[] = {{0},
                        {.at = risen},
                        {.at = fminf(fmaxf(1 - value_at_first(&fall, 0) / life, risen + 0.001f), 0.999f)},
                        {.at = 1}};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        range threshold = read_steady(NULL, xml_find(source, names[i]), 1, 0, 1).from;
        keys[i].low[0] = threshold.low[0];
        keys[i].high[0] = threshold.high[0];
    }
    value_set_keys(&made, keys, COUNT_OF(keys));
    return made;
}

static void add_cutoff(const node *of, const xml *cutoff, snippet *pixels) {
    int type = read_choice(cutoff, "Type", FIXED_CUTOFF);
    pixels->threshold = type == FOUR_POINT_CUTOFF ? read_four_points(of, xml_find(cutoff, "FourPointInterpolation"))
                        : type == EASED_CUTOFF    ? read_eased(of, xml_find(cutoff, "Easing"), 1, 0)
                        : type == CUTOFF_CURVE    ? read_curves(of, xml_find(cutoff, "FCurve"), "S", 0)
                                                  : read_steady(of, xml_find(cutoff, "Fixed/Threshold"), 1, 0, 1);
    value_adjust(&pixels->threshold, 0, type == CUTOFF_CURVE ? 0.01f : 1, 0);
    float edge = read_number(cutoff, "EdgeParam/EdgeThreshold", 0);
    if (edge > 0) {
        /* `intensity` comes afterwards here, and before there. */
        float gain = read_number(cutoff, "EdgeParam/EdgeColorScaling", 1) /
                     fmaxf(read_number(of->material, "EmissiveScaling", 1), 0.001f);
        buffer_add(&pixels->painting, "    if (color.a <= params.w + ");
        add_glsl_number(&pixels->painting, edge);
        buffer_add(&pixels->painting, ")\n        color.rgb = ");
        add_vector(&pixels->painting, 3,
                   read_steady(NULL, xml_find(cutoff, "EdgeParam/EdgeColor"), 4, 255, gain / 255).from.low);
        buffer_add(&pixels->painting, ";\n");
    }
    buffer_add(&pixels->painting, "    color.a = color.a > params.w ? color.a : 0.0;\n");
}

void put_layers(const node *of, element *into, snippet *pixels) {
    if (material_of(of) == HAS_GRAPH) { /* the runtime has none of them there */
        return;
    }
    layer layers[LAYER_COUNT];
    find_layers(of, layers);
    const char *stack = stack_layers(of, layers);
    if (stack) {
        put_word(into, "shader_texture", stack);
        pixels->has_layers = true;
    }
    const char *shift = add_shift(of, into, &layers[SHIFT], "shift", pixels, &pixels->reading);
    pixels->is_shifted = shift;
    add_mask(of, into, &layers[MASK], "color", shift, pixels);
    if (layers[OVERLAY].settings) {
        add_overlay(of, into, layers, pixels);
    }
    const xml *falloff = advanced_setting(of, "FalloffParam", "EnableFalloff"),
              *cutoff = advanced_setting(of, "AlphaCutoffParam", "EnableAlphaCutoff");
    if (falloff) {
        add_falloff(of, falloff, &pixels->painting);
    }
    if (cutoff && pixels->are_params_taken) {
        NOTE(of, "its alpha cutoff is left out");
    } else if (cutoff) {
        add_cutoff(of, cutoff, pixels);
    }
}
