#include "formula/clocks.h"

ag_term ag_clock(ag_graph *graph, int clock) {
    ag_term epoch = ag_leaf(graph, AG_OP_EPOCH, (uint32_t)clock);
    return ag_add(graph, epoch, ag_leaf(graph, AG_OP_CLOCK, (uint32_t)clock));
}

static bool has_epochs(const ag_graph *graph, ag_term term) {
    return !graph->failed && graph->terms.data[term].epoch_depth > 0;
}

static ag_term without_epochs(ag_graph *graph, ag_term term) {
    if (!has_epochs(graph, term))
        return term;
    ag_operation made = graph->terms.data[term];
    if (made.op == AG_OP_EPOCH)
        return AG_ZERO;
    ag_term in[3];
    for (int i = 0; i < 3; i++)
        in[i] = without_epochs(graph, made.inputs[i]);
    return made.op == AG_OP_MUL_ADD ? ag_add(graph, ag_mul(graph, in[0], in[1]), in[2])
                                    : ag_op2(graph, made.op, in[0], in[1]);
}

/* What the epochs add to `term` times `factor`, less whole periods. */
static ag_term phase_of_epochs(ag_graph *graph, ag_term term, ag_term factor, ag_term period) {
    if (!has_epochs(graph, term))
        return AG_ZERO;
    ag_operation made = graph->terms.data[term];
    ag_term a = made.inputs[0], b = made.inputs[1], first = factor, second = factor;
    if (made.op == AG_OP_EPOCH)
        return ag_op3(graph, AG_OP_PHASE, factor, term, period);
    if (made.op == AG_OP_SUB) {
        second = ag_sub(graph, AG_ZERO, factor);
    } else if (made.op == AG_OP_DIV) {
        first = ag_div(graph, factor, b);
    } else if (made.op == AG_OP_MUL || made.op == AG_OP_MUL_ADD) {
        first = ag_mul(graph, factor, b);
        second = ag_mul(graph, factor, a);
    }
    ag_term sum = phase_of_epochs(graph, a, first, period);
    sum = ag_add(graph, sum, phase_of_epochs(graph, b, second, period));
    return ag_add(graph, sum, phase_of_epochs(graph, made.inputs[2], factor, period));
}

ag_term ag_repeating(ag_graph *graph, ag_term value, ag_term period) {
    ag_term rest = without_epochs(graph, value);
    return ag_add(graph, rest, phase_of_epochs(graph, value, AG_ONE, period));
}

ag_term ag_wrap(ag_graph *graph, ag_term value, ag_term period) {
    value = ag_repeating(graph, value, period);
    ag_term laps = period == AG_ONE ? value : ag_div(graph, value, period);
    return ag_sub(graph, value, ag_mul(graph, period, ag_op1(graph, AG_OP_FLOOR, laps)));
}

ag_term ag_noise(ag_graph *graph, ag_term x, ag_term y, ag_term z) {
    ag_term at[3] = {x, y, z};
    for (int i = 0; i < 3; i++)
        at[i] = ag_repeating(graph, at[i], ag_number(graph, AG_NOISE_PERIOD));
    return ag_op3(graph, AG_OP_NOISE, at[0], at[1], at[2]);
}

ag_term ag_integral(ag_graph *graph, ag_paces *paces, ag_term pace, ag_term time) {
    if (!paces || ag_is_constant(graph, pace, NULL))
        return ag_mul(graph, time, pace);
    int index = 0;
    while (index < paces->count && paces->data[index] != pace)
        index++;
    graph->failed = graph->failed || !AG_RESERVE(graph->memory, *paces, index + 1);
    if (graph->failed)
        return AG_ZERO;
    paces->data[index] = pace;
    paces->count = AG_MAX(paces->count, index + 1);
    ag_term then = without_epochs(graph, time), ahead = ag_sub(graph, then, ag_leaf(graph, AG_OP_CLOCK, 0));
    ag_term gained = ag_mul(graph, ahead, pace);
    return ag_add(graph, gained, ag_clock(graph, index + 1));
}
