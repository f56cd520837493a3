/* How a figure meets what is behind it. */
#include "import/effekseer/node.h"

#include <math.h>

#define GAMMA 2.2f
#define ORDER_STEP 0.001f

enum {
    FIXED_CUTOFF,
    EASED_CUTOFF = 2,
    CUTOFF_CURVE
};

const xml *material_setting(const node *of, const char *name) {
    return xml_find(read_choice(of->project->root, "Version", 0) < 3 ? of->shape : of->material, name);
}

int blend_of(const node *of) {
    return read_choice(material_setting(of, "AlphaBlend"), "", BLENDS);
}

int material_of(const node *of) {
    bool is_old = of->project->version < 1.5;
    if (is_old && read_choice(of->material, "Distortion", 0)) {
        return DISTORTS;
    }
    bool was_lit =
        of->project->version < 1.495 && of->figure == MODEL && of->material && read_choice(of->shape, "Lighting", 1);
    return was_lit ? IS_LIT : read_choice(of->material, "Material", 0);
}

/* One of the settings that came with 1.6, if it is switched on. Its previews had the switch beside it. */
static const xml *advanced(const node *of, const char *name, const char *older_switch) {
    const xml *all = xml_find(of->xml, "AdvancedRendererCommonValuesValues"), *group = xml_find(all, name);
    return read_choice(group, "Enabled", 0) || read_choice(all, older_switch, 0) ? group : NULL;
}

static void put_blend(const node *of, element *into, snippet *pixels) {
    static const char *const words[] = {[ADDS] = "additive", [SUBTRACTS] = "subtract", [MULTIPLIES] = "multiply"};
    int blend = blend_of(of);
    if (material_of(of) == DISTORTS) {
        put_word(into, "blend", "distort");
        put_number(into, "distortion", read_number(of->material, "DistortionIntensity", 1));
        NOTE(of, "it shifts the scene along the screen's axes, and less where it fades");
        return;
    }
    if (blend >= ADDS && blend <= MULTIPLIES) {
        put_word(into, "blend", words[blend]);
    }
    /* These two take no heed of alpha, except to leave out what has none. */
    if (blend == COVERS || blend == MULTIPLIES) {
        buffer_add(&pixels->painting, "    color.a = color.a > 0.0 ? 1.0 : 0.0;\n");
    }
}

static void put_cutoff(const node *of, element *into, snippet *pixels) {
    const xml *cutoff = advanced(of, "AlphaCutoffParam", "EnableAlphaCutoff");
    int type = read_choice(cutoff, "Type", FIXED_CUTOFF);
    if (cutoff && (pixels->has_params || (type != FIXED_CUTOFF && type != EASED_CUTOFF && type != CUTOFF_CURVE))) {
        NOTE(of, "its alpha cutoff is left out");
    } else if (cutoff) {
        value threshold = type == FIXED_CUTOFF   ? read_steady(of, xml_find(cutoff, "Fixed/Threshold"), 1, 0, 1)
                          : type == EASED_CUTOFF ? read_eased(of, xml_find(cutoff, "Easing"), 1, 0)
                                                 : read_curves(of, xml_find(cutoff, "FCurve"), "S", 0);
        value_adjust(&threshold, 0, type == CUTOFF_CURVE ? 0.01f : 1, 0);
        put_value(into, "shader_params", &threshold);
        buffer_add(&pixels->painting, "    color.a = color.a > params.x ? color.a : 0.0;\n");
    }
    if (read_number(cutoff, "EdgeParam/EdgeThreshold", 0) > 0) {
        NOTE(of, "the coloured edge of its alpha cutoff is left out");
    }
}

static void put_snippet(const node *of, element *into, const snippet *pixels) {
    if (pixels->reading.size == 0 && pixels->painting.size == 0) {
        return;
    }
    buffer source = {0}, name = {0};
    buffer_add(&source, "vec4 effect(vec4 color) {\n");
    if (pixels->reading.size > 0) {
        buffer_format(&source, "    vec2 at;\n%s    color = paint(frame(at));\n", pixels->reading.data);
    }
    buffer_add_bytes(&source, pixels->painting.data, pixels->painting.size);
    buffer_add(&source, "    return color;\n}\n");
    buffer_format(&name, "%s.glsl", of->name);
    put_word(into, "shader", job_keep_file(of->project->job, name.data, &source));
    buffer_free(&source);
    buffer_free(&name);
}

