#include "import/plist.h"

const xml *plist_key_from(const xml *node) {
    while (node && !(node->next && strcmp(node->name, "key") == 0)) {
        node = node->next;
    }
    return node;
}

const xml *plist_find(const xml *dict, const char *key) {
    EACH_PLIST_KEY(each, dict) {
        if (compare_caseless(each->text, key) == 0) {
            return each->next;
        }
    }
    return NULL;
}

const char *plist_text(const xml *dict, const char *key) {
    return xml_text(plist_find(dict, key), "", "");
}

double plist_number(const xml *value, double otherwise) {
    if (value && (strcmp(value->name, "true") == 0 || strcmp(value->name, "false") == 0)) {
        return strcmp(value->name, "true") == 0;
    }
    return xml_number(value, "", otherwise);
}
