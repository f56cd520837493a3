/* Reads an effect's "elements", by the parameter table. */
#include "assets/loader.h"
#include "base/compiler.h"
#include "base/suggest.h"
#include "effect/reading.h"

#include <stdio.h>
#include <string.h>

/* The rows of the table that one object may use: those of a kind, or of the entries of one of its lists. */
typedef struct key_set {
    ag_kind kind;
    const char *list;
} key_set;

static bool has_kind(const ag_param_info *info, int kind) {
    return (info->kinds >> kind & 1) != 0;
}

static bool is_in(const ag_param_info *info, key_set where) {
    if (!has_kind(info, (int)where.kind))
        return false;
    return info->list && where.list ? strcmp(info->list, where.list) == 0 : info->list == where.list;
}

static const ag_param_row *find_row(key_set where, const char *name) {
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++)
        if (is_in(&row->info, where) && strcmp(row->info.name, name) == 0)
            return row;
    return NULL;
}

static void add_home(ag_hint *homes, const char *prefix, const char *name) {
    size_t used = strlen(homes->text);
    snprintf(homes->text + used, sizeof homes->text - used, "%s%s%s", used ? ", " : "", prefix, name);
}

static const char *entry_of(const char *list) {
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++)
        if (row->info.type == AG_TYPE_LIST && strcmp(row->info.name, list) == 0)
            return "an entry of ";
    return "";
}

/* Where a key does belong; empty if nowhere. */
static ag_hint homes_of(const char *key) {
    ag_hint homes = {""};
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++) {
        if (strcmp(row->info.name, key) != 0)
            continue;
        if (row->info.list)
            add_home(&homes, entry_of(row->info.list), row->info.list);
        for (int kind = 0; kind < AG_KIND_COUNT && !row->info.list; kind++)
            if (has_kind(&row->info, kind))
                add_home(&homes, "", ag_get_vocabulary()->kinds[kind]);
    }
    return homes;
}

static bool fail_unknown_key(ag_reader *reader, const ag_json *member, key_set where) {
    static const char *const common_keys[] = {"name", "type", "comment", NULL};
    const char *key = member->key;
    ag_hint homes = homes_of(key);
    if (homes.text[0])
        return ag_json_fail_key(reader->error, member, "%s%s has no \"%s\"; it belongs to %s",
                                where.list ? entry_of(where.list) : "",
                                where.list ? where.list : ag_get_vocabulary()->kinds[where.kind], key, homes.text);
    const char *best = ag_nearest(key, where.list ? common_keys + 2 : common_keys, NULL);
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++)
        if (is_in(&row->info, where))
            best = ag_nearer(key, row->info.name, best);
    return ag_json_fail_key(reader->error, member, "unknown key \"%.100s\"%s", key, ag_did_you_mean(best).text);
}

static ag_param **entries_of(ag_element_def *element, const ag_param_row *row) {
    return &element->entries[row->id - AG_FIRST_ENTRY_PARAM];
}

static ag_param *add_param(const ag_reader *reader, ag_element_def *element, const ag_param_row *row) {
    AG_ASSERT(!element->places[row->id] && element->param_count <= UINT8_MAX);
    element->places[row->id] = (uint8_t)element->param_count;
    element->params[element->param_count] = ag_default_param(reader->effect, &row->info, 0);
    return &element->params[element->param_count++];
}

static bool has_keys(ag_type type) {
    return type == AG_TYPE_LIST || type == AG_TYPE_OBJECT || type == AG_TYPE_CONSTANTS;
}

/* Reads every key but those with keys of their own, which it only notes. `entry` is the object's place in its list, or
 * 0. */
static bool read_params(ag_reader *reader, const ag_json *object, key_set where, ag_element_def *element, int entry) {
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++)
        if (where.list && is_in(&row->info, where))
            (*entries_of(element, row))[entry] = ag_default_param(reader->effect, &row->info, entry);
    AG_EACH_CHILD (member, object) {
        bool heading = !where.list && (strcmp(member->key, "name") == 0 || strcmp(member->key, "type") == 0);
        if (heading || ag_json_is_comment(member))
            continue;
        const ag_param_row *row = find_row(where, member->key);
        if (!row)
            return fail_unknown_key(reader, member, where);
        ag_param *param = where.list ? *entries_of(element, row) + entry : add_param(reader, element, row);
        param->written = true;
        if (!has_keys(row->info.type) && !ag_read_param(reader, member, param))
            return false;
    }
    return true;
}

