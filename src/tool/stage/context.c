#include "stage/context.h"

#include "files.h"
#include "stage/opengl.h"

GLFWwindow *open_gl_window(int width, int height, bool visible) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS has no other kind */
    glfwWindowHint(GLFW_VISIBLE, visible);
    GLFWwindow *window = glfwCreateWindow(width, height, "Afterglow", NULL, NULL);
    if (window) {
        glfwMakeContextCurrent(window);
        gladLoadGL(glfwGetProcAddress);
    }
    return window;
}

#ifdef TOOL_HAS_EGL

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

static bool make_context(hidden_context *context, EGLenum platform, void *device) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    context->display = display;
    context->handle = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context->handle && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle);
}

/* Mesa has the surfaceless platform; NVIDIA's driver has devices. */
static bool connect_driver(hidden_context *context) {
    if (make_context(context, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY)) {
        return true;
    }
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    return query && query(1, &device, &count) && count > 0 && make_context(context, EGL_PLATFORM_DEVICE_EXT, device);
}

bool hidden_context_open(hidden_context *context, ag_error *error) {
    *context = (hidden_context){.loader = eglGetProcAddress};
    return (connect_driver(context) && gladLoadGL(eglGetProcAddress)) ||
           fail(error, "afterglow",
                "EGL gives no OpenGL 3.3 context; on Debian, install libegl-mesa0 and libgl1-mesa-dri");
}

/* The display stays initialised: loading the driver again for the next file is slow. */
void hidden_context_close(hidden_context *context) {
    if (context->handle) {
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->display, context->handle);
    }
}

#else

bool hidden_context_open(hidden_context *context, ag_error *error) {
    glfwInitHint(GLFW_COCOA_MENUBAR, GLFW_FALSE); /* and so no icon in the Dock */
    *context =
        (hidden_context){.handle = glfwInit() ? open_gl_window(1, 1, false) : NULL, .loader = glfwGetProcAddress};
    const char *reason = NULL;
    glfwGetError(&reason);
    return context->handle ||
           fail(error, "afterglow", "the system gives no OpenGL 3.3 context (%s)", reason ? reason : "no reason given");
}

void hidden_context_close(hidden_context *context) {
    if (context->handle) {
        glfwDestroyWindow(context->handle);
    }
}

#endif
