/* An .efkefc: tagged chunks, of which EDIT holds the editor's XML in a packed form. */
#pragma once

#include "import/xml.h"

/* As xml_parse. */
bool read_efkefc(xml_document *document, const buffer *content, const char *path, ag_error *error);