/* There is room for each member, since `name` and `type` make up for the blank and for a default mesh. */
static bool read_own_params(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    key_set where = {element->kind, NULL};
    element->params = ag_reader_alloc(reader, AG_MIN(object->count, AG_PARAM_COUNT), sizeof *element->params);
    element->param_count = element->params != NULL;
    if (!element->params || !read_params(reader, object, where, element, 0))
        return false;
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++) {
        if (!is_in(&row->info, where))
            continue;
        const ag_param *param = ag_written(element, row->id);
        element->choices[row->id] =
            (uint8_t)(param->written ? param->choice : ag_default_param(reader->effect, &row->info, 0).choice);
        if (row->id == AG_MESH && !param->written && row->info.initial_text) /* it is held like any other asset */
            add_param(reader, element, row)->text = row->info.initial_text;
    }
    return true;
}

static bool add_entries(ag_reader *reader, ag_element_def *element, key_set where, int count) {
    for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++) {
        if (count == 0 || !is_in(&row->info, where))
            continue;
        *entries_of(element, row) = ag_reader_alloc(reader, count, sizeof(ag_param));
        if (!*entries_of(element, row))
            return false;
    }
    return true;
}

/* As a list of one entry. */
static bool read_object(ag_reader *reader, const ag_json *object, ag_element_def *element, ag_param *param) {
    key_set where = {element->kind, param->info->name};
    const ag_json *entry = ag_json_require(object, where.list, AG_JSON_OBJECT, reader->error);
    return entry && add_entries(reader, element, where, 1) &&
           read_params(reader, entry, where, element, param->entry_count++);
}

static bool read_list(ag_reader *reader, const ag_json *object, ag_element_def *element, ag_param *param) {
    key_set where = {element->kind, param->info->name};
    const ag_json *list = ag_json_require(object, where.list, AG_JSON_ARRAY, reader->error);
    if (!list || !ag_reader_limit(reader, list, (size_t)list->count, (int)param->info->max, list->key))
        return false;
    reader->totals->list_entries += list->count;
    if (!ag_reader_limit(reader, list, (size_t)reader->totals->list_entries, AG_MAX_LIST_ENTRIES,
                         "bursts and planes in the effect"))
        return false;
    if (!add_entries(reader, element, where, list->count))
        return false;
    AG_EACH_CHILD (item, list)
        if (!ag_json_expect(item, AG_JSON_OBJECT, reader->error) ||
            !read_params(reader, item, where, element, param->entry_count++))
            return false;
    return true;
}

static bool read_lists(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    for (ag_param *param = element->params; param < element->params + element->param_count; param++) {
        if (param->written && param->info->type == AG_TYPE_LIST && !read_list(reader, object, element, param))
            return false;
        if (param->written && param->info->type == AG_TYPE_OBJECT && !read_object(reader, object, element, param))
            return false;
    }
    return true;
}

static ag_asset_kind asset_kind_of(ag_type type) {
    static const ag_asset_kind kinds[] = {[AG_TYPE_TEXTURE] = AG_ASSET_TEXTURE,
                                          [AG_TYPE_SHEET] = AG_ASSET_SHEET,
                                          [AG_TYPE_MESH] = AG_ASSET_MESH,
                                          [AG_TYPE_SHADER] = AG_ASSET_SHADER};
    _Static_assert(AG_ASSET_NONE == 0, "the types that are left out name no asset");
    return (size_t)type < AG_COUNT_OF(kinds) ? kinds[type] : AG_ASSET_NONE;
}

/* "builtin:glow" for a texture written as "glow"; otherwise NULL. */
static const char *builtin_without_prefix(const ag_param *param) {
    ag_type type = param->info->type;
    if (type != AG_TYPE_TEXTURE && type != AG_TYPE_MESH)
        return NULL;
    const char *const *names = type == AG_TYPE_MESH ? ag_get_vocabulary()->meshes : ag_get_vocabulary()->textures;
    while (*names && strcmp(*names + strlen("builtin:"), param->text) != 0)
        names++;
    return *names;
}

