/* Expressions: their values, types and mistakes. Graphs are worked out here a term at a time, by the plain kernels. */
#include "support.h"

#include "formula/expression.h"
#include "formula/kernels.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIME,
    AGE,
    LIFE,
    KEY,
    VELOCITY,
    SPEED = VELOCITY + 3,
    COLUMN_COUNT
};

static ag_memory memory;
static ag_graph graph = {.memory = &memory};
static float registers[4 * AG_REGISTER_COUNT] = {0.5f, 0, 0, 0, 3, 4, 0, -2};
static float columns[COLUMN_COUNT] = {10, 0.5f, 0.25f, 77, 6, 8, 0, 10};
static ag_constant_info constants[] = {{.name = "power", .first = 0, .count = 1},
                                       {.name = "aim", .first = 4, .count = 2},
                                       {.name = "jump-height", .first = 5, .count = 1},
                                       {.name = "\xe5\x8a\x9b", .first = 4, .count = 1},
                                       {.name = "length", .first = 7, .count = 1}};

static bool build(const char *text, ag_expression *result, ag_error *error) {
    ag_graph_reset(&graph);
    ag_term in[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++)
        in[i] = ag_leaf(&graph, AG_OP_COLUMN, (uint32_t)i);
    ag_variables variables = {.constants = {constants, AG_COUNT_OF(constants)},
                              .time = in[TIME],
                              .age = in[AGE],
                              .life = in[LIFE],
                              .key = in[KEY],
                              .velocity = ag_vec3(in[VELOCITY], in[VELOCITY + 1], in[VELOCITY + 2]),
                              .speed = in[SPEED],
                              .facing = AG_ONE};
    return ag_expression_build(&graph, &variables, text, result, error);
}

static ag_expression built(const char *text) {
    ag_expression expression;
    ag_error error;
    if (!build(text, &expression, &error))
        fail_msg("%s: %s", text, error.text);
    return expression;
}

static int evaluate(const char *text, float result[4]) {
    ag_expression expression = built(text);
    ag_word *values = calloc((size_t)graph.terms.count, sizeof *values);
    for (int i = 0; i < graph.terms.count; i++) {
        const ag_operation *term = &graph.terms.data[i];
        ag_operand in[4];
        for (int j = 0; j < 4; j++)
            in[j] = (ag_operand){&values[term->inputs[j]], 0};
        if (term->op == AG_OP_CONSTANT)
            values[i] = term->value;
        else if (term->op == AG_OP_REGISTER || term->op == AG_OP_COLUMN)
            values[i].real = term->op == AG_OP_COLUMN ? columns[term->value.bits] : registers[term->value.bits];
        else
            ag_kernels_plain.apply(term->op, in, values, 0, &values[i], 1);
    }
    for (int i = 0; i < expression.width; i++)
        result[i] = values[expression.value.at[i]].real;
    free(values);
    return expression.width;
}

static float number(const char *text) {
    float result[4] = {0};
    assert_int_equal(evaluate(text, result), 1);
    return result[0];
}

typedef struct example {
    const char *text;
    int width;
    float value[4];
} example;

static void check_examples(const example *examples, int count) {
    for (const example *one = examples; one < examples + count; one++) {
        float result[4] = {0};
        if (evaluate(one->text, result) != one->width)
            fail_msg("%s has the wrong width", one->text);
        for (int i = 0; i < one->width; i++)
            test_check_near((double)result[i], (double)one->value[i], 1e-5, one->text, __FILE__, __LINE__);
    }
}

