/* The tool's own few GL calls. They work once a context has been opened through stage/context.h. */
#pragma once

#include <glad/gl.h>
