#include "import/table.h"

#include "buffer.h"

#include <stdlib.h>
#include <zlib.h>

static int *find_slot(const string_table *table, const char *string) {
    size_t mask = 2 * (size_t)table->room - 1;
    size_t at = crc32_z(0, (const Bytef *)string, strlen(string)) & mask;
    while (table->slots[at] && strcmp(table->strings[table->slots[at] - 1], string) != 0) {
        at = (at + 1) & mask;
    }
    return &table->slots[at];
}

static void grow(string_table *table) {
    table->room = table->room ? 2 * table->room : 16;
    table->strings = resize(table->strings, (size_t)table->room, sizeof *table->strings);
    free(table->slots);
    table->slots = zeroed(2 * (size_t)table->room, sizeof *table->slots);
    for (int i = 0; i < table->count; i++) {
        *find_slot(table, table->strings[i]) = i + 1;
    }
}

int table_find(const string_table *table, const char *string) {
    return table->count > 0 ? *find_slot(table, string) - 1 : -1;
}

bool table_add(string_table *table, const char *string) {
    if (table->count == table->room) {
        grow(table);
    }
    int *slot = find_slot(table, string);
    if (*slot) {
        return false;
    }
    size_t size = strlen(string) + 1;
    table->strings[table->count++] = memcpy(zeroed(size, 1), string, size);
    *slot = table->count;
    return true;
}

void table_free(string_table *table) {
    for (int i = 0; i < table->count; i++) {
        free(table->strings[i]);
    }
    free(table->strings);
    free(table->slots);
    *table = (string_table){0};
}
