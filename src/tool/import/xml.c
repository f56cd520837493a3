#include "import/xml.h"

#include "files.h"
#include "import/bytes.h"

#include <assert.h>
#include <expat.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define QUOTED(text) #text
#define IN_WORDS(number) QUOTED(number)

static void *allocate(xml_document *document, size_t size) {
    void *block = zeroed(size, 1);
    buffer_add_bytes(&document->blocks, &block, sizeof block);
    return block;
}

void xml_free(xml_document *document) {
    void **blocks = (void *)document->blocks.data;
    for (size_t i = 0; i < document->blocks.size / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    buffer_free(&document->blocks);
    *document = (xml_document){0};
}

static bool is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

const char *xml_keep_text(xml_document *document, const char *text, size_t size) {
    for (; size > 0 && is_space(*text); size--) {
        text++;
    }
    while (size > 0 && is_space(text[size - 1])) {
        size--;
    }
    return size > 0 ? memcpy(allocate(document, size + 1), text, size) : "";
}

xml *xml_new_node(xml_document *document, const char *name) {
    if (document->node_count == MAX_XML_NODES) {
        return NULL;
    }
    document->node_count++;
    xml *node = allocate(document, sizeof *node);
    *node = (xml){.name = name, .text = ""};
    return node;
}

/* ---- Parsing ---- */

typedef struct open_element {
    xml *node;
    xml **end;         /* where its next child goes */
    size_t text_start; /* in the parser's `text` */
} open_element;

typedef struct parser {
    XML_Parser expat;
    xml_document *document;
    open_element open[MAX_XML_DEPTH + 1]; /* the first stands for the document */
    int depth;
    buffer text;
    const char *refusal; /* expat may call a handler or two after it is set */
} parser;

static void refuse(parser *p, const char *why) {
    p->refusal = why;
    XML_StopParser(p->expat, XML_FALSE);
}

static xml *add_child(parser *p, const char *name) {
    xml *node = xml_new_node(p->document, xml_keep_text(p->document, name, strlen(name)));
    if (!node) {
        refuse(p, "it has more than the limit of " IN_WORDS(MAX_XML_NODES) " elements and attributes");
        return NULL;
    }
    node->line = (int)XML_GetCurrentLineNumber(p->expat);
    *p->open[p->depth].end = node;
    p->open[p->depth].end = &node->next;
    return node;
}

static void XMLCALL start_element(void *user, const char *name, const char **attributes) {
    parser *p = user;
    if (p->depth == MAX_XML_DEPTH) {
        refuse(p, "it is nested deeper than the limit of " IN_WORDS(MAX_XML_DEPTH));
    }
    xml *node = p->refusal ? NULL : add_child(p, name);
    if (node) {
        p->open[++p->depth] = (open_element){node, &node->first, p->text.size};
    }
    for (; node && *attributes; attributes += 2) {
        node = add_child(p, attributes[0]);
        if (node) {
            node->text = xml_keep_text(p->document, attributes[1], strlen(attributes[1]));
        }
    }
}

static void XMLCALL end_element(void *user, const char *name) {
    (void)name;
    parser *p = user;
    if (!p->refusal) {
        const open_element *element = &p->open[p->depth--];
        size_t start = element->text_start;
        element->node->text = xml_keep_text(p->document, p->text.data + start, p->text.size - start);
        buffer_splice(&p->text, start, p->text.size, "", 0);
    }
}

static void XMLCALL add_text(void *user, const char *text, int size) {
    buffer_add_bytes(&((parser *)user)->text, text, (size_t)size);
}

/* Entities and default attributes can make a small file stand for a huge one, and none of the formats has them. */
static void XMLCALL start_doctype(void *user, const char *name, const char *system, const char *id, int declares) {
    (void)name, (void)system, (void)id;
    if (declares) {
        refuse(user, "its DOCTYPE has declarations, such as entities, which are not read");
    }
}

bool xml_parse(xml_document *document, const buffer *text, const char *path, ag_error *error) {
    assert(!document->root && text->size <= MAX_IMPORT_BYTES);
    parser p = {.expat = XML_ParserCreate(NULL), .document = document, .open = {{.end = &document->root}}};
    if (!p.expat) {
        return fail(error, path, "out of memory");
    }
    buffer_add(&p.text, "");
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, start_element, end_element);
    XML_SetCharacterDataHandler(p.expat, add_text);
    XML_SetStartDoctypeDeclHandler(p.expat, start_doctype);
    bool ok = XML_Parse(p.expat, text->data, (int)text->size, XML_TRUE) == XML_STATUS_OK;
    if (!ok) {
        buffer place = {0};
        buffer_format(&place, "%s:%d:%d", path, (int)XML_GetCurrentLineNumber(p.expat),
                      (int)XML_GetCurrentColumnNumber(p.expat) + 1);
        enum XML_Error code = XML_GetErrorCode(p.expat);
        bool is_encoding = code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING;
        fail(error, place.data, "cannot read the XML: %s%s", p.refusal ? p.refusal : XML_ErrorString(code),
             is_encoding ? "; save it as UTF-8, and let its first line say so" : "");
        buffer_free(&place);
    }
    XML_ParserFree(p.expat);
    buffer_free(&p.text);
    return ok;
}

/* ---- Looking things up ---- */

const xml *xml_find(const xml *node, const char *path) {
    while (node && *path) {
        size_t length = strcspn(path, "/");
        node = node->first;
        while (node && (strncmp(node->name, path, length) != 0 || node->name[length])) {
            node = node->next;
        }
        path += length + (path[length] == '/');
    }
    return node;
}

const char *xml_text(const xml *node, const char *path, const char *otherwise) {
    const xml *found = xml_find(node, path);
    return found ? found->text : otherwise;
}

double xml_number(const xml *node, const char *path, double otherwise) {
    const char *text = xml_text(node, path, "");
    if (compare_caseless(text, "true") == 0 || compare_caseless(text, "false") == 0) {
        return compare_caseless(text, "true") == 0;
    }
    char digits[128] = "", *end = NULL;
    size_t length = 0;
    for (; text[length] && length + 1 < sizeof digits; length++) {
        digits[length] = (char)(text[length] == ',' ? '.' : text[length]);
    }
    double number = strtod(digits, &end);
    return end > digits && !*end && !text[length] && fabs(number) <= FLT_MAX ? number : otherwise;
}
