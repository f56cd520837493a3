/* The tool's own few GL calls go straight to libOpenGL. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