/* Within one order, what writes depth is drawn first and what tests none last. The original keeps to its tree. */
static void put_order(const node *of, element *into) {
    project *all = of->project;
    bool tests = read_choice(of->material, "ZTest", 1), writes = tests && read_choice(of->material, "ZWrite", 0);
    int rank = writes ? 0 : tests ? 1 : 2;
    all->order += rank < all->rank ? ORDER_STEP : 0;
    all->rank = rank;
    put_number(into, "order", read_number(of->xml, "DepthValues/DrawingPriority", 0) + all->order);
    if (writes || !tests || all->keeps_order) {
        put_json(into, writes ? "depth_write" : tests ? "depth_sort" : "depth_test", writes ? "true" : "false");
    }
}

static void put_depth(const node *of, element *into) {
    const xml *depth = xml_find(of->xml, "DepthValues"),
              *soft = advanced(of, "SoftParticleParams", "EnableSoftParticle");
    float usual = read_number(of->xml, "AdvancedRendererCommonValuesValues/SoftParticleDistance", 0);
    put_number(into, "soft", read_number(soft, "Distance", usual));
    put_number(into, "near_fade", read_number(soft, "DistanceNear", 0));
    put_number(into, "depth_bias", read_number(depth, "DepthOffset", 0));
    if (read_choice(depth, "ZSort", 0) && blend_of(of) != ADDS) {
        NOTE(of, "its items are not sorted by depth");
    }
    if (read_choice(depth, "DepthClipping/Infinite", 1) == 0 ||
        read_number(depth, "SuppressionOfScalingByDepth", 1) != 1 || read_number(soft, "DistanceNearOffset", 0) != 0 ||
        (read_number(depth, "DepthOffset", 0) != 0 && !read_choice(depth, "IsScaleChangedDependingOnDepthOffset", 0))) {
        NOTE(of, "its depth settings neither change its size nor hide it");
    }
}

static void note_layers(const node *of) {
    static const char *const layers[][3] = {{"AlphaTextureParam", "EnableAlphaTexture", "alpha texture"},
                                            {"UVDistortionTextureParam", "EnableUVDistortion", "uv distortion"},
                                            {"FalloffParam", "EnableFalloff", "falloff"},
                                            {"BlendTextureParams", "EnableBlendTexture", "blend texture"}};
    for (int i = 0; i < COUNT_OF(layers); i++) {
        if (advanced(of, layers[i][0], layers[i][1])) {
            NOTE(of, "its %s is left out", layers[i][2]);
        }
    }
    if (material_of(of) == HAS_GRAPH) {
        NOTE(of, "its material \"%.200s\" is left out", xml_text(of->material, "MaterialFile/Path", ""));
    }
}

bool is_shaped_by_graph(const node *of) {
    return material_of(of) == HAS_GRAPH && (read_choice(of->material, "CustomData1/CustomData", 0) ||
                                            read_choice(of->material, "CustomData2/CustomData", 0));
}

void put_material(const node *of, element *into, snippet *pixels, bool has_stand_in) {
    put_texture(of, into, pixels);
    put_cutoff(of, into, pixels);
    put_blend(of, into, pixels);
    put_snippet(of, into, pixels);
    if (material_of(of) == IS_LIT) {
        const char *path = xml_text(of->material, "NormalTexture", xml_text(of->shape, "NormalTexture", ""));
        const char *map = *path ? job_copy_image(of->project->job, of->name, path) : NULL;
        put_number(into, "lit", 1);
        if (map) {
            put_word(into, "normal_map", map);
        }
    }
    /* There it multiplies encoded colours, and here light. */
    put_number(into, "intensity", powf(fmaxf(read_number(of->material, "EmissiveScaling", 1), 0), GAMMA));
    put_depth(of, into);
    put_order(of, into);
    note_layers(of);
    if ((has_stand_in || is_shaped_by_graph(of)) && of->project->has_sure_figure) {
        put_json(into, "enabled", "false");
        NOTE(of, "it is not `enabled`, since as it is it would only hide the rest");
    }
}
