/* Effekseer's tree of nodes as elements. A node becomes a carrier, which is born, moves and dies. That draws the node's
 * figure itself if it can, and otherwise has a child that does. Under particles, children hang from a `node` that rides
 * on each, where they have a clock of their own and every key. */
#include "files.h"
#include "import/bytes.h"
#include "import/effekseer/colors.h"
#include "import/effekseer/equations.h"
#include "import/effekseer/figures.h"
#include "import/effekseer/forces.h"
#include "import/effekseer/placing.h"
#include "import/effekseer/reading.h"
#include "import/effekseer/timing.h"
#include "import/formats.h"
#include "import/names.h"

#include <math.h>
#include <stdlib.h>

#define MOST_NODES 1000
#define MOST_LEVELS 15
#define LONGEST_NAME 60
#define NEWEST_VERSION 1.8
#define ORIGIN "origin"
#define STEERS 4 /* a LocationEffectType, as is the next */

static const char *const figure_names[] = {[NO_FIGURE] = "Node", [SPRITE] = "Sprite", [RIBBON] = "Ribbon",
                                           [RING] = "Ring",      [MODEL] = "Model",   [TRACK] = "Track"};

/* Such as "1.53c", "0.7CTP1" or "1.60α3". */
static double read_version(const char *text) {
    double version = 0, place = 1;
    for (; (*text >= '0' && *text <= '9') || (*text == '.' && place == 1); text++) {
        version += *text == '.' ? 0 : (*text - '0') * place;
        place = *text == '.' ? 0.1 : place < 1 ? place / 10 : place;
    }
    bool is_alpha = strncmp(text, "\xce\xb1", 2) == 0, is_beta = strncmp(text, "\xce\xb2", 2) == 0;
    bool is_first = (is_alpha || is_beta) && text[2] >= '1' && text[2] <= '2' && !text[3];
    return version +
           (is_alpha              ? (is_first ? -0.02 : -0.008)
            : is_beta && is_first ? -0.006
            : is_beta             ? -0.002
                                  : 0) +
           1e-6;
}

/* The words, with a number after them if another element has that name. */
static const char *new_name(project *all, const char *first, const char *second) {
    buffer name = {0};
    size_t length = strlen(first);
    while (length > LONGEST_NAME || (first[length] & 0xc0) == 0x80) {
        length--;
    }
    add_clean_text(&name, first, length);
    buffer_format(&name, *second ? " %s" : "%s", second);
    size_t stem = name.size;
    for (int number = 2; !table_add(&all->names, name.data); number++) {
        buffer_splice(&name, stem, name.size, "", 0);
        buffer_format(&name, " %d", number);
    }
    buffer_free(&name);
    return all->names.strings[all->names.count - 1];
}

/* ---- What comes from the parent ---- */

static inheritance read_inheritance(const xml *group, const char *name, inheritance otherwise) {
    int choice = read_choice(group, name, (int)otherwise);
    return choice >= FROM_NOTHING && choice <= FROM_ROOT ? (inheritance)choice : AT_BIRTH;
}

/* What only the game's pose can have brought is the same from the parent as from the root. */
static inheritance settle(const node *of, inheritance given, bool is_changed_above, const char *what) {
    if (given == FROM_ROOT && is_changed_above) {
        NOTE(of, "it does not take the %s of the effect as a whole", what);
    }
    return given != FROM_ROOT ? given : is_changed_above ? FROM_NOTHING : ALWAYS;
}

static void read_links(node *into) {
    into->of_place = read_inheritance(into->common, "LocationEffectType", ALWAYS);
    into->of_rotation =
        settle(into, read_inheritance(into->common, "RotationEffectType", ALWAYS), into->above.turns, "rotation");
    into->of_scale =
        settle(into, read_inheritance(into->common, "ScaleEffectType", ALWAYS), into->above.scales, "scale");
    inheritance of_color = read_inheritance(into->material, "ColorInheritType", FROM_NOTHING);
    into->of_color = of_color == FROM_ROOT || into->figure == NO_FIGURE ? FROM_NOTHING : of_color;
    if (read_choice(into->common, "LocationEffectType", ALWAYS) >= STEERS) {
        NOTE(into, "it does not steer after its parent");
    }
    if ((into->of_place == FROM_ROOT && into->above.name) || into->of_place == FROM_NOTHING) {
        NOTE(into, into->of_place == FROM_ROOT ? "it follows its parent, and not the effect as a whole"
                                               : "it lies at the world's origin, wherever the effect plays");
    }
    into->is_local = into->of_place != AT_BIRTH || into->of_rotation == ALWAYS || into->of_scale == ALWAYS;
    into->above.turns &= into->of_rotation != FROM_NOTHING;
    into->above.scales &= into->of_scale != FROM_NOTHING;
    into->above.is_uneven &= into->of_scale != FROM_NOTHING;
}

