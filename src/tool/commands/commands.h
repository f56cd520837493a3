/* What the tool can be asked to do: one file each, and one row each in main.c. */
#pragma once

#include "options.h"

/* Each returns false with the reason in `error`, which is left empty if the reason is already printed. */
bool run_check(const options *given, ag_error *error);
bool run_import(const options *given, ag_error *error);
bool run_new(const options *given, ag_error *error);
bool run_play(const options *given, ag_error *error);
bool run_profile(const options *given, ag_error *error);
bool run_render(const options *given, ag_error *error);
bool run_trace(const options *given, ag_error *error);
