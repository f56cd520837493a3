/* The parts of the one element that an emitter becomes. Each continues it with its keys. */
#pragma once

#include "import/designer/emitter.h"

void write_births(import_job *job, const emitter *from, element_text *text);
void write_motion(import_job *job, const emitter *from, element_text *text);
void write_look(import_job *job, const emitter *from, element_text *text);

/* With `is_dimmed`, the image's colours are multiplied by its alpha. */
void write_texture(import_job *job, const emitter *from, bool is_dimmed, element_text *text);
