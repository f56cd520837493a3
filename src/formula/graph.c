#include "formula/graph.h"

#include "base/hash.h"
#include "formula/kernels.h"

/* Bounds the cost of following every way from a term to its epochs. */
#define MAX_EPOCH_DEPTH 12

#define INFO(name, inputs, result) [AG_OP_##name] = {#name, inputs, AG_GIVES_##result},
const ag_op_info ag_ops[] = {AG_OP_TABLE(INFO)};

static uint32_t hash_term(const ag_operation *term) {
    uint32_t hash = ag_hash_pair(term->op, term->value.bits);
    for (int i = 0; i < 4; i++)
        hash = ag_hash_pair(hash, (uint32_t)term->inputs[i]);
    return hash;
}

/* The bucket that holds an equal term's number plus 1, or else an empty one. */
static ag_term *find_bucket(const ag_graph *graph, const ag_operation *term) {
    AG_ASSERT(graph->terms.count < graph->bucket_count);
    for (uint32_t place = hash_term(term);; place++) {
        ag_term *bucket = &graph->buckets[place & (uint32_t)(graph->bucket_count - 1)];
        if (!*bucket)
            return bucket;
        const ag_operation *other = &graph->terms.data[*bucket - 1];
        if (other->op == term->op && other->value.bits == term->value.bits && other->table_size == term->table_size &&
            !memcmp(other->inputs, term->inputs, sizeof term->inputs))
            return bucket;
    }
}

static bool make_room(ag_graph *graph) {
    if (!AG_RESERVE(graph->memory, graph->terms, graph->terms.count + 1))
        return false;
    if (graph->buckets && graph->terms.count * 2 < graph->bucket_count)
        return true;
    int count = AG_MAX(graph->bucket_count * 2, 512);
    ag_term *buckets = ag_alloc(graph->memory, (size_t)count * sizeof *buckets);
    if (!buckets)
        return false;
    ag_free(graph->memory, graph->buckets);
    graph->buckets = buckets;
    graph->bucket_count = count;
    for (int i = 0; i < graph->terms.count; i++)
        *find_bucket(graph, &graph->terms.data[i]) = i + 1;
    return true;
}

static ag_term intern(ag_graph *graph, ag_operation term) {
    graph->failed = graph->failed || !make_room(graph);
    if (graph->failed)
        return AG_ZERO;
    ag_term *bucket = find_bucket(graph, &term);
    if (!*bucket) {
        graph->terms.data[graph->terms.count++] = term;
        *bucket = graph->terms.count;
    }
    return *bucket - 1;
}

void ag_graph_reset(ag_graph *graph) {
    graph->terms.count = graph->tables.count = 0;
    graph->failed = false;
    if (graph->buckets)
        memset(graph->buckets, 0, (size_t)graph->bucket_count * sizeof *graph->buckets);
    ag_number(graph, 0);
    ag_number(graph, 1);
    AG_ASSERT(graph->failed || graph->terms.count == AG_ONE + 1);
}

void ag_graph_free(ag_graph *graph) {
    AG_FREE_ALL(graph->memory, graph->terms.data, graph->tables.data, graph->open.data, graph->buckets);
    *graph = (ag_graph){.memory = graph->memory};
}

ag_term ag_bits(ag_graph *graph, uint32_t bits) {
    ag_word value = {.bits = bits};
    return intern(
        graph, (ag_operation){.op = AG_OP_CONSTANT, .value = value, .range = ag_range_between(value.real, value.real)});
}

ag_term ag_number(ag_graph *graph, float value) {
    return ag_bits(graph, (ag_word){.real = value + 0.0f}.bits);
}

ag_term ag_leaf(ag_graph *graph, ag_op op, uint32_t index) {
    AG_ASSERT(ag_ops[op].input_count == 0 && op != AG_OP_CONSTANT);
    ag_rate rate = op == AG_OP_GLOBAL ? AG_PER_RUN : op == AG_OP_COLUMN ? AG_PER_ITEM : AG_PER_INSTANCE;
    return intern(graph, (ag_operation){.op = op, .value.bits = index, .rate = rate, .epoch_depth = op == AG_OP_EPOCH});
}

bool ag_is_constant(const ag_graph *graph, ag_term term, float *value) {
    AG_ASSERT(graph->failed || (term >= 0 && term < graph->terms.count));
    bool constant = !graph->failed && graph->terms.data[term].op == AG_OP_CONSTANT;
    if (constant && value)
        *value = graph->terms.data[term].value.real;
    return constant;
}

static int epoch_depth_of(const ag_graph *graph, const ag_operation *term) {
    int in[3];
    for (int i = 0; i < 3; i++)
        in[i] = graph->terms.data[term->inputs[i]].epoch_depth;
    bool is_product = term->op == AG_OP_MUL || term->op == AG_OP_MUL_ADD;
    bool is_linear = term->op == AG_OP_ADD || term->op == AG_OP_SUB || term->op == AG_OP_FINITE ||
                     (term->op == AG_OP_DIV && !in[1]) || (is_product && !(in[0] && in[1]));
    int deepest = AG_MAX(in[0], AG_MAX(in[1], in[2]));
    return is_linear && deepest > 0 && deepest < MAX_EPOCH_DEPTH ? deepest + 1 : 0;
}