/* The members of `follow`. A node passes on everything, and in world space all is taken at birth anyway. */
static void add_following(const node *of, buffer *out) {
    const inheritance ways[] = {of->of_rotation, of->of_scale, of->above.is_tinted ? of->of_color : ALWAYS};
    static const char *const keys[] = {"rotation", "scale", "color"};
    for (int i = 0; i < 3; i++) {
        if (ways[i] == FROM_NOTHING || (ways[i] == AT_BIRTH && (of->is_local || i == 2))) {
            buffer_format(out, "%s\"%s\": \"%s\"", out->size > 0 ? ", " : "", keys[i],
                          ways[i] == AT_BIRTH ? "birth" : "none");
        }
    }
}

/* Only a child can `follow`, or keep the turn of its birth. So some need a parent that stands for the effect. */
static const char *parent_for(const node *of, bool follows) {
    project *all = of->project;
    bool shows_turn = billboard_of(of) != FACES_CAMERA || of->has_children;
    if (of->above.name || !(follows || (!of->is_local && shows_turn))) {
        return of->above.name;
    }
    if (!all->has_origin) {
        element origin = {.job = all->job, .where = ORIGIN};
        element_open(&origin, AG_KIND_NODE, ORIGIN, NULL);
        element_close(&origin, &all->elements);
        all->has_origin = true;
    }
    return ORIGIN;
}

/* ---- One node ---- */

static void open_carrier(node *of, element *carrier, ag_kind kind) {
    buffer following = {0};
    add_following(of, &following);
    element_open(carrier, kind, of->name, parent_for(of, following.size > 0));
    if (following.size > 0) {
        put_json(carrier, "follow", "{");
        buffer_format(&carrier->text, "%s}", following.data);
    }
    buffer_free(&following);
    put_timing(of, carrier);
    bool stays = of->is_local && of->of_place == AT_BIRTH;
    if (kind == AG_KIND_PARTICLES && of->is_local) {
        put_word(carrier, "space", "local");
    }
    if (stays || of->of_place == FROM_NOTHING) {
        put_json(carrier, "position",
                 stays ? "{\"bind\": \"position\", \"mode\": \"replace\", \"latch\": true}" : "[0, 0, 0]");
    }
    put_place(of, carrier);
    if (kind == AG_KIND_PARTICLES) {
        put_forces(of, carrier, !stays && of->of_place != FROM_NOTHING);
    }
}

/* The keys of a carrier that draws nothing. */
static void put_bare_transform(node *of, element *carrier) {
    value tilt = value_part(&of->rotation, "xy");
    bool is_chain = of->figure == RIBBON || of->figure == TRACK;
    if (carrier->kind == AG_KIND_PARTICLES) {
        put_number(carrier, "size", 0);
        if (!value_is_always(&tilt, 0)) {
            put_word(carrier, "facing", "fixed");
        }
    }
    if (is_chain && !of->has_children) { /* only x counts */
        of->scale = value_part(&of->scale, "x");
    }
    put_rotation(of, carrier, true);
    put_scale(of, carrier, "scale", true);
}

/* A child that takes all that its carrier has. */
static void open_rider(element *rider, ag_kind kind, const char *name, const node *of, const element *carrier,
                       bool takes_color) {
    *rider = (element){carrier->job, carrier->where, .life_frames = kind == AG_KIND_RIBBON ? 0 : carrier->life_frames};
    element_open(rider, kind, name, of->name);
    if (carrier->kind == AG_KIND_PARTICLES) {
        put_json(rider, "follow",
                 takes_color ? "{\"rotation\": \"always\", \"scale\": \"always\", \"color\": \"always\"}"
                             : "{\"rotation\": \"always\", \"scale\": \"always\"}");
    }
}

static void put_cue(const node *of) {
    const xml *sound = xml_find(of->xml, "SoundValues/Sound");
    const char *path = xml_text(sound, "Wave", "");
    buffer stem = {0};
    buffer_set(&stem, last_part(path), (size_t)(extension_of(path) - last_part(path)));
    const char *name = new_name(of->project, stem.size > 0 ? stem.data : "sound", "");
    element cue = {.job = of->project->job, .where = name};
    element_open(&cue, AG_KIND_CUE, name, of->name);
    value delay = read_steady(of, xml_find(sound, "Delay"), 1, 0, 1),
          volume = read_steady(of, xml_find(sound, "Volume"), 1, 1, 1);
    put_value(&cue, "start", &delay);
    put_value(&cue, "value", &volume);
    job_note(cue.job, name, "the sound \"%.200s\" is for the game to play at this cue, whose value is its volume",
             path);
    value pitch = read_steady(NULL, xml_find(sound, "Pitch"), 1, 0, 1),
          pan = read_steady(NULL, xml_find(sound, "Pan"), 1, 0, 1);
    if (!value_is_always(&pitch, 0) || !value_is_always(&pan, 0) || read_choice(sound, "PanType", 0)) {
        job_note(cue.job, name, "its pitch, pan and range are left out");
    }
    element_close(&cue, &of->project->elements);
    buffer_free(&stem);
}

