/* Apple's property lists, in their XML form. */
#pragma once

#include "import/xml.h"

/* Goes through a <dict>. Each `key` has its name as its text, and its value as its `next`. */
#define EACH_PLIST_KEY(key, dict)                                                                                      \
    for (const xml *(key) = plist_key_from((dict) ? (dict)->first : NULL); (key); (key) = plist_key_from((key)->next))

/* The first <key> from this node on that has a value. */
const xml *plist_key_from(const xml *node);

/* These ignore the case of `key`, in which writers differ. */
const xml *plist_find(const xml *dict, const char *key);
const char *plist_text(const xml *dict, const char *key);

/* Of a <real>, an <integer> or a <string>; <true/> is 1 and <false/> 0. */
double plist_number(const xml *value, double otherwise);