static void operators_bind_as_in_glsl(void **state) {
    (void)state;
    static const example examples[] = {
        {"1 + 2 * c1.y", 1, {9}},
        {"(1 + 2) * c1.y", 1, {12}},
        {"8 - c1.x - 1", 1, {4}},
        {"16 / c1.y / 2", 1, {2}},
        {"1 / 2", 1, {0.5f}},
        {"-c1.x * -+2", 1, {6}},
        {"-7 % c1.x", 1, {2}},
        {"1.5e1 + .5 + 2. + 1.0f", 1, {18.5f}},
        {"1 + 2 < c1.y == true", 1, {1}},
        {"vec4(c1.x < 3, c1.x <= 3, c1.x > 3, c1.x >= 3)", 4, {0, 1, 0, 1}},
        {"c1.x || c1.z && false", 1, {1}},
        {"vec4(!c1.x, !c1.z, c1.x && c1.y, c1.x ^^ c1.y)", 4, {0, 1, 1, 0}},
        {"c1.z ? 1 : c1.x > 2 ? 2 : 3", 1, {2}},
        {"power > 0 ? aim : vec2(0)", 2, {3, 4}},
        {"vec2(aim == vec2(3, 4), aim != vec2(3, 5))", 2, {1, 1}},
        {"12 / aim + 1", 2, {5, 4}},
        {"\n\tpower\r\n", 1, {0.5f}},
    };
    check_examples(examples, AG_COUNT_OF(examples));
}

static void names_swizzles_and_constructors(void **state) {
    (void)state;
    static const example examples[] = {
        {"c1", 4, {3, 4, 0, -2}},
        {"c1.wzyx.xw", 2, {-2, 3}},
        {"c1.agg + c1.sst", 3, {1, 7, 8}},
        {"c1[1]", 1, {4}},
        {"power.xx", 2, {0.5f, 0.5f}},
        {"vec3(time, aim.yx * 2)", 3, {10, 8, 6}},
        {"vec4(age)", 4, {0.5f, 0.5f, 0.5f, 0.5f}},
        {"vec2(c1)", 2, {3, 4}},
        {"vec4(float(aim), int(-2.7), bool(c1.w), life)", 4, {3, -2, 1, 0.25f}},
        {"velocity / speed", 3, {0.6f, 0.8f, 0}},
        {"jump-height", 1, {4}},
        {"2 * \xe5\x8a\x9b", 1, {6}},
        {"length + length(aim)", 1, {3}},
        {"degrees(pi)", 1, {180}},
    };
    check_examples(examples, AG_COUNT_OF(examples));
}

static void functions_follow_glsl(void **state) {
    (void)state;
    static const example examples[] = {
        {"mix(vec2(10, 0), aim, power)", 2, {6.5f, 2}},
        {"clamp(c1, -1, 3.5)", 4, {3, 3.5f, 0, -1}},
        {"saturate(c1) + min(c1, 1) + max(c1, 1)", 4, {5, 6, 1, -1}},
        {"step(3, c1)", 4, {1, 1, 0, 0}},
        {"smoothstep(0, 4, c1)", 4, {0.84375f, 1, 0, 0}},
        {"sign(c1)", 4, {1, 1, 0, -1}},
        {"remap(c1, 0, 2, 10, 20)", 4, {25, 30, 10, 0}},
        {"ease(c1 / 4, 2, 0)", 4, {0.9375f, 1, 0, 0}},
        {"ease(power, aim, 0)", 2, {0.875f, 1}},
        {"rotate(c1.xyz, vec3(90, 0, 0))", 3, {3, 0, 4}},
        {"rotate(c1.xyz, vec3(90, 90, 180))", 3, {-4, 0, -3}},
        {"mod(c1, 2.5)", 4, {0.5f, 1.5f, 0, 0.5f}},
        {"fract(c1 / 8)", 4, {0.375f, 0.5f, 0, 0.75f}},
        {"pow(c1, 2)", 4, {9, 16, 0, 4}},
        {"pow(c1.wwzz, vec4(c1.x, c1.w, c1.x, c1.z))", 4, {-8, 0.25f, 0, 1}},
        {"pow(c1.yw, power)", 2, {2, 0}},
        {"atan(c1.z, c1.w)", 1, {3.1415927f}},
        {"vec3(length(aim), distance(aim, vec2(3, 6)), dot(aim, aim))", 3, {5, 2, 25}},
        {"normalize(aim)", 2, {0.6f, 0.8f}},
        {"cross(c1.xyz, vec3(0, 0, 1))", 3, {4, -3, 0}},
        {"reflect(aim, vec2(0, -1))", 2, {3, -4}},
        {"refract(aim / 5, vec2(0, -1), power)", 2, {0.3f, 0.9539392f}},
        {"refract(aim / 5, vec2(0, -1), 2)", 2, {0, 0}},
        {"faceforward(aim, aim, vec2(1, 0))", 2, {-3, -4}},
        {"lessThan(c1, vec4(3)) + 2 * notEqual(c1, vec4(4))", 4, {2, 0, 3, 3}},
        {"vec4(any(c1), all(c1), all(aim), any(not(aim)))", 4, {1, 0, 1, 0}},
    };
    check_examples(examples, AG_COUNT_OF(examples));
}

