/* A figure's texture, and the part of it that shows. */
#pragma once

#include "import/effekseer/snippet.h"

void put_texture(const node *of, element *into, snippet *pixels);
