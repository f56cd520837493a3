#include "tuner/font.h"

#include "font_file.h"

const char *const font_bytes = DejaVuSans_ttf;
const int font_byte_count = sizeof DejaVuSans_ttf - 1;