static ag_kind kind_for(figure shown, bool is_one) {
    return shown == RING                       ? AG_KIND_RING
           : shown == RIBBON || shown == TRACK ? AG_KIND_RIBBON
           : !is_one                           ? AG_KIND_PARTICLES
           : shown == MODEL                    ? AG_KIND_MODEL
                                               : AG_KIND_BILLBOARD;
}

static bool draws_itself(const node *of, bool is_one) {
    /* Only particles can be a parent too, and only while they are enabled. */
    bool may_be_off = of->figure == MODEL || is_shaped_by_graph(of);
    if ((is_one || may_be_off) && (of->has_children || has_sound(of->xml))) {
        return false;
    }
    if (of->figure == RING) {
        return is_one && is_whole_ring(of) && !value_has_formula(&of->rotation);
    }
    /* A picture that faces the camera has no use for its rotation, but its children do. */
    billboard facing = billboard_of(of);
    bool is_own_turn =
        facing == LIES_FIXED || (of->has_children ? value_is_always(&of->rotation, 0) && facing != FOLLOWS_MOTION
                                                  : of->rotation.kind != KEYED || facing != TURNS_ABOUT_Y);
    return (of->figure == SPRITE || of->figure == MODEL) && is_own_turn;
}

static bool is_color_inherited(const node *of) {
    bool is = false;
    EACH_XML(child, xml_find(of->xml, "Children")) {
        inheritance way = read_inheritance(child, "RendererCommonValues/ColorInheritType", FROM_NOTHING);
        is |= (way == AT_BIRTH || way == ALWAYS) && figure_of(child) != NO_FIGURE && has_content(child);
    }
    return is && of->figure != NO_FIGURE;
}

/* Adds its elements, and returns what its children hang from. */
static ancestry add_elements(node *of, float life_frames) {
    project *all = of->project;
    ancestry below = {of->name,
                      {of->lifetime.from.low[0], of->lifetime.from.high[0]},
                      .turns = of->above.turns || is_turned_at_birth(of) || !value_is_always(&of->rotation, 0),
                      .scales = of->above.scales || !value_is_always(&of->scale, 1),
                      .is_uneven = of->above.is_uneven || of->scale.width > 1};
    if (of->above.is_uneven && (is_turned_at_birth(of) || !value_is_always(&of->rotation, 0))) {
        NOTE(of, "its parent's uneven scale goes along its own axes, and does not shear it");
    }
    bool is_chain = of->figure == RIBBON || of->figure == TRACK, shows = is_shown(of->xml);
    bool is_one = is_single(of) && has_plain_place(of) && of->of_place != AT_BIRTH && !is_chain &&
                  billboard_of(of) != FOLLOWS_MOTION;
    bool carries = shows && draws_itself(of, is_one), passes_color = is_color_inherited(of);
    bool paints_carrier = passes_color || (shows && (carries || is_chain));
    element carrier = {all->job, of->name, .life_frames = life_frames}, figure = {0};
    open_carrier(of, &carrier, carries ? kind_for(of->figure, is_one) : is_one ? AG_KIND_NODE : AG_KIND_PARTICLES);
    if (carries) {
        put_figure(of, &carrier, true);
    } else {
        put_bare_transform(of, &carrier);
    }
    if (paints_carrier) {
        put_paint(of, &carrier);
    }
    bool is_tinted = of->above.is_tinted && of->of_color != FROM_NOTHING;
    if (shows && !carries) {
        ag_kind kind = kind_for(of->figure, true);
        open_rider(&figure, kind, new_name(all, of->name, ag_get_vocabulary()->kinds[kind]), of, &carrier,
                   paints_carrier || is_tinted);
        put_figure(of, &figure, false);
        if (!paints_carrier) {
            put_paint(of, &figure);
        }
    }
    element_close(&carrier, &all->elements);
    if (figure.job) {
        element_close(&figure, &all->elements);
    }
    bool passes_middle = passes_color && (of->figure == RING || of->figure == TRACK);
    if (of->has_children && (!is_one || passes_middle)) {
        element each;
        open_rider(&each, AG_KIND_NODE, below.name = new_name(all, of->name, "each"), of, &carrier, passes_color);
        if (passes_middle) {
            put_middle_color(of, &each);
        }
        element_close(&each, &all->elements);
    }
    below.is_tinted = passes_color || is_tinted;
    return below;
}

