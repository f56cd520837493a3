#include "picture.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

static bool wants(const char *kind) {
    const char *wanted = getenv("TEST_GL");
    return wanted && strcmp(wanted, kind) == 0;
}

bool test_context_is_es(void) {
    return wants("es");
}

int test_context_start(void **state) {
    (void)state;
    EGLint profile =
        wants("compatibility") ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint desktop[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK, profile, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(test_context_is_es() ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return -1;
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, test_context_is_es() ? es : desktop);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ? 0 : -1;
}

/* The display stays open: closing it unloads the driver, whose globals would then look like leaks. */
int test_context_stop(void **state) {
    (void)state;
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return eglDestroyContext(display, context) ? 0 : -1;
}
