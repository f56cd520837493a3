/* Size, colour and blend. The runtimes premultiply the texture, but the particle's colour only for the pair (ONE,
 * ONE_MINUS_SRC_ALPHA). So a source factor of SRC_ALPHA counts the texture's alpha twice, and ONE leaves the particle's
 * alpha out of its light. */
#include "import/designer/parts.h"

#include <math.h>

/* What the particle's alpha does. */
typedef enum alpha_use {
    FADES,
    COVERS,
    IS_IDLE
} alpha_use;

typedef struct blending {
    const char *blend; /* NULL for normal */
    alpha_use alpha;
    bool is_dimmed, is_black;
    const char *factor; /* GLSL that multiplies the light, where no key can */
    bool is_exact;
} blending;

/* The screen is taken to be opaque. */
static int on_opaque_screen(int factor) {
    if (factor == ONE_MINUS_DESTINATION_ALPHA || factor == SOURCE_ALPHA_SATURATE) {
        return ZERO;
    }
    return factor == DESTINATION_ALPHA ? ONE : factor;
}

/* For a source factor that does not read the screen, over ONE or else ONE_MINUS_SRC_ALPHA. */
static blending lay_over(int source, bool adds) {
    blending made = {.blend = adds ? "additive" : NULL, .alpha = adds ? IS_IDLE : COVERS, .is_exact = true};
    switch (source) {
    case ONE:
        break;
    case ZERO:
    case SOURCE_ALPHA:
        made.alpha = FADES;
        made.is_black = source == ZERO;
        made.is_dimmed = source == SOURCE_ALPHA;
        break;
    case SOURCE_COLOR:
        made.factor = "color.rgb * color.a";
        break;
    case ONE_MINUS_SOURCE_COLOR:
        made.factor = "(1.0 - color.rgb * color.a)";
        break;
    case ONE_MINUS_SOURCE_ALPHA:
        made.factor = "(1.0 - color.a * params.x)";
        break;
    default:
        made.alpha = FADES;
        made.is_exact = false;
    }
    return made;
}

static blending choose_blending(const emitter *from) {
    int source = on_opaque_screen(from->source), destination = on_opaque_screen(from->destination);
    bool is_opaque = is_always(from->color[3].from, 1) && is_always(from->color[3].to, 1);
    if (from->source == ONE && destination == ONE_MINUS_SOURCE_ALPHA) {
        return (blending){.is_exact = true};
    }
    if ((source == DESTINATION_COLOR && destination != ONE) || (source == ZERO && destination == SOURCE_COLOR)) {
        return (blending){"multiply", .is_exact = destination == ONE_MINUS_SOURCE_ALPHA && is_opaque};
    }
    if (source == ZERO && destination == ONE_MINUS_SOURCE_COLOR) {
        return (blending){"subtract", .alpha = IS_IDLE};
    }
    if (source == ONE_MINUS_DESTINATION_COLOR || destination == ONE_MINUS_SOURCE_COLOR) {
        return (blending){"screen", source == SOURCE_ALPHA ? FADES : IS_IDLE, .is_dimmed = source == SOURCE_ALPHA,
                          .is_exact = source == ONE || destination == ONE};
    }
    blending made = lay_over(source, destination == ONE);
    made.is_exact = made.is_exact && (destination == ONE || destination == ONE_MINUS_SOURCE_ALPHA);
    return made;
}

static void put_snippet(import_job *job, const emitter *from, const char *factor, element *into) {
    buffer code = {0}, alpha = {0};
    buffer_format(
        &code,
        "// OpenGL's source factor %d.\nvec4 effect(vec4 color) {\n    return vec4(color.rgb * %s, color.a);\n}\n",
        from->source, factor);
    put_word(into, "shader", job_keep_file(job, "blend.glsl", &code));
    if (strstr(factor, "params")) {
        add_change(into, &from->color[3], 1, &alpha);
        buffer_splice(&alpha, 0, 0, "saturate(", strlen("saturate("));
        buffer_add(&alpha, ")");
        put_binding(into, "shader_params", alpha.data);
    }
    buffer_free(&code);
    buffer_free(&alpha);
}

/* The runtimes move the newest particle into a dead one's place. Where lifetimes differ, that shuffles young and old.
 */
static bool is_shuffled(const emitter *from) {
    bool outlasts = from->duration < 0 || from->duration > middle_of(from->lifetime);
    return outlasts && width_of(from->lifetime) > middle_of(from->lifetime) / 4;
}

void put_look(import_job *job, const emitter *from, element *into) {
    blending how = choose_blending(from);
    put_picture(job, from, how.is_dimmed, into);
    if (how.blend) {
        put_word(into, "blend", how.blend);
    } else if (is_shuffled(from)) {
        put_span(into, "order", (span){0, 0.001f});
    }
    if (!how.is_exact) {
        job_note(job, NULL, "no blend equals the factors %d and %d; `%s` is the nearest", from->source,
                 from->destination, how.blend ? how.blend : "normal");
    }
    if (how.factor) {
        put_snippet(job, from, how.factor, into);
    }
    put_change(into, "size", &from->size, 1);
    put_change(into, "rotation", &from->rotation, 1);
    if (how.is_black) {
        put_word(into, "color", "#000000");
    } else {
        put_change(into, "color", from->color, 3);
    }
    change alpha = from->color[3];
    if (how.alpha == FADES) {
        put_change(into, "opacity", &alpha, 1);
    } else if (how.alpha == COVERS) {
        alpha.from = shifted(negated(alpha.from), 1);
        alpha.to = shifted(negated(alpha.to), 1);
        put_change(into, "additive", &alpha, 1);
    }
}
