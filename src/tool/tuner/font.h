/* DejaVu Sans, as a TrueType file that the build puts in the program. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

extern const char *const font_bytes;
extern const int font_byte_count;

#ifdef __cplusplus
}
#endif
