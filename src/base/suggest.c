#include "base/suggest.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST = 128,
    FAR = 2 * LONGEST
};

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Letters added, dropped, changed or swapped with a neighbour. Letter case is free. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    uint8_t rows[3][LONGEST + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = (uint8_t)j;
    for (int i = 1; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = (uint8_t)i;
        for (int j = 1; j <= b_length; j++) {
            int changed = above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            row[j] = (uint8_t)AG_MIN(changed, AG_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1]))
                row[j] = (uint8_t)AG_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* Lower is nearer. A slip of the keys beats a name that only holds the other, as "lifetime" holds "life". */
static int remoteness(const char *word, const char *candidate) {
    if (!candidate || strlen(word) > LONGEST || strlen(candidate) > LONGEST)
        return FAR;
    int length = (int)strlen(word), other = (int)strlen(candidate);
    int shorter = AG_MIN(length, other), gap = AG_MAX(length, other) - shorter;
    int allowed = AG_MIN(AG_MAX(length, other) / 3, 3);
    int distance = gap <= allowed ? edit_distance(word, length, candidate, other) : FAR;
    if (distance <= allowed)
        return distance;
    return shorter >= 3 && (strstr(candidate, word) || strstr(word, candidate)) ? 3 + gap : FAR;
}

const char *ag_nearer(const char *word, const char *candidate, const char *best) {
    int to_candidate = remoteness(word, candidate), to_best = remoteness(word, best);
    if (to_candidate < to_best)
        return candidate;
    return to_best < FAR ? best : NULL;
}

const char *ag_nearest(const char *word, const char *const *candidates, const char *best) {
    for (; *candidates; candidates++)
        best = ag_nearer(word, *candidates, best);
    return best;
}

int ag_word_index(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

ag_hint ag_did_you_mean(const char *best) {
    ag_hint hint = {""};
    if (best)
        snprintf(hint.text, sizeof hint.text, "; did you mean \"%s\"?", best);
    return hint;
}

ag_hint ag_one_of(const char *word, const char *const *words) {
    const char *best = ag_nearest(word, words, NULL);
    ag_hint hint = ag_did_you_mean(best);
    for (int i = 0; !best && words[i]; i++) {
        size_t used = strlen(hint.text);
        const char *joint = words[i + 1] ? ", " : " or ";
        snprintf(hint.text + used, sizeof hint.text - used, "%s%s", i == 0 ? "; use " : joint, words[i]);
    }
    return hint;
}
