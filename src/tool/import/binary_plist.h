/* Apple's binary property lists, which Xcode makes of an app's .plist files. */
#pragma once

#include "import/xml.h"

/* As xml_parse: the tree is that of the same list saved as XML. */
bool read_binary_plist(xml_document *document, const buffer *content, const char *path, ag_error *error);
