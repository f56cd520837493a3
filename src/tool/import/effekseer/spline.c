#include "import/effekseer/spline.h"

#include <assert.h>
#include <math.h>

float along_spline(const float *const *points, int count, int width, int component, float t) {
    assert(count == 3 || count == 4);
    float lengths[3] = {0}, kinks[4] = {0};
    for (int k = 1; k < count; k++) {
        for (int i = 0; i < width; i++) {
            lengths[k - 1] = hypotf(lengths[k - 1], points[k][i] - points[k - 1][i]);
        }
        kinks[k] = k < count - 1 ? points[k - 1][component] - 2 * points[k][component] + points[k + 1][component] : 0;
    }
    float bends[4] = {0, kinks[1] / 4};
    for (int k = 1; k <= 2 && count == 4; k++) {
        bends[k] = (4 * kinks[k] - kinks[3 - k]) / 15;
    }
    float way = fminf(fmaxf(t, 0), 1) * (lengths[0] + lengths[1] + lengths[2]);
    int piece = 0;
    for (; piece < count - 2 && way > lengths[piece]; piece++) {
        way -= lengths[piece];
    }
    float done = lengths[piece] > 0 ? way / lengths[piece] : 0, left = 1 - done;
    return left * (points[piece][component] + bends[piece] * (left * left - 1)) +
           done * (points[piece + 1][component] + bends[piece + 1] * (done * done - 1));
}
