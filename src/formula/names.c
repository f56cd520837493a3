#include "formula/names.h"

#include "base/suggest.h"
#include "base/text.h"
#include "formula/expression_functions.h"

#include <string.h>

static const char *const reserved_words[] = {"time", "age", "life", "random", NULL};
static const char *const other_words[] = {"speed",    "velocity", "position", "facing", "index", "count",
                                          "lifetime", "pi",       "true",     "false",  NULL};

const char *ag_expression_word(int index, bool *is_function) {
    int reserved = AG_COUNT_OF(reserved_words) - 1, variables = reserved + AG_COUNT_OF(other_words) - 1;
    if (is_function)
        *is_function = index >= variables;
    if (index < 0 || index >= variables)
        return index < 0 ? NULL : ag_function_name(index - variables);
    return index < reserved ? reserved_words[index] : other_words[index - reserved];
}

int ag_read_swizzle(const char *letters, int indices[4]) {
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    size_t count = strlen(letters);
    for (int set = 0; set < AG_COUNT_OF(sets) && count <= 4; set++) {
        if (strspn(letters, sets[set]) < count)
            continue;
        for (size_t i = 0; i < count; i++)
            indices[i] = (int)(strchr(sets[set], letters[i]) - sets[set]);
        return (int)count;
    }
    return 0;
}

bool ag_parse_register(const char *text, int *first, int *count) {
    if (text[0] != 'c' || !ag_is_digit(text[1]) || (text[2] && text[2] != '.'))
        return false;
    int indices[4] = {0, 1, 2, 3};
    int width = text[2] ? ag_read_swizzle(text + 3, indices) : 4;
    for (int i = 1; i < width; i++)
        if (indices[i] != indices[0] + i)
            return false;
    if (width == 0)
        return false;
    *first = (text[1] - '0') * 4 + indices[0];
    *count = width;
    return true;
}

bool ag_is_reserved_name(const char *name) {
    bool register_like = name[0] == 'c' && ag_is_digit(name[1]) && (!name[2] || name[2] == '.');
    return register_like || ag_word_index(name, reserved_words) >= 0;
}

const ag_constant_info *ag_named_constant(ag_constant_list constants, const char *name) {
    for (int i = 0; i < constants.count; i++)
        if (strcmp(constants.data[i].name, name) == 0)
            return &constants.data[i];
    return NULL;
}

const char *ag_nearest_constant(ag_constant_list constants, const char *word, const char *best) {
    for (int i = 0; i < constants.count; i++)
        best = ag_nearer(word, constants.data[i].name, best);
    return best;
}

const char *ag_nearest_variable(const char *word, const char *best) {
    return ag_nearest(word, other_words, ag_nearest(word, reserved_words, best));
}
