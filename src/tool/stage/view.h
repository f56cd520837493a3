/* Where the camera stands, and a survey of a scene to fit it by. */
#pragma once

#include "stage/scene.h"

/* The background, unless another is asked for. */
extern const float night_color[4];

typedef struct view {
    bool perspective;
    float centre[3];
    float zoom;       /* pixels to a unit, at the centre */
    float yaw, pitch; /* degrees, with perspective */
    float floor;      /* its height, where there is one */
} view;

typedef struct survey {
    float low[3], high[3]; /* around all that showed */
    double area, sunk;     /* of all that showed, and of what a floor at 0 would cut off */
    int end;               /* the number of frames played */
    int fullest;           /* the number played when most showed */
    bool finished;         /* the effect ran out */
} survey;

/* Plays the scene from its start for `frames`, or with 0, for a length that suits it. The first `skip` frames come
 * before those, and do not count in the bounds. */
bool survey_scene(scene *play, int skip, int frames, survey *found, ag_error *error);

/* 0 for an effect that stands on the ground, and below one that hangs in the air; or what the options say. */
float floor_height(const scene *play, const survey *found);

/* Around the origin. */
view view_of(const scene *play, float zoom);
view view_fitting(const scene *play, const survey *found, int width, int height);

ag_camera view_camera(const view *eye, int width, int height);

/* What the scene shows now, through a camera that has followed its shifts. */
const ag_draw_list *view_draw_list(const view *eye, const scene *play, int width, int height);

/* Where a point of the world shows, from 0,0 at the top left to 1,1. False behind the camera. */
bool project(const ag_camera *camera, const float point[3], float place[2]);
