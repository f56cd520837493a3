#include "support.h"

#include <math.h>
#include <string.h>

void test_check_near(double actual, double expected, double tolerance, const char *name, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.9g, not %.9g within %g\n", name, actual, expected, tolerance);
        _fail(file, line);
    }
}

void test_check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}
