#include "assets/json_syntax.h"

#include "assets/foreign.h"
#include "base/compiler.h"
#include "base/error.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct scanner {
    ag_json_document *document;
    const char *at, *end;
    int value_count;
    bool only_checks; /* and builds no tree */
    ag_json unkept;   /* stands for every value then */
    ag_error *error;
} scanner;

static const char *content_start(const ag_json_document *document) {
    return document->text + (ag_starts_with(document->text, BYTE_ORDER_MARK) ? 3 : 0);
}

bool ag_json_report(const ag_json_document *document, ag_error *error, ag_status status, size_t offset,
                    const char *message) {
    AG_ASSERT(offset <= document->size);
    if (!error)
        return false;
    int line = document->first_line, column = 1;
    for (const char *at = content_start(document); at < document->text + offset; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ag_count_characters(at, 1);
    }
    ag_fail_at(error, status, document->name ? document->name : "text", line, column, "%s", message);
    ag_make_printable(error->text);
    return false;
}

static size_t offset_of(const scanner *scan, const char *place) {
    return (size_t)(place - scan->document->text);
}

static bool fail(const scanner *scan, const char *place, const char *message) {
    return ag_json_report(scan->document, scan->error, AG_ERROR_CONTENT, offset_of(scan, place), message);
}

static AG_NEVER_INLINE bool fail_limit(const scanner *scan, const char *place, const char *what, int limit) {
    char message[100];
    snprintf(message, sizeof message, "%s; the limit is %d", what, limit);
    return ag_json_report(scan->document, scan->error, AG_ERROR_LIMIT, offset_of(scan, place), message);
}

/* Steps over `word`, if it comes next. */
static bool skip(scanner *scan, const char *word) {
    bool found = ag_starts_with(scan->at, word);
    scan->at += found ? strlen(word) : 0;
    return found;
}

static void skip_space(scanner *scan) {
    scan->at += strspn(scan->at, " \n\r\t");
}

static const char not_utf8[] = "this is not valid UTF-8; save the file as UTF-8";

