#include "import/effekseer/materials.h"

#include "import/effekseer/layers.h"
#include "import/effekseer/textures.h"

#include <math.h>

#define GAMMA 2.2f
#define ORDER_STEP 0.001f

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
              *soft = advanced_setting(of, "SoftParticleParams", "EnableSoftParticle");
    float usual = read_number(of->xml, "AdvancedRendererCommonValuesValues/SoftParticleDistance", 0);
    put_number(into, "soft", read_number(soft, "Distance", usual));
    put_number(into, "near_fade", read_number(soft, "DistanceNear", 0));
    put_number(into, "depth_bias", read_number(depth, "DepthOffset", 0));
    if (read_choice(depth, "ZSort", 0) && blend_of(of) != ADDS) {
        NOTE(of, "its items are not sorted by depth");
    }
    if (read_number(depth, "DepthOffset", 0) != 0 &&
        read_choice(depth, "IsDepthOffsetChangedDependingOnParticleScale", 0)) {
        NOTE(of, "its depth offset does not grow with its scale");
    }
    if (read_choice(depth, "DepthClipping/Infinite", 1) == 0 ||
        read_number(depth, "SuppressionOfScalingByDepth", 1) != 1 || read_number(soft, "DistanceNearOffset", 0) != 0 ||
        (read_number(depth, "DepthOffset", 0) != 0 && !read_choice(depth, "IsScaleChangedDependingOnDepthOffset", 0))) {
        NOTE(of, "its depth settings neither change its size nor hide it");
    }
}

void put_material(const node *of, element *into, snippet *pixels, bool has_stand_in) {
    put_layers(of, into, pixels);
    put_texture(of, into, pixels);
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
    if (material_of(of) == HAS_GRAPH) {
        NOTE(of, "its material \"%.200s\" is left out", xml_text(of->material, "MaterialFile/Path", ""));
    }
    if ((has_stand_in || is_shaped_by_graph(of)) && of->project->has_sure_figure) {
        put_json(into, "enabled", "false");
        NOTE(of, "it is switched off, since without its %s it would be a plain shape that covers the rest",
             has_stand_in ? "model" : "material");
        of->project->stand_ins_off++;
    }
}
