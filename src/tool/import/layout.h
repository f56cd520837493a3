/* Lays JSON out as the gallery's files are. */
#pragma once

#include "json_edit.h"

/* A line passes 120 columns only for a string that is too long to fit any. */
void add_laid_out(const json_text *json, buffer *out);
