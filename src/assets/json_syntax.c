#include "assets/json_syntax.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct scanner {
    const ag_json_source *source;
    size_t at;
    ag_json *nodes;
    int count;
    ag_error *error;
} scanner;

static size_t content_start(const ag_json_source *source) {
    return source->size >= 3 && memcmp(source->text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

bool ag_json_source_fail(const ag_json_source *source, ag_error *error, ag_status status, size_t offset,
                         const char *message) {
    if (!error)
        return false;
    int line = source->first_line;
    size_t line_start = AG_MIN(content_start(source), offset);
    for (size_t i = line_start; i < offset; i++) {
        bool lone_return = source->text[i] == '\r' && (i + 1 == source->size || source->text[i + 1] != '\n');
        if (source->text[i] == '\n' || lone_return) {
            line++;
            line_start = i + 1;
        }
    }
    int column = 1 + ag_count_characters(source->text + line_start, offset - line_start);
    ag_fail_at(error, status, source->name ? source->name : "text", line, column, "%s", message);
    ag_make_printable(error->text);
    return false;
}

static bool fail_at(const scanner *scan, size_t offset, const char *message) {
    return ag_json_source_fail(scan->source, scan->error, AG_ERROR_CONTENT, offset, message);
}

static bool fail(const scanner *scan, const char *message) {
    return fail_at(scan, scan->at, message);
}

static bool fail_limit(const scanner *scan, size_t offset, const char *what, int limit) {
    char message[100];
    snprintf(message, sizeof message, "%s; the limit is %d", what, limit);
    return ag_json_source_fail(scan->source, scan->error, AG_ERROR_LIMIT, offset, message);
}

static bool at_end(const scanner *scan) {
    return scan->at >= scan->source->size;
}

static char peek(const scanner *scan) {
    if (at_end(scan))
        return '\0';
    return scan->source->text[scan->at];
}

static bool sees(const scanner *scan, const char *word) {
    size_t length = strlen(word);
    return length <= scan->source->size - scan->at && memcmp(scan->source->text + scan->at, word, length) == 0;
}

static bool take(scanner *scan, char letter) {
    bool found = peek(scan) == letter;
    scan->at += found;
    return found;
}

static bool take_word(scanner *scan, const char *word) {
    bool found = sees(scan, word);
    scan->at += found ? strlen(word) : 0;
    return found;
}

static void skip_space(scanner *scan) {
    while (take(scan, ' ') || take(scan, '\n') || take(scan, '\r') || take(scan, '\t'))
        continue;
}

static int character_length(const scanner *scan) {
    return ag_utf8_length(scan->source->text + scan->at, scan->source->size - scan->at);
}

static bool fail_encoding(const scanner *scan) {
    return fail(scan, "this is not valid UTF-8; save the file as UTF-8");
}

/* Names the usual causes of a surprise; failing that, says what was expected. */
static bool unexpected(const scanner *scan, const char *expected) {
    static const char comment[] = "JSON does not allow a comment here; use a \"comment\" key";
    static const char curly[] = "curly quotes are not JSON; use straight double quotes";
    static const char not_finite[] = "numbers must be finite";
    static const struct {
        const char *start, *message;
    } causes[] = {
        {"//", comment},
        {"/*", comment},
        {"'", "single quotes are not JSON; use double quotes"},
        {"\xe2\x80\x98", curly},
        {"\xe2\x80\x99", curly},
        {"\xe2\x80\x9c", curly},
        {"\xe2\x80\x9d", curly},
        {"\xe2\x80\x9e", curly},
        {"\xc2\xa0", "a no-break space is not JSON; use a plain space"},
        {BYTE_ORDER_MARK, "a byte-order mark can only start the file"},
        {"<<<<<<<", "the file holds a merge conflict"},
        {"NaN", not_finite},
        {"Infinity", not_finite},
    };
    for (int i = 0; i < AG_COUNT_OF(causes); i++)
        if (sees(scan, causes[i].start))
            return fail(scan, causes[i].message);
    char message[200];
    if (at_end(scan))
        snprintf(message, sizeof message, "the text ends too soon; expected %s", expected);
    else if (character_length(scan) == 0)
        return fail_encoding(scan);
    else if ((uint8_t)peek(scan) < ' ')
        snprintf(message, sizeof message, "expected %s, found control character %d", expected, peek(scan));
    else
        snprintf(message, sizeof message, "expected %s, found '%.*s'", expected, character_length(scan),
                 scan->source->text + scan->at);
    return fail(scan, message);
}

/* The four digits after \u, or -1. */
static int take_code_unit(scanner *scan) {
    int unit = 0;
    for (int i = 0; i < 4; i++, scan->at++) {
        int digit = ag_hex_digit(peek(scan));
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static bool scan_escape(scanner *scan) {
    size_t start = scan->at++;
    if (peek(scan) && strchr("\"\\/bfnrt", peek(scan))) {
        scan->at++;
        return true;
    }
    int unit = take(scan, 'u') ? take_code_unit(scan) : -1;
    if (unit < 0)
        return fail_at(scan, start, "unknown escape; write a backslash as \\\\, or use / in a path");
    if (unit == 0)
        return fail_at(scan, start, "a string cannot hold \\u0000");
    if (unit < 0xd800 || unit > 0xdfff)
        return true;
    int second = unit < 0xdc00 && take_word(scan, "\\u") ? take_code_unit(scan) : -1;
    return (second >= 0xdc00 && second <= 0xdfff) || fail_at(scan, start, "this escape is half of a surrogate pair");
}

static bool scan_string(scanner *scan) {
    size_t start = scan->at++;
    while (!take(scan, '"')) {
        char letter = peek(scan);
        if (at_end(scan) || letter == '\n' || letter == '\r')
            return fail_at(scan, start, "this string has no closing quote on its line");
        if ((uint8_t)letter < ' ')
            return fail(scan, "a string cannot hold a raw tab or control character; escape it");
        int length = character_length(scan);
        if (length == 0)
            return fail_encoding(scan);
        if (letter != '\\')
            scan->at += (size_t)length;
        else if (!scan_escape(scan))
            return false;
    }
    return true;
}

static bool scan_digits(scanner *scan) {
    if (!ag_is_digit(peek(scan)))
        return unexpected(scan, "a digit");
    while (ag_is_digit(peek(scan)))
        scan->at++;
    return true;
}

static bool scan_number(scanner *scan) {
    size_t start = scan->at;
    take(scan, '-');
    if (peek(scan) == '.')
        return fail(scan, "a number needs a digit before its point, as in 0.5");
    if (take(scan, '0')) {
        if (ag_is_digit(peek(scan)))
            return fail_at(scan, start, "a number cannot have a leading zero");
    } else if (!scan_digits(scan)) {
        return false;
    }
    if (take(scan, '.') && !scan_digits(scan))
        return false;
    if (take(scan, 'e') || take(scan, 'E')) {
        scan->at += peek(scan) == '+' || peek(scan) == '-';
        if (!scan_digits(scan))
            return false;
    }
    if (peek(scan) == 'f')
        return fail_at(scan, start, "a number cannot end in f; a time in frames goes in quotes, as in \"5f\"");
    return scan->at - start <= AG_MAX_NUMBER_LENGTH ||
           fail_limit(scan, start, "this number has too many characters", AG_MAX_NUMBER_LENGTH);
}

static bool scan_key(scanner *scan) {
    if (peek(scan) != '"')
        return unexpected(scan, "a key in double quotes");
    if (!scan_string(scan))
        return false;
    skip_space(scan);
    if (!take(scan, ':'))
        return unexpected(scan, "':' after the key");
    skip_space(scan);
    return true;
}

static bool scan_value(scanner *scan, size_t key_start, int depth);

static bool scan_children(scanner *scan, char closer, int depth) {
    if (depth > AG_MAX_JSON_DEPTH)
        return fail_limit(scan, scan->at, "the nesting is too deep", AG_MAX_JSON_DEPTH);
    scan->at++;
    skip_space(scan);
    while (!take(scan, closer)) {
        size_t key_start = scan->at;
        if ((closer == '}' && !scan_key(scan)) || !scan_value(scan, key_start, depth))
            return false;
        skip_space(scan);
        size_t comma = scan->at;
        if (take(scan, ',')) {
            skip_space(scan);
            if (peek(scan) == closer)
                return fail_at(scan, comma, "JSON does not allow a trailing comma");
        } else if (peek(scan) != closer) {
            return unexpected(scan, closer == '}' ? "a comma or '}'" : "a comma or ']'");
        }
    }
    return true;
}

static bool scan_content(scanner *scan, int depth) {
    char first = peek(scan);
    if (first == '{' || first == '[')
        return scan_children(scan, first == '{' ? '}' : ']', depth + 1);
    if (first == '"')
        return scan_string(scan);
    if (first == '-' || first == '.' || ag_is_digit(first))
        return scan_number(scan);
    if (take_word(scan, "true") || take_word(scan, "false") || take_word(scan, "null"))
        return true;
    bool word = ag_is_letter(first) || first == '#';
    return unexpected(scan, word ? "true, false or text in double quotes" : "a value");
}

static bool scan_value(scanner *scan, size_t key_start, int depth) {
    if (scan->count == AG_MAX_JSON_VALUES)
        return fail_limit(scan, scan->at, "the file has too many values", AG_MAX_JSON_VALUES);
    int index = scan->count++;
    size_t start = scan->at;
    if (!scan_content(scan, depth))
        return false;
    if (scan->nodes)
        scan->nodes[index] = (ag_json){.key_start = key_start, .start = start, .end = scan->at};
    return true;
}

static bool is_utf16(const scanner *scan) {
    const char *text = scan->source->text;
    return sees(scan, "\xff\xfe") || sees(scan, "\xfe\xff") || (scan->source->size >= 2 && !text[0] != !text[1]);
}

static bool scan_text(scanner *scan) {
    if (is_utf16(scan))
        return fail(scan, "the file is UTF-16; save it as UTF-8");
    scan->at = content_start(scan->source);
    skip_space(scan);
    if (at_end(scan))
        return fail_at(scan, 0, "the file is empty");
    if (!scan_value(scan, scan->at, 0))
        return false;
    skip_space(scan);
    return at_end(scan) || unexpected(scan, "no trailing text after the JSON");
}

int ag_json_scan(const ag_json_source *source, ag_json *nodes, ag_error *error) {
    scanner scan = {.source = source, .nodes = nodes, .error = error};
    return scan_text(&scan) ? scan.count : 0;
}