static void functions_agree_with_the_c_library(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double (*exact)(double);
    } pairs[] = {{"sin", sin},   {"cos", cos},     {"tan", tan},     {"asin", asin},  {"acos", acos},
                 {"atan", atan}, {"sinh", sinh},   {"cosh", cosh},   {"tanh", tanh},  {"exp", exp},
                 {"log", log},   {"exp2", exp2},   {"log2", log2},   {"sqrt", sqrt},  {"abs", fabs},
                 {"ceil", ceil}, {"floor", floor}, {"trunc", trunc}, {"round", round}};
    for (int i = 0; i < AG_COUNT_OF(pairs); i++) {
        for (int step = -40; step <= 40; step++) {
            char bound[40], literal[40];
            registers[36] = (float)step / 8;
            snprintf(bound, sizeof bound, "%s(c9.x)", pairs[i].name);
            snprintf(literal, sizeof literal, "%s(%d / 8)", pairs[i].name, step);
            double exact = pairs[i].exact(step / 8.0);
            exact = isfinite(exact) ? exact : 0;
            test_check_near((double)number(bound), exact, 5e-5 * (1 + fabs(exact)), literal, __FILE__, __LINE__);
            assert_near(number(literal), number(bound), 0);
            assert_true(ag_is_constant(&graph, built(literal).value.at[0], NULL));
        }
    }
}

static void what_is_not_finite_gives_zero(void **state) {
    (void)state;
    static const example examples[] = {
        {"7 + 1 / (power - 0.5)", 1, {7}}, {"7 + c1.z / c1.z", 1, {7}},     {"7 + c1.x % c1.z", 1, {7}},
        {"7 + 1e38 * c1.y", 1, {7}},       {"7 + exp(c1.y * 100)", 1, {7}}, {"7 + pow(c1.z, -1)", 1, {7}},
        {"7 + inversesqrt(c1.z)", 1, {7}}, {"normalize(c1.zz)", 2, {0, 0}}, {"remap(5, c1.z, 0, 2, 9)", 1, {2}},
    };
    check_examples(examples, AG_COUNT_OF(examples));

    static const char *const texts[] = {"c9.x + c9.y",
                                        "c9.x - c9.y",
                                        "c9.x * c9.y",
                                        "c9.x / c9.y",
                                        "c9.x % c9.y",
                                        "pow(c9.x, c9.y)",
                                        "pow(c9.x, 3)",
                                        "mix(c9.x, c9.y, -2)",
                                        "smoothstep(c9.x, c9.y, 1)",
                                        "atan(c9.x, c9.y)",
                                        "sin(c9.x)",
                                        "cos(c9.x * life)",
                                        "tan(c9.x)",
                                        "asin(c9.x)",
                                        "sinh(c9.x)",
                                        "tanh(c9.x)",
                                        "degrees(c9.x)",
                                        "round(c9.x)",
                                        "fract(c9.x)",
                                        "log(c9.x)",
                                        "length(c9.xy)",
                                        "noise(c9.x, c9.y)",
                                        "normalize(c9.xy).x",
                                        "refract(c9.xy, c9.yx, 2).x",
                                        "c9.x * time + c9.y",
                                        "c9.x * 0.75 + c9.y / 2",
                                        "remap(1, c9.x, c9.y, c9.y, c9.x)"};
    static const float extremes[] = {0, 1, -1, 1e-45f, FLT_MIN, 3e9f, -1e20f, FLT_MAX, -FLT_MAX};
    for (int i = 0; i < AG_COUNT_OF(texts); i++) {
        for (int pair = 0; pair < AG_COUNT_OF(extremes) * AG_COUNT_OF(extremes); pair++) {
            registers[36] = extremes[pair % AG_COUNT_OF(extremes)];
            registers[37] = extremes[pair / AG_COUNT_OF(extremes)];
            if (!isfinite(number(texts[i])))
                fail_msg("%s at %g, %g", texts[i], (double)registers[36], (double)registers[37]);
        }
    }
}

