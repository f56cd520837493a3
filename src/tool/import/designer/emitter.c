#include "import/designer/emitter.h"

#include "files.h"
#include "import/plist.h"

#include <assert.h>
#include <math.h>

#define FAR 1e6f
#define MOST_IN_COCOS 200000 /* well under the default `limit` */
#define MOST_IN_STARLING 16383
#define MOST_KEYS_NAMED 12

typedef struct reader {
    import_job *job;
    const xml *root;
    bool is_pex;
    bool matters; /* false while reading the keys of the other mode, which editors leave as rubbish */
    const xml *known[96];
    int known_count;
} reader;

static const xml *find_child(const xml *node, const char *name) {
    EACH_XML(child, node) {
        if (compare_caseless(child->name, name) == 0) {
            return child;
        }
    }
    return NULL;
}

/* A .plist's "gravityx" is a .pex's <gravity x="">, and its "speed" is <speed value="">. */
static const xml *find(reader *in, const char *name, const char *part) {
    char key[64];
    snprintf(key, sizeof key, "%s%s", name, part);
    const xml *found = in->is_pex ? find_child(in->root, name) : plist_find(in->root, key);
    assert(in->known_count < COUNT_OF(in->known));
    in->known[in->known_count++] = found;
    return in->is_pex ? find_child(found, *part ? part : "value") : found;
}

static float number_of(reader *in, const xml *value, const char *name, const char *part) {
    double number = plist_number(value, NAN);
    if (value && in->matters && isnan(number)) {
        job_note(in->job, NULL, "%s%s is \"%.40s\", which counts as 0", name, part, value->text);
    } else if (in->matters && fabs(number) > FAR) {
        job_note(in->job, NULL, "%s%s is held to a million", name, part);
    }
    return isnan(number) ? 0 : (float)fmax(fmin(number, FAR), -FAR);
}

static float read_part(reader *in, const char *name, const char *part) {
    return number_of(in, find(in, name, part), name, part);
}

static float read_number(reader *in, const char *name) {
    return read_part(in, name, "");
}

static span around(float middle, float variance) {
    return (span){middle - fabsf(variance), middle + fabsf(variance)};
}

static span read_span(reader *in, const char *name, const char *part) {
    char variance[48];
    snprintf(variance, sizeof variance, "%sVariance", name);
    float middle = read_part(in, name, part);
    return around(middle, read_part(in, variance, part));
}

static change read_change(reader *in, const char *first, const char *last, const char *part) {
    change made = {.from = read_span(in, first, part), .least = -INFINITY, .most = INFINITY};
    made.to = read_span(in, last, part);
    return made;
}

/* To cocos2d, an end of -1 means that there is no change. */
static change read_length(reader *in, const char *first, const char *last) {
    change made = read_change(in, first, last, "");
    made.is_steady = !in->is_pex && fabsf(middle_of(made.to) + 1) < 0.001f;
    made.to = made.is_steady ? made.from : made.to;
    return made;
}

/* Some of Starling's editors write Stage3D's names. */
static int read_factor(reader *in, const char *name) {
    static const char *const words[] = {"ZERO",
                                        "ONE",
                                        "SOURCE_COLOR",
                                        "ONE_MINUS_SOURCE_COLOR",
                                        "SOURCE_ALPHA",
                                        "ONE_MINUS_SOURCE_ALPHA",
                                        "DESTINATION_ALPHA",
                                        "ONE_MINUS_DESTINATION_ALPHA",
                                        "DESTINATION_COLOR",
                                        "ONE_MINUS_DESTINATION_COLOR"};
    const xml *value = find(in, name, "");
    for (int i = 0; value && i < COUNT_OF(words); i++) {
        if (compare_caseless(value->text, words[i]) == 0) {
            return i <= ONE ? i : SOURCE_COLOR + i - 2;
        }
    }
    return (int)number_of(in, value, name, "");
}

static void read_births(reader *in, emitter *out) {
    float wanted = floorf(read_number(in, "maxParticles")), life = read_number(in, "particleLifespan");
    out->capacity = fminf(fmaxf(wanted, 0), in->is_pex ? MOST_IN_STARLING : MOST_IN_COCOS);
    if (out->capacity < wanted) {
        job_note(in->job, NULL, "maxParticles is held to %.0f", out->capacity);
    }
    life = fmaxf(life, in->is_pex ? 0.01f : 0);
    out->lifetime = around(life, read_number(in, "particleLifespanVariance"));
    out->rate = life > 0 ? fmaxf(out->capacity - (float)in->is_pex, 0) / life : INFINITY;
    out->duration = read_number(in, "duration");
    if (!in->is_pex) {
        float rate = read_number(in, "emissionRate"); /* Cocos Creator's, as positionType is */
        out->rate = rate > 0 ? rate : out->rate;
        out->duration = out->duration == -1 ? -1 : fmaxf(out->duration, 0);
    }
}

static void read_flight(reader *in, emitter *out) {
    for (int axis = 0; axis < 2; axis++) {
        out->extent[axis] = 2 * fabsf(read_part(in, "sourcePositionVariance", axis ? "y" : "x"));
        out->gravity[axis] = read_part(in, "gravity", axis ? "y" : "x");
    }
    out->speed = read_span(in, "speed", "");
    float radial = read_number(in, "radialAcceleration"), tangential = read_number(in, "tangentialAcceleration");
    out->radial = around(radial, read_number(in, "radialAccelVariance"));
    out->tangential = around(tangential, read_number(in, "tangentialAccelVariance"));
    out->faces_heading = !in->is_pex && read_number(in, "rotationIsDir") != 0 && !out->circles;
}

