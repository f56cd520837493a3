/* Which element hangs from which, and edits to that. They keep the keys that go with a parent in step, so that the
 * file still loads. Elements are values of `shown`, which has the same text as `json`. */
#pragma once

#include "json_edit.h"

typedef struct tree_row {
    const ag_json *element;
    int index; /* in the file */
    int depth;
    int descendants; /* the rows that follow it */
} tree_row;

/* Each element once, followed by its children, with siblings in the file's order. Free the list. */
tree_row *list_tree(const json_text *shown, int *count);

bool takes_children(const ag_json *element);
const char *why_not_under(const json_text *shown, const ag_json *element, const ag_json *parent); /* NULL if it can */
bool can_hang_from(const json_text *shown, const ag_json *element, const ag_json *parent);
void set_parent(json_text *json, const ag_json *element, const ag_json *parent); /* NULL for none */

/* The index after the last of an element and its descendants. */
int subtree_end(const json_text *shown, const ag_json *element);

/* Gathers an element and its descendants before the one that now has `index`. Returns the element's new index. */
int move_subtree(json_text *json, const json_text *shown, const ag_json *element, int index);

/* Its children go to the nearest element above that can take them. */
void delete_element(json_text *json, const json_text *shown, const ag_json *element);
void delete_subtree(json_text *json, const json_text *shown, const ag_json *element);