static void safe_steps_are_not_guarded(void **state) {
    (void)state;
    const char *const texts[] = {"c3", "1 - life * life", "0.5 + 0.5 * sin(time * 6)", "power * life", "-power"};
    for (int i = 0; i < AG_COUNT_OF(texts); i++) {
        built(texts[i]);
        for (int term = 0; term < graph.terms.count; term++)
            assert_int_not_equal(graph.terms.data[term].op, AG_OP_FINITE);
    }
}

static void random_and_noise(void **state) {
    (void)state;
    float first = number("random");
    assert_true(first >= 0 && first < 1);
    assert_near(number("random(0)"), first, 0);
    assert_near(number("random()"), first, 0);
    assert_true(number("random(1)") != first);
    columns[KEY]++;
    assert_true(number("random") != first);
    assert_near(number("noise(power)"), number("noise(vec3(0.5, 0, 0))"), 0);
    assert_near(number("noise(0.3, 0.6)"), number("noise(0.301, 0.6)"), 0.01);
    assert_true(number("noise(0.3, 0.6)") != number("noise(0.3, 5.2)"));
}

static void random_between_two_ends(void **state) {
    (void)state;
    assert_near(number("random(3, 10, c1.w)"), 10 - 12 * number("random(3)"), 1e-5);
    assert_true(built("random(3, 0, 1)").uses_random && built("random(3, 0, age)").uses_clock);
    double sums[3] = {0};
    for (int i = 0; i < 400; i++) {
        float drawn[4];
        columns[KEY]++;
        assert_int_equal(evaluate("random(1, -1, vec2(1))", drawn), 2);
        assert_true(fabsf(drawn[0]) <= 1 && fabsf(drawn[1]) <= 1);
        sums[0] += drawn[1] * drawn[1];
        sums[1] += drawn[1] * drawn[0];
        sums[2] += drawn[1] * number("random(2, -1, 1)");
    }
    assert_near(sums[0] / 400, 1 / 3.0, 0.06);
    assert_near(sums[1] / 400, 0, 0.06);
    assert_near(sums[2] / 400, 0, 0.06);
}

static void dependencies_are_reported(void **state) {
    (void)state;
    assert_int_equal(built("c1.y + power").reads[0], 1 << 5 | 1);
    assert_true(built("c9.w").reads[0] == (uint64_t)1 << 39);
    assert_true(built("2 * age").uses_clock);
    assert_false(built("speed * random").uses_clock);
    assert_true(built("speed * random").uses_random);
    assert_false(built("life").uses_random);
}