static void mirror_y(emitter *out) {
    out->angle = negated(out->angle);
    out->turning = negated(out->turning);
    out->tangential = negated(out->tangential);
    out->gravity[1] = -out->gravity[1];
}

/* What cocos2d-x makes of yCoordFlipped in the gravity mode: each step is taken backwards, in x too. */
static void reverse_flight(emitter *out) {
    out->angle = shifted(out->angle, 180);
    out->radial = negated(out->radial);
    out->tangential = negated(out->tangential);
    out->gravity[0] = -out->gravity[0];
    out->gravity[1] = -out->gravity[1];
}

/* The picture starts along the unflipped heading, and turns by as much as it would have. */
static void turn_from_heading(change *rotation, bool is_reversed) {
    float variance = hypotf(width_of(rotation->from), width_of(rotation->to)) / 2, start = is_reversed ? 180 : 0;
    rotation->to = around(start + middle_of(rotation->to) - middle_of(rotation->from), variance);
    rotation->from = around(start, 0);
}

static void read_motion(reader *in, emitter *out) {
    out->angle = read_span(in, "angle", "");
    out->rotation = read_change(in, "rotationStart", "rotationEnd", "");
    out->rotation.from = negated(out->rotation.from);
    out->rotation.to = negated(out->rotation.to);
    in->matters = !out->circles;
    read_flight(in, out);
    in->matters = out->circles;
    out->radius = read_length(in, "maxRadius", "minRadius");
    out->turning = read_span(in, "rotatePerSecond", "");
    in->matters = true;

    bool is_flipped = read_number(in, "yCoordFlipped") < 0;
    if (is_flipped && in->is_pex) {
        job_note(in->job, NULL, "yCoordFlipped is left out, as Starling leaves it out");
    }
    out->is_local = in->is_pex ? out->circles : read_number(in, "positionType") == 2;
    if (in->is_pex || (is_flipped && out->circles)) {
        mirror_y(out);
    } else if (is_flipped) {
        reverse_flight(out);
    }
    if (out->circles) {
        out->angle = shifted(out->angle, 180);
    } else if (out->faces_heading) {
        turn_from_heading(&out->rotation, is_flipped);
    }
}

static void read_look(reader *in, emitter *out) {
    static const char *const channels[] = {"Red", "Green", "Blue", "Alpha"};
    out->size = read_length(in, "startParticleSize", "finishParticleSize");
    out->size.least = 0;
    out->size.holds_ends = true;
    for (int i = 0; i < 4; i++) {
        out->color[i] = read_change(in, "startColor", "finishColor", channels[i]);
        out->color[i].least = 0;
        out->color[i].most = 1;
        out->color[i].holds_ends = !in->is_pex;
    }
    out->source = read_factor(in, "blendFuncSource");
    out->destination = read_factor(in, "blendFuncDestination");
    out->texture_name = xml_text(find(in, "texture", in->is_pex ? "name" : "FileName"), "", "");
    out->texture_data = xml_text(find(in, "texture", in->is_pex ? "data" : "ImageData"), "", "");
}

/* The editor's own keys, and the emitter's place on its canvas, are no part of the effect. */
static bool is_known(const reader *in, const char *name, const xml *value) {
    static const char *const idle[] = {"sourcePosition", "sourcePositionx",  "sourcePositiony", "configName",
                                       "metaData",       "absolutePosition", "blendAdditive"};
    bool found = plist_number(in->is_pex ? xml_find(value, "value") : value, 1) == 0;
    for (int i = 0; i < COUNT_OF(idle); i++) {
        found = found || compare_caseless(name, idle[i]) == 0;
    }
    for (int i = 0; i < in->known_count; i++) {
        found = found || in->known[i] == value;
    }
    return found;
}

static void note_other_keys(const reader *in) {
    buffer names = {0};
    int count = 0;
    EACH_XML(child, in->root) {
        bool is_entry = in->is_pex || plist_key_from(child) == child;
        const char *name = in->is_pex ? child->name : child->text;
        if (is_entry && !is_known(in, name, in->is_pex ? child : child->next)) {
            buffer_format(&names, "%s%.40s", count > 0 ? ", " : "", count < MOST_KEYS_NAMED ? name : "and more");
            count++;
        }
        if (count > MOST_KEYS_NAMED) {
            break;
        }
    }
    if (count > 0) {
        job_note(in->job, NULL, "left out, as %s leaves them out: %s", in->is_pex ? "Starling" : "cocos2d", names.data);
    }
    buffer_free(&names);
}

bool read_emitter(import_job *job, const xml *root, emitter *out) {
    reader in = {.job = job, .root = root, .is_pex = strcmp(root->name, "dict") != 0, .matters = true};
    if (isnan(plist_number(find(&in, "maxParticles", ""), NAN))) {
        return fail(job->error, job->path, "it is not an emitter: it has no number for maxParticles");
    }
    float type = read_number(&in, "emitterType");
    if (type != 0 && type != 1) {
        return fail(job->error, job->path, "emitterType is %g, but must be 0 for gravity or 1 for radius", type);
    }
    *out = (emitter){.is_starling = in.is_pex, .circles = type == 1};
    read_births(&in, out);
    read_motion(&in, out);
    read_look(&in, out);
    note_other_keys(&in);
    return true;
}