/* Names the usual causes of a surprise; failing that, says what was expected. */
static bool unexpected(const scanner *scan, const char *expected) {
    static const struct {
        const char *message, *starts[6];
    } causes[] = {
        {"JSON does not allow a comment here; use a \"comment\" key", {"//", "/*"}},
        {"single quotes are not JSON; use double quotes", {"'"}},
        {"curly quotes are not JSON; use straight double quotes",
         {"\xe2\x80\x98", "\xe2\x80\x99", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"}},
        {"a no-break space is not JSON; use a plain space", {"\xc2\xa0"}},
        {"a byte-order mark can only start the file", {BYTE_ORDER_MARK}},
        {"the file holds a merge conflict", {"<<<<<<<"}},
        {"numbers must be finite", {"NaN", "Infinity"}},
    };
    for (int i = 0; i < AG_COUNT_OF(causes); i++)
        for (const char *const *start = causes[i].starts; *start; start++)
            if (ag_starts_with(scan->at, *start))
                return fail(scan, scan->at, causes[i].message);
    char message[200];
    int length = ag_utf8_length(scan->at);
    if (scan->at == scan->end)
        snprintf(message, sizeof message, "the text ends too soon; expected %s", expected);
    else if ((uint8_t)*scan->at < ' ')
        snprintf(message, sizeof message, "expected %s, found control character %d", expected, *scan->at);
    else
        snprintf(message, sizeof message, "expected %s, found '%.*s'", expected, length, scan->at);
    return fail(scan, scan->at, length ? message : not_utf8);
}

/* The UTF-16 code unit of a \u escape, or -1. */
static int scan_code_unit(scanner *scan) {
    int unit = skip(scan, "\\u") ? ag_read_hex(scan->at, 4) : -1;
    scan->at += unit < 0 ? 0 : 4;
    return unit;
}

static bool scan_escape(scanner *scan) {
    const char *start = scan->at;
    if (start[1] && strchr("\"\\/bfnrt", start[1])) {
        scan->at += 2;
        return true;
    }
    int unit = scan_code_unit(scan);
    if (unit < 0)
        return fail(scan, start, "unknown escape; write a backslash as \\\\, or use / in a path");
    if (unit == 0)
        return fail(scan, start, "a string cannot hold \\u0000");
    return (unit & 0xf800) != 0xd800 || (unit < 0xdc00 && (scan_code_unit(scan) & 0xfc00) == 0xdc00) ||
           fail(scan, start, "this escape is half of a surrogate pair");
}

static bool scan_string(scanner *scan) {
    for (const char *start = scan->at++; !skip(scan, "\"");) {
        int length = ag_utf8_length(scan->at);
        if (scan->at == scan->end || *scan->at == '\n' || *scan->at == '\r')
            return fail(scan, start, "this string has no closing quote on its line");
        if ((uint8_t)*scan->at < ' ')
            return fail(scan, scan->at, "a string cannot hold a raw tab or control character; escape it");
        if (length == 0)
            return fail(scan, scan->at, not_utf8);
        if (*scan->at != '\\')
            scan->at += length;
        else if (!scan_escape(scan))
            return false;
    }
    return true;
}

static bool scan_digits(scanner *scan) {
    size_t count = strspn(scan->at, AG_DIGITS);
    scan->at += count;
    return count > 0 || unexpected(scan, "a digit");
}

static bool scan_number(scanner *scan) {
    const char *start = scan->at;
    skip(scan, "-");
    if (*scan->at == '.')
        return fail(scan, scan->at, "a number needs a digit before its point, as in 0.5");
    if (*scan->at == '0' && ag_is_digit(scan->at[1]))
        return fail(scan, start, "a number cannot have a leading zero");
    if (!scan_digits(scan) || (skip(scan, ".") && !scan_digits(scan)))
        return false;
    if (skip(scan, "e") || skip(scan, "E")) {
        scan->at += *scan->at == '+' || *scan->at == '-';
        if (!scan_digits(scan))
            return false;
    }
    if (*scan->at == 'f')
        return fail(scan, start, "a number cannot end in f; a time in frames goes in quotes, as in \"5f\"");
    return scan->at - start <= AG_MAX_NUMBER_LENGTH ||
           fail_limit(scan, start, "this number has too many characters", AG_MAX_NUMBER_LENGTH);
}

static bool scan_key(scanner *scan) {
    if (*scan->at != '"')
        return unexpected(scan, "a key in double quotes");
    if (!scan_string(scan))
        return false;
    skip_space(scan);
    return skip(scan, ":") || unexpected(scan, "':' after the key");
}

static bool scan_value(scanner *scan, ag_json *value, int depth);

static bool scan_children(scanner *scan, ag_json *parent, int depth) {
    if (depth > AG_MAX_JSON_DEPTH)
        return fail_limit(scan, scan->at, "the nesting is too deep", AG_MAX_JSON_DEPTH);
    bool is_object = *scan->at++ == '{';
    const char *closer = is_object ? "}" : "]";
    skip_space(scan);
    for (const ag_json **link = &parent->child; !skip(scan, closer); parent->count++) {
        ag_json *child = scan->only_checks ? &scan->unkept : ag_arena_alloc(&scan->document->arena, sizeof *child);
        if (!child)
            return ag_fail_memory(scan->error, scan->document->name);
        *child = (ag_json){.parent = parent, .key_start = offset_of(scan, scan->at)};
        if (!scan->only_checks) {
            *link = child;
            link = &child->next;
        }
        if ((is_object && !scan_key(scan)) || !scan_value(scan, child, depth))
            return false;
        const char *comma = scan->at;
        if (*comma != *closer && !skip(scan, ","))
            return unexpected(scan, is_object ? "a comma or '}'" : "a comma or ']'");
        skip_space(scan);
        if (*comma == ',' && *scan->at == *closer)
            return fail(scan, comma, "JSON does not allow a trailing comma");
    }
    return true;
}

/* Also steps over the space on both sides. */
static bool scan_value(scanner *scan, ag_json *value, int depth) {
    skip_space(scan);
    if (scan->value_count++ == AG_MAX_JSON_VALUES)
        return fail_limit(scan, scan->at, "the file has too many values", AG_MAX_JSON_VALUES);
    value->start = offset_of(scan, scan->at);
    char first = *scan->at;
    bool good;
    if (first == '{' || first == '[')
        good = scan_children(scan, value, depth + 1);
    else if (first == '"')
        good = scan_string(scan);
    else if (first == '-' || first == '.' || ag_is_digit(first))
        good = scan_number(scan);
    else
        good =
            skip(scan, "true") || skip(scan, "false") || skip(scan, "null") ||
            unexpected(scan, ag_is_letter(first) || first == '#' ? "true, false or text in double quotes" : "a value");
    value->end = offset_of(scan, scan->at);
    skip_space(scan);
    return good;
}

bool ag_json_scan(ag_json_document *document, ag_error *error) {
    const char *text = document->text;
    AG_ASSERT(text[document->size] == '\0');
    scanner scan = {document, content_start(document), text + document->size, .error = error};
    if (ag_refuse_foreign(text, document->size, document->name, error))
        return false;
    if (ag_starts_with(text, "\xff\xfe") || ag_starts_with(text, "\xfe\xff") ||
        (document->size >= 2 && !text[0] != !text[1]))
        return fail(&scan, text, "the file is UTF-16; save it as UTF-8");
    skip_space(&scan);
    if (scan.at == scan.end)
        return fail(&scan, text, "the file is empty");
    /* A value needs two bytes. A text that may have too many is checked first, so that refusing it costs no memory. */
    scanner trial = scan;
    trial.only_checks = true;
    if (document->size / 2 >= AG_MAX_JSON_VALUES && !scan_value(&trial, &(ag_json){0}, 0))
        return false;
    document->root.key_start = offset_of(&scan, scan.at);
    return scan_value(&scan, &document->root, 0) &&
           (scan.at == scan.end || unexpected(&scan, "no trailing text after the JSON"));
}
