/* The tool's own few GL calls go straight to libOpenGL. */
#ifndef TOOL_OPENGL_H
#define TOOL_OPENGL_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#endif
