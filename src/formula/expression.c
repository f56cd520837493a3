#include "formula/expression.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formula/expression_functions.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define LONGEST_WORD 255
#define MAX_ARGUMENTS 5

typedef enum opening {
    SIGN,
    OPERATOR,
    BRACKET,
    CALL,
    INTEGRAL,
    THEN, /* after '?' */
    ELSE  /* after ':' */
} opening;

/* Something that has begun, and waits for the value that is being read. */
typedef struct ag_pending {
    opening kind;
    const char *where, *name; /* with no name, the value passes unchanged */
    int strength;             /* of an operator */
    int depth;                /* of that value; operators do not count */
    ag_expression arguments[MAX_ARGUMENTS];
    int count;
} pending;

/* It does not recurse, since the deepest expression would take far more than a small stack has. */
typedef struct parser {
    ag_graph *graph;
    const ag_variables *variables;
    const char *text, *at;
    ag_error *error;
} parser;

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

/* Passes the next symbol if it is this one. */
static bool skip(parser *parse, char symbol) {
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

static bool read_word(parser *parse, char word[LONGEST_WORD + 1]) {
    const char *start = next(parse);
    while (starts_word(*parse->at) || ag_is_digit(*parse->at))
        parse->at++;
    size_t length = (size_t)(parse->at - start), kept = AG_MIN(length, LONGEST_WORD);
    memcpy(word, start, kept);
    word[kept] = '\0';
    return length == kept || fail(parse, start, "this name is too long");
}

/* ---- Applying a function ---- */

const char *ag_width_name(int width) {
    static const char *const names[] = {"nothing", "a number", "a vec2", "a vec3", "a vec4"};
    return names[width];
}

/* The most that a term's size can be, looking `depth` steps back. It is not finite where the term might not be. */
static float size_bound(const ag_graph *graph, const ag_variables *variables, ag_term term, int depth) {
    float value;
    if (ag_is_constant(graph, term, &value))
        return fabsf(value);
    if (term == variables->life || term == variables->age || term == variables->time)
        return term == variables->age || term == variables->time ? 1e11f : 1;
    const ag_operation *made = &graph->terms.data[term];
    if (made->op == AG_OP_RANDOM || made->op == AG_OP_LESS || made->op == AG_OP_EQUAL)
        return 1;
    if (made->op == AG_OP_SIN || made->op == AG_OP_COS || made->op == AG_OP_NOISE)
        return 2;
    if (made->op == AG_OP_FINITE || made->op == AG_OP_REGISTER)
        return FLT_MAX;
    float in[3];
    for (int i = 0; i < 3; i++) {
        in[i] = depth > 0 ? size_bound(graph, variables, made->inputs[i], depth - 1) : INFINITY;
        if (!isfinite(in[i]))
            return INFINITY;
    }
    switch (made->op) {
    case AG_OP_ADD:
    case AG_OP_SUB:
        return in[0] + in[1];
    case AG_OP_MUL:
    case AG_OP_MUL_ADD:
        return in[0] * in[1] + in[2];
    case AG_OP_MIN:
    case AG_OP_MAX:
    case AG_OP_ABS:
    case AG_OP_FLOOR:
        return ceilf(AG_MAX(in[0], in[1]));
    case AG_OP_CLAMP:
    case AG_OP_SELECT:
        return AG_MAX(in[1], in[2]);
    default:
        return INFINITY;
    }
}

/* A call or an operator, and where it stands in the text. */
typedef struct call {
    const ag_function *function;
    const char *where;
    const ag_expression *arguments;
    int count;
} call;

/* Puts the arguments' components in a row. Returns how many there are, or 0 on failure. */
static int fit_joined(const parser *parse, call of, ag_vec *joined) {
    const ag_function *function = of.function;
    int width = 0;
    for (int i = 0; i < of.count; i++) {
        if (width == function->most)
            return fail(parse, of.where, "%s is given too many components", function->name);
        for (int j = 0; j < of.arguments[i].width && width < function->most; j++)
            joined->at[width++] = of.arguments[i].value.at[j];
    }
    if (width == 1)
        while (width < function->least)
            joined->at[width++] = joined->at[0];
    if (width < function->least)
        return fail(parse, of.where, "%s needs %d components, not %d", function->name, function->least, width);
    return width;
}

/* Brings every argument to one width, and returns that, or 0 on failure. One that is left out, as in atan(y), is 1. */
static int fit_alike(const parser *parse, call of, ag_vec *fitted) {
    const char *name = of.function->name;
    int least = of.function->least, most = of.function->most;
    if (of.count < least || of.count > most)
        return least < most ? fail(parse, of.where, "%s takes %d or %d arguments, not %d", name, least, most, of.count)
                            : fail(parse, of.where, "%s takes %d argument%s, not %d", name, least,
                                   least == 1 ? "" : "s", of.count);
    int width = 1, only = of.function->fit == AG_FIT_VEC3 ? 3 : 1;
    for (int i = 0; i < of.count; i++) {
        int given = of.arguments[i].width;
        if (of.function->fit != AG_FIT_EACH && given != only)
            return fail(parse, of.where, "'%s' takes %s, not %s", name, ag_width_name(only), ag_width_name(given));
        if (given != 1 && width != 1 && given != width)
            return fail(parse, of.where, "'%s' cannot combine %s with %s", name, ag_width_name(width),
                        ag_width_name(given));
        width = AG_MAX(width, given);
    }
    for (int i = 0; i < most; i++)
        for (int j = 0; j < width; j++)
            fitted[i].at[j] = i < of.count ? of.arguments[i].value.at[of.arguments[i].width == 1 ? 0 : j] : AG_ONE;
    return width;
}

/* Says that all of `made` depends on all that the arguments do. */
static void inherit(ag_expression *made, call of) {
    bool scales_vector = false;
    for (int i = 0; i < of.count; i++)
        scales_vector |= of.arguments[i].width > 1 && of.function->fit == AG_FIT_EACH;
    for (const ag_expression *argument = of.arguments; argument < of.arguments + of.count; argument++) {
        for (int j = 0; j < 4; j++)
            made->reads[j] |= ag_all_reads(argument);
        made->places |= scales_vector && argument->width == 1 ? 0 : argument->places;
        made->uses_clock |= argument->uses_clock;
        made->uses_random |= argument->uses_random;
        made->uses_index |= argument->uses_index;
    }
}

/* `result` may be one of the arguments. */
static bool apply(parser *parse, const char *where, const char *name, const ag_expression *arguments, int count,
                  ag_expression *result) {
    ag_graph *graph = parse->graph;
    const ag_function *function = ag_function_named(name);
    AG_ASSERT(function && function->most <= MAX_ARGUMENTS);
    call of = {function, where, arguments, count};
    ag_vec x[MAX_ARGUMENTS] = {{{AG_ZERO}}};
    int width = function->fit == AG_FIT_JOINED ? fit_joined(parse, of, x) : fit_alike(parse, of, x);
    if (width == 0)
        return false;
    ag_expression made = {.width = function->to_number ? 1 : width};
    if (function->to_number)
        made.value.at[0] = function->to_number(graph, x, width);
    if (function->to_vector)
        made.value = function->to_vector(graph, x, width);
    for (int j = 0; function->each && j < width; j++)
        made.value.at[j] =
            function->each(graph, (ag_term[MAX_ARGUMENTS]){x[0].at[j], x[1].at[j], x[2].at[j], x[3].at[j], x[4].at[j]});
    for (int j = 0; j < made.width; j++)
        if (!isfinite(size_bound(graph, parse->variables, made.value.at[j], 4)))
            made.value.at[j] = ag_op1(graph, AG_OP_FINITE, made.value.at[j]);
    inherit(&made, of);
    *result = made;
    return true;
}

/* ---- Words ---- */

static ag_expression single(ag_term term) {
    return (ag_expression){.value = {{term}}, .width = 1};
}

static ag_expression components(const parser *parse, int first, int count) {
    const ag_term *given = parse->variables->registers;
    ag_expression found = {.width = count};
    for (int i = 0; i < count; i++) {
        found.value.at[i] = given ? given[first + i] : ag_leaf(parse->graph, AG_OP_REGISTER, (uint32_t)(first + i));
        found.places |= found.reads[i] = (uint64_t)1 << (first + i);
    }
    return found;
}

/* `stream` is one number, which chooses among the item's random numbers. */
static ag_expression random_from(const parser *parse, ag_expression stream) {
    ag_term value = ag_op2(parse->graph, AG_OP_RANDOM, parse->variables->key, stream.value.at[0]);
    return (ag_expression){{{value}},
                           1,
                           {ag_all_reads(&stream)},
                           .uses_clock = stream.uses_clock,
                           .uses_random = true,
                           .uses_index = stream.uses_index};
}

static bool fail_name(const parser *parse, const char *where, const char *word) {
    if (word[0] == 'c' && ag_is_digit(word[1]))
        return fail(parse, where, "there is no register %s; they are c0 to c9", word);
    if (word[0] == 'C' && ag_is_digit(word[1]) && !word[2])
        return fail(parse, where, "unknown name \"%s\"; did you mean \"c%c\"?", word, word[1]);
    const char *best = ag_nearest_constant(parse->variables->constants, word, NULL);
    if (!best && ag_function_named(word))
        return fail(parse, where, "%s is a function; write %s(...)", word, word);
    best = ag_nearest_variable(word, best);
    return fail(parse, where, "unknown name \"%s\"%s", word,
                best ? ag_did_you_mean(best).text : "; name it in \"constants\", or use a register");
}

static bool look_up(parser *parse, const char *where, const char *word, ag_expression *result) {
    ag_graph *graph = parse->graph;
    const ag_variables *variables = parse->variables;
    const ag_constant_info *constant = ag_named_constant(parse->variables->constants, word);
    int first, count;
    if (constant) {
        *result = components(parse, constant->first, constant->count);
    } else if (ag_parse_register(word, &first, &count)) {
        *result = components(parse, first, count);
    } else if (strcmp(word, "time") == 0 || strcmp(word, "age") == 0 || strcmp(word, "life") == 0) {
        *result = single(word[0] == 't' ? variables->time : word[0] == 'a' ? variables->age : variables->life);
        result->uses_clock = true;
    } else if (strcmp(word, "lifetime") == 0) {
        *result = single(ag_op1(graph, AG_OP_FINITE, variables->lifetime));
        result->uses_clock = true;
    } else if (strcmp(word, "random") == 0) {
        *result = random_from(parse, single(AG_ZERO));
    } else if (strcmp(word, "index") == 0 || strcmp(word, "count") == 0) {
        *result = single(word[0] == 'i' ? variables->index : variables->count);
        result->uses_random = result->uses_index = true;
    } else if (strcmp(word, "speed") == 0) {
        *result = single(ag_op1(graph, AG_OP_FINITE, variables->speed));
    } else if (strcmp(word, "facing") == 0) {
        *result = single(variables->facing);
    } else if (strcmp(word, "velocity") == 0 || strcmp(word, "position") == 0) {
        ag_vec vector = word[0] == 'v' ? variables->velocity : variables->position;
        *result = (ag_expression){.value = ag_vec_op(graph, AG_OP_FINITE, vector, ag_splat(AG_ZERO)), .width = 3};
    } else if (strcmp(word, "pi") == 0) {
        *result = single(ag_number(graph, AG_PI));
    } else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        *result = single(word[0] == 't' ? AG_ONE : AG_ZERO);
    } else {
        return fail_name(parse, where, word);
    }
    return true;
}

