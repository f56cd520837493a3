#include "assets/json_values.h"

#include "base/suggest.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

bool ag_json_fail_because(ag_error *error, const ag_json *json, const ag_error *cause) {
    const char *message = ag_error_message(cause);
    int place_length = AG_MAX((int)(message - cause->text) - (int)strlen("error: "), 0);
    return ag_json_fail_at(error, cause->status, json, json->start, "%.*s%s", place_length, cause->text, message);
}

bool ag_json_expect(const ag_json *json, ag_json_type type, ag_error *error) {
    static const char *const names[] = {
        [AG_JSON_NULL] = "null",   [AG_JSON_BOOL] = "true or false", [AG_JSON_NUMBER] = "a number",
        [AG_JSON_STRING] = "text", [AG_JSON_ARRAY] = "a list",       [AG_JSON_OBJECT] = "an object"};
    return json->type == type || ag_json_fail(error, json, "expected %s, found %s", names[type], names[json->type]);
}

bool ag_json_is_comment(const ag_json *member) {
    return strcmp(member->key, "comment") == 0;
}

bool ag_json_expect_keys(const ag_json *object, const char *const *known, ag_error *error) {
    if (!ag_json_expect(object, AG_JSON_OBJECT, error))
        return false;
    AG_EACH_CHILD (member, object) {
        if (ag_json_is_comment(member) || ag_word_index(member->key, known) >= 0)
            continue;
        const char *best = ag_nearest(member->key, known, ag_nearer(member->key, "comment", NULL));
        ag_hint hint = best ? ag_did_you_mean(best) : ag_one_of(member->key, known);
        return ag_json_fail_key(error, member, "unknown key \"%.100s\"%s", member->key, hint.text);
    }
    return true;
}

const ag_json *ag_json_require(const ag_json *object, const char *key, ag_json_type type, ag_error *error) {
    const ag_json *found = ag_json_member(object, key);
    if (found)
        return ag_json_expect(found, type, error) ? found : NULL;
    ag_json_fail(error, object, "\"%s\" is missing", key);
    return NULL;
}

bool ag_json_choice(const ag_json *json, const char *noun, const char *const *words, int *index, ag_error *error) {
    if (json->type != AG_JSON_STRING)
        return ag_json_fail(error, json, "expected a word in quotes%s", ag_one_of("", words).text);
    *index = ag_word_index(json->string, words);
    return *index >= 0 || ag_json_fail(error, json, "unknown %s \"%.100s\"%s", noun, json->string,
                                       ag_one_of(json->string, words).text);
}

bool ag_json_check_range(const ag_json *json, double value, float min, float max, ag_error *error) {
    /* Printed with nine digits, the largest float reads back a little larger. */
    double rounded = fabs(value) < 0x1.ffffffp127 ? (double)(float)value : value;
    if (rounded >= (double)min && rounded <= (double)max)
        return true;
    double limit = rounded < (double)min ? (double)min : (double)max;
    return ag_json_fail(error, json, "must be at %s %s", rounded < limit ? "least" : "most",
                        ag_write_number(limit, fabs(limit) >= 1 && fabs(limit) < 1e10 ? 10 : 6).text);
}

bool ag_json_number(const ag_json *json, float min, float max, float *value, ag_error *error) {
    if (!ag_json_expect(json, AG_JSON_NUMBER, error) || !ag_json_check_range(json, json->number, min, max, error))
        return false;
    *value = (float)json->number;
    return true;
}

bool ag_json_whole(const ag_json *json, float min, float max, float *value, ag_error *error) {
    return ag_json_number(json, min, max, value, error) &&
           (json->number == floor(json->number) || ag_json_fail(error, json, "must be a whole number"));
}

bool ag_json_numbers(const ag_json *json, int least, int most, float min, float max, float *values, ag_error *error) {
    if (json->type != AG_JSON_ARRAY || json->count < least || json->count > most) {
        if (least == most)
            return ag_json_fail(error, json, "expected a list of %d numbers", most);
        return ag_json_fail(error, json, "expected a list of %d %s %d numbers", least, most == least + 1 ? "or" : "to",
                            most);
    }
    AG_EACH_CHILD (item, json)
        if (!ag_json_number(item, min, max, values++, error))
            return false;
    return true;
}

static bool read_hex_color(const char *text, float color[4]) {
    size_t length = strlen(text);
    if (text[0] != '#' || (length != 7 && length != 9))
        return false;
    for (size_t i = 0; i < length / 2; i++) {
        int byte = ag_read_hex(text + 1 + 2 * i, 2);
        if (byte < 0)
            return false;
        color[i] = (float)byte / 255;
    }
    return true;
}

bool ag_json_color(const ag_json *json, float color[4], ag_error *error) {
    color[3] = 1;
    if (json->type == AG_JSON_ARRAY)
        return ag_json_numbers(json, 3, 4, 0, 1, color, error);
    return (json->type == AG_JSON_STRING && read_hex_color(json->string, color)) ||
           ag_json_fail(error, json, "a color is \"#rrggbb\", \"#rrggbbaa\", or three or four numbers from 0 to 1");
}
