/* The loops over columns. kernels_body.h has each once; it is compiled for every kind of lane. */
#pragma once

#include "formula/ops.h"

#include <afterglow/afterglow.h>

/* A value for each row, read as data[row & mask]. With a `mask` of -1 it is a column. With 0 it is one value for all
 * rows. Kernels other than `find_dead` want that spread: stored AG_WIDEST times over, so that one loop serves both. */
typedef struct ag_operand {
    const ag_word *data;
    int mask;
} ag_operand;

static inline ag_word ag_at(ag_operand operand, int row) {
    return operand.data[row & operand.mask];
}

static inline ag_operand ag_from_row(ag_operand operand, int row) {
    return (ag_operand){operand.data + (row & operand.mask), operand.mask};
}

static inline ag_operand ag_spread(ag_word *storage, ag_word value) {
    for (int i = 0; i < AG_WIDEST; i++)
        storage[i] = value;
    return (ag_operand){storage, 0};
}

static inline bool ag_all_are(ag_operand values, int rows, ag_word value) {
    uint32_t differing = 0;
    for (int row = 0; row < (values.mask ? rows : 1); row++)
        differing |= values.data[row].bits ^ value.bits;
    return !differing;
}

/* A set of rows is a bit for each, in bundles of this many. */
#define AG_BUNDLE 32

static inline int ag_bundles(int rows) {
    return (int)(((unsigned)rows + AG_BUNDLE - 1) / AG_BUNDLE);
}

static inline bool ag_has_row(const uint32_t *set, int row) {
    return set[row / AG_BUNDLE] >> row % AG_BUNDLE & 1;
}

static inline int ag_count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

static inline int ag_count_rows(const uint32_t *set, int rows) {
    int count = 0;
    for (int bundle = 0; bundle < ag_bundles(rows); bundle++)
        count += ag_count_bits(set[bundle]);
    return count;
}

static inline int ag_lowest_bit(uint32_t bits) {
#ifdef __GNUC__
    return __builtin_ctz(bits);
#else
    return ag_count_bits(~bits & (bits - 1));
#endif
}

/* The first row of the set at or after `row`, or `end`. */
static inline int ag_next_row(const uint32_t *set, int row, int end) {
    for (; row < end; row += AG_BUNDLE - row % AG_BUNDLE) {
        uint32_t rest = set[row / AG_BUNDLE] >> row % AG_BUNDLE;
        if (rest)
            return row + ag_lowest_bit(rest) < end ? row + ag_lowest_bit(rest) : end;
    }
    return end;
}

#define AG_EACH_ROW(row, set, first, end)                                                                              \
    for (int(row) = ag_next_row(set, first, end); (row) < (end); (row) = ag_next_row(set, (row) + 1, end))

/* The four sides of a view. A ball is outside if plane . (x, y, z, 1) is below minus its radius. */
typedef struct ag_frustum {
    float planes[4][4];
    bool is_box; /* the planes face +x, -x, +y and -y */
} ag_frustum;

typedef struct ag_quads {
    ag_operand width, height, x, y, z;
} ag_quads;

/* For more records than the cache holds. They are written straight to memory, which saves reading that memory first.
 * Meanwhile the columns in `upcoming`, which the next chunk will read, are fetched into the cache. */
typedef struct ag_streaming {
    const ag_word *upcoming[16];
    int count;
} ag_streaming;

#define AG_HALF_DIAGONAL 0.70711f /* of a unit square */
#define AG_CHECKSUM_WORDS 64

typedef struct ag_machine ag_machine;
typedef struct ag_program ag_program;
typedef struct ag_inputs ag_inputs;

/* Every loop that runs over many rows, for one kind of lane. A world chooses its table once. All give the same bits. */
typedef struct ag_kernels {
    const char *name;
    void (*apply)(ag_op op, const ag_operand in[4], const ag_word *table, int table_size, ag_word *out, int rows);
    /* These two run a program's steps before `to`. The first loads its inputs, and starts at its first step. */
    void (*start)(ag_machine *machine, const ag_program *program, const ag_inputs *inputs, int first, int rows, int to);
    void (*go_on)(ag_machine *machine, const ag_program *program, int rows, int from, int to);
    /* These four remove rows from a set: where `test` is 0, where the bits are those of `value`, where a life goes on,
     * and where a quad is out of view however it is turned. */
    void (*keep)(ag_operand test, uint32_t *set, int rows);
    void (*keep_unlike)(ag_operand values, ag_word value, uint32_t *set, int rows);
    /* `lives` is a split time of birth, and a lifetime in ticks. Returns whether any row is left. */
    bool (*find_dead)(const ag_operand lives[3], int first, const ag_word now[2], uint32_t *set, int rows);
    void (*cull)(const ag_quads *quads, const ag_frustum *frustum, uint32_t *set, int rows);
    /* Writes a record of `width` words, which is 4, 8, 12, 20 or AG_WIDEST_RECORD, for each row of the set.
     * `streaming` may be NULL. */
    void (*pack)(const ag_operand *columns, int width, const uint32_t *set, int rows, void *records,
                 const ag_streaming *streaming);
    /* The same, but for the widest, straight from the slots after a run of few rows. It may write a tile too many. */
    void (*pack_few)(const ag_machine *machine, const uint32_t *outputs, int width, uint64_t set, void *records);
    void (*end_streams)(void); /* makes what was streamed visible to other threads */
    /* Stirs whole blocks of AG_CHECKSUM_WORDS into `sums`. */
    void (*checksum)(const void *bytes, size_t blocks, ag_word sums[AG_CHECKSUM_WORDS]);
} ag_kernels;

#define AG_WIDEST_RECORD 24

extern const ag_kernels ag_kernels_plain, ag_kernels_four, ag_kernels_avx2, ag_kernels_avx512;

const ag_kernels *ag_choose_kernels(ag_lanes_choice choice);

/* An operation of one input on one number, with the bits that a program would give on any CPU. */
static inline float ag_one_number(ag_op op, float value) {
    ag_word input = {.real = value}, result;
    ag_operand in[4] = {{&input, 0}, {&input, 0}, {&input, 0}, {&input, 0}};
    ag_kernels_plain.apply(op, in, &input, 0, &result, 1);
    return result.real;
}