/* Rewords the reader's error, which is the store's. */
static AG_NEVER_INLINE bool fail_asset(ag_reader *reader, const ag_json *object, const ag_param *param) {
    const ag_error *cause = reader->error;
    const ag_json *member = ag_json_member(object, param->info->name);
    const char *builtin = builtin_without_prefix(param);
    bool explain = member && cause->status != AG_ERROR_MEMORY;
    if (explain && builtin)
        return ag_json_fail(reader->error, member, "cannot load \"%s\"%s", param->text, ag_did_you_mean(builtin).text);
    const char *dot = strrchr(param->text, '.');
    if (explain && param->info->type == AG_TYPE_SHEET && dot && strcmp(dot, ".png") == 0)
        return ag_json_fail(reader->error, member, "a sheet is a JSON file; for an image, use `texture` and `grid`");
    return ag_json_fail_because(reader->error, member ? member : object, cause);
}

static bool acquire_assets(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    for (ag_param *param = element->params; param < element->params + element->param_count; param++) {
        ag_asset_kind kind = param->text ? asset_kind_of(param->info->type) : AG_ASSET_NONE;
        if (kind == AG_ASSET_NONE)
            continue;
        param->asset = ag_store_acquire(reader->store, kind, param->text, reader->path, reader->error);
        if (!param->asset.id)
            return fail_asset(reader, object, param);
    }
    return true;
}

/* A misspelt "name" or "type" is better shown as such than as missing. */
static const ag_json *require_heading(ag_reader *reader, const ag_json *object, const char *key) {
    if (!ag_json_member(object, key))
        AG_EACH_CHILD (member, object)
            if (ag_nearer(member->key, key, NULL) && !homes_of(member->key).text[0]) {
                ag_json_fail_key(reader->error, member, "unknown key \"%s\"%s", member->key, ag_did_you_mean(key).text);
                return NULL;
            }
    return ag_json_require(object, key, AG_JSON_STRING, reader->error);
}

static bool read_heading(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_json *type = require_heading(reader, object, "type");
    int kind;
    if (!type || !ag_json_choice(type, "type", ag_get_vocabulary()->kinds, &kind, reader->error))
        return false;
    element->kind = (ag_kind)kind;
    const ag_json *name = require_heading(reader, object, "name");
    if (!name || !ag_reader_limit(reader, name, strlen(name->string), AG_MAX_NAME_LENGTH, "bytes in the name"))
        return false;
    if (!name->string[0])
        return ag_json_fail(reader->error, name, "the name is empty");
    element->name = ag_reader_text(reader, name->string);
    return element->name != NULL;
}

/* All but a nested file. Apart, since reading those recurses. */
static AG_NEVER_INLINE bool read_element(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    return ag_json_expect(object, AG_JSON_OBJECT, reader->error) && read_heading(reader, object, element) &&
           read_own_params(reader, object, element) && read_lists(reader, object, element) &&
           acquire_assets(reader, object, element);
}

bool ag_read_elements(ag_reader *reader, const ag_json *list) {
    ag_effect_def *effect = reader->effect;
    reader->totals->elements += list->count;
    effect->total_count = list->count;
    if (!ag_reader_limit(reader, list, (size_t)reader->totals->elements, AG_MAX_ELEMENTS,
                         reader->outer ? "elements, with those of the files that nest this one" : "elements"))
        return false;
    effect->elements = ag_reader_alloc(reader, list->count, sizeof *effect->elements);
    if (!effect->elements)
        return false;
    AG_EACH_CHILD (object, list) {
        ag_element_def *element = &effect->elements[effect->element_count++];
        if (!read_element(reader, object, element) ||
            (element->kind == AG_KIND_EFFECT && !ag_read_nested(reader, object, element)))
            return false;
        element->uses_index = reader->uses_index || ag_written(element, AG_SPOTS)->written;
        reader->uses_index = false;
    }
    return true;
}
