/* For editors and other tools: the parameter table, the insides of a playing effect, JSON with its places in the
 * text, and takes. A game needs none of this. */
#ifndef AFTERGLOW_TOOLS_H
#define AFTERGLOW_TOOLS_H

#include "types.h"

/* ---- The parameter table ---- */

typedef enum ag_kind {
    AG_KIND_AFTERIMAGE,
    AG_KIND_CLONES,
    AG_KIND_PARTICLES,
    AG_KIND_BILLBOARD,
    AG_KIND_RIBBON,
    AG_KIND_MODEL,
    AG_KIND_CUE,
    AG_KIND_NODE,
    AG_KIND_EFFECT,
    AG_KIND_RING,
    AG_KIND_COUNT
} ag_kind;

typedef enum ag_type {
    /* Parameters: each can be a range, a curve and bound. */
    AG_TYPE_NUMBER,
    AG_TYPE_COUNT,
    AG_TYPE_TIME,
    AG_TYPE_SWITCH, /* true or false; on above 0 */
    AG_TYPE_SIZE,   /* one number or [x, y] */
    AG_TYPE_VECTOR, /* [x, y] or [x, y, z] */
    AG_TYPE_POINT,  /* a vector that is a place in the world: a bound value is in the game's coordinates */
    AG_TYPE_COLOR,
    AG_TYPE_VEC4,
    /* Settings: literals only. */
    AG_TYPE_FLAG,
    AG_TYPE_CHOICE,
    AG_TYPE_GRID, /* [columns, rows] */
    AG_TYPE_NAME, /* of an element or an animation */
    AG_TYPE_TEXTURE,
    AG_TYPE_SHEET,
    AG_TYPE_MESH,
    AG_TYPE_SHADER,
    AG_TYPE_LIST,        /* of objects, whose keys are the rows that name it as their `list` */
    AG_TYPE_OBJECT,      /* one such object */
    AG_TYPE_EFFECT_FILE, /* an effect file */
    AG_TYPE_CONSTANTS    /* an object whose keys are constants of that file, each an expression or a parameter */
} ag_type;

typedef enum ag_when {
    AG_WHEN_SCHEDULE, /* once an update for the instance; cannot depend on `time`, `age` or `life` */
    AG_WHEN_INSTANCE, /* once an update for the instance; `age` and `life` are the element's */
    AG_WHEN_BIRTH,    /* when an item is born */
    AG_WHEN_LIVE,     /* for each item, in each update */
    AG_WHEN_LOAD      /* a setting */
} ag_when;

typedef struct ag_param_info {
    const char *name;
    uint32_t kinds; /* bit n: ag_kind n has it */
    ag_type type;
    ag_when when;
    float initial[4]; /* the default; for a choice, its index */
    float min, max;   /* of each component; for a list, of its length */
    const char *section;
    const char *help;
    const char *const *choices; /* ends with NULL */
    const char *list;           /* the list or object that it is a key of, such as "bursts"; else NULL */
    const char *initial_text;   /* where the default is not a fixed value: what it is, in words */
    int length_power; /* 1 for a length, a speed or a force, which AG_STYLE_SCALE multiplies; -1 if it divides */
} ag_param_info;

/* Row `index` of the table, or NULL past its end. */
AG_API const ag_param_info *ag_param_at(int index);

/* The format's other words. Each list ends with NULL. */
typedef struct ag_vocabulary {
    const char *const *kinds, *const *eases, *const *modes, *const *textures, *const *meshes;
} ag_vocabulary;

AG_API const ag_vocabulary *ag_get_vocabulary(void);

/* The names that any expression knows, beside registers and constants, and then NULL. `is_function` may be NULL. */
AG_API const char *ag_expression_word(int index, bool *is_function);

/* ---- A playing effect ---- */

typedef enum ag_constant_type {
    AG_CONSTANT_FLOAT,
    AG_CONSTANT_INT,
    AG_CONSTANT_COLOR
} ag_constant_type;

typedef struct ag_constant_info {
    const char *name, *comment;
    ag_constant_type type;
    int first, count; /* components, counted through all the registers: c1.y is 5 */
    float initial[4];
    float range[2]; /* both 0 if the file gives none */
} ag_constant_info;

typedef struct ag_effect_info {
    const char *name;
    int dimensions;
    float frame_rate;
    const ag_constant_info *constants;
    int constant_count, element_count; /* a nested effect's elements follow the one that names it, as "outer/inner" */
    bool uses_picture;                 /* it has afterimages or clones */
} ag_effect_info;

typedef struct ag_element_info {
    const char *name;
    ag_kind kind;
    int items;      /* alive, in all instances */
    int item_bytes; /* of state, for each */
} ag_element_info;

