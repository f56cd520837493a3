/* The nearest name, for "did you mean". */
#pragma once

/* The better suggestion for `word` of `candidate` and `best`, which may be NULL; NULL if neither is close. */
const char *ag_nearer(const char *word, const char *candidate, const char *best);

/* The best of a list that ends with NULL, and `best`. */
const char *ag_nearest(const char *word, const char *const *candidates, const char *best);

/* The index of `word` in a list that ends with NULL, or -1. */
int ag_word_index(const char *word, const char *const *words);

typedef struct ag_hint {
    char text[400];
} ag_hint;

/* The end of a message: `; did you mean "best"?`, or nothing if `best` is NULL. */
ag_hint ag_did_you_mean(const char *best);

/* Likewise for the nearest of `words`; where none is close, it lists them. */
ag_hint ag_one_of(const char *word, const char *const *words);
