#include "effect/clocks.h"

ag_node ag_clock(ag_graph *graph, int clock) {
    ag_node epoch = ag_leaf(graph, AG_OP_EPOCH, (uint32_t)clock);
    return ag_add(graph, epoch, ag_leaf(graph, AG_OP_CLOCK, (uint32_t)clock));
}

static bool has_epochs(const ag_graph *graph, ag_node node) {
    return !graph->failed && graph->nodes.data[node].epoch_depth > 0;
}

static ag_node without_epochs(ag_graph *graph, ag_node node) {
    if (!has_epochs(graph, node))
        return node;
    ag_graph_node made = graph->nodes.data[node];
    if (made.op == AG_OP_EPOCH)
        return AG_ZERO;
    ag_node in[3];
    for (int i = 0; i < 3; i++)
        in[i] = without_epochs(graph, made.inputs[i]);
    return made.op == AG_OP_MUL_ADD ? ag_add(graph, ag_mul(graph, in[0], in[1]), in[2])
                                    : ag_op2(graph, made.op, in[0], in[1]);
}

/* What the epochs add to `node` times `factor`, less whole periods. */
static ag_node phase_of_epochs(ag_graph *graph, ag_node node, ag_node factor, ag_node period) {
    if (!has_epochs(graph, node))
        return AG_ZERO;
    ag_graph_node made = graph->nodes.data[node];
    ag_node a = made.inputs[0], b = made.inputs[1], first = factor, second = factor;
    if (made.op == AG_OP_EPOCH)
        return ag_op3(graph, AG_OP_PHASE, factor, node, period);
    if (made.op == AG_OP_SUB) {
        second = ag_sub(graph, AG_ZERO, factor);
    } else if (made.op == AG_OP_DIV) {
        first = ag_div(graph, factor, b);
    } else if (made.op == AG_OP_MUL || made.op == AG_OP_MUL_ADD) {
        first = ag_mul(graph, factor, b);
        second = ag_mul(graph, factor, a);
    }
    ag_node sum = phase_of_epochs(graph, a, first, period);
    sum = ag_add(graph, sum, phase_of_epochs(graph, b, second, period));
    return ag_add(graph, sum, phase_of_epochs(graph, made.inputs[2], factor, period));
}

ag_node ag_repeating(ag_graph *graph, ag_node value, ag_node period) {
    ag_node rest = without_epochs(graph, value);
    return ag_add(graph, rest, phase_of_epochs(graph, value, AG_ONE, period));
}

ag_node ag_wrap(ag_graph *graph, ag_node value, ag_node period) {
    value = ag_repeating(graph, value, period);
    ag_node laps = period == AG_ONE ? value : ag_div(graph, value, period);
    return ag_sub(graph, value, ag_mul(graph, period, ag_op1(graph, AG_OP_FLOOR, laps)));
}

ag_node ag_noise(ag_graph *graph, ag_node x, ag_node y, ag_node z) {
    ag_node at[3] = {x, y, z};
    for (int i = 0; i < 3; i++)
        at[i] = ag_repeating(graph, at[i], ag_number(graph, AG_NOISE_PERIOD));
    return ag_op3(graph, AG_OP_NOISE, at[0], at[1], at[2]);
}

ag_node ag_integral(ag_graph *graph, ag_paces *paces, ag_node pace, ag_node time) {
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
    ag_node then = without_epochs(graph, time), ahead = ag_sub(graph, then, ag_leaf(graph, AG_OP_CLOCK, 0));
    ag_node gained = ag_mul(graph, ahead, pace);
    return ag_add(graph, gained, ag_clock(graph, index + 1));
}