typedef struct ag_instance_info {
    double time;
    float registers[10][4];
} ag_instance_info;

typedef struct ag_param_state {
    float value[4]; /* for the instance's newest item, or for one born now if it has none */
    uint64_t reads; /* bit n: register component n drives it */
} ag_param_state;

/* A place in the world, with y up and in the effect's units. */
typedef struct ag_frame_info {
    float origin[3];
    float axes[3][3]; /* how far it moves for a unit of the parameter's x, y and z: turned, scaled and mirrored */
    bool is_stand_in; /* the element lets go of a parent's particles, and this is as if one lay at the pose */
} ag_frame_info;

/* Pointers in the results last until the effect is reloaded or unloaded. */
AG_API bool ag_inspect_effect(const ag_world *world, ag_effect effect, ag_effect_info *info);
AG_API bool ag_inspect_element(const ag_world *world, ag_effect effect, int element, ag_element_info *info);
AG_API bool ag_inspect_instance(const ag_world *world, ag_instance instance, ag_instance_info *info);

/* `entry` is the index in the parameter's list, if it has one. Slow: for panels, not for gameplay. */
AG_API bool ag_inspect_param(ag_world *world, ag_instance instance, int element, const ag_param_info *param, int entry,
                             ag_param_state *state);

/* Where `offset`, `tip` or a parameter that is a point lies now, with a range at its middle. An emitter's shape lies in
 * the frame of its `offset`. Under a parent, this is in the newest inner instance, and false while there is none. As
 * slow as ag_inspect_param. */
AG_API bool ag_inspect_frame(ag_world *world, ag_instance instance, int element, const ag_param_info *param, int entry,
                             ag_frame_info *frame);

/* Writes the programs that an element was compiled to, as text for people; its form may change in any version. Like
 * snprintf, it ends `text` within `size` bytes and returns the whole length, so call it with NULL to measure. Returns 0
 * if there is no such element. */
AG_API size_t ag_inspect_programs(const ag_world *world, ag_effect effect, int element, char *text, size_t size);

/* ---- JSON, with places ---- */

typedef enum ag_json_type {
    AG_JSON_NULL,
    AG_JSON_BOOL,
    AG_JSON_NUMBER,
    AG_JSON_STRING,
    AG_JSON_ARRAY,
    AG_JSON_OBJECT
} ag_json_type;

typedef struct ag_json {
    ag_json_type type;
    const char *key; /* in an object; else NULL */
    const char *string;
    double number; /* 0 or 1 for a bool */
    int count;     /* of children */
    const struct ag_json *parent, *child, *next;
    size_t key_start;  /* byte offsets in the text; without a key, the same as `start` */
    size_t start, end; /* the value, with its quotes or brackets */
} ag_json;

/* Strict JSON, by the rules and with the messages of effect files. */
AG_API const ag_json *ag_json_parse(ag_world *world, const char *text, size_t size, const char *name, ag_error *error);
AG_API void ag_json_free(ag_world *world, const ag_json *root);

/* Each writes one value through `put`, in pieces, and the same in every locale. A float gets the fewest decimals that
 * read back as its own bits, or nine digits and an exponent if it is tiny or huge; one that is not finite becomes 0. */
typedef void ag_text_fn(void *user, const char *text);
AG_API void ag_json_write_string(ag_text_fn *put, void *user, const char *string);
AG_API void ag_json_write_float(ag_text_fn *put, void *user, float value);

/* ---- Takes ---- */

/* What carries over from one line of a take to the next. Zero it, and set the first three fields as needed. */
typedef struct ag_take {
    const char *name; /* for messages */
    ag_asset sheet;   /* for `pose.frame`; its image also serves poses that give `uv` */
    bool keep_seed;   /* ignore the seed that the take names */
    int line;
    bool has_begun;              /* a line has been applied */
    double dt, shift[3];         /* of the line just read; the shift is in the world's coordinates */
    float between;               /* likewise: the share for ag_build_draw_list_between, or 1 */
    ag_pose parts[AG_MAX_PARTS]; /* the pose so far, with y up and in the effect's units */
    int part_count;
    int frames[AG_MAX_PARTS];      /* each part's frame number plus 1, or 0 */
    float pivots[AG_MAX_PARTS][2]; /* as written */
    bool has_pivot[AG_MAX_PARTS];
    bool shows_figure; /* the pose so far came with one */
    ag_figure figure;  /* of the line just read, or empty. It lasts until the next update returns */
} ag_take;

/* Gives one line's constants, style, pose and calls to an instance, after making its shift, which moves the whole
 * world. Follow it with ag_update(world, take->dt). */
AG_API bool ag_take_apply(ag_world *world, ag_instance instance, ag_take *take, const char *line, size_t size,
                          ag_error *error);

#endif
