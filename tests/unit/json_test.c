/* Strict JSON, numbers as text, and suggestions. */
#include "support.h"

#include "assets/json.h"
#include "base/suggest.h"
#include "base/text.h"

#include <cJSON.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ag_memory memory;

static const ag_json *parse(const char *text) {
    ag_error error;
    const ag_json *root = ag_json_read(&memory, text, strlen(text), "a.json", &error);
    if (!root)
        fail_msg("%s", error.text);
    return root;
}

/* The text is copied without its NUL, so that a read past its end is caught. */
static ag_error refusal(const char *text, size_t size) {
    char *exact = memcpy(malloc(size ? size : 1), text, size);
    ag_error error = {0};
    assert_null(ag_json_read(&memory, exact, size, "a.json", &error));
    assert_null(ag_json_read(&memory, exact, size, NULL, NULL));
    assert_int_equal(memory.bytes, 0);
    free(exact);
    return error;
}

static void tree_holds_values_and_places(void **state) {
    (void)state;
    const char *text = "\xef\xbb\xbf { \"a\" : [1.5, true, null],\r\n \"A\": \"x\\n\\u00e9\\ud83d\\ude00\" } ";
    const ag_json *root = parse(text), *list = ag_json_member(root, "a"), *string = ag_json_member(root, "A");
    assert_int_equal(root->count, 2);
    assert_int_equal(list->count, 3);
    assert_near(list->child->number, 1.5, 0);
    assert_int_equal(list->child->next->type, AG_JSON_BOOL);
    assert_near(list->child->next->number, 1, 0);
    assert_int_equal(list->child->next->next->type, AG_JSON_NULL);
    assert_ptr_equal(list->child->parent, list);
    assert_memory_equal(text + list->key_start, "\"a\" : [", 7);
    assert_int_equal(list->end - list->start, strlen("[1.5, true, null]"));
    assert_int_equal(list->child->key_start, list->start + 1);
    assert_string_equal(string->string, "x\n\xc3\xa9\xf0\x9f\x98\x80");
    assert_int_equal(ag_json_string_offset(string, 3) - string->start, 10);
    assert_int_equal(ag_json_string_offset(string, 9), string->end - 1);
    assert_null(ag_json_member(root, "b"));
    assert_null(ag_json_member(list, "a"));
    ag_json_release(&memory, root);
    assert_int_equal(memory.bytes, 0);
}

static void any_value_can_be_the_root(void **state) {
    (void)state;
    const char *const texts[] = {"0", "\xef\xbb\xbf-1", "\"\"", "null", "[]", "{}", "1E+2\n", "{\"\":0}"};
    for (int i = 0; i < AG_COUNT_OF(texts); i++)
        ag_json_release(&memory, parse(texts[i]));
}

static void mistakes_name_their_cause_and_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", ":1:1:", "empty"},
        {"\xef\xbb\xbf \n", ":1:1:", "empty"},
        {"[1,\n]", ":1:3:", "trailing comma"},
        {"{\"a\":1,}", ":1:7:", "trailing comma"},
        {"[1, // why\n2]", ":1:5:", "comment"},
        {"{} /* end */", ":1:4:", "comment"},
        {"{}{}", ":1:3:", "trailing text"},
        {"{\"a\":{\"k\":1,\"j\":2,\"\\u006b\":3}}", ":1:19:", "a.k: duplicate key"},
        {"{'a':1}", ":1:2:", "single quotes"},
        {"{\xe2\x80\x9cq\xe2\x80\x9d:1}", ":1:2:", "curly quotes"},
        {"[\xc2\xa0]", ":1:2:", "no-break space"},
        {"{a:1}", ":1:2:", "double quotes"},
        {"[True]", ":1:2:", "true, false"},
        {"[1 2]", ":1:4:", "a comma or ']'"},
        {"{\"a\" 1}", ":1:6:", "':'"},
        {"[\"caf\xe9\"]", ":1:6:", "UTF-8"},
        {"[\"\xc0\xaf\"]", ":1:3:", "UTF-8"},
        {"[\"\xed\xa0\x80\"]", ":1:3:", "UTF-8"},
        {"[\"a\\u0000\"]", ":1:4:", "\\u0000"},
        {"[\"\\ud800x\"]", ":1:3:", "surrogate"},
        {"[\"\\udc00\"]", ":1:3:", "surrogate"},
        {"[\"art\\smoke.png\"]", ":1:6:", "backslash"},
        {"[\"a\tb\"]", ":1:4:", "tab"},
        {"[\"a\n\"]", ":1:2:", "closing quote"},
        {"{\"a\":[0,1e999]}", ":1:9:", "a[1]: the number is too large"},
        {"[NaN]", ":1:2:", "finite"},
        {"[-Infinity]", ":1:3:", "finite"},
        {"[01]", ":1:2:", "leading zero"},
        {"[.5]", ":1:2:", "digit before"},
        {"[1.]", ":1:4:", "a digit"},
        {"[+1]", ":1:2:", "a value"},
        {"[5f]", ":1:2:", "\"5f\""},
        {"[1,\x01 2]", ":1:4:", "control character 1"},
        {"{\n<<<<<<< HEAD", ":2:1:", "merge conflict"},
        {"[[1]", ":1:5:", "ends too soon"},
        {"\xef\xbb\xbf[?]", ":1:2:", "'?'"},
        {"[\r\n\r\n\"\xe7\x81\xab\", ?]", ":3:6:", "'?'"},
        {"[\r\r ?]", ":3:2:", "'?'"},
        {"{\"a\\nb\":1e999}", ":1:9:", "a?b"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        ag_error error = refusal(cases[i][0], strlen(cases[i][0]));
        assert_contains(error.text, cases[i][2]);
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.status, AG_ERROR_CONTENT);
    }
    assert_contains(refusal("\xff\xfe{\0}\0", 6).text, "UTF-16");
    assert_contains(refusal("\0{\0}", 4).text, "UTF-16");
    assert_contains(refusal("{\0}\0", 4).text, "UTF-16");
    assert_contains(refusal("{}\0", 3).text, "trailing text");
}

