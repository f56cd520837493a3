/* The kernel that turns columns into records. It is part of kernels_body.h. */
#pragma once

#include "base/assert.h"
#include "formula/lanes.h"
#include "formula/machine.h"

#include <string.h>

static AG_ALWAYS_INLINE void load_quads(lanes *quads, const ag_word *const *sources, int width, int row,
                                        uint32_t chosen) {
    AG_UNROLL
    for (int i = 0; i < width; i += 4)
        lanes_transpose(quads + i, lanes_load_some(sources[i] + row, chosen),
                        lanes_load_some(sources[i + 1] + row, chosen), lanes_load_some(sources[i + 2] + row, chosen),
                        lanes_load_some(sources[i + 3] + row, chosen));
}

/* Records are written in order of address, and nothing is written from `end` on. That may be NULL. */
static AG_ALWAYS_INLINE ag_word *pack_lanes(const ag_word *const *sources, int width, int row, uint32_t present,
                                            ag_word *out, const ag_word *end) {
    lanes quads[AG_WIDEST_RECORD];
    if (present == ALL_LANES || (LANES_CAN_COMPRESS && (!end || end - out >= (ptrdiff_t)LANES * width))) {
        load_quads(quads, sources, width, row, present);
        lanes_store_rows(out, quads, width);
        return out + (ptrdiff_t)ag_count_bits(present) * width;
    }
    load_quads(quads, sources, width, row, ALL_LANES);
    /* A row that is not present goes to `discard`, which spares a branch. */
    ag_word discard[AG_WIDEST_RECORD];
    AG_UNROLL
    for (int lane = 0; lane < LANES; lane++, present >>= 1) {
        ag_word *choices[2] = {discard, out}, *to = end ? choices[present & 1] : out;
        AG_UNROLL
        for (int i = 0; i < width; i += 4)
            lanes_store_row(to + i, quads + i, lane);
        out += (size_t)(present & 1) * (size_t)width;
    }
    return out;
}

static AG_ALWAYS_INLINE void stream_words(ag_word *to, const ag_word *from, ptrdiff_t count) {
#ifdef LANES_CAN_STREAM
    ptrdiff_t i = 0;
    for (; i < count && (uintptr_t)(to + i) % sizeof(lanes); i += 4)
        _mm_stream_ps(&to[i].real, _mm_loadu_ps(&from[i].real));
    for (; i + LANES <= count; i += LANES)
        X86(stream_ps)(&to[i].real, lanes_load(from + i));
    for (; i < count; i += 4)
        _mm_stream_ps(&to[i].real, _mm_loadu_ps(&from[i].real));
#else
    memcpy(to, from, (size_t)count * sizeof *to);
#endif
}

static AG_ALWAYS_INLINE void pack_few_of_width(const ag_word *slots, const uint32_t *outputs, int width, uint64_t set,
                                               ag_word *out) {
    const ag_word *sources[AG_WIDEST_RECORD] = {0};
    AG_UNROLL
    for (int i = 0; i < width; i++)
        sources[i] = slots + (size_t)outputs[i] * AG_FEW;
    for (int row = 0; set; row += LANES, set >>= LANES)
        out = pack_lanes(sources, width, row, (uint32_t)set & ALL_LANES, out, NULL);
}

static void pack_few(const ag_machine *machine, const uint32_t *outputs, int width, uint64_t set, void *records) {
    AG_ASSERT(machine->ran_few && (width == 4 || width == 12 || width == AG_WIDEST_RECORD));
    if (width == 4)
        pack_few_of_width(machine->slots.data, outputs, 4, set, records);
    else if (width == 12)
        pack_few_of_width(machine->slots.data, outputs, 12, set, records);
    else
        pack_few_of_width(machine->slots.data, outputs, AG_WIDEST_RECORD, set, records);
}

static AG_ALWAYS_INLINE void pack_width(const ag_operand *columns, int width, const uint32_t *set, int rows,
                                        ag_word *out, const ag_streaming *streaming) {
    _Alignas(64) ag_word staged[AG_BUNDLE * AG_WIDEST_RECORD];
    const ag_word *sources[AG_WIDEST_RECORD] = {0};
    ptrdiff_t steps[AG_WIDEST_RECORD] = {0};
    for (int i = 0; i < width; i++) {
        sources[i] = columns[i].data;
        steps[i] = columns[i].mask & AG_BUNDLE;
    }
    const ag_word *end =
        streaming ? staged + (ptrdiff_t)AG_BUNDLE * width : out + (ptrdiff_t)ag_count_rows(set, rows) * width;
    for (int bundle = 0; bundle < ag_bundles(rows); bundle++) {
        ag_word *to = streaming ? staged : out;
        uint32_t present = set[bundle];
        for (int row = 0; present == UINT32_MAX && row < AG_BUNDLE; row += LANES)
            to = pack_lanes(sources, width, row, ALL_LANES, to, end);
        for (int row = 0; set[bundle] != UINT32_MAX && present; row += LANES, present >>= LANES)
            to = pack_lanes(sources, width, row, present & ALL_LANES, to, end);
        AG_UNROLL
        for (int i = 0; i < width; i++)
            sources[i] += steps[i];
        if (!streaming) {
            out = to;
            continue;
        }
        for (int i = 0; i < streaming->count; i++) {
            AG_PREFETCH(streaming->upcoming[i] + (ptrdiff_t)bundle * AG_BUNDLE);
            AG_PREFETCH(streaming->upcoming[i] + (ptrdiff_t)bundle * AG_BUNDLE + AG_BUNDLE / 2);
        }
        stream_words(out, staged, to - staged);
        out += to - staged;
    }
}

static void pack(const ag_operand *columns, int width, const uint32_t *set, int rows, void *records,
                 const ag_streaming *streaming) {
    AG_ASSERT(width == 4 || width == 8 || width == 12 || width == 20 || width == AG_WIDEST_RECORD);
    /* A constant width lets the compiler keep a record's columns in registers. */
    if (width == 4)
        pack_width(columns, 4, set, rows, records, streaming);
    else if (width == 8)
        pack_width(columns, 8, set, rows, records, streaming);
    else if (width == 12)
        pack_width(columns, 12, set, rows, records, streaming);
    else if (width == 20)
        pack_width(columns, 20, set, rows, records, streaming);
    else
        pack_width(columns, AG_WIDEST_RECORD, set, rows, records, streaming);
}

static void end_streams(void) {
#ifdef LANES_CAN_STREAM
    _mm_sfence();
#endif
}