/* ---- What is open ---- */

static pending *innermost(const parser *parse) {
    return &parse->graph->open.data[parse->graph->open.count - 1];
}

static bool is_open(const parser *parse, opening kind) {
    return parse->graph->open.count > 0 && innermost(parse)->kind == kind;
}

/* `first` is its first argument, if that has been read. */
static bool begin(parser *parse, opening kind, const char *where, const char *name, const ag_expression *first) {
    int depth = (parse->graph->open.count > 0 ? innermost(parse)->depth : 0) + (kind != OPERATOR);
    if (depth > AG_MAX_EXPRESSION_DEPTH) {
        ag_fail(parse->error, AG_ERROR_LIMIT, NULL, "the expression nests too deeply; the limit is %d",
                AG_MAX_EXPRESSION_DEPTH);
        return place_error(parse, parse->at);
    }
    pending *added = AG_PUSH(parse->graph->memory, parse->graph->open);
    parse->graph->failed |= !added;
    if (!added)
        return false;
    *added = (pending){.kind = kind, .where = where, .name = name, .depth = depth};
    if (first)
        added->arguments[added->count++] = *first;
    return true;
}

static bool finish_integral(parser *parse, const char *where, ag_expression *value) {
    if (value->uses_clock || value->uses_random)
        return fail(
            parse, where,
            "integral sums what the game sets, so it cannot hold time, age, life, lifetime, random, index or count");
    for (int i = 0; i < value->width; i++) {
        ag_term *term = &value->value.at[i];
        *term = ag_integral(parse->graph, parse->variables->paces, *term, parse->variables->time);
        *term = ag_op1(parse->graph, AG_OP_FINITE, *term);
    }
    value->uses_clock = true;
    return true;
}

