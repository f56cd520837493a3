/* What 1.6 lays over a texture: further images that shift, mask and tint it, a falloff, and an alpha cutoff. */
#pragma once

#include "import/effekseer/snippet.h"

void put_layers(const node *of, element *into, snippet *pixels);
