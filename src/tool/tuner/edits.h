/* The tuner's edits to an effect that take more than one change of text. */
#pragma once

#include "json_edit.h"

/* As in json_edit.h, but values must not be `json`'s own. */

/* These choose a free name, and for a constant, free components. */
void add_element(json_text *json, ag_kind kind, const char *file); /* `file` is for a kind that plays one */
bool add_constant(json_text *json, int components, const ag_effect_info *effect);

/* Adds a `register`, as a JSON string, that no constant of the effect has. False if none is left. */
bool add_free_register(const ag_effect_info *effect, int components, buffer *out);
bool append_constant(json_text *json, const char *name, const char *text);

/* The object under that key, made if it is missing. The result is `json`'s own. */
const ag_json *open_object(json_text *json, const ag_json *holder, const char *key);

/* These also change what refers to the old name. False if the new one is empty or taken. */
bool rename_element(json_text *json, const ag_json *element, const char *name);
bool rename_constant(json_text *json, const ag_json *constant, const char *name);

/* Whether an expression or an `over`, anywhere in this value, names the constant. */
bool names_constant(const ag_json *written, const char *name);

typedef enum base {
    BASE_DEFAULT,
    BASE_VALUE,
    BASE_RANGE,
    BASE_CURVE
} base;

base base_of(const ag_json *param);
base last_base(const ag_param_info *info); /* it can have those up to this one */

/* The JSON for a parameter's default. */
void add_default(const ag_param_info *info, buffer *out);
void add_color(const float color[4], buffer *out);
uint32_t pack_color(const float color[4]); /* 0xrrggbbaa */

/* `holder` is the element, or the list's entry, that has the parameter. Each keeps what it can of the old value. */
void set_base(json_text *json, const ag_json *holder, const ag_param_info *info, base wanted);
void bind_param(json_text *json, const ag_json *holder, const ag_param_info *info, const char *expression);
void unbind_param(json_text *json, const ag_json *holder, const ag_param_info *info);

/* Turns a range's `min` or `max` from a value into a flat curve, or from a curve into its first value. */
void switch_range_end(json_text *json, const ag_json *end, const ag_param_info *info);

/* `curve` is a parameter, or an end of its range. */
void set_over(json_text *json, const ag_json *curve, const char *over);

/* Whether its keys are times, so that it may loop. */
bool is_over_seconds(const ag_json *curve);

/* `ease` is JSON. With NULL, the key takes the curve's ease again. */
void set_key_ease(json_text *json, const ag_json *key, const char *ease);
