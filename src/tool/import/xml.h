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

#define MAX_XML_DEPTH 256
#define MAX_XML_NODES 2000000

/* Owns a tree. Start from zero. */
typedef struct xml_document {
    xml *root;
    buffer blocks; /* pointers to all that it has allocated */
    int node_count;
} xml_document;

#define EACH_XML(child, parent)                                                                                        \
    for (const xml *(child) = (parent) ? (parent)->first : NULL; (child); (child) = (child)->next)

/* `path` is for messages. Free the document after a failure too. */
bool xml_parse(xml_document *document, const buffer *text, const char *path, ag_error *error);
void xml_free(xml_document *document);

/* For readers of other forms of the same tree. The first returns NULL past MAX_XML_NODES; the second keeps a text,
 * without the space around it, for as long as the document. */
xml *xml_new_node(xml_document *document, const char *name);
const char *xml_keep_text(xml_document *document, const char *text, size_t size);

/* A `path` is names between slashes, such as "Life/Center"; "" is the node itself. A NULL node has no children. */
const xml *xml_find(const xml *node, const char *path);
const char *xml_text(const xml *node, const char *path, const char *otherwise);

/* Always finite. "True" is 1 and "False" 0, and a decimal comma counts as a point. Other text gives `otherwise`. */
double xml_number(const xml *node, const char *path, double otherwise);