/* random(n, low, high). Each later component of a vector draws from a stream a quarter further on. */
static bool finish_random_between(parser *parse, const char *where, const ag_expression *arguments,
                                  ag_expression *result) {
    ag_expression mixed[] = {arguments[1], arguments[2], random_from(parse, arguments[0])}, stream = arguments[0];
    mixed[2].width = AG_MAX(arguments[1].width, arguments[2].width);
    for (int i = 1; i < mixed[2].width; i++) {
        stream.value.at[0] = ag_plus(parse->graph, stream.value.at[0], 0.25f);
        mixed[2].value.at[i] = random_from(parse, stream).value.at[0];
    }
    if (AG_MIN(mixed[0].width, mixed[1].width) > 1 && mixed[0].width != mixed[1].width)
        return fail(parse, where, "'random' cannot combine %s with %s", ag_width_name(mixed[0].width),
                    ag_width_name(mixed[1].width));
    return apply(parse, where, "mix", mixed, AG_COUNT_OF(mixed), result);
}

static bool finish_call(parser *parse, const char *where, const char *name, const ag_expression *arguments, int count,
                        ag_expression *result) {
    if (strcmp(name, "random") != 0)
        return apply(parse, where, name, arguments, count, result);
    if (count == 2 || count > 3 || (count > 0 && arguments->width > 1))
        return fail(parse, where, "random takes one number, or none, or a number and the two ends of a range");
    if (count == 3)
        return finish_random_between(parse, where, arguments, result);
    *result = random_from(parse, count == 1 ? arguments[0] : single(AG_ZERO));
    return true;
}

