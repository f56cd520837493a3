#include "base/sort.h"

#include <string.h>

enum {
    MOST_BITS = 11, /* of a digit */
    SHORT_BITS = 8, /* for a list of fewer entries than the longest digit has values */
    FEW = 48,
    LONG_TABLES = 2 * (1 << MOST_BITS) * sizeof(int) / sizeof(ag_sort_entry) /* their room, in entries */
};

static void insertion_sort(ag_sort_entry *entries, int count) {
    for (int i = 1; i < count; i++) {
        ag_sort_entry moving = entries[i];
        int place = i;
        for (; place > 0 && entries[place - 1].key > moving.key; place--)
            entries[place] = entries[place - 1];
        entries[place] = moving;
    }
}

/* The first bit from `shift` on in which keys differ, or 64. Digits start there, so bits that all share cost no pass.
 */
static int next_digit(uint64_t differing, int shift) {
    while (shift < 64 && !(differing >> shift & 1))
        shift++;
    return AG_MIN(shift, 64);
}

/* `counts` holds how many keys have each value of the digit at `shift`. It is filled for the one at `next` on the way,
 * which saves reading the keys again. It is followed by as much working space. */
static void sort_by_digit(const ag_sort_entry *from, ag_sort_entry *to, int count, int bits, int shift, int next,
                          int *counts) {
    int digits = 1 << bits, *places = counts + digits;
    uint64_t mask = (uint64_t)digits - 1;
    for (int digit = 0, place = 0; digit < digits; digit++) {
        places[digit] = place;
        place += counts[digit];
    }
    memset(counts, 0, (size_t)digits * sizeof *counts);
    for (int i = 0; i < count; i++) {
        ag_sort_entry entry = from[i];
        to[places[entry.key >> shift & mask]++] = entry;
        if (next < 64)
            counts[entry.key >> next & mask]++;
    }
    AG_ASSERT(places[digits - 1] == count);
}

bool ag_sort(ag_memory *memory, ag_sort_list *list, ag_sort_list *spare) {
    int count = list->count;
    AG_ASSERT(list != spare && count >= 0 && (size_t)count * sizeof *list->data <= ag_size_of(list->data));
    if (count <= FEW) {
        insertion_sort(list->data, count);
        return true;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (int i = 1; i < count; i++) {
        differing |= list->data[i].key ^ list->data[i - 1].key;
        sorted &= list->data[i].key >= list->data[i - 1].key;
    }
    if (sorted)
        return true;
    /* A long digit's tables are too large for a small stack, so they lie past the spare entries. */
    bool is_long = count >= 1 << MOST_BITS;
    if (!AG_RESERVE(memory, *spare, count + (is_long ? LONG_TABLES : 0)))
        return false;
    int short_tables[2 << SHORT_BITS], *counts = is_long ? (int *)(spare->data + count) : short_tables;
    int bits = is_long ? MOST_BITS : SHORT_BITS, shift = next_digit(differing, 0);
    memset(counts, 0, sizeof *counts << bits);
    for (int i = 0; i < count; i++)
        counts[list->data[i].key >> shift & ((1u << bits) - 1)]++;
    while (shift < 64) {
        int next = next_digit(differing, shift + bits);
        sort_by_digit(list->data, spare->data, count, bits, shift, next, counts);
        ag_sort_list result = {spare->data, count, spare->capacity};
        *spare = *list;
        *list = result;
        shift = next;
    }
    AG_ASSERT(list->data[0].key <= list->data[count / 2].key && list->data[count / 2].key <= list->data[count - 1].key);
    return true;
}
