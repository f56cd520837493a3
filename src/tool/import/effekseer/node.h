/* An Effekseer node. The file leaves out what has its default, so each reading names one. Its times are frames. */
#pragma once

#include "import/element.h"
#include "import/xml.h"

#define ENDLESS 1e8f /* frames */

/* An image that nodes name, or one that was made from such. */
typedef struct texture {
    const char *name; /* of the made one */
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
    int stand_ins_off;    /* figures that lack one of those, and are switched off */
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

#define NOTE(from, ...) job_note((from)->project->job, (from)->name, __VA_ARGS__)

/* The number at `path`, held to what an effect can use. */
float read_number(const xml *parent, const char *path, float otherwise);
int read_choice(const xml *parent, const char *path, int otherwise);

/* The child of that number, or NULL. */
const xml *find_entry(const xml *list, int number);

figure figure_of(const xml *source);
bool is_shown(const xml *source);
bool has_sound(const xml *source);

/* Whether it, or anything under it, shows or sounds. */
bool has_content(const xml *source);

billboard billboard_of(const node *of);
int material_of(const node *of);
int blend_of(const node *of);

/* The ColorTexture, AlphaBlend and others were the figure's own in the first formats. */
const xml *material_setting(const node *of, const char *name);

/* One of the settings that came with 1.6, if it is switched on. Its previews had other switches and places. */
const xml *advanced_setting(const node *of, const char *name, const char *older_switch);

/* Whether its material's graph is fed with custom data, and so is likely to make all of its shape. */
bool is_shaped_by_graph(const node *of);
