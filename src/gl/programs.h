/* Puts shaders together from shaders/ and the user's snippets, and words the compiler's complaints. */
#pragma once

#include "context.h"

/* `snippet` is NULL for the built-in programs. On failure `programs` is untouched. */
bool ag_gl_build_programs(ag_gl *gl, const ag_asset_info *snippet, ag_gl_programs *programs, ag_error *error);
void ag_gl_delete_programs(ag_gl *gl, ag_gl_programs *programs);

/* All that need no snippet. */
bool ag_gl_build_own_programs(ag_gl *gl, ag_error *error);
void ag_gl_delete_own_programs(ag_gl *gl);

/* Some of these are built when first asked for, which changes the present program. NULL if one cannot be. `snippet` is
 * none, or not stale. */
const ag_gl_program *ag_gl_full_program(ag_gl *gl, ag_asset snippet, ag_run_kind kind, ag_gl_grade grade);
const ag_gl_program *ag_gl_simple_program(ag_gl *gl, bool is_linear);
const ag_gl_program *ag_gl_mixed_program(ag_gl *gl, int choice); /* among ag_gl_mixed_abilities */
const ag_gl_program *ag_gl_piece_program(ag_gl *gl, ag_asset snippet, ag_gl_form form, ag_gl_grade grade);
const ag_gl_program *ag_gl_patch_program(ag_gl *gl, bool has_depth, bool has_finish);

/* Gives the first `used` of the present program's slots their units. The rest share the first slot's. */
void ag_gl_point_slots(const ag_gl *gl, const ag_gl_program *program, int slots, int used);
