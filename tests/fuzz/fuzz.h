/* What the fuzz targets share. Their worlds read no real file and have a small budget of memory. */
#pragma once

#include <afterglow/afterglow.h>
#include <afterglow/tools.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *what);

/* Every .json file holds `sheet`, or a small sheet if that is NULL. Every other file is an image. */
ag_world *fuzz_open(const uint8_t *sheet, size_t size);

/* Also checks that all memory came back. */
void fuzz_close(ag_world *world);

/* The text of tests/support/every_kind.json. */
const char *fuzz_busy_effect(void);
ag_effect fuzz_load(ag_world *world, const char *text, ag_error *error);

/* A refusal must say why. */
void fuzz_check_error(const ag_error *error);

/* Builds a draw list, and checks that its ranges and indices stay inside its arrays. */
const ag_draw_list *fuzz_draw(ag_world *world);

/* Moves two instances about for a few updates of mixed lengths, with each of the calls. Returns one of them. */
ag_instance fuzz_play(ag_world *world, ag_effect effect);
