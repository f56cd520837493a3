/* XML as a tree. An attribute is a child like any other, with its value as its text. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

typedef struct xml {
    const char *name;
    const char *text; /* never NULL, and without the space around it */
    struct xml *first, *next;
    int line; /* 0 if the tree was not read from text */
} xml;

/* Owns a tree. Start from zero. */
typedef struct xml_document {
    xml *root;
} xml_document;

#define EACH_XML(child, parent) for (const xml *(child) = (parent) ? (parent)->first : NULL; (child); (child) = (child)->next)

/* `path` is for messages. Free the document after a failure too. */
bool xml_parse(xml_document *document, const buffer *text, const char *path, ag_error *error);
void xml_free(xml_document *document);

/* A `path` is names between slashes, such as "Life/Center"; "" is the node itself. A NULL node has no children. */
const xml *xml_find(const xml *node, const char *path);
const char *xml_text(const xml *node, const char *path, const char *otherwise);

/* Always finite. "True" is 1 and "False" 0, and a decimal comma counts as a point. Other text gives `otherwise`. */
double xml_number(const xml *node, const char *path, double otherwise);
