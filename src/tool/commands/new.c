#include "commands/commands.h"
#include "effect_text.h"
#include "files.h"

#include <stdio.h>
#include <string.h>

bool run_new(const options *given, ag_error *error) {
    const char *path = given->files[0];
    if (!file_create(path, effect_template, strlen(effect_template), error)) {
        return false;
    }
    printf("Made %s. Open it with `afterglow play %s`.\n", path, path);
    return true;
}
