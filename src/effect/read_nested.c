/* Reads the file that an `effect` element names, and the constants that it sets there. Reading recurses through
 * here for each level of files, so what has a large frame is kept out of line. */
#include "base/compiler.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/suggest.h"
#include "effect/reading.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define MAX_NESTING 16

/* ---- The file ---- */

static bool is_same_file(const ag_reader *reader, const char *joined) {
    char *own = reader->store->files.inner;
    return ag_path_join(own, NULL, reader->path, NULL) && strcmp(own, joined) == 0;
}

/* Writes the files from `first` down to `last`. */
static void name_files(const ag_reader *first, const ag_reader *last, char *text, size_t size) {
    if (last != first)
        name_files(first, last->outer, text, size);
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s -> ", ag_path_last_part(last->path));
}

static bool check_nesting(ag_reader *reader, const ag_json *name, const char *path) {
    size_t levels = 0;
    for (const ag_reader *outer = reader; outer; outer = outer->outer, levels++) {
        if (!is_same_file(outer, path))
            continue;
        char files[512] = "";
        name_files(outer, reader, files, sizeof files);
        return ag_json_fail(reader->error, name, "the files form a cycle: %s%s", files, ag_path_last_part(path));
    }
    return ag_reader_limit(reader, name, levels, MAX_NESTING, "levels of nested effects");
}

/* The path, in the effect's arena. */
static AG_NEVER_INLINE const char *find_file(ag_reader *reader, const ag_json *name) {
    ag_error cause;
    char *path = ag_path_make(&reader->store->files, reader->path, name->string, &cause);
    if (!path) {
        ag_json_fail_because(reader->error, name, &cause);
        return NULL;
    }
    const char *kept = check_nesting(reader, name, path) ? ag_reader_text(reader, path) : NULL;
    ag_free(reader->store->files.memory, path);
    return kept;
}

static AG_NEVER_INLINE char *read_text(ag_reader *reader, const ag_json *name, const char *path, size_t *size) {
    ag_sources *files = reader->totals->nested_files;
    ag_error cause;
    int known = 0;
    while (known < files->list.count && strcmp(files->list.data[known].path, path) != 0)
        known++;
    char *text = known < files->list.count ? ag_file_read(files->files, path, AG_MAX_JSON_BYTES, size, &cause)
                                           : ag_sources_read(files, path, AG_MAX_JSON_BYTES, size, &cause);
    if (!text)
        ag_json_fail_because(reader->error, name, &cause);
    return text;
}

static ag_effect_def *read_file(ag_reader *reader, const ag_json *name) {
    size_t size;
    const char *path = find_file(reader, name);
    char *text = path ? read_text(reader, name, path, &size) : NULL;
    if (!text)
        return NULL;
    ag_reader inner = {.store = reader->store,
                       .path = path,
                       .error = reader->error,
                       .totals = reader->totals,
                       .outer = reader,
                       .read_file = reader->read_file};
    reader->totals->bytes += size;
    bool fits = ag_reader_limit(reader, name, reader->totals->bytes, (int)AG_MAX_JSON_BYTES,
                                "bytes in an effect and those nested in it");
    ag_effect_def *nested = fits ? reader->read_file(&inner, text, size) : NULL;
    ag_free(reader->store->files.memory, text);
    return nested;
}

/* ---- Its constants ---- */

#define SETTER(type)                                                                                                   \
    { "set", 0, AG_TYPE_##type, AG_WHEN_INSTANCE, .min = -FLT_MAX, .max = FLT_MAX }

/* A place is handed down in the file's coordinates, as if it were the constant's default. */
static const ag_param_info *type_of_setter(const ag_effect_def *nested, const ag_constant_info *constant,
                                           const ag_json *json) {
    static const ag_param_info by_width[] = {SETTER(NUMBER), SETTER(SIZE), SETTER(VECTOR), SETTER(VEC4)};
    static const ag_param_info point = SETTER(POINT), color = SETTER(COLOR), time = SETTER(TIME);
    if (constant->count > 1 && nested->points >> constant->first & 1)
        return &point;
    if (constant->type == AG_CONSTANT_COLOR || (constant->count >= 3 && json->string && json->string[0] == '#'))
        return &color;
    bool is_frames = json->string && json->string[0] &&
                     strcmp(json->string + strspn(json->string, "0123456789."), "f") == 0 && json->string[0] != 'f';
    return constant->count == 1 && is_frames ? &time : &by_width[constant->count - 1];
}

static bool find_constant(ag_reader *reader, const ag_json *json, const ag_element_def *element,
                          ag_constant_info *found) {
    ag_constant_list constants = ag_constants_of(element->nested);
    const ag_constant_info *named = ag_named_constant(constants, json->key);
    *found = named ? *named : (ag_constant_info){0};
    return named || ag_parse_register(json->key, &found->first, &found->count) ||
           ag_json_fail_key(reader->error, json, "%.200s has no constant \"%.100s\"%s",
                            ag_written(element, AG_FILE)->text, json->key,
                            ag_did_you_mean(ag_nearest_constant(constants, json->key, NULL)).text);
}

static bool read_setter(ag_reader *reader, const ag_json *json, const ag_element_def *element, ag_setter *setter) {
    ag_constant_info constant;
    if (!find_constant(reader, json, element, &constant))
        return false;
    const ag_param_info *info = type_of_setter(element->nested, &constant, json);
    *setter = (ag_setter){{.info = info, .entry = constant.first, .written = true}, constant.first, constant.count};
    if (json->type == AG_JSON_BOOL || json->type == AG_JSON_NUMBER) { /* one number stands for all its components */
        setter->param.base = AG_BASE_VALUE;
        setter->param.value[0] = (float)json->number;
        bool is_good = json->type == AG_JSON_BOOL ||
                       ag_json_number(json, info->min, info->max, setter->param.value, reader->error);
        for (int i = 1; i < 4; i++)
            setter->param.value[i] = setter->param.value[0];
        return is_good;
    }
    if (!json->string || json->string[0] == '#' || info->type == AG_TYPE_TIME)
        return ag_read_param(reader, json, &setter->param);
    setter->param.mode = AG_MODE_REPLACE;
    return ag_read_expression(reader, json, &setter->param);
}

static AG_NEVER_INLINE bool read_setters(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_json *set = ag_json_require(object, "set", AG_JSON_OBJECT, reader->error);
    if (!set || !ag_reader_limit(reader, set, (size_t)set->count, AG_MAX_CONSTANTS + 1, "constants"))
        return false;
    reader->totals->list_entries += set->count;
    if (!ag_reader_limit(reader, set, (size_t)reader->totals->list_entries, AG_MAX_LIST_ENTRIES,
                         "bursts, planes and keys of `set` in the effect"))
        return false;
    element->setters = ag_reader_alloc(reader, set->count, sizeof *element->setters);
    if (!element->setters)
        return false;
    AG_EACH_CHILD (json, set)
        if (!ag_json_is_comment(json) &&
            !read_setter(reader, json, element,
                         &element->setters[element->params[element->places[AG_SET]].entry_count++]))
            return false;
    return true;
}

bool ag_read_nested(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_json *name = ag_json_require(object, "file", AG_JSON_STRING, reader->error);
    element->nested = name ? read_file(reader, name) : NULL;
    if (!element->nested)
        return false;
    reader->effect->total_count += element->nested->total_count;
    reader->effect->text_hash = ag_hash_pair(reader->effect->text_hash, element->nested->text_hash);
    return !ag_written(element, AG_SET)->written || read_setters(reader, object, element);
}
