/* OpenGL 3.3 contexts. Each is made current, and stage/opengl.h is loaded from it. */
#pragma once

#include <afterglow/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* Call glfwInit first. Returns NULL on failure, and leaves the reason with GLFW. */
GLFWwindow *open_gl_window(int width, int height, bool visible);

/* One that shows nothing: EGL's, which needs no display, or where the build has no EGL, a hidden window's. */
typedef struct hidden_context {
    void *display, *handle;
    ag_gl_loader loader;
} hidden_context;

/* Close it even after a failure. */
bool hidden_context_open(hidden_context *context, ag_error *error);
void hidden_context_close(hidden_context *context);