/* Gives the innermost its last value, which becomes its result. */
static bool finish(parser *parse, ag_expression *value) {
    pending *done = &parse->graph->open.data[--parse->graph->open.count];
    if (done->kind == INTEGRAL)
        return finish_integral(parse, done->where, value);
    if (!done->name)
        return true;
    done->arguments[done->count++] = *value;
    return finish_call(parse, done->where, done->name, done->arguments, done->count, value);
}

/* ---- Operands ---- */

static bool parse_number(parser *parse, ag_expression *result) {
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

/* After the '('. A call with no arguments is whole at once. */
static bool begin_call(parser *parse, const char *where, const char *word, ag_expression *result, bool *is_whole) {
    if (strcmp(word, "integral") == 0)
        return begin(parse, INTEGRAL, where, NULL, NULL);
    const ag_function *function = ag_function_named(word);
    if (!function && strcmp(word, "random") != 0)
        return fail(parse, where, "unknown function \"%s\"%s", word, ag_did_you_mean(ag_nearest_function(word)).text);
    const char *name = function ? function->name : "random";
    *is_whole = skip(parse, ')');
    return *is_whole ? finish_call(parse, where, name, result, 0, result) : begin(parse, CALL, where, name, NULL);
}

/* Reads a value that is whole by itself, or else one thing that opens before a value. */
static bool parse_primary(parser *parse, ag_expression *result, bool *is_whole) {
    const char *start = next(parse);
    if (skip(parse, '-'))
        return begin(parse, SIGN, start, "-", &(ag_expression){.value = {{AG_ZERO}}, .width = 1});
    if (skip(parse, '+') || skip(parse, '!'))
        return begin(parse, SIGN, start, *start == '!' ? "!" : NULL, NULL);
    if (skip(parse, '('))
        return begin(parse, BRACKET, start, NULL, NULL);
    if (ag_is_digit(start[0]) || (start[0] == '.' && ag_is_digit(start[1])))
        return *is_whole = parse_number(parse, result);
    if (!starts_word(*start))
        return unexpected(parse, "a number, a name or '('");
    char word[LONGEST_WORD + 1] = "";
    if (!read_word(parse, word))
        return false;
    if (skip(parse, '('))
        return begin_call(parse, start, word, result, is_whole);
    return *is_whole = look_up(parse, start, word, result);
}

/* What follows a '.' or a '['. Returns how many components it picks, or 0 on failure. */
static int parse_picks(parser *parse, bool indexed, int indices[4]) {
    const char *start = next(parse);
    char word[LONGEST_WORD + 1] = "";
    if (!read_word(parse, word))
        return 0;
    if (!indexed) {
        int count = ag_read_swizzle(word, indices);
        return count ? count : fail(parse, start, "\".%s\" is not a swizzle; use 1 to 4 of xyzw or of rgba", word);
    }
    if (!ag_is_digit(word[0]) || word[1] || !skip(parse, ']'))
        return fail(parse, start, "an index is one digit, as in c0[2]");
    indices[0] = word[0] - '0';
    return 1;
}

static bool parse_postfix(parser *parse, ag_expression *result) {
    for (const char *start = next(parse); skip(parse, '.') || skip(parse, '['); start = next(parse)) {
        int indices[4] = {0};
        ag_expression picked = {.width = parse_picks(parse, *start == '[', indices),
                                .places = result->places,
                                .uses_clock = result->uses_clock,
                                .uses_random = result->uses_random,
                                .uses_index = result->uses_index};
        if (picked.width == 0)
            return false;
        for (int i = 0; i < picked.width; i++) {
            if (indices[i] >= result->width)
                return fail(parse, start, "\"%.*s\" reaches past the end of %s", (int)(parse->at - start), start,
                            ag_width_name(result->width));
            picked.value.at[i] = result->value.at[indices[i]];
            picked.reads[i] = result->reads[indices[i]];
        }
        *result = picked;
    }
    return true;
}

/* ---- Between operands ---- */

typedef struct binary_operator {
    const char *symbol;
    int strength;
} binary_operator;

static const binary_operator *peek_operator(parser *parse) {
    static const binary_operator operators[] = {{"||", 0}, {"^^", 1}, {"&&", 2}, {"==", 3}, {"!=", 3},
                                                {"<=", 4}, {">=", 4}, {"<", 4},  {">", 4},  {"+", 5},
                                                {"-", 5},  {"*", 6},  {"/", 6},  {"%", 6}};
    const char *at = next(parse);
    for (const binary_operator *known = operators; known < operators + AG_COUNT_OF(operators); known++)
        if (strncmp(at, known->symbol, strlen(known->symbol)) == 0)
            return known;
    return NULL;
}

/* A value has ended with no operator after it. Its bracket closes, or its call or choice goes on. */
static bool parse_ending(parser *parse, ag_expression *value, bool *is_whole) {
    pending *open = innermost(parse);
    *is_whole = open->kind != THEN && skip(parse, ')');
    if (*is_whole)
        return finish(parse, value);
    if (open->kind != THEN && open->kind != CALL)
        return unexpected(parse, "')'");
    if (!skip(parse, open->kind == THEN ? ':' : ','))
        return unexpected(parse, open->kind == THEN ? "':'" : "a comma or ')'");
    open->kind = open->kind == THEN ? ELSE : CALL;
    open->arguments[open->count++] = *value;
    return open->count < MAX_ARGUMENTS || fail(parse, open->where, "%s is given too many arguments", open->name);
}

/* Finishes what binds to the value more strongly than the operator after it does, which may be NULL. */
static bool finish_operators(parser *parse, const binary_operator *after, ag_expression *value) {
    while (is_open(parse, SIGN) ||
           (is_open(parse, OPERATOR) && (!after || innermost(parse)->strength >= after->strength)))
        if (!finish(parse, value))
            return false;
    return true;
}

static bool begin_operator(parser *parse, const binary_operator *found, const ag_expression *left) {
    const char *start = parse->at;
    parse->at += strlen(found->symbol);
    if (!begin(parse, OPERATOR, start, found->symbol, left))
        return false;
    innermost(parse)->strength = found->strength;
    return true;
}

/* Reads what follows a whole value, until another is wanted, a bracket has closed, or nothing is open. */
static bool parse_sequel(parser *parse, ag_expression *value, bool *is_whole) {
    if (!parse_postfix(parse, value))
        return false;
    const binary_operator *found = peek_operator(parse);
    const char *start = parse->at;
    if (!finish_operators(parse, found, value))
        return false;
    *is_whole = false;
    if (found)
        return begin_operator(parse, found, value);
    if (skip(parse, '?'))
        return value->width > 1 ? fail(parse, start, "a condition is a number, not %s", ag_width_name(value->width))
                                : begin(parse, THEN, start, "?", value);
    while (is_open(parse, ELSE))
        if (!finish(parse, value))
            return false;
    return parse->graph->open.count == 0 || parse_ending(parse, value, is_whole);
}

static bool parse_all(parser *parse, ag_expression *result) {
    for (bool is_whole = false;;) {
        bool had_value = is_whole;
        if (!(had_value ? parse_sequel : parse_primary)(parse, result, &is_whole))
            return false;
        if (had_value && !is_whole && parse->graph->open.count == 0)
            return true;
    }
}

static bool parse_text(parser *parse, ag_expression *result) {
    if (strlen(parse->text) > AG_MAX_EXPRESSION_LENGTH)
        return ag_fail(parse->error, AG_ERROR_LIMIT, NULL, "the expression is too long; the limit is %d bytes",
                       AG_MAX_EXPRESSION_LENGTH) ||
               place_error(parse, parse->text);
    /* A name such as "jump-height" is no identifier, but may stand alone. */
    if (ag_named_constant(parse->variables->constants, parse->text))
        return look_up(parse, parse->text, parse->text, result);
    if (!*next(parse))
        return fail(parse, parse->text, "the expression is empty");
    return parse_all(parse, result) && (!*next(parse) || unexpected(parse, "an operator"));
}

bool ag_expression_build(ag_graph *graph, const ag_variables *variables, const char *text, ag_expression *result,
                         ag_error *error) {
    *result = single(AG_ZERO);
    graph->open.count = 0;
    return parse_text(&(parser){graph, variables, text, text, error}, result) || graph->failed;
}
