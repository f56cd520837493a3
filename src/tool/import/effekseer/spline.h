/* The curve that Effekseer draws through a few points. */
#pragma once

/* One component of the natural spline through three or four points. As `t` goes from 0 to 1, each piece takes the share
 * that its straight length has. */
float along_spline(const float *const *points, int count, int width, int component, float t);
