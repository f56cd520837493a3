#include "reference.h"

#include <stdio.h>
#include <string.h>

static void print_text(void *stream, const char *text) {
    fputs(text, stream);
}

void print_number(float number) {
    ag_json_write_float(print_text, stdout, number);
}

void print_string(const char *string) {
    ag_json_write_string(print_text, stdout, string);
}

static void print_numbers(const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        printf(i == 0 ? "[" : ", ");
        print_number(numbers[i]);
    }
    printf("]");
}

bool has_default(const ag_param_info *param) {
    return !param->initial_text && param->type <= AG_TYPE_GRID;
}

void print_default(const ag_param_info *param) {
    const float *value = param->initial;
    if (param->type == AG_TYPE_SWITCH || param->type == AG_TYPE_FLAG)
        printf(value[0] > 0 ? "true" : "false");
    else if (param->type == AG_TYPE_CHOICE)
        printf("\"%s\"", param->choices[(int)value[0]]);
    else if (param->type == AG_TYPE_COLOR)
        printf("\"#%02x%02x%02x\"", (unsigned)(value[0] * 255), (unsigned)(value[1] * 255), (unsigned)(value[2] * 255));
    else if (param->type == AG_TYPE_VECTOR || param->type == AG_TYPE_POINT)
        print_numbers(value, value[2] != 0 ? 3 : 2);
    else if (param->type == AG_TYPE_VEC4)
        print_numbers(value, 4);
    else if (param->type == AG_TYPE_GRID || (param->type == AG_TYPE_SIZE && value[0] != value[1]))
        print_numbers(value, 2);
    else
        print_number(value[0]);
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "schema") == 0) {
        print_schema();
    } else if (count == 2 && strcmp(arguments[1], "parameters") == 0) {
        print_parameters();
    } else {
        fprintf(stderr, "usage: %s schema|parameters\n", arguments[0]);
        return 2;
    }
    return fflush(stdout) != 0;
}