static void mistakes_have_a_column(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int column;
        const char *message;
    } cases[] = {
        {" ", 1, "empty"},
        {"2 * powr", 5, "did you mean \"power\""},
        {"\xe5\x8a\x9b + Time", 5, "did you mean \"time\""},
        {"c10", 1, "c0 to c9"},
        {"C1.x", 1, "did you mean \"c1\""},
        {"1 + mix(1, 2)", 5, "mix takes 3 arguments, not 2"},
        {"lerp(1, 2, 3)", 1, "did you mean \"mix\""},
        {"smothstep(1, 2, 3)", 1, "smoothstep"},
        {"2 * floor", 5, "is a function"},
        {"(1 + 2", 7, "')'"},
        {"1 + 2)", 6, "an operator"},
        {"1 +", 4, "ends too soon"},
        {"2 power", 3, "an operator"},
        {"min(1,)", 7, "a number, a name"},
        {"min(1, 2, 3, 4, 5, 6)", 1, "too many"},
        {"life ^ 2", 6, "pow(x, y)"},
        {"life ** 2", 7, "pow(x, y)"},
        {"life = 2", 6, "=="},
        {"c1.xy + c1.xyz", 7, "a vec2 with a vec3"},
        {"aim < 1", 5, "takes a number"},
        {"aim ? 1 : 2", 5, "condition"},
        {"1 ? 2", 6, "':'"},
        {"cross(aim, aim)", 1, "vec3"},
        {"aim.z", 4, "past the end of a vec2"},
        {"c1.xg", 4, "not a swizzle"},
        {"c1.", 4, "not a swizzle"},
        {"c1[4]", 3, "past the end"},
        {"c1[life]", 4, "one digit"},
        {"vec3(1, 2)", 1, "needs 3 components"},
        {"vec2(1, 2, 3)", 1, "too many"},
        {"vec2()", 1, "needs 2"},
        {"random(aim)", 1, "one number"},
        {"random(1, 2)", 1, "two ends"},
        {"random(1, aim, c1)", 1, "a vec2 with a vec4"},
        {"rotate(aim, aim)", 1, "vec3"},
        {"integral(lifetime)", 1, "lifetime"},
        {"1e39", 1, "too large"},
        {"2 * 5f", 5, "frames"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        ag_expression expression;
        ag_error error;
        assert_false(build(cases[i].text, &expression, NULL));
        assert_false(build(cases[i].text, &expression, &error));
        assert_contains(error.text, cases[i].message);
        test_check_near(error.column, cases[i].column, 0, cases[i].text, __FILE__, __LINE__);
    }
}

static void size_has_limits(void **state) {
    (void)state;
    char text[AG_MAX_EXPRESSION_LENGTH + 2] = "";
    ag_expression expression;
    ag_error error;
    for (const char *opener = "(-"; *opener; opener++) {
        memset(text, *opener, AG_MAX_EXPRESSION_LENGTH);
        assert_false(build(text, &expression, &error));
        assert_int_equal(error.status, AG_ERROR_LIMIT);
    }
    for (int i = 0; i < AG_MAX_EXPRESSION_LENGTH; i++)
        text[i] = i % 2 ? '+' : '1';
    text[AG_MAX_EXPRESSION_LENGTH - 1] = ' ';
    assert_near(number(text), AG_MAX_EXPRESSION_LENGTH / 2.0, 0);
    text[AG_MAX_EXPRESSION_LENGTH] = ' ';
    assert_false(build(text, &expression, &error));
    assert_int_equal(error.status, AG_ERROR_LIMIT);

    memset(text, 0, sizeof text);
    memset(text, '(', AG_MAX_EXPRESSION_DEPTH);
    text[AG_MAX_EXPRESSION_DEPTH] = '7';
    memset(text + AG_MAX_EXPRESSION_DEPTH + 1, ')', AG_MAX_EXPRESSION_DEPTH);
    assert_near(number(text), 7, 0);
}

static void registers_are_neighbouring_components(void **state) {
    (void)state;
    int first = 0, count = 0;
    assert_true(ag_parse_register("c3.zw", &first, &count) && first == 14 && count == 2);
    assert_true(ag_parse_register("c9", &first, &count) && first == 36 && count == 4);
    assert_true(ag_parse_register("c1.rgb", &first, &count) && first == 4 && count == 3);
    const char *const wrong[] = {"", "c", "c10", "c0.", "c0.yx", "c0.xz", "c0.xx", "c0.xyzwx", "C0", "c0 "};
    for (int i = 0; i < AG_COUNT_OF(wrong); i++)
        assert_false(ag_parse_register(wrong[i], &first, &count));
}

int main(void) {
    memory = ag_memory_make((ag_allocator){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_glsl),
        cmocka_unit_test(names_swizzles_and_constructors),
        cmocka_unit_test(functions_follow_glsl),
        cmocka_unit_test(functions_agree_with_the_c_library),
        cmocka_unit_test(what_is_not_finite_gives_zero),
        cmocka_unit_test(safe_steps_are_not_guarded),
        cmocka_unit_test(random_and_noise),
        cmocka_unit_test(random_between_two_ends),
        cmocka_unit_test(dependencies_are_reported),
        cmocka_unit_test(mistakes_have_a_column),
        cmocka_unit_test(size_has_limits),
        cmocka_unit_test(registers_are_neighbouring_components),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ag_graph_free(&graph);
    return failures;
}
