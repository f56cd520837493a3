/* An Effekseer node, and the parts of the elements that it becomes. The file leaves out what has its default, so each
 * reading names one. Its times are frames. */
#pragma once

#include "import/element.h"
#include "import/xml.h"

#define ENDLESS 1e8f /* frames */

/* An image that nodes name, or a part of one that was cut for a ribbon. */
typedef struct texture {
    const char *name; /* of the cut part */
    float size[2];
} texture;

typedef struct project {
    import_job *job;
    const xml *root;
    double version; /* of the editor, such as 1.53; a preview counts as just before its release */
    string_table names, formulas;
    string_table texture_keys;
    texture *textures; /* one for each of those */
    bool uses_inputs, uses_target, has_origin;
    bool keeps_order;     /* something is not additive, so it shows in which order the nodes draw */
    bool has_sure_figure; /* something shows that needs neither a model nor a material's graph */
    int rank;             /* of the last figure: within one order, those of a lower rank draw first */
    float order;          /* added to that of later figures, so that they draw in the order of the tree */
    buffer elements;
} project;

/* The editor's numbers. */
typedef enum figure {
    NO_FIGURE = 0,
    SPRITE = 2,
    RIBBON,
    RING,
    MODEL,
    TRACK
} figure;

typedef enum inheritance {
    FROM_NOTHING,
    AT_BIRTH,
    ALWAYS,
    FROM_ROOT
} inheritance;

typedef enum billboard {
    FACES_CAMERA,
    TURNS_ABOUT_Y,
    LIES_FIXED,
    ROLLS,
    FOLLOWS_MOTION
} billboard;

/* How a child is linked to its parent, and what the parent may bring into that. */
typedef struct ancestry {
    const char *name; /* of the element that children hang from; NULL for the effect itself */
    float lifetime[2];
    bool turns, scales, is_uneven, is_tinted;
} ancestry;

typedef struct node {
    project *project;
    const xml *xml;
    const xml *common, *drawing, *material; /* its CommonValues, DrawingValues and RendererCommonValues */
    const char *name;
    figure figure;
    const xml *shape; /* the settings of that figure */
    ancestry above;

    value life;     /* that its curves run over */
    value lifetime; /* for which it shows */
    value location, rotation, scale;
    inheritance of_place, of_rotation, of_scale, of_color;
    bool is_local, has_children;
} node;

/* What a figure needs done to its pixels, as GLSL statements. */
typedef struct snippet {
    buffer reading;  /* sets `at`, where the texture is then read */
    buffer painting; /* changes `color` */
    bool has_params;
} snippet;

static inline figure figure_of(const xml *source) {
    double type = xml_number(source, "DrawingValues/Type", SPRITE);
    return type >= SPRITE && type <= TRACK ? (figure)(int)type : NO_FIGURE;
}

static inline bool is_shown(const xml *source) {
    return figure_of(source) != NO_FIGURE && xml_number(source, "IsRendered", 1) != 0;
}

static inline bool has_sound(const xml *source) {
    return xml_number(source, "SoundValues/Type", 0) == 1 && *xml_text(source, "SoundValues/Sound/Wave", "");
}

#define NOTE(from, ...) job_note((from)->project->job, (from)->name, __VA_ARGS__)

/* ---- timing.c ---- */

/* Whether it, or anything under it, shows or sounds. */
bool has_content(const xml *source);

/* Fills in `life` and `lifetime`, and returns an element's `life_frames`. */
float find_lifetime(node *of);

/* Whether it has one item, which its parent outlasts or ends. */
bool is_single(const node *of);
void put_timing(node *of, element *into);

/* ---- reading.c ---- */

/* The number at `path`, held to what an effect can use. */
float read_number(const xml *parent, const char *path, float otherwise);
int read_choice(const xml *parent, const char *path, int otherwise);

/* A number, or with a `width` above 1 a vector, that may be a range or an equation. It is multiplied by `unit`. */
value read_steady(const node *of, const xml *source, int width, float otherwise, float unit);

/* Its `start` and its Velocity and Acceleration. */
value read_moving(const node *of, const xml *source, const char *start, int width, float otherwise);
value read_eased(const node *of, const xml *source, int width, float otherwise);
void read_slopes(const xml *source, float slopes[2]);

/* `name` itself chooses among NAME_Fixed, NAME_Random and NAME_Easing. */
value read_chosen(const node *of, const xml *parent, const char *name, float otherwise);

/* ---- curves.c ---- */

/* `channels` has a letter for each component, such as "XYZ". */
value read_curves(const node *of, const xml *source, const char *channels, float otherwise);
value read_gradient(const xml *source);

/* ---- equations.c ---- */

/* The expression for one component of what the equation that `reference` numbers makes of `given`; or NULL. */
const char *read_equation(const node *of, const xml *reference, const float given[4], int component, float unit);
void add_constants(const project *of, buffer *out);

/* ---- colors.c ---- */

typedef struct color {
    value channels;
    bool is_hsv;
} color;

/* One of the kinds of colour, as the editor has stored it since 1.7 in `group`, and before that in the figure's
 * settings as `name`, NAME_Fixed and so on. `alpha` is the default. */
color read_color(const node *of, const char *group, const char *name, float alpha);
value read_plain_color(const xml *source);
void add_color_formula(element *of, color *given, buffer *out);
void put_color(element *into, const char *key, color *given);

/* Whether a node's fade or colour leaves nothing to see at the end of its life. */
bool ends_unseen(const node *of);

/* The frames for which it stays after its end, to fade out. */
float fade_after_life(const node *of);

/* The node's colour, where its figure has one for all of it, and its fades. */
void put_paint(const node *of, element *into);

/* ---- placing.c ---- */

void read_transform(node *into);

/* Whether its place is one value, with no turn and no force, so that it needs no particles. */
bool has_plain_place(const node *of);
bool is_turned_at_birth(const node *of);
void put_place(node *of, element *into);

/* `tilts` adds the turns about x and y. */
void put_rotation(node *of, element *into, bool tilts);

/* `key` is "scale" or "size". */
void put_scale(node *of, element *into, const char *key, bool needs_z);

/* ---- forces.c ---- */

bool has_forces(const node *of);

/* `may_use_position` is false where that key is taken. */
void put_forces(const node *of, element *into, bool may_use_position);

/* ---- figures.c ---- */

billboard billboard_of(const node *of);
bool is_whole_ring(const node *of);

#define MESH_STAND_IN "builtin:cylinder"

/* The mesh that these settings name, or the stand-in. */
const char *model_of(const node *of, const xml *settings);

/* The keys that say what is drawn. With `carries`, the element is also the one that moves, turns and scales. */
void put_figure(node *of, element *into, bool carries);

/* ---- materials.c ---- */

/* The editor's Material and AlphaBlend. */
enum {
    DISTORTS = 6,
    IS_LIT,
    HAS_GRAPH = 128
};
enum {
    COVERS,
    BLENDS,
    ADDS,
    SUBTRACTS,
    MULTIPLIES
};

int material_of(const node *of);
int blend_of(const node *of);

/* The ColorTexture, AlphaBlend and others were the figure's own in the first formats. */
const xml *material_setting(const node *of, const char *name);

/* Whether its material's graph is fed with custom data, and so is likely to make all of its shape. */
bool is_shaped_by_graph(const node *of);

/* `has_stand_in` says that its model is not its own. */
void put_material(const node *of, element *into, snippet *pixels, bool has_stand_in);

/* ---- textures.c ---- */

void put_texture(const node *of, element *into, snippet *pixels);