static void open_node(node *into, project *all, const xml *source) {
    into->project = all;
    into->xml = source;
    into->common = xml_find(source, "CommonValues");
    into->drawing = xml_find(source, "DrawingValues");
    into->material = xml_find(source, "RendererCommonValues");
    into->figure = figure_of(source);
    into->shape = xml_find(into->drawing, figure_names[into->figure]);
    if (into->figure == RIBBON && !into->shape) { /* its first name */
        into->shape = xml_find(into->drawing, "Stripe");
    }
}

static void note_later_settings(const node *of) {
    if (read_choice(of->xml, "CollisionsValues/IsSceneCollisionEnabled", 0)) {
        NOTE(of, "its collisions with the scene are left out; add `planes` or `collide_with_game`");
    }
    if (read_choice(of->xml, "GpuParticles/Enabled", 0)) {
        NOTE(of, "its GPU particles are left out");
    }
    if (read_choice(of->common, "LodParameter/MatchingLODs", 15) != 15) {
        NOTE(of, "it plays at every level of detail");
    }
}

static void add_children(project *all, const xml *source, ancestry above) {
    EACH_XML(child, xml_find(source, "Children")) {
        node *one = zeroed(1, sizeof *one);
        open_node(one, all, child);
        const char *name = xml_text(child, "Name", "");
        one->name = new_name(all, *name ? name : figure_names[one->figure], "");
        one->above = above;
        note_later_settings(one);
        EACH_XML(inner, xml_find(child, "Children")) {
            one->has_children = one->has_children || has_content(inner);
        }
        if (has_content(child)) {
            float life_frames = find_lifetime(one);
            read_links(one);
            read_transform(one);
            ancestry below = add_elements(one, life_frames);
            if (has_sound(child)) {
                put_cue(one);
            }
            add_children(all, child, below);
        } else if (one->figure != NO_FIGURE || xml_find(child, "Children/Node")) {
            NOTE(one, "nothing in it is shown, so it is left out");
        }
        free(one);
    }
}

/* ---- The project ---- */

/* Returns whether the tree is within the limits. */
static bool survey(project *all, const xml *source, int level, int *count) {
    EACH_XML(child, xml_find(source, "Children")) {
        if (++*count > MOST_NODES || level > MOST_LEVELS) {
            return fail(all->job->error, all->job->path, "it has more than %d nodes, or %d levels of them", MOST_NODES,
                        MOST_LEVELS);
        }
        node *one = zeroed(1, sizeof *one);
        open_node(one, all, child);
        all->keeps_order |= is_shown(child) && (blend_of(one) != ADDS || material_of(one) == DISTORTS);
        all->has_sure_figure |= is_shown(child) && one->figure != MODEL && !is_shaped_by_graph(one);
        free(one);
        if (!survey(all, child, level + 1, count)) {
            return false;
        }
    }
    return true;
}

static void note_whole(const project *all) {
    if (all->version >= NEWEST_VERSION - 0.05) {
        job_note(all->job, NULL, "it is from Effekseer %.20s, and what came after 1.7 may be left out unnamed",
                 xml_text(all->root, "ToolVersion", ""));
    }
    if (read_number(all->root, "Behavior/Magnification", 1) != 1) {
        job_note(all->job, NULL, "the editor's magnification is left out; give the instance that scale");
    }
    if (read_choice(all->root, "Global/RandomSeed", -1) >= 0) {
        job_note(all->job, NULL, "its fixed random seed is left out; spawn each instance with the same seed");
    }
    if (all->stand_ins_off > 0) {
        job_note(all->job, NULL,
                 "%d of its nodes %s off. For each, write a `shader` or name a `mesh`, and remove `enabled`",
                 all->stand_ins_off, all->stand_ins_off > 1 ? "are" : "is");
    }
}

bool import_effekseer(import_job *job, const xml *root) {
    project all = {.job = job, .root = root, .version = read_version(xml_text(root, "ToolVersion", ""))};
    int count = 0;
    if (!xml_find(root, "Root")) {
        return fail(job->error, job->path, "it is an Effekseer project with no <Root>");
    }
    if (!survey(&all, xml_find(root, "Root"), 1, &count)) {
        return false;
    }
    table_add(&all.names, ORIGIN);
    buffer_add(&all.elements, "");
    add_children(&all, xml_find(root, "Root"), (ancestry){.lifetime = {ENDLESS, ENDLESS}});
    note_whole(&all);
    buffer_add(&job->json, "{\"version\": 1, \"dimensions\": 3");
    add_constants(&all, &job->json);
    buffer_format(&job->json, ", \"elements\": [%s]}", all.elements.data);
    table_free(&all.names);
    table_free(&all.formulas);
    table_free(&all.texture_keys);
    free(all.textures);
    buffer_free(&all.elements);
    return true;
}
