/* Checks on JSON values that effects and takes share. Each reports at the value's place and returns false. */
#pragma once

#include "assets/json.h"

/* For a value that names a file which would not load. The cause keeps its status, file and line. */
bool ag_json_fail_because(ag_error *error, const ag_json *json, const ag_error *cause);

bool ag_json_expect(const ag_json *json, ag_json_type type, ag_error *error);

/* Any object may hold a member of this name, with any value. */
bool ag_json_is_comment(const ag_json *member);

/* An object with no key but a comment and those of `known`, which ends with NULL. */
bool ag_json_expect_keys(const ag_json *object, const char *const *known, ag_error *error);

/* The member, or NULL if it is missing or of another type. */
const ag_json *ag_json_require(const ag_json *object, const char *key, ag_json_type type, ag_error *error);

/* One of `words`, which ends with NULL. `noun` says what they are. */
bool ag_json_choice(const ag_json *json, const char *noun, const char *const *words, int *index, ag_error *error);

/* `value` is the JSON's number, or what its text stands for. It is compared as the float that it becomes. */
bool ag_json_check_range(const ag_json *json, double value, float min, float max, ag_error *error);
bool ag_json_number(const ag_json *json, float min, float max, float *value, ag_error *error);
bool ag_json_whole(const ag_json *json, float min, float max, float *value, ag_error *error);

/* A list of `least` to `most` numbers. Leaves the rest of `values`. */
bool ag_json_numbers(const ag_json *json, int least, int most, float min, float max, float *values, ag_error *error);

/* "#rrggbb", "#rrggbbaa", or three or four numbers. */
bool ag_json_color(const ag_json *json, float color[4], ag_error *error);