/* Folds with the very kernel that would otherwise run, so that a literal and a bound value agree. */
static ag_term fold_or_intern(ag_graph *graph, ag_operation term) {
    if (graph->failed)
        return AG_ZERO;
    AG_ASSERT(ag_ops[term.op].input_count > 0);
    ag_operand in[4];
    for (int i = 0; i < 4; i++) {
        AG_ASSERT(term.inputs[i] >= 0 && term.inputs[i] < graph->terms.count);
        AG_ASSERT(i < ag_ops[term.op].input_count || term.inputs[i] == AG_ZERO);
        term.rate = AG_MAX(term.rate, graph->terms.data[term.inputs[i]].rate);
        in[i] = (ag_operand){&graph->terms.data[term.inputs[i]].value, 0};
    }
    term.epoch_depth = epoch_depth_of(graph, &term);
    ag_word result = {0};
    const ag_word *table = term.table_size && term.op != AG_OP_INDEX ? graph->tables.data + term.value.whole : &result;
    if (term.rate != AG_PER_EFFECT) {
        ag_range ranges[3];
        for (int i = 0; i < 3; i++)
            ranges[i] = graph->terms.data[term.inputs[i]].range;
        term.range = ag_range_of(term.op, ranges, table, term.table_size);
        return intern(graph, term);
    }
    ag_kernels_plain.apply(term.op, in, table, term.table_size, &result, 1);
    return ag_ops[term.op].result == AG_GIVES_BITS ? ag_bits(graph, result.bits) : ag_number(graph, result.real);
}

static bool is_at_most(const ag_graph *graph, ag_term a, ag_term b) {
    ag_range low = graph->terms.data[a].range, high = graph->terms.data[b].range;
    return low.is_known && high.is_known && low.most <= high.least;
}

/* A term that already has the result, or -1. */
static ag_term shortcut(const ag_graph *graph, ag_op op, ag_term a, ag_term b, ag_term c) {
    switch (op) {
    case AG_OP_ADD:
    case AG_OP_OR:
        return a == AG_ZERO ? b : b == AG_ZERO ? a : -1;
    case AG_OP_SUB:
        return b == AG_ZERO ? a : a == b ? AG_ZERO : -1;
    case AG_OP_MUL:
        return a == AG_ZERO || b == AG_ONE ? a : b == AG_ZERO || a == AG_ONE ? b : -1;
    case AG_OP_DIV:
        return a == AG_ZERO || b == AG_ONE ? a : -1;
    case AG_OP_CLAMP:
        return is_at_most(graph, b, a) && is_at_most(graph, a, c) ? a : -1;
    case AG_OP_SELECT:
        return a == AG_ZERO ? c : b == c || ag_is_constant(graph, a, NULL) ? b : -1;
    case AG_OP_FINITE:
        return graph->terms.data[a].op == op || graph->terms.data[a].range.is_known ? a : -1;
    case AG_OP_ABS:
    case AG_OP_FLOOR:
        return graph->terms.data[a].op == op ? a : -1;
    default:
        return -1;
    }
}

ag_term ag_op4(ag_graph *graph, ag_op op, ag_term a, ag_term b, ag_term c, ag_term d) {
    ag_term same = graph->failed ? AG_ZERO : shortcut(graph, op, a, b, c);
    if (same >= 0)
        return same;
    for (int side = 0; op == AG_OP_ADD && side < 2; side++) {
        const ag_operation *product = &graph->terms.data[side ? b : a];
        ag_term addend = side ? a : b;
        /* One pass in place of two, unless the product could be worked out less often. */
        if (product->op == AG_OP_MUL && product->rate >= graph->terms.data[addend].rate)
            return fold_or_intern(
                graph, (ag_operation){.op = AG_OP_MUL_ADD, .inputs = {product->inputs[0], product->inputs[1], addend}});
    }
    return fold_or_intern(graph, (ag_operation){.op = op, .inputs = {a, b, c, d}});
}

ag_word *ag_table_add(ag_graph *graph, int size, int *table) {
    AG_ASSERT(size > 0);
    int words = 2 * ag_table_stride(size);
    graph->failed = graph->failed || !AG_RESERVE(graph->memory, graph->tables, graph->tables.count + words);
    if (graph->failed)
        return NULL;
    *table = graph->tables.count;
    graph->tables.count += words;
    return memset(graph->tables.data + *table, 0, (size_t)words * sizeof(ag_word));
}

int ag_table_share(ag_graph *graph, int table, int size) {
    AG_ASSERT(table + 2 * ag_table_stride(size) == graph->tables.count);
    size_t bytes = 2 * (size_t)ag_table_stride(size) * sizeof(ag_word);
    for (const ag_operation *term = graph->terms.data; term < graph->terms.data + graph->terms.count; term++) {
        bool has_table = term->table_size == size && term->op != AG_OP_INDEX;
        if (has_table && !memcmp(graph->tables.data + term->value.whole, graph->tables.data + table, bytes)) {
            graph->tables.count = table;
            return term->value.whole;
        }
    }
    return table;
}

ag_term ag_table_op(ag_graph *graph, ag_op op, int table, int size, ag_term a, ag_term b, ag_term c) {
    AG_ASSERT(size > 0);
    AG_ASSERT(graph->failed || op == AG_OP_INDEX || table + 2 * ag_table_stride(size) <= graph->tables.count);
    return fold_or_intern(graph,
                          (ag_operation){.op = op, .inputs = {a, b, c}, .value.whole = table, .table_size = size});
}
