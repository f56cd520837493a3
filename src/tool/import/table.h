/* Numbers strings in the order in which they come, and finds them again in constant time. */
#pragma once

#include <stdbool.h>

/* Start from zero. */
typedef struct string_table {
    char **strings;
    int count;
    int *slots; /* each a string's number plus 1, or 0; twice as many as there is room for strings */
    int room;
} string_table;

/* The string's number, or -1. */
int table_find(const string_table *table, const char *string);

/* Copies the string, and returns false if it was there already. */
bool table_add(string_table *table, const char *string);

void table_free(string_table *table);