static void nesting_and_numbers_have_limits(void **state) {
    (void)state;
    char text[2 * AG_MAX_JSON_DEPTH + 1] = "";
    memset(text, '[', AG_MAX_JSON_DEPTH);
    memset(text + AG_MAX_JSON_DEPTH, ']', AG_MAX_JSON_DEPTH);
    ag_json_release(&memory, parse(text));
    text[AG_MAX_JSON_DEPTH] = '[';
    assert_int_equal(refusal(text, strlen(text)).status, AG_ERROR_LIMIT);
    memset(text, '7', AG_MAX_NUMBER_LENGTH + 1);
    assert_int_equal(refusal(text, AG_MAX_NUMBER_LENGTH + 1).status, AG_ERROR_LIMIT);
    text[AG_MAX_NUMBER_LENGTH] = '\0';
    const ag_json *longest = parse(text);
    assert_near(longest->number / 1e62, 7.777777, 1e-5);
    ag_json_release(&memory, longest);
}

static int game_allocations;
static bool game_is_out_of_memory;

static void *game_allocate(size_t size) {
    game_allocations++;
    return game_is_out_of_memory ? NULL : malloc(size);
}

static void a_game_keeps_its_cjson_hooks(void **state) {
    (void)state;
    cJSON_InitHooks(&(cJSON_Hooks){game_allocate, free});
    ag_json_release(&memory, parse("{\"a\": [1]}"));
    game_allocations = 0;
    cJSON_Delete(cJSON_Parse("1"));
    assert_true(game_allocations > 0);
    game_is_out_of_memory = true;
    assert_int_equal(refusal("[1]", 3).status, AG_ERROR_MEMORY);
    cJSON_InitHooks(NULL);

    const char *broken = "[1,,]";
    assert_null(cJSON_Parse(broken));
    refusal("{oops", 5);
    assert_ptr_equal(cJSON_GetErrorPtr(), broken + 3);
}

static void numbers_survive_being_written(void **state) {
    (void)state;
    const float values[] = {0, 1, 0.1f, 1.0f / 3, 16777216, 1e-7f, 1e20f, FLT_MAX, FLT_MIN, 1e-45f};
    for (int i = 0; i < AG_COUNT_OF(values); i++) {
        ag_number_text written = ag_write_number((double)values[i], 9);
        double read = -1;
        assert_int_equal(ag_read_number(written.text, &read), strlen(written.text));
        assert_true((float)read == values[i]);
    }
    double value = 0;
    assert_int_equal(ag_read_number("2.e", &value), 2);
    assert_int_equal(ag_read_number(".5e-1x", &value), 5);
    assert_near(value, 0.05, 0);
    assert_int_equal(ag_read_number(".", &value), 0);
}

static void append(void *text, const char *piece) {
    size_t used = strlen(text);
    snprintf((char *)text + used, 100 - used, "%s", piece);
}

static void written_floats_read_back_to_the_bit(void **state) {
    (void)state;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 1 << 17) {
        for (uint32_t low = 0; low <= 0x1ffff; low += 0x1ffff / 3 + 1) {
            uint32_t pattern = (uint32_t)bits | low;
            float value;
            memcpy(&value, &pattern, sizeof value);
            char text[100] = "";
            ag_json_write_float(append, text, value);
            float read = (float)strtod(text, NULL);
            assert_true(isfinite(value) ? read == value && !signbit(read) == !signbit(value) : read == 0);
        }
    }
}

static void written_values_are_short_and_strict(void **state) {
    (void)state;
    char text[100] = "";
    ag_json_write_float(append, text, -0.025f);
    assert_string_equal(text, "-0.025");
    text[0] = '\0';
    ag_json_write_string(append, text, "a\"\\\n\xc3\xa9\xe9");
    const ag_json *read = parse(text);
    assert_string_equal(read->string, "a\"\\\n\xc3\xa9\xc3\xa9");
    ag_json_release(&memory, read);
}

static void suggestions_are_near_or_absent(void **state) {
    (void)state;
    const char *const words[] = {"rate", "rotation", "lifetime", "color", "distance_rate", NULL};
    static const char *const cases[][2] = {{"lifetme", "lifetime"}, {"LIFETIME", "lifetime"}, {"rtae", "rate"},
                                           {"colour", "color"},     {"life", "lifetime"},     {"rates", "rate"}};
    for (int i = 0; i < AG_COUNT_OF(cases); i++)
        assert_string_equal(ag_nearest(cases[i][0], words, NULL), cases[i][1]);
    assert_null(ag_nearest("banana", words, NULL));
    assert_null(ag_nearest("", words, NULL));
    assert_string_equal(ag_one_of("x", words + 2).text, "; use lifetime, color or distance_rate");
}

int main(void) {
    memory = ag_memory_make((ag_allocator){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tree_holds_values_and_places),        cmocka_unit_test(any_value_can_be_the_root),
        cmocka_unit_test(mistakes_name_their_cause_and_place), cmocka_unit_test(nesting_and_numbers_have_limits),
        cmocka_unit_test(a_game_keeps_its_cjson_hooks),        cmocka_unit_test(numbers_survive_being_written),
        cmocka_unit_test(written_floats_read_back_to_the_bit), cmocka_unit_test(written_values_are_short_and_strict),
        cmocka_unit_test(suggestions_are_near_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
