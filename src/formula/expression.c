#include "formula/expression.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formula/expression_functions.h"

#include <float.h>
#include <string.h>

enum {
    LONGEST_WORD = 255
};

/* Which register components each of an operand's components depends on. */
typedef struct operand {
    ag_quantity value;
    uint64_t reads[4], places;
} operand;

typedef struct parser {
    ag_graph *graph;
    const ag_effect_def *effect;
    const ag_variables *variables;
    const char *text, *at;
    int depth;
    ag_expression *result;
    ag_error *error;
} parser;

/* ---- Names ---- */

static const char *const reserved_words[] = {"time", "age", "life", "random", NULL};
static const char *const other_words[] = {"speed", "velocity", "position", "facing", "pi", "true", "false", NULL};

/* Returns how many components the letters name, or 0 if they are not a swizzle. */
static int read_swizzle(const char *letters, int indices[4]) {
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
    int width = text[2] ? read_swizzle(text + 3, indices) : 4;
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

const ag_constant_info *ag_named_constant(const ag_effect_def *effect, const char *name) {
    for (int i = 0; i < effect->constant_count; i++)
        if (strcmp(effect->constants[i].name, name) == 0)
            return &effect->constants[i];
    return NULL;
}

const char *ag_nearest_constant(const ag_effect_def *effect, const char *word, const char *best) {
    for (int i = 0; i < effect->constant_count; i++)
        best = ag_nearer(word, effect->constants[i].name, best);
    return best;
}

/* ---- Reading the text ---- */

static bool place_error(const parser *parse, const char *where) {
    if (parse->error)
        parse->error->column = 1 + ag_count_characters(parse->text, (size_t)(where - parse->text));
    return false;
}

AG_PRINTF(3, 4) static bool fail(const parser *parse, const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ag_fail_with(parse->error, AG_ERROR_CONTENT, NULL, 0, 0, format, arguments);
    va_end(arguments);
    return place_error(parse, where);
}

static const char *next(parser *parse) {
    parse->at += strspn(parse->at, " \t\r\n");
    return parse->at;
}

static bool take(parser *parse, char symbol) {
    bool found = *next(parse) == symbol;
    parse->at += found;
    return found;
}

static bool unexpected(parser *parse, const char *expected) {
    const char *at = next(parse);
    if (!*at)
        return fail(parse, at, "the expression ends too soon; expected %s", expected);
    if (*at == '^' || (*at == '*' && at > parse->text && at[-1] == '*'))
        return fail(parse, at, "a power is written pow(x, y)");
    if (*at == '=')
        return fail(parse, at, "an expression cannot assign; compare with ==");
    return fail(parse, at, "expected %s, found \"%.20s\"", expected, at);
}

/* Names may be in any script. */
static bool starts_word(char letter) {
    return ag_is_letter(letter) || (uint8_t)letter >= 0x80;
}

static bool take_word(parser *parse, char word[LONGEST_WORD + 1]) {
    const char *start = next(parse);
    while (starts_word(*parse->at) || ag_is_digit(*parse->at))
        parse->at++;
    size_t length = (size_t)(parse->at - start), kept = AG_MIN(length, LONGEST_WORD);
    memcpy(word, start, kept);
    word[kept] = '\0';
    return length == kept || fail(parse, start, "this name is too long");
}

/* ---- Operands ---- */

static operand single(ag_term term) {
    return (operand){.value = {{term}, 1}};
}

static operand components(const parser *parse, int first, int count) {
    const ag_term *given = parse->variables->registers;
    operand found = {.value.width = count};
    for (int i = 0; i < count; i++) {
        found.value.terms[i] = given ? given[first + i] : ag_register_leaf(parse->graph, first + i);
        found.places |= found.reads[i] = (uint64_t)1 << (first + i);
    }
    return found;
}

static uint64_t all_reads(const operand *of) {
    return of->reads[0] | of->reads[1] | of->reads[2] | of->reads[3];
}

/* `result` may be one of the arguments. */
static bool apply(parser *parse, const char *where, const char *name, const operand *arguments, int count,
                  operand *result) {
    ag_quantity values[AG_MAX_ARGUMENTS];
    uint64_t reads = 0, places = 0;
    bool scales_vector = false;
    for (int i = 0; i < count; i++)
        scales_vector |= arguments[i].value.width > 1 && ag_function_named(name)->fit == AG_FIT_EACH;
    for (int i = 0; i < count; i++) {
        values[i] = arguments[i].value;
        reads |= all_reads(&arguments[i]);
        places |= scales_vector && values[i].width == 1 ? 0 : arguments[i].places;
    }
    *result = (operand){.reads = {reads, reads, reads, reads}, .places = places};
    return ag_function_apply(parse->graph, parse->variables, ag_function_named(name), values, count, &result->value,
                             parse->error) ||
           place_error(parse, where);
}

static operand random_operand(parser *parse, ag_term stream) {
    parse->result->uses_random = true;
    return single(ag_op2(parse->graph, AG_OP_RANDOM, parse->variables->key, stream));
}

static operand clock_operand(parser *parse, ag_term clock) {
    parse->result->uses_clock = true;
    return single(clock);
}

static bool fail_name(const parser *parse, const char *where, const char *word) {
    if (word[0] == 'c' && ag_is_digit(word[1]))
        return fail(parse, where, "there is no register %s; they are c0 to c9", word);
    if (word[0] == 'C' && ag_is_digit(word[1]) && !word[2])
        return fail(parse, where, "unknown name \"%s\"; did you mean \"c%c\"?", word, word[1]);
    const char *best = ag_nearest_constant(parse->effect, word, NULL);
    if (!best && ag_function_named(word))
        return fail(parse, where, "%s is a function; write %s(...)", word, word);
    best = ag_nearest(word, other_words, ag_nearest(word, reserved_words, best));
    return fail(parse, where, "unknown name \"%s\"%s", word,
                best ? ag_did_you_mean(best).text : "; name it in \"constants\", or use a register");
}

static bool look_up(parser *parse, const char *where, const char *word, operand *result) {
    ag_graph *graph = parse->graph;
    const ag_variables *variables = parse->variables;
    const ag_constant_info *constant = ag_named_constant(parse->effect, word);
    int first, count;
    if (constant) {
        *result = components(parse, constant->first, constant->count);
    } else if (ag_parse_register(word, &first, &count)) {
        *result = components(parse, first, count);
    } else if (strcmp(word, "time") == 0) {
        *result = clock_operand(parse, variables->time);
    } else if (strcmp(word, "age") == 0) {
        *result = clock_operand(parse, variables->age);
    } else if (strcmp(word, "life") == 0) {
        *result = clock_operand(parse, variables->life);
    } else if (strcmp(word, "random") == 0) {
        *result = random_operand(parse, AG_ZERO);
    } else if (strcmp(word, "speed") == 0) {
        *result = single(ag_op1(graph, AG_OP_FINITE, variables->speed));
    } else if (strcmp(word, "facing") == 0) {
        *result = single(variables->facing);
    } else if (strcmp(word, "velocity") == 0 || strcmp(word, "position") == 0) {
        const ag_term *vector = word[0] == 'v' ? variables->velocity : variables->position;
        *result = (operand){.value.width = 3};
        for (int i = 0; i < 3; i++)
            result->value.terms[i] = ag_op1(graph, AG_OP_FINITE, vector[i]);
    } else if (strcmp(word, "pi") == 0) {
        *result = single(ag_number(graph, AG_PI));
    } else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        *result = single(word[0] == 't' ? AG_ONE : AG_ZERO);
    } else {
        return fail_name(parse, where, word);
    }
    return true;
}

