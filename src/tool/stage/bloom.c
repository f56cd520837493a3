#include "stage/bloom.h"

#include "stage/opengl.h"
#include "stage_shaders.h"

#define SMALLEST 6     /* pixels on the short side of the last level */
#define SHOWN_LEVELS 5 /* only the coarsest count, so that the glow is as wide in a picture of any size */
#define WIDER_SHARE 0.65f

bool bloom_open(bloom *chain, ag_error *error) {
    chain->program = pass_compile(bloom_glsl, error);
    return chain->program != 0;
}

void bloom_close(bloom *chain) {
    glDeleteProgram(chain->program);
    for (int i = 0; i < MAX_BLOOM_LEVELS; i++) {
        canvas_free(&chain->levels[i]);
    }
}

static void resample(unsigned program, const canvas *from, const canvas *to, float white, float share) {
    /* White is taken from single pixels, since a thin spark would be lost in a mean. */
    float texels = white > 0 ? 0.5f : 0.85f;
    canvas_draw_on(to);
    pass_set(program, "reach", (float[2]){texels / (float)from->width, texels / (float)from->height}, 2);
    pass_set(program, "white", &white, 1);
    pass_set(program, "share", &share, 1);
    pass_run(from);
}

const canvas *bloom_spread(bloom *chain, const canvas *light) {
    glUseProgram(chain->program);
    const canvas *from = light;
    int count = 0;
    do {
        canvas *to = &chain->levels[count++];
        if (!canvas_fit(to, GL_RGBA16F, (from->width + 1) / 2, (from->height + 1) / 2)) {
            return NULL;
        }
        resample(chain->program, from, to, from == light ? 1 : 0, 1);
        from = to;
    } while (count < MAX_BLOOM_LEVELS && from->width >= 2 * SMALLEST && from->height >= 2 * SMALLEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = count - 1; i > 0; i--) {
        resample(chain->program, &chain->levels[i], &chain->levels[i - 1], 0,
                 count - i < SHOWN_LEVELS ? WIDER_SHARE : 1);
    }
    glDisable(GL_BLEND);
    return &chain->levels[0];
}
