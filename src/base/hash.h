/* Hashes. Every random number is a hash of a seed, an element, an item's number and a purpose. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define AG_MIX_FIRST 0x85ebca6bu
#define AG_MIX_SECOND 0xc2b2ae35u
#define AG_GOLDEN 0x9e3779b9u

/* One-to-one. */
static inline uint32_t ag_mix(uint32_t bits) {
    bits = (bits ^ bits >> 16) * AG_MIX_FIRST;
    bits = (bits ^ bits >> 13) * AG_MIX_SECOND;
    return bits ^ bits >> 16;
}

static inline uint32_t ag_hash_pair(uint32_t hash, uint32_t number) {
    return ag_mix(hash + (number + 1) * AG_GOLDEN);
}

/* From 0 up to, but not, 1. */
static inline float ag_unit_from_hash(uint32_t hash) {
    return (float)(hash >> 8) * 0x1p-24f;
}

static inline uint32_t ag_hash_bytes(const void *bytes, size_t size) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    return ag_mix(hash);
}

static inline uint32_t ag_hash_text(const char *text) {
    return ag_hash_bytes(text, strlen(text));
}
