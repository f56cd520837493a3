/* A Particle Designer file, read as its runtime reads it: a .plist as cocos2d, and a .pex as Starling. */
#pragma once

#include "import/designer/spans.h"
#include "import/job.h"
#include "import/xml.h"

/* OpenGL's numbers. */
enum blend_factor {
    ZERO,
    ONE,
    SOURCE_COLOR = 0x300,
    ONE_MINUS_SOURCE_COLOR,
    SOURCE_ALPHA,
    ONE_MINUS_SOURCE_ALPHA,
    DESTINATION_ALPHA,
    ONE_MINUS_DESTINATION_ALPHA,
    DESTINATION_COLOR,
    ONE_MINUS_DESTINATION_COLOR,
    SOURCE_ALPHA_SATURATE
};

/* With y up and degrees anticlockwise, whatever the file had. */
typedef struct emitter {
    bool is_starling;
    float capacity, rate; /* the most alive, and the births that are tried in a second, which may be infinite */
    float duration;       /* below 0 for no end */
    span lifetime;        /* a birth whose lifetime is not above 0 comes to nothing */
    span angle;
    bool is_local;

    bool circles; /* the radius mode: at `angle`, `radius` from the centre */
    change radius;
    span turning;

    float extent[2], gravity[2]; /* the gravity mode */
    span speed, radial, tangential;
    bool faces_heading;

    change size, rotation, color[4];
    int source, destination; /* each a blend_factor, if the file is sound */
    const char *texture_name, *texture_data;
} emitter;

/* Notes the keys that mean nothing to the runtime. The texts last as long as `root`. */
bool read_emitter(import_job *job, const xml *root, emitter *out);
