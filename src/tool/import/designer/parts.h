/* The parts of the one element that an emitter becomes. Each continues it with its keys. */
#pragma once

#include "import/designer/emitter.h"

void put_births(import_job *job, const emitter *from, element *into);
void put_motion(import_job *job, const emitter *from, element *into);
void put_look(import_job *job, const emitter *from, element *into);

/* With `is_dimmed`, the image's colours are multiplied by its alpha. */
void put_picture(import_job *job, const emitter *from, bool is_dimmed, element *into);
