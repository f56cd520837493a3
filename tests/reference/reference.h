/* Prints what is generated from the parameter table. */
#pragma once

#include <afterglow/tools.h>

static inline bool has_kind(const ag_param_info *param, int kind) {
    return (param->kinds >> kind & 1) != 0;
}

void print_schema(void);
void print_parameters(void);

void print_number(float number);
void print_string(const char *string);

/* Whether the default can be written in a file, and if so, that as JSON. */
bool has_default(const ag_param_info *param);
void print_default(const ag_param_info *param);
