/* tests/picture/context.c for Windows, where the context is the tool's. */
#include "picture.h"

#include "stage/context.h"

static hidden_context context;

bool test_context_is_es(void) {
    return false;
}

int test_context_start(void **state) {
    (void)state;
    ag_error error;
    return hidden_context_open(&context, &error) ? 0 : -1;
}

int test_context_stop(void **state) {
    (void)state;
    hidden_context_close(&context);
    return 0;
}

ag_gl_function test_gl_loader(const char *name) {
    return context.loader(name);
}
