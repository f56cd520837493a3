/* One instance of an effect and what drives it: a take, the hero or a path. Playing it again gives the same frames. */
#pragma once

#include "buffer.h"
#include "options.h"
#include "stage/character.h"
#include "stage/hero.h"

#include <afterglow/tools.h>

#define ACTOR_GROUP 1
#define CUT_TAKE_MESSAGE "the take is cut short, as by a crash; its whole lines are played"
#define LENT_TEXTURE_MESSAGE "a texture that the game lent shows as white boxes; give its image or sheet with --sheet"
#define LENT_MESH_MESSAGE                                                                                              \
    "a mesh that the game lent is not in the take, so nothing of it shows; give a model with --character"

typedef struct scene {
    ag_world *world;
    ag_effect effect, actor_effect;
    ag_instance instance, actor;
    options given;     /* its motion, rate and settings may change between steps */
    bool trails;       /* the effect shows best on the move */
    int frame;         /* updates since the start */
    double time;       /* of the latest one; the first is at 0 */
    double shifted[3]; /* by the take so far; cameras and bounds count from there */

    ag_asset sheet, actor_mesh;
    ag_take take;
    buffer take_text;
    size_t take_offset;
    int take_length;
    bool take_is_cut;
    bool lacks_texture, lacks_mesh; /* the take has shown one that only the game has */

    character character;
    hero_art art;
    hero hero;
    buffer keys; /* a byte for each frame, for MOTION_KEYS */
    ag_pose pose;
} scene;

ag_world *create_world(uint32_t seed, ag_report_fn *log, void *user);

/* Close it even after a failure. */
bool scene_open(scene *play, const options *given, ag_report_fn *log, void *user, ag_error *error);
void scene_close(scene *play);

/* Loads the effect that the command line names, checks the settings against it, and rewinds. */
bool scene_load_effect(scene *play, buffer *path, ag_error *error);
bool scene_has_constant(const scene *play, const char *name);
bool scene_check_settings(const scene *play, ag_error *error);
bool scene_load_take(scene *play, const char *path, ag_error *error);

/* A mesh file, a sheet or an image; "" for the built-in one. The path must last. Rewind afterwards. */
bool scene_choose_character(scene *play, const char *path, ag_error *error);
bool scene_add_actor(scene *play, ag_error *error);

ag_effect_info scene_effect_info(const scene *play);
motion scene_motion(const scene *play);

/* A 3D effect has both unless the options say otherwise, or give a background of their own. */
bool scene_has_floor(const scene *play);
float scene_bloom(const scene *play);

/* How many frames the take or the motion has before it ends or repeats; 0 if nothing moves. */
int scene_period(const scene *play);

void scene_rewind(scene *play);

/* One update. Past the take's end, the last pose stays. Only a take's line can fail. */
bool scene_step(scene *play, ag_error *error);

/* How much of a take's line to play: all of it, unless it is the last and a crash cut it. That gets a warning. */
size_t scene_trim_cut(scene *play, const char *name, int number, const char *line, size_t size);

/* One update by a line of a take, unless the line is blank. */
bool scene_feed(scene *play, const char *line, size_t size, ag_error *error);

/* The list at the take's share of the latest update. `camera` may be NULL. */
const ag_draw_list *scene_draw_list(const scene *play, const ag_camera *camera);

/* Gives the settings to an instance. */
void scene_hold_settings(const scene *play, ag_instance instance);