/* ---- The grammar, from the tightest binding to the loosest ---- */

static bool parse_choice(parser *parse, operand *result);

static bool parse_number(parser *parse, operand *result) {
    const char *start = parse->at;
    double value = 0;
    int length = ag_read_number(start, &value);
    if (length == 0)
        return fail(parse, start, "this number is too long");
    parse->at += length;
    if (*parse->at == 'f' || *parse->at == 'F') {
        /* 5.0f is GLSL's 5, but elsewhere in a file "5f" is five frames. */
        if (strspn(start, "0123456789") == (size_t)length)
            return fail(parse, start, "an expression counts in seconds, not frames; divide by the frame rate");
        parse->at++;
    }
    if (value > FLT_MAX)
        return fail(parse, start, "the number is too large to be finite");
    *result = single(ag_number(parse->graph, (float)value));
    return true;
}

static bool parse_integral(parser *parse, const char *where, operand *result) {
    ag_expression *found = parse->result;
    bool used_random = found->uses_random;
    found->uses_clock = found->uses_random = false;
    if (!parse_choice(parse, result) || !(take(parse, ')') || unexpected(parse, "')'")))
        return false;
    if (found->uses_clock || found->uses_random)
        return fail(parse, where, "integral sums what the game sets, so it cannot hold time, age, life or random");
    for (int i = 0; i < result->value.width; i++) {
        ag_term *term = &result->value.terms[i];
        *term = ag_integral(parse->graph, parse->variables->paces, *term, parse->variables->time);
        *term = ag_op1(parse->graph, AG_OP_FINITE, *term);
    }
    found->uses_clock = true;
    found->uses_random = used_random;
    return true;
}

