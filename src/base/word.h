/* The unit of all columns and records: 32 bits that are read as any of three things. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef union ag_word {
    uint32_t bits;
    int32_t whole;
    float real;
} ag_word;

#define AG_WORD_OF(type, field) ((uint32_t)(offsetof(type, field) / sizeof(ag_word)))
