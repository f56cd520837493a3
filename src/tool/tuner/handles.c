#include "tuner/tuner.h"

void handles_shortcut(tuner *t, int key) {
    (void)t;
    (void)key;
}