static bool parse_call(parser *parse, const char *where, const char *name, operand *result) {
    if (strcmp(name, "integral") == 0)
        return parse_integral(parse, where, result);
    bool is_random = strcmp(name, "random") == 0;
    if (!is_random && !ag_function_named(name))
        return fail(parse, where, "unknown function \"%s\"%s", name, ag_did_you_mean(ag_nearest_function(name)).text);
    operand arguments[AG_MAX_ARGUMENTS] = {single(AG_ZERO)};
    int count = 0;
    while (!take(parse, ')')) {
        if (count > 0 && !take(parse, ','))
            return unexpected(parse, "a comma or ')'");
        if (count == AG_MAX_ARGUMENTS)
            return fail(parse, where, "%s is given too many arguments", name);
        if (!parse_choice(parse, &arguments[count++]))
            return false;
    }
    if (!is_random)
        return apply(parse, where, name, arguments, count, result);
    if (count > 1 || arguments->value.width > 1)
        return fail(parse, where, "random takes one number, or none");
    *result = random_operand(parse, arguments->value.terms[0]);
    result->reads[0] = all_reads(arguments);
    return true;
}

static bool parse_primary(parser *parse, operand *result) {
    const char *start = next(parse);
    if (take(parse, '('))
        return parse_choice(parse, result) && (take(parse, ')') || unexpected(parse, "')'"));
    if (ag_is_digit(start[0]) || (start[0] == '.' && ag_is_digit(start[1])))
        return parse_number(parse, result);
    if (!starts_word(*start))
        return unexpected(parse, "a number, a name or '('");
    char word[LONGEST_WORD + 1];
    if (!take_word(parse, word))
        return false;
    return take(parse, '(') ? parse_call(parse, start, word, result) : look_up(parse, start, word, result);
}

/* What follows a '.' or a '['. Returns how many components it picks, or 0 on failure. */
static int parse_picks(parser *parse, bool indexed, int indices[4]) {
    const char *start = next(parse);
    char word[LONGEST_WORD + 1];
    if (!take_word(parse, word))
        return 0;
    if (!indexed) {
        int count = read_swizzle(word, indices);
        return count ? count : fail(parse, start, "\".%s\" is not a swizzle; use 1 to 4 of xyzw or of rgba", word);
    }
    if (!ag_is_digit(word[0]) || word[1] || !take(parse, ']'))
        return fail(parse, start, "an index is one digit, as in c0[2]");
    indices[0] = word[0] - '0';
    return 1;
}

static bool parse_postfix(parser *parse, operand *result) {
    if (!parse_primary(parse, result))
        return false;
    for (const char *start = next(parse); take(parse, '.') || take(parse, '['); start = next(parse)) {
        int indices[4] = {0};
        operand picked = {.value.width = parse_picks(parse, *start == '[', indices), .places = result->places};
        if (picked.value.width == 0)
            return false;
        for (int i = 0; i < picked.value.width; i++) {
            if (indices[i] >= result->value.width)
                return fail(parse, start, "\"%.*s\" reaches past the end of %s", (int)(parse->at - start), start,
                            ag_width_name(result->value.width));
            picked.value.terms[i] = result->value.terms[indices[i]];
            picked.reads[i] = result->reads[indices[i]];
        }
        *result = picked;
    }
    return true;
}

