#include "kinds/finish.h"

#define FINISH_WORD(field) (AG_DRAW_FINISH + AG_WORD_OF(ag_finish, field))

static ag_term distance(ag_builder *builder, ag_param_id id, bool counts) {
    return counts ? ag_in_game(builder, AG_AS_DISTANCE, AG_X, ag_get_number(builder, &builder->live, id)) : AG_ZERO;
}

void ag_build_finish(ag_builder *builder, ag_term next_share, ag_term next_uv) {
    ag_run *run = &builder->compiled->run;
    ag_term *words = builder->drawn;
    bool paints = !ag_distorts(builder);
    ag_asset normal_map = builder->params[AG_NORMAL_MAP].asset;
    ag_term lit =
        ag_resolve_or(&builder->live, &builder->params[AG_LIT], ag_splat(normal_map.id ? AG_ONE : AG_ZERO)).at[0];
    words[FINISH_WORD(intensity)] = paints ? ag_get_number(builder, &builder->live, AG_INTENSITY) : AG_ONE;
    words[FINISH_WORD(soft)] = distance(builder, AG_SOFT, builder->is_3d);
    words[FINISH_WORD(near_fade)] = distance(builder, AG_NEAR_FADE, builder->is_3d);
    words[FINISH_WORD(depth_bias)] = distance(builder, AG_DEPTH_BIAS, builder->is_3d);
    words[FINISH_WORD(distortion)] = distance(builder, AG_DISTORTION, !paints);
    words[FINISH_WORD(lit)] = paints ? lit : AG_ZERO;
    words[FINISH_WORD(next_share)] = next_share;
    words[FINISH_WORD(next_uv)] = next_uv;

    run->normal_map = words[FINISH_WORD(lit)] != AG_ZERO ? normal_map : (ag_asset){0};
    run->has_finish = !paints || words[FINISH_WORD(intensity)] != AG_ONE;
    for (unsigned word = FINISH_WORD(soft); word <= FINISH_WORD(next_share); word++)
        run->has_finish |= words[word] != AG_ZERO;
}
