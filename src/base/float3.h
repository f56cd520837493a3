/* Three floats, for geometry that is worked out one point at a time. */
#ifndef AG_BASE_FLOAT3_H
#define AG_BASE_FLOAT3_H

typedef struct ag_float3 {
    float at[3];
} ag_float3;

static inline ag_float3 ag_along3(ag_float3 from, ag_float3 direction, float distance) {
    return (ag_float3){{from.at[0] + direction.at[0] * distance, from.at[1] + direction.at[1] * distance,
                        from.at[2] + direction.at[2] * distance}};
}

static inline ag_float3 ag_scaled3(ag_float3 direction, float distance) {
    return ag_along3((ag_float3){{0}}, direction, distance);
}

static inline ag_float3 ag_between3(ag_float3 from, ag_float3 to) {
    return ag_along3(to, from, -1);
}

static inline float ag_dot3(ag_float3 a, ag_float3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

#endif