static bool parse_nested(parser *parse, bool (*rule)(parser *, operand *), operand *result) {
    if (parse->depth > AG_MAX_EXPRESSION_DEPTH) {
        ag_fail(parse->error, AG_ERROR_LIMIT, NULL, "the expression nests too deeply; the limit is %d",
                AG_MAX_EXPRESSION_DEPTH);
        return place_error(parse, parse->at);
    }
    parse->depth++;
    bool good = rule(parse, result);
    parse->depth--;
    return good;
}

static bool parse_unary(parser *parse, operand *result) {
    const char *start = next(parse);
    if (!take(parse, '-') && !take(parse, '+') && !take(parse, '!'))
        return parse_postfix(parse, result);
    if (!parse_nested(parse, parse_unary, result))
        return false;
    if (*start == '-')
        return apply(parse, start, "-", (operand[]){single(AG_ZERO), *result}, 2, result);
    return *start == '+' || apply(parse, start, "!", result, 1, result);
}

typedef struct binary_operator {
    const char *symbol;
    int strength;
} binary_operator;

/* The next operator, if it binds at least this strongly. */
static const binary_operator *peek_operator(parser *parse, int strength) {
    static const binary_operator operators[] = {{"||", 0}, {"^^", 1}, {"&&", 2}, {"==", 3}, {"!=", 3},
                                                {"<=", 4}, {">=", 4}, {"<", 4},  {">", 4},  {"+", 5},
                                                {"-", 5},  {"*", 6},  {"/", 6},  {"%", 6}};
    const char *at = next(parse);
    for (const binary_operator *known = operators; known < operators + AG_COUNT_OF(operators); known++)
        if (strncmp(at, known->symbol, strlen(known->symbol)) == 0)
            return known->strength >= strength ? known : NULL;
    return NULL;
}

static bool parse_binary(parser *parse, int strength, operand *result) {
    if (!parse_unary(parse, result))
        return false;
    for (const binary_operator *found; (found = peek_operator(parse, strength)) != NULL;) {
        const char *start = parse->at;
        parse->at += strlen(found->symbol);
        operand sides[2] = {*result};
        if (!parse_binary(parse, found->strength + 1, &sides[1]) ||
            !apply(parse, start, found->symbol, sides, 2, result))
            return false;
    }
    return true;
}

static bool parse_conditional(parser *parse, operand *result) {
    if (!parse_binary(parse, 0, result))
        return false;
    const char *start = next(parse);
    if (!take(parse, '?'))
        return true;
    if (result->value.width > 1)
        return fail(parse, start, "a condition is a number, not %s", ag_width_name(result->value.width));
    operand parts[3] = {*result};
    return parse_choice(parse, &parts[1]) && (take(parse, ':') || unexpected(parse, "':'")) &&
           parse_choice(parse, &parts[2]) && apply(parse, start, "?", parts, 3, result);
}

static bool parse_choice(parser *parse, operand *result) {
    return parse_nested(parse, parse_conditional, result);
}

static bool parse_text(parser *parse, operand *result) {
    if (strlen(parse->text) > AG_MAX_EXPRESSION_LENGTH) {
        ag_fail(parse->error, AG_ERROR_LIMIT, NULL, "the expression is too long; the limit is %d bytes",
                AG_MAX_EXPRESSION_LENGTH);
        return place_error(parse, parse->text);
    }
    /* A name such as "jump-height" is no identifier, but may stand alone. */
    if (ag_named_constant(parse->effect, parse->text))
        return look_up(parse, parse->text, parse->text, result);
    if (!*next(parse))
        return fail(parse, parse->text, "the expression is empty");
    return parse_choice(parse, result) && (!*next(parse) || unexpected(parse, "an operator"));
}

bool ag_expression_build(ag_graph *graph, const ag_effect_def *effect, const ag_variables *variables, const char *text,
                         ag_expression *result, ag_error *error) {
    *result = (ag_expression){.width = 0};
    parser parse = {graph, effect, variables, text, text, 0, result, error};
    operand whole = single(AG_ZERO);
    if (!parse_text(&parse, &whole))
        return false;
    result->width = whole.value.width;
    memcpy(result->terms, whole.value.terms, sizeof(ag_term) * (size_t)result->width);
    memcpy(result->reads, whole.reads, sizeof result->reads);
    result->places = whole.places;
    return true;
}
